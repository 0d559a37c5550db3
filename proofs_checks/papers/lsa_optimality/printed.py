"""Formulas as the paper prints them, right or wrong."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any

import sympy

from .notation import c1, c2, n, p

EXAMPLE_2_XSTAR = [
    Fraction(hundredths, 100) for hundredths in (-15, 39, 15, 12, 240, -9, 7, -19, -7, -6, -120, 4)
]


def _symmetric(h11: Any, h12: Any, h13: Any, h22: Any, h23: Any, h33: Any) -> Any:
    return sympy.Matrix([[h11, h12, h13], [h12, h22, h23], [h13, h23, h33]])


def lemma_1() -> tuple[Any, Any]:
    """H and b, for independent first states."""
    H = p * _symmetric(
        p / n + (n - 1) * p**2 / n,
        p / (2 * n) + (n - 1) * p**2 / (2 * n),
        p / 2,
        p / (2 * n) + (n - 1) * p**2 / (3 * n),
        p / (2 * n) + (n - 1) * (p / 4 + p**2 / 12) / n,
        1 / (2 * n) + (n - 1) * (sympy.Rational(1, 3) - p / 6 + p**2 / 6) / n,
    )
    return H, sympy.Matrix([p**2 / 2, p**2 / 3, p**2 / 12 + p / 4])


def lemma_2() -> tuple[Any, Any]:
    """H and b, for dependent first states."""
    H = _symmetric(
        c1 / n**2 + c2 / n**2,
        c1 / (2 * n**2) + c2 / (2 * n**2),
        c1 / (2 * n),
        c1 / (2 * n**2) + c2 / (3 * n**2),
        (n + 1) * c1 / (4 * n**2) + c2 / (12 * n**2),
        (2 * n + 1) * p / (6 * n) - (n - 1) * c1 / (6 * n**2) + c2 / (6 * n**2),
    )
    return H, sympy.Matrix([c1 / (2 * n), c1 / (3 * n), p / 4 + c1 / (12 * n)])


def discriminant(X: Any) -> Any:
    return X[1] ** 2 - 4 * X[0] * X[2]


def equation_10(X: Any, sign: int) -> tuple[list[Any], list[list[Any]]]:
    """The v and A that are meant to give the coefficients X."""
    root = sign * sympy.sqrt(discriminant(X))
    return [1, (X[1] + root) / 2], [[X[0]], [X[1] - (X[0] * X[1] + X[0] * root) / 2]]


def equation_11_position(d: int, j: int, s: int, t: int) -> int:
    """Where the coefficient of x_j G_st is said to stand."""
    return (j - 1) * (d + 1) * (d + 2) // 2 + s * (d + 1) + t


# Lemma 4 writes its entries with powers of the kernel. They are integrated here term by term, by a
# route that shares nothing with the expectation engine.
_RING, _P, _P01, _P11 = sympy.ring("p p01 p11", sympy.QQ)


@cache
def _to_one(state: int, steps: int) -> Any:
    """The entry (state, 1) of the kernel's power."""
    if steps == 0:
        return _RING(state)
    before = _to_one(state, steps - 1)
    return before * _P11 + (1 - before) * _P01


def _all_ones(times: Sequence[int]) -> Any:
    chance = _P * _to_one(1, times[0] - 1) + (1 - _P) * _to_one(0, times[0] - 1)
    for before, after in pairwise(times):
        chance *= _to_one(1, after - before)
    return chance


@cache
def kernel_mean(*chains: tuple[int, ...]) -> Any:
    """The mean over the kernel of a product of Lemma 4's factors, one for each chain's times."""
    product = _RING(1)
    for times in chains:
        product *= _all_ones(sorted(times))
    total = sum(c / ((i + 1) * (j + 1)) * _P**k for (k, i, j), c in product.terms())
    return _RING(total).as_expr()


def lemma_4_entry(first: tuple[int, ...], second: tuple[int, ...]) -> Any:
    """H at the features x_i G_first and x_j G_second. The query's i and j play no part."""
    return kernel_mean(first + second) / n + (n - 1) / n * kernel_mean(first, second)
