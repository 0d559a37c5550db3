"""Drawing a scalar, a vector, a matrix or a label, once or for each block of outcomes."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import count
from typing import Any

from lemmacheck.numerics.balls.values import Budget
from lemmacheck.proofs_checks.counterexamples.models.draws import (
    NON_NEGATIVE,
    POSITIVE,
    REALS,
    Draws,
    Key,
    Range,
    as_range,
    integers,
    rational,
)
from lemmacheck.proofs_checks.counterexamples.models.floats import Floats
from lemmacheck.proofs_checks.counterexamples.models.plan import Plan
from lemmacheck.proofs_checks.counterexamples.models.space import Labels, Space
from lemmacheck.proofs_checks.kernel import (
    MAX_DIMENSION,
    Arithmetic,
    Column,
    Model,
    Rows,
    Spread,
    linear,
)
from lemmacheck.theory.language import sorts
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import Domain


@dataclass(eq=False)
class Place:
    """A variable or an entry that was drawn, and may be moved. If it is random, `labels` gives the
    blocks of outcomes on which it is constant, and `sort` is that of its values."""

    key: Key
    sort: Sort
    born: int
    labels: Labels | None = None
    value: Any = None
    outcomes: set[int] = field(default_factory=set)  # at which a random argument has led here


class Drawing(Model):
    """`reads` gathers the places that an evaluation depends on."""

    def __init__(self, plan: Plan, draws: Draws, numbers: Arithmetic, budget: Budget) -> None:
        super().__init__(plan.sorts, numbers, budget)
        self.plan, self.draws, self.is_exact = plan, draws, not isinstance(numbers, Floats)
        self.space = Space(plan, draws, self.number, numbers)
        self.weights = self.space.weights
        self.reads: set[Place] = set()
        self._frame_rows = count()

    def number(self, key: Key, among: Range) -> Any:
        return self.scalar(self.draws.number(key, among))

    def scalar(self, x: float) -> Any:
        return rational(x) if self.is_exact else x

    def unnamed_dimension(self) -> int:
        return self.draws.size(("@d",), integers(1, MAX_DIMENSION), self.draws.style.dimension - 1)

    def _drawn(self, place: Place) -> Any:
        if place.labels is None:
            return self._leaf(place.key, place.sort)
        blocks = range(max(place.labels) + 1)
        if isinstance(place.sort, sorts.Opaque) and not self.draws.choice(("@tangled",), 2, 0.2):
            values = [f"w{block + 1}" for block in blocks]
        elif self.space.signs and len(blocks) > 1 and _is_balanced(place.sort):
            sizes = [self._leaf((place.key[0], "@", pair), place.sort) for pair in blocks[::2]]
            signs = (self.numbers.one, -self.numbers.one)
            values = [linear.scale(signs[block % 2], sizes[block // 2]) for block in blocks]
        else:
            values = [self._leaf((*place.key, "@", block), place.sort) for block in blocks]
        return Spread([values[block] for block in place.labels])

    def _leaf(self, key: Key, sort: Sort) -> Any:
        if isinstance(sort, Domain):
            among = as_range(sort)
            if len(key) == 1 and key[0] in self.plan.dimensions:
                among = integers(max(1, among.low), among.high)
                return self.scalar(
                    float(self.draws.size(key, among, self.draws.style.dimension - 1))
                )
            return self.number(key, among)
        if isinstance(sort, sorts.Vector):
            return self._vector(key, self._size(sort.dimension))
        if isinstance(sort, sorts.Matrix):
            return self._matrix(key, self._size(sort.rows), self._size(sort.columns), sort.kind)
        return "abcdefgh"[self.draws.choice(key, 8 if self.draws.style.fullest else 3)]

    def _size(self, dimension: sorts.Dimension) -> int:
        outer, self.reads = self.reads, set()  # no repair may move a dimension
        try:
            return self.dimension(dimension)
        finally:
            self.reads = outer

    def _column(self, key: Key, size: int) -> Column:
        return Column([self.number((*key, "#", i), REALS) for i in range(size)])

    def _vector(self, key: Key, size: int) -> Column:
        """Where an assumed norm may have to be met exactly, a vector of rational length."""
        if size > 1 and self.plan.equation_heads and (x := self._orthogonal(key, size)):
            return x
        x = self._column(key, size)
        chance = 0.8 if "norm" in self.plan.equation_heads else 0.3
        if size == 1 or not x[0] or not self.plan.has_norms:
            return x
        if not self.draws.choice(("@round",), 2, chance):
            return x
        first = x[0] * x[0] + x[0] * x[0] - linear.dot(x, x)
        return Column([self.numbers.apply("/", first, x[0]), *(entry + entry for entry in x[1:])])

    def _orthogonal(self, key: Key, size: int) -> Column | None:
        """In some models, successive vectors lie along the axes or Hadamard's rows."""
        frame = self.draws.choice(("@frame",), 3, 0.25 * (not self.draws.style.is_generic))
        if not frame or self.draws.choice((key[0], "unframed"), 2, 0.1):
            return None
        row, length = next(self._frame_rows), self.number((key[0], "length"), POSITIVE)
        if frame == 1:
            return Column(linear.scale(length, linear.eye(size, self.numbers)[row % size]))
        return Column([-length if (row & i).bit_count() % 2 else length for i in range(size)])

    def _matrix(self, key: Key, rows: int, columns: int, kind: str) -> Rows:
        numbers, sides = self.numbers, range(rows)
        if kind in ("psd", "pd"):  # the sum of d_j*outer(l_j, l_j), for a unit triangular l
            total = linear.scale(numbers.zero, linear.eye(rows, numbers))
            for j in sides:
                below = self._column((*key, j), rows - j - 1)
                column = Column([*[numbers.zero] * j, numbers.one, *below])
                weight = self.number((*key, j), POSITIVE if kind == "pd" else NON_NEGATIVE)
                total = linear.add(total, linear.scale(weight, linear.outer(column, column)))
            return Rows(total)
        may_reflect = "*" in self.plan.equation_heads
        if may_reflect and self.draws.choice((*key, "reflection"), 2, 0.25):
            size = max(rows, columns)
            a, u = linear.eye(size, numbers), self._column(key, size)
            if any(u):
                factor = numbers.apply("/", numbers.number(2), linear.dot(u, u))
                a = linear.subtract(a, linear.scale(factor, linear.outer(u, u)))
            return Rows([Column(row[:columns]) for row in a[:rows]])
        if not kind:
            return Rows([self._column((*key, i), columns) for i in sides])
        lower = [self._column((*key, i), i + 1) for i in sides]
        return Rows([Column([lower[max(i, j)][min(i, j)] for j in sides]) for i in sides])


def _is_balanced(sort: Sort) -> bool:
    """Whether the negative of each member is a member."""
    if isinstance(sort, Domain):
        among = as_range(sort)
        return among.low == -among.high and among.low_open == among.high_open
    return isinstance(sort, sorts.Vector)
