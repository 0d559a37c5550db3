"""How far a relation is from failing."""

from __future__ import annotations

import math
from typing import Any

from lemmacheck.proofs_checks.counterexamples.models.floats import FLOATS
from lemmacheck.proofs_checks.kernel import Bound, Model, Rows, Spread, linear
from lemmacheck.theory.language.tree import Relation

Pair = tuple[Any, Any]


def side_pairs(model: Model, relation: Relation, bound: Bound) -> list[Pair]:
    """Both sides at each outcome, or once if neither is random."""
    left, right = model.sides(relation, bound)
    if type(left) is Spread:
        return list(zip(left, right if type(right) is Spread else [right] * len(left), strict=True))
    return [(left, y) for y in right] if type(right) is Spread else [(left, right)]


def room(op: str, pair: Pair) -> Any:
    """The larger side less the smaller; for matrices in order, its least eigenvalue as a float."""
    gap = linear.subtract(pair[1], pair[0]) if op[0] == "<" else linear.subtract(*pair)
    if type(gap) is Rows and op not in ("==", "!="):
        return -FLOATS.largest_eigenvalue([[-x for x in row] for row in gap])
    return gap


def size(value: Any) -> float:
    return abs(value) if type(value) is float else math.hypot(*map(float, linear.entries(value)))


def slack(op: str, pair: Pair) -> tuple[float, float]:
    """A float that is negative where the relation fails, and the size of the sides."""
    gap = room(op, pair)
    amount = {"==": -1, "!=": 1}[op] * size(gap) if op in ("==", "!=") else float(gap)
    return amount, size(pair[0]) + size(pair[1])
