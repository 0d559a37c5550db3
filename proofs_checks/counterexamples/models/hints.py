"""What the assumptions say outright about a variable, so that it can be drawn to fit."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

from lemmacheck.proofs_checks.counterexamples.models.draws import as_range
from lemmacheck.theory.language.sorts import Function, Map, Matrix, Sort, Vector, innermost
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Domain,
    Expr,
    Forall,
    Number,
    Relation,
    Variable,
    body_of,
    free_variables,
    walk,
)

Formula = tuple[tuple[Forall, ...], Expr]  # the binder of each argument, and the value
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def narrowed(assumptions: Iterable[Assumption], sorts: Mapping[str, Sort]) -> dict[str, Sort]:
    """A smaller sort for the values of a variable, from such lines as `a[t] > 0` and `A >= 0`."""
    hints: dict[str, Sort] = {}
    for body in map(body_of, assumptions):
        if not isinstance(body, Relation) or body.op not in _MIRRORED:
            continue
        ways = (body.left, body.op, body.right), (body.right, _MIRRORED[body.op], body.left)
        for side, op, other in ways:
            while isinstance(side, Apply) and side.head in ("index", "call"):
                side = side.args[0]
            if isinstance(side, Variable) and side.name in sorts:
                sort = hints.get(side.name) or innermost(sorts[side.name])
                if smaller := _narrow(sort, op, other):
                    hints[side.name] = smaller
    return hints


def _narrow(sort: Sort, op: str, other: Expr) -> Sort | None:
    if isinstance(sort, Matrix) and sort.rows == sort.columns and sort.kind in ("", "symmetric"):
        positive = isinstance(other, Number) and op[0] == ">"
        return replace(sort, kind=("pd" if op == ">" else "psd") if positive else "symmetric")
    if not (isinstance(sort, Domain) and isinstance(other, Number)):
        return None
    end = other.value
    if op[0] == ">" and (sort.low is None or end > sort.low or (end == sort.low and op == ">")):
        sort = replace(sort, low=end, low_open=op == ">")
    elif op[0] == "<" and (sort.high is None or end < sort.high):
        sort = replace(sort, high=end, high_open=op == "<")
    among = as_range(sort)
    return sort if among.low < among.high else None


def formulas(
    assumptions: Iterable[Assumption], sorts: Mapping[str, Sort]
) -> dict[str, tuple[int, Formula]]:
    """The maps that an assumption defines on its whole range, with that assumption's number.

    Such a map can take the same formula everywhere, which outlasts any change in the range.
    """
    found: dict[str, tuple[int, Formula]] = {}
    used: set[str] = set()
    for source, body in enumerate(assumptions):
        binders: dict[str, Forall] = {}
        while isinstance(body, Forall) and body.index not in binders:
            binders[body.index], body = body, body.body
        match body:
            case Relation("==", Apply("call", (Variable(name), *args)), term) if binders:
                names = [arg.name if isinstance(arg, Variable) else "" for arg in args]
                sort, reads = sorts.get(name), free_variables(term)
                circular = name in reads or (name in used and not reads.isdisjoint(found))
                free = isinstance(sort, Map) and _is_free(sort) and name not in found
                if free and not circular and sorted(names) == sorted(binders):
                    found[name] = source, (tuple(binders[index] for index in names), term)
                    used |= reads
    return found


def guesses(assumptions: Iterable[Assumption], sorts: Mapping[str, Sort]) -> list[Assumption]:
    """Simple equations that would explain assumptions which are hard to meet one by one.

    Sides that differ in one variable or entry suggest its definition, and a value `f(v)` that is
    subtracted suggests that v minimises f.
    """
    found: dict[Assumption, None] = {}
    minimisers: dict[str, list[Relation]] = {}
    for assumption in assumptions:
        if isinstance(assumption, Relation) and assumption.op == "==":
            left, right = _differing(assumption.left, assumption.right)
            if left is not assumption.left and any(map(_is_entry, (left, right))):
                found[Relation("==", left, right)] = None
        for part in walk(assumption):
            match part:
                case Apply("-", (_, Apply("call", (Variable(f) as function, Variable(v) as at)))):
                    sort = sorts.get(f)
                    has_slope = isinstance(sort, Function) and sort != Function(sort.dimension)
                    if has_slope and isinstance(sorts.get(v), Vector):
                        flat = Relation("==", Apply("grad", (function, at)), Number(Fraction(0)))
                        minimisers.setdefault(f, []).append(flat)
    return [*found, *(max(flats, key=flats.count) for flats in minimisers.values())]


def _differing(left: Expr, right: Expr) -> tuple[Expr, Expr]:
    """The smallest parts outside which two terms are the same."""
    if isinstance(left, Apply) and isinstance(right, Apply) and not _is_entry(left):
        pairs = [(a, b) for a, b in zip(left.args, right.args, strict=False) if a != b]
        if (left.head, len(left.args), 1) == (right.head, len(right.args), len(pairs)):
            return _differing(*pairs[0])
    return left, right


def _is_entry(term: Expr) -> bool:
    return isinstance(term, Variable) or (isinstance(term, Apply) and term.head == "index")


def _is_free(sort: Sort) -> bool:
    inner = innermost(sort)
    return inner == Domain() if isinstance(inner, Domain) else not getattr(inner, "kind", "")
