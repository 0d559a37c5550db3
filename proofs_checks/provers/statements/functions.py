"""The inequalities of a function's class, between the points at which it is read."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from lemmacheck.proofs_checks.kernel import Atom, Unknown
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.terms import terms_at_hand
from lemmacheck.theory.language.sorts import Function
from lemmacheck.theory.language.tree import Expr

MAX_POINTS = 5


def points(frame: Frame) -> dict[Unknown, list[Expr]]:
    """For each function that has a class, the points at which it is read."""
    scope, found = frame.scope, dict[Unknown, dict[str, Expr]]()
    for node in terms_at_hand(frame, "call", "grad"):
        f = scope.value(node.args[0])
        if (
            isinstance(f, Unknown)
            and isinstance(f.sort, Function)
            and (f.sort.convex or f.sort.smooth)
        ):
            found.setdefault(f, {}).setdefault(scope.value(node.args[1]).key, node.args[1])
    return {f: list(own.values())[:MAX_POINTS] for f, own in found.items()}


def class_inequalities(search: Search, frame: Frame, atom: Atom) -> list[Line]:
    return frame.remembered("class", lambda: [line for line in _between_points(frame) if line])


def _between_points(frame: Frame) -> Iterator[Line | None]:
    for f, own in points(frame).items():
        assert isinstance(f.sort, Function)
        for x, y in itertools.permutations(own, 2):
            yield frame.law("below", f.tree, x, y)
            if f.sort.smooth:
                yield frame.law("above", f.tree, x, y)
                yield frame.law("interpolation", f.tree, x, y) if f.sort.convex else None
        for x, y in itertools.combinations(own, 2) if f.sort.smooth else ():
            yield frame.law("lipschitz", f.tree, x, y)
