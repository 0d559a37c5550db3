"""Hypothesis strategies that draw exact values, and shrink to the simplest that still fails.

Numbers are Fractions. Vectors and matrices are NumPy arrays of them, so `@` stays exact. Wherever
a size is asked for, a strategy may stand in its place; `hypothesis.strategies.shared` gives
several arguments the same drawn size.
"""

from fractions import Fraction
from functools import cache
from math import ceil, floor, prod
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
_USUAL_SIZE = 4
_DIMENSIONS = st.integers(1, _USUAL_SIZE)


def probabilities(
    *, interior: bool = True, max_denominator: int = 100
) -> st.SearchStrategy[Fraction]:
    """Rationals in (0, 1), or in [0, 1] without `interior`. They shrink to small denominators."""
    _at_least(max_denominator, 2, "max_denominator")
    grid = max_denominator**2  # fine enough to reach every fraction

    def toward(limit: int, offset: int) -> Fraction:
        place = Fraction(grid + offset, 2 * grid)
        return Fraction(int(offset > 0)) if limit == 1 else _stern_brocot(place, limit)

    limits = st.integers(2, max_denominator)
    limits = limits if interior else st.just(1) | limits
    return st.builds(toward, limits, st.integers(-grid, grid))


def rationals(
    *, low: Any = -10, high: Any = 10, max_denominator: int = 12
) -> st.SearchStrategy[Fraction]:
    """Rationals in [low, high]. They shrink to whole numbers, and then towards 0."""
    low, high = rational(low, "low"), rational(high, "high")
    _at_least(max_denominator, 1, "max_denominator")
    if low > high:
        raise InputError(f"low is {low}, which is above high, {high}")

    places = st.integers(floor(low * max_denominator), ceil(high * max_denominator))

    def nearest(bottom: int, place: int) -> Fraction:
        return min(
            max(Fraction(round(Fraction(place * bottom, max_denominator)), bottom), low), high
        )

    return st.builds(nearest, st.integers(1, max_denominator), places)


def simplex_points(
    size: Size = _DIMENSIONS, *, interior: bool = True, max_weight: int = 30
) -> st.SearchStrategy[np.ndarray]:
    """Probability vectors: whole weights over their sum. They shrink to the uniform one.

    Without `interior` an entry may be 0, and they shrink to a corner.
    """
    _at_least(max_weight, 1, "max_weight")
    weight = st.integers(int(interior), max_weight)

    def normalised(drawn: np.ndarray) -> np.ndarray:
        weights = list(drawn) if any(drawn) else [1, *drawn[1:]]
        return _array([Fraction(each, sum(weights)) for each in weights])

    return _arrays(weight, size=size).map(normalised)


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
    return _arrays(rationals() if entries is None else entries, dim=dim)


def matrices(
    rows: Size = _DIMENSIONS,
    columns: Size = _DIMENSIONS,
    *,
    entries: st.SearchStrategy[Fraction] | None = None,
) -> st.SearchStrategy[np.ndarray]:
    """Matrices of `entries`, by default `rationals()`."""
    return _arrays(rationals() if entries is None else entries, rows=rows, columns=columns)


def psd_matrices(
    dim: Size = _DIMENSIONS, *, definite: bool = False
) -> st.SearchStrategy[np.ndarray]:
    """Positive semidefinite matrices, of every rank, or positive definite ones.

    They are drawn as L D L^T, with L unit lower triangular and D diagonal, from a few simple
    fractions between 1/10 and 10. The rank is the number of nonzero entries of D.
    """
    positive = [Fraction(text) for text in ("1", "2", "3", "1/2", "3/2", "1/3", "10", "1/10")]
    pivots = st.sampled_from(positive if definite else [Fraction(0), *positive])
    below = st.sampled_from([Fraction(0), *(sign * x for x in positive for sign in (1, -1))])

    @cache
    def of_size(n: int) -> st.SearchStrategy[np.ndarray]:
        padded = max(n, _USUAL_SIZE) if isinstance(dim, st.SearchStrategy) else n  # as in _arrays
        columns = [st.tuples(pivots, _exactly(below, i)) for i in reversed(range(padded))]
        return st.tuples(*columns).map(lambda drawn: assembled(drawn[-n:]))

    def assembled(columns: tuple[tuple[Fraction, list[Fraction]], ...]) -> np.ndarray:
        upper = _array([[0] * i + [1, *column] for i, (_, column) in enumerate(columns)])
        return (upper.T * _array([pivot for pivot, _ in columns])) @ upper

    return _sizes(dim, "dim").flatmap(of_size)


def lsa_parameters(d: Size = _DIMENSIONS) -> st.SearchStrategy[tuple[np.ndarray, np.ndarray]]:
    """Pairs (v, A) of one-layer linear self-attention: d + 1 entries, and d + 1 by d."""
    return _sizes(d, "d").flatmap(lambda n: st.tuples(vectors(n + 1), matrices(n + 1, n)))


def _stern_brocot(place: Fraction, limit: int) -> Fraction:
    """The last mediant on the way to `place` whose denominator is within the limit.

    The simplest fraction of an interval lies on the way to every other, so lowering the limit
    finds it.
    """
    (a, b), (c, d), found = (0, 1), (1, 1), Fraction(1, 2)
    while b + d <= limit and (found := Fraction(a + c, b + d)) != place:
        a, b, c, d = (a + c, b + d, c, d) if found < place else (a, b, a + c, b + d)
    return found


def _arrays(entry: st.SearchStrategy[Any], **sizes: Size) -> st.SearchStrategy[np.ndarray]:
    """An array of drawn size is the last block of a larger one.

    Shrinking the size then leaves all later draws in place. Hypothesis simplifies the first
    entries first, so what matters gathers in the block that is kept.
    """
    room = [_USUAL_SIZE if isinstance(size, st.SearchStrategy) else 0 for size in sizes.values()]

    @cache
    def of_shape(shape: tuple[int, ...]) -> st.SearchStrategy[np.ndarray]:
        padded, block = tuple(map(max, shape, room)), tuple(slice(-n, None) for n in shape)
        return _exactly(entry, prod(padded)).map(lambda flat: _array(flat).reshape(padded)[block])

    return st.tuples(*(_sizes(size, name) for name, size in sizes.items())).flatmap(of_shape)


def _exactly(entry: st.SearchStrategy[Any], count: int) -> st.SearchStrategy[list[Any]]:
    return st.tuples(*[entry] * count).map(list)


def _array(entries: list[Any]) -> np.ndarray:
    return np.array(entries, dtype=object)


def _sizes(size: Size, name: str) -> st.SearchStrategy[int]:
    sizes = size if isinstance(size, st.SearchStrategy) else st.just(_at_least(size, 1, name))
    return sizes.map(lambda drawn: _at_least(drawn, 1, name))


def _at_least(value: int, least: int, name: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or value < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return value
