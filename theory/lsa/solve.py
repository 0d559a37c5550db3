"""The relaxed problem: minimise X^T H X - 2 b . X + E[y] over every X.

Its minimisers solve H X = b. As H and b are moments of the same features, a solution exists even
where H is singular, and all solutions have the same loss E[y] - b . X.
"""

from dataclasses import dataclass
from functools import reduce

from flint import fmpq_mpoly

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.expectations.ratio import Ratio, lcm
from lemmacheck.theory.lsa.moments import Moments


@dataclass(frozen=True)
class Solution:
    """With symbols, this holds for all values but those at which the rank of H drops."""

    xstar: list[Ratio] | None  # None where H is singular
    loss: Ratio
    rank: int


@dataclass(frozen=True)
class Limit:
    """A solution as n grows. An entry that is unbounded is None."""

    xstar: list[Ratio | None] | None
    loss: Ratio | None


def as_n_grows(solution: Solution) -> Limit:
    xstar = None if solution.xstar is None else [_limit(x) for x in solution.xstar]
    return Limit(xstar, _limit(solution.loss))


def _limit(value: Ratio) -> Ratio | None:
    """The quotient of the coefficients of the denominator's highest power of n."""
    place = value.ring.variable_to_index("n")
    degree = value.bottom.degrees()[place]
    if value.top.degrees()[place] > degree:
        return None
    power = value.ring.gen(place) ** degree
    return Ratio(value.top // power, value.bottom // power)


def solve(moments: Moments) -> Solution:
    H, b, label = moments.totals
    if label.ring.nvars():
        return _solve_symbolically(H, b, label)
    x, least, rank = moments.numbers.minimum()
    loss, *xstar = (Ratio(label.ring.constant(value)) for value in [least, *x.entries()])
    return Solution(xstar if rank == len(b) else None, loss, rank)


def _solve_symbolically(H: list[list[Ratio]], b: list[Ratio], label: Ratio) -> Solution:
    """Bareiss's elimination on [[H, b], [b^T, E[y]]], whose corner ends as the loss."""
    size = len(b)
    bordered = [[*row, value] for row, value in zip(H, b, strict=True)] + [[*b, label]]
    scale = reduce(lcm, (entry.bottom for row in bordered for entry in row))
    rows = [[entry.top * (scale / entry.bottom) for entry in row] for row in bordered]
    determinant, rank = label.ring.constant(1), 0
    for k in range(size):
        if not rows[k][k].is_zero():
            _eliminate(rows, k, determinant)
            determinant, rank = rows[k][k], rank + 1
        elif any(not entry.is_zero() for entry in rows[k][k:]):
            raise InputError("these values force others: give each of n, p, c1 and c2, or fewer")
    loss = Ratio(rows[size][size], determinant * scale)
    return Solution(_back_substitute(rows, determinant) if rank == size else None, loss, rank)


def _eliminate(rows: list[list[fmpq_mpoly]], k: int, previous: fmpq_mpoly) -> None:
    """One step on the upper triangle. Each entry stays a minor, so every division is exact."""
    pivot = rows[k]
    for i in range(k + 1, len(rows)):
        for j in range(i, len(rows)):
            rows[i][j] = (pivot[k] * rows[i][j] - pivot[i] * pivot[j]) / previous


def _back_substitute(rows: list[list[fmpq_mpoly]], determinant: fmpq_mpoly) -> list[Ratio]:
    """By Cramer's rule the determinant times X is a polynomial."""
    size = len(rows) - 1
    scaled: dict[int, fmpq_mpoly] = {}
    for k in reversed(range(size)):
        known = sum(rows[k][j] * value for j, value in scaled.items())
        scaled[k] = (determinant * rows[k][size] - known) / rows[k][k]
    return [Ratio(scaled[k], determinant) for k in range(size)]
