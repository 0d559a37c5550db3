"""Linear algebra on the values of a model, in any arithmetic."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import reduce
from itertools import starmap
from typing import Any

from lemmacheck.numerics.balls.values import Undecided, Undefined
from lemmacheck.proofs_checks.kernel.models.arithmetic import Arithmetic
from lemmacheck.proofs_checks.kernel.models.values import Column, Rows, WeightedNorm

MAX_MATRIX_POWER = 256
SHAPED = (Column, Rows)
DUAL = {"1": "oo", "2": "2", "oo": "1"}


def add(a: Any, b: Any) -> Any:
    if type(a) is Column:
        return Column(starmap(operator.add, zip(a, b, strict=True)))
    return Rows(starmap(add, zip(a, b, strict=True))) if type(a) is Rows else a + b


def subtract(a: Any, b: Any) -> Any:
    if type(a) is Column:
        return Column(starmap(operator.sub, zip(a, b, strict=True)))
    return Rows(starmap(subtract, zip(a, b, strict=True))) if type(a) is Rows else a - b


def scale(factor: Any, a: Any) -> Any:
    if type(a) is Column:
        return Column([factor * x for x in a])
    return Rows([scale(factor, row) for row in a]) if type(a) is Rows else factor * a


def multiply(a: Any, b: Any) -> Any:
    if type(a) not in SHAPED:
        return scale(a, b)
    if type(b) not in SHAPED:
        return scale(b, a)
    if type(a) is not Rows:
        raise TypeError("a vector times a vector or a matrix")
    if type(b) is Column:
        return Column([dot(row, b) for row in a])
    columns = transpose(b)
    return Rows([Column([dot(row, column) for column in columns]) for row in a])


def dot(a: Any, b: Any) -> Any:
    """The sum of the products of matching entries."""
    if type(a) is not Column and type(a) is not Rows:
        return a * b
    first, *rest = starmap(dot if type(a) is Rows else operator.mul, zip(a, b, strict=True))
    return sum(rest, first)


def entries(a: Any) -> Sequence[Any]:
    return [x for row in a for x in row] if type(a) is Rows else a if type(a) is Column else (a,)


def outer(x: Column, y: Column) -> Rows:
    return Rows([scale(entry, y) for entry in x])


def transpose(a: Rows) -> Rows:
    return Rows(map(Column, zip(*a, strict=True)))


def trace(a: Rows) -> Any:
    return reduce(add, [row[i] for i, row in enumerate(a)])


def eye(size: int, numbers: Arithmetic) -> Rows:
    sides = range(size)
    return Rows([Column([numbers.one if i == j else numbers.zero for j in sides]) for i in sides])


def power(a: Rows, exponent: int | None, numbers: Arithmetic) -> Rows:
    if exponent is None or exponent < 0:
        raise Undefined
    if exponent > MAX_MATRIX_POWER:
        raise Undecided
    result = eye(len(a), numbers)
    for _ in range(exponent):  # `apply` turns a rational that has grown too long into a ball
        rows = multiply(result, a)
        result = Rows([Column([numbers.apply("*", x, numbers.one) for x in row]) for row in rows])
    return result


def invariants(a: Rows, numbers: Arithmetic) -> tuple[list[Any], Rows]:
    """The sums of the principal minors of sizes 1 to n, and the adjugate (Faddeev-LeVerrier)."""
    unit = adjugate = eye(len(a), numbers)
    product, sums = a, [trace(a)]
    for size in range(2, len(a) + 1):
        adjugate = subtract(scale(sums[-1], unit), product)
        product = multiply(a, adjugate)
        sums.append(numbers.apply("/", trace(product), numbers.number(size)))
    return sums, adjugate


def inverse(a: Rows, numbers: Arithmetic) -> Rows:
    sums, adjugate = invariants(a, numbers)
    if numbers.compare(sums[-1], numbers.zero) == 0:
        raise Undefined
    return scale(numbers.apply("/", numbers.one, sums[-1]), adjugate)


def is_symmetric(a: Rows, numbers: Arithmetic) -> bool:
    pairs = ((a[i][j], a[j][i]) for i in range(len(a)) for j in range(i))
    return len(a) == len(a[0]) and all(numbers.compare(*pair) == 0 for pair in pairs)


def symmetric(a: Rows, numbers: Arithmetic) -> Rows:
    if not is_symmetric(a, numbers):
        raise Undefined
    return a


def definiteness(a: Rows, numbers: Arithmetic) -> int:
    """The sign of the least eigenvalue of a symmetric matrix.

    Its eigenvalues are real, so they are all >= 0 exactly when its invariants are.
    """
    sums, _ = invariants(symmetric(a, numbers), numbers)
    return min(numbers.compare(total, numbers.zero) for total in sums)


def squared_norm(a: Any, numbers: Arithmetic) -> Any:
    if type(a) is not Rows:
        return dot(a, a)
    other = transpose(a)
    return numbers.largest_eigenvalue(
        multiply(a, other) if len(a) < len(other) else multiply(other, a)
    )


def weighted_norm(x: Any, norm: WeightedNorm, numbers: Arithmetic, squared: bool = False) -> Any:
    if type(x) is Rows:
        raise Undecided
    parts = Column(entries(x))
    parts = Column([*map(multiply, norm.weights, parts), *parts[len(norm.weights) :]])
    if norm.p == "2":
        return dot(parts, parts) if squared else numbers.apply("sqrt", dot(parts, parts))
    sizes = [numbers.apply("abs", part) for part in parts]
    size = reduce(add, sizes) if norm.p == "1" else numbers.apply("max", numbers.zero, *sizes)
    return size * size if squared else size


def dual(norm: WeightedNorm, numbers: Arithmetic) -> WeightedNorm:
    return WeightedNorm(
        DUAL[norm.p], tuple(numbers.apply("/", numbers.one, w) for w in norm.weights)
    )
