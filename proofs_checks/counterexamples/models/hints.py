"""What the assumptions say outright about a variable, so that it can be drawn to fit."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from lemmacheck.proofs_checks.counterexamples.models.draws import as_range
from lemmacheck.theory.language.sorts import Map, Matrix, Sort, innermost
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Domain,
    Expr,
    Forall,
    Number,
    Relation,
    Variable,
    free_variables,
)

Formula = tuple[tuple[Forall, ...], Expr]  # the binder of each argument, and the value
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def body_of(assumption: Assumption) -> Assumption:
    return body_of(assumption.body) if isinstance(assumption, Forall) else assumption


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


def _is_free(sort: Sort) -> bool:
    inner = innermost(sort)
    return inner == Domain() if isinstance(inner, Domain) else not getattr(inner, "kind", "")
