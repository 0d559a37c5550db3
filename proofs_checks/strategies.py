"""Hypothesis strategies that draw exact values, and shrink to the simplest that still fails.

Numbers are Fractions. Vectors and matrices are NumPy arrays of them, so `@` stays exact. Wherever
a size is asked for, a strategy may stand in its place; `hypothesis.strategies.shared` gives
several arguments the same drawn size.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational
from lemmacheck.theory.markov.counts import check_size
from lemmacheck.theory.markov.tasks import MarkovTasks

__all__ = [
    "lsa_parameters",
    "matrices",
    "probabilities",
    "prompts",
    "psd_matrices",
    "rationals",
    "simplex_points",
    "task_families",
    "transition_tensors",
    "vectors",
]

Size = int | st.SearchStrategy[int]
_DIMENSIONS = st.integers(1, 4)


def probabilities(
    *, interior: bool = True, max_denominator: int = 100
) -> st.SearchStrategy[Fraction]:
    """Rationals in (0, 1), or in [0, 1] without `interior`. They shrink to small denominators."""
    _at_least(max_denominator, 1 + interior, "max_denominator")
    return st.integers(1 + interior, max_denominator).flatmap(
        lambda bottom: st.integers(int(interior), bottom - interior).map(
            lambda top: Fraction(top, bottom)
        )
    )


def rationals(
    *, low: Any = -10, high: Any = 10, max_denominator: int = 12
) -> st.SearchStrategy[Fraction]:
    """Rationals in [low, high]. They shrink to whole numbers, and then towards 0."""
    low, high = rational(low, "low"), rational(high, "high")
    _at_least(max_denominator, 1, "max_denominator")
    if low > high:
        raise InputError(f"low is {low}, which is above high, {high}")

    def over(bottom: int) -> st.SearchStrategy[Fraction]:
        first, last = -(-low * bottom // 1), high * bottom // 1
        if first > last:
            return st.just(low)
        return st.integers(first, last).map(lambda top: Fraction(top, bottom))

    return st.integers(1, max_denominator).flatmap(over)


def simplex_points(
    size: Size = _DIMENSIONS, *, interior: bool = True, max_weight: int = 30
) -> st.SearchStrategy[np.ndarray]:
    """Probability vectors: whole weights over their sum. They shrink to the uniform one.

    Without `interior` an entry may be 0, and they shrink to a corner.
    """
    _at_least(max_weight, 1, "max_weight")
    weight = st.integers(int(interior), max_weight)

    def normalised(weights: list[int]) -> np.ndarray:
        weights = weights if any(weights) else [1, *weights[1:]]
        return _array([Fraction(each, sum(weights)) for each in weights])

    return _sizes(size, "size").flatmap(lambda n: _exactly(weight, n)).map(normalised)


def transition_tensors(
    *, states: int = 2, order: int = 1, interior: bool = True, max_weight: int = 30
) -> st.SearchStrategy[np.ndarray]:
    """The law of the next token given the last `order`, indexed `[oldest, ..., newest, next]`."""
    check_size(states, order)
    rows = _exactly(simplex_points(states, interior=interior, max_weight=max_weight), states**order)
    return rows.map(lambda drawn: _array(drawn).reshape((states,) * (order + 1)))


def task_families(
    *,
    states: int = 2,
    order: int = 1,
    min_tasks: int = 1,
    max_tasks: int = 4,
    interior: bool = True,
    max_weight: int = 30,
) -> st.SearchStrategy[MarkovTasks]:
    """`MarkovTasks` with a uniform prior and start. They shrink to few tasks, with simple rows."""
    _at_least(min_tasks, 1, "min_tasks")
    _at_least(max_tasks, min_tasks, "max_tasks")
    task = transition_tensors(states=states, order=order, interior=interior, max_weight=max_weight)
    return st.lists(task, min_size=min_tasks, max_size=max_tasks).map(MarkovTasks)


def prompts(
    *, states: int = 2, min_length: int = 1, max_length: int = 12
) -> st.SearchStrategy[tuple[int, ...]]:
    """Tuples of tokens from 0 to `states - 1`. They shrink to short ones, and then to zeros."""
    _at_least(states, 2, "states")
    _at_least(min_length, 0, "min_length")
    _at_least(max_length, min_length, "max_length")
    return st.lists(st.integers(0, states - 1), min_size=min_length, max_size=max_length).map(tuple)


def vectors(
    dim: Size = _DIMENSIONS, *, entries: st.SearchStrategy[Fraction] | None = None
) -> st.SearchStrategy[np.ndarray]:
    """Vectors of `entries`, by default `rationals()`."""
    entry = rationals() if entries is None else entries
    return _sizes(dim, "dim").flatmap(lambda n: _exactly(entry, n)).map(_array)


def matrices(
    rows: Size = _DIMENSIONS,
    columns: Size = _DIMENSIONS,
    *,
    entries: st.SearchStrategy[Fraction] | None = None,
) -> st.SearchStrategy[np.ndarray]:
    """Matrices of `entries`, by default `rationals()`."""
    shapes = st.tuples(_sizes(rows, "rows"), _sizes(columns, "columns"))
    return shapes.flatmap(lambda s: _exactly(vectors(s[1], entries=entries), s[0])).map(_array)


def psd_matrices(
    dim: Size = _DIMENSIONS, *, definite: bool = False
) -> st.SearchStrategy[np.ndarray]:
    """Positive semidefinite matrices, of every rank, or positive definite ones.

    They are drawn as L D L^T, with L unit lower triangular and D diagonal. Every rational
    semidefinite matrix has that form, and its rank is the number of nonzero entries of D.
    """
    pivots = rationals(low=0, high=4, max_denominator=4)
    pivots = pivots.map(lambda pivot: pivot or Fraction(1)) if definite else pivots
    below = rationals(low=-3, high=3, max_denominator=4)

    def of_size(n: int) -> st.SearchStrategy[np.ndarray]:
        rows = [st.tuples(pivots, _exactly(below, i)) for i in range(n)]
        return st.tuples(*rows).map(assembled)

    def assembled(rows: tuple[tuple[Fraction, list[Fraction]], ...]) -> np.ndarray:
        zeros = [Fraction(0)] * len(rows)
        lower = _array([[*row, Fraction(1), *zeros][: len(rows)] for _, row in rows])
        return (lower * _array([pivot for pivot, _ in rows])) @ lower.T

    return _sizes(dim, "dim").flatmap(of_size)


def lsa_parameters(d: Size = _DIMENSIONS) -> st.SearchStrategy[tuple[np.ndarray, np.ndarray]]:
    """Pairs (v, A) of one-layer linear self-attention: d + 1 entries, and d + 1 by d."""
    return _sizes(d, "d").flatmap(lambda n: st.tuples(vectors(n + 1), matrices(n + 1, n)))


def _exactly(entry: st.SearchStrategy[Any], count: int) -> st.SearchStrategy[list[Any]]:
    return st.lists(entry, min_size=count, max_size=count)


def _array(entries: list[Any]) -> np.ndarray:
    return np.array(entries, dtype=object)


def _sizes(size: Size, name: str) -> st.SearchStrategy[int]:
    sizes = size if isinstance(size, st.SearchStrategy) else st.just(_at_least(size, 1, name))
    return sizes.map(lambda drawn: _at_least(drawn, 1, name))


def _at_least(value: int, least: int, name: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or value < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return value
