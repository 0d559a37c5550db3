"""The inequalities of a function's class, between the points at which it is read."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from lemmacheck.proofs_checks.kernel import Atom, Unknown
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.terms import terms_at_hand
from lemmacheck.theory.language.sorts import Function
from lemmacheck.theory.language.tree import Expr, Relation
from lemmacheck.theory.language.writing import NIL, UNIT, gap, plus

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
        laws = ["below", "above", "interpolation"][: 1 + bool(f.sort.smooth) * (1 + f.sort.convex)]
        for x, y in itertools.combinations(own, 2):
            for name in laws:
                pair = [frame.law(name, f.tree, x, y), frame.law(name, f.tree, y, x)]
                yield from pair
                yield _added(frame, [line for line in pair if line])
            yield frame.law("lipschitz", f.tree, x, y) if f.sort.smooth else None


def _added(frame: Frame, lines: list[Line]) -> Line:
    """An inequality in both directions, added up so that the function's values cancel."""
    fact = Relation(">=", plus(*(gap(line.fact) for line in lines)), NIL)
    return frame.derived("combine", fact, lines, terms=(UNIT,) * len(lines))
