"""The values of a finite model, one class for each sort. An opaque value is a string."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import starmap
from typing import Any

from lemmacheck.proofs_checks.kernel.models.arithmetic import Arithmetic


class Column(tuple[Any, ...]):
    """A vector."""

    __slots__ = ()


class Rows(tuple[Column, ...]):
    """A matrix."""

    __slots__ = ()


class Spread(tuple[Any, ...]):
    """A random value: one value for each outcome."""

    __slots__ = ()


class Members(tuple[Any, ...]):
    """A set, each member once."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Atoms:
    """A law with finite support. The weights are positive and sum to 1."""

    points: tuple[Any, ...]
    weights: tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class WeightedNorm:
    """The p-norm of the coordinates times positive weights. Weights past the last are 1."""

    p: str  # "1", "2" or "oo"
    weights: tuple[Any, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """A sequence, read at an integer; or a map, read at a tuple of arguments."""

    read: Callable[[Any], Any]


@dataclass(frozen=True, slots=True, eq=False)
class Graph:
    """A function."""

    value: Callable[[Any], Any]
    gradient: Callable[[Any], Any]


def lift(function: Callable[..., Any], *args: Any) -> Any:
    """Apply a function outcome by outcome, if an argument is random."""
    for arg in args:
        if type(arg) is Spread:
            rows = zip(*[x if type(x) is Spread else [x] * len(arg) for x in args], strict=True)
            results = Spread(starmap(function, rows))
            if Spread not in map(type, results):
                return results
            return Spread([y[w] if type(y) is Spread else y for w, y in enumerate(results)])
    return function(*args)


def outcomes(value: Any) -> tuple[Any, ...]:
    """The value at each outcome, or once if it is not random."""
    return value if type(value) is Spread else (value,)


def key_of(value: Any, arithmetic: Arithmetic) -> Any:
    """Something hashable that two values of one sort share exactly when they are equal."""
    if type(value) is float:
        return arithmetic.key(value)
    if isinstance(value, str):
        return value
    if type(value) is Members:
        return frozenset(key_of(x, arithmetic) for x in value)
    if isinstance(value, tuple):
        return tuple([key_of(x, arithmetic) for x in value])
    if type(value) is Atoms:
        pairs = zip(value.points, value.weights, strict=True)
        return frozenset(key_of(pair, arithmetic) for pair in pairs)
    return arithmetic.key(value)
