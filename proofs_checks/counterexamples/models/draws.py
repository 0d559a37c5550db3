"""The random choices that a model is built from, each under a name.

A model is a function of its draws, so changing one draw and building again gives a nearby model
that still meets the assumptions. That is how models are shrunk, and how a descent moves.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Literal, NamedTuple

from flint import fmpq

from lemmacheck.numerics.balls.values import simplest_between
from lemmacheck.theory.exact import to_fmpq
from lemmacheck.theory.language.tree import Domain

Key = tuple[Hashable, ...]
Role = Literal["number", "size", "choice"]
Palette = Literal["tiny", "small", "wide", "generic"]


class Range(NamedTuple):
    """A domain in floats. The ends of a range of integers are closed."""

    low: float = -math.inf
    high: float = math.inf
    low_open: bool = True
    high_open: bool = True
    integer: bool = False

    def has(self, x: float) -> bool:
        above = x > self.low if self.low_open else x >= self.low
        return above and (x < self.high if self.high_open else x <= self.high)


REALS, POSITIVE = Range(), Range(0.0)
NON_NEGATIVE, SHARE = Range(0.0, low_open=False), Range(0.0, 1.0, False, False)
_SIZES = {"tiny": (1.0, 1.0, 1.0, 2.0), "small": (1.0, 2.0, 3.0, 0.5, 1.5, 0.25, 4.0)}
_SHARES = {
    "tiny": (0.5,),
    "small": (0.5, 0.25, 0.75, 0.1, 0.9),
    "wide": (0.5, 1 / 64, 63 / 64, 1e-3),
}
_HUGE = Fraction(10**300)
_SIMPLE = (0.0, 1.0, -1.0, 2.0, -2.0, 0.5, -0.5, 3.0, -3.0, 0.25, 0.75, 4.0)


@lru_cache(256)
def integers(low: float, high: float) -> Range:
    return Range(low, high, math.isinf(low), math.isinf(high), True)


@lru_cache(1024)
def as_range(domain: Domain) -> Range:
    def end(value: Fraction | None, default: float) -> float:
        return default if value is None else float(max(-_HUGE, min(value, _HUGE)))

    low, high = end(domain.low, -math.inf), end(domain.high, math.inf)
    if not domain.integer:
        return Range(low, high, domain.low_open, domain.high_open)
    if math.isfinite(low):
        low = math.floor(low) + 1 if domain.low_open else math.ceil(low)
    if math.isfinite(high):
        high = math.ceil(high) - 1 if domain.high_open else math.floor(high)
    return integers(float(low), float(high))


@lru_cache(4096)
def rational(x: float, tolerance: float = 1e-12) -> fmpq:
    """The simplest rational within a relative tolerance."""
    exact = to_fmpq(x)
    if not x or (exact.q == 1 and tolerance < 1e-9):
        return exact
    margin = abs(exact) * to_fmpq(tolerance)
    return simplest_between(exact - margin, exact + margin)


@dataclass(frozen=True)
class Style:
    """What one model's draws tend to be."""

    palette: Palette = "tiny"
    dimension: int = 1  # the most, and likewise the next two
    rounds: int = 1  # how far an integer goes past its least value
    outcomes: int = 2
    zeros: float = 0.25  # the chance of 0, or of a closed end
    negatives: float = 0.5
    tight: float = 0.5  # the chance that an assumed inequality is made an equality
    ratio: float | None = None  # if set, a variable's numbers run in this geometric progression
    fullest: bool = False  # sizes are near their most

    @property
    def is_generic(self) -> bool:
        """Whether coincidences are to be avoided."""
        return self.palette == "generic"


class Draw(NamedTuple):
    value: float
    among: Range
    role: Role


class Draws:
    """With no source of randomness, a draw that is not given takes its simplest value."""

    def __init__(
        self, style: Style, rng: Random | None, given: Mapping[Key, Draw] | None = None
    ) -> None:
        self.style, self._rng, self._given = style, rng, given or {}
        self.made: dict[Key, Draw] = {}
        self._last: dict[Hashable, float] = {}

    def number(self, key: Key, among: Range = REALS) -> float:
        """The first part of the key names the variable."""
        if (known := self._known(key, among)) is not None:
            return known
        if among.integer:
            return float(self.size(key, among, self.style.rounds))
        value = self._propose(key[0], among, self._rng) if self._rng else simplest(among)
        self.made[key] = Draw(value, among, "number")
        return value

    def size(self, key: Key, among: Range, beyond: int) -> int:
        """An integer, usually at most `beyond` past the least."""
        if (known := self._known(key, among)) is not None:
            return int(known)
        value = simplest(among)
        if rng := self._rng:
            least = (beyond + 1) // 2 if self.style.fullest else 0
            step = rng.randint(least, beyond)
            down = value == among.high or (
                value > among.low and rng.random() < self.style.negatives / 2
            )
            value = max(among.low, min(among.high, value - step if down else value + step))
            if among.high - among.low <= beyond and len(key) > 2:  # such as a random indicator
                value = float(rng.randint(int(among.low), int(among.high)))
        self.made[key] = Draw(value, among, "size")
        return int(value)

    def choice(self, key: Key, count: int, chance: float | None = None) -> int:
        """One of 0 to count - 1, of which 0 is the simplest. `chance` is that of any other."""
        among = integers(0, count - 1)
        if (known := self._known(key, among)) is not None:
            return int(known)
        value, rng = 0, self._rng
        if rng and count > 1 and rng.random() < (1 - 1 / count if chance is None else chance):
            value = rng.randrange(1, count)
        self.made[key] = Draw(value, among, "choice")
        return value

    def _known(self, key: Key, among: Range) -> float | None:
        draw = self.made.get(key) or self._given.get(key)
        if draw is None or draw.among != among:
            return None
        self.made[key] = draw
        return draw.value

    def _propose(self, name: Hashable, among: Range, rng: Random) -> float:
        style = self.style
        if (
            style.ratio
            and name in self._last
            and among.has(value := self._last[name] * style.ratio)
        ):
            self._last[name] = value
            return value
        ends = _ends(among)
        if ends and rng.random() < (max(style.zeros, 0.7) if among is SHARE else style.zeros):
            value = rng.choice(ends)
        elif among.high - among.low <= 16:
            share = (
                rng.uniform(0.05, 0.95) if style.is_generic else rng.choice(_SHARES[style.palette])
            )
            value = among.low + share * (among.high - among.low)
        else:
            size = self._magnitude(rng) * (-1 if rng.random() < style.negatives else 1)
            near = (among.low + abs(size), among.high - abs(size))
            across = among.low < 0 < among.high
            value = next(filter(among.has, (size,) * across + near), simplest(among))
        self._last[name] = value
        return value

    def _magnitude(self, rng: Random) -> float:
        if self.style.is_generic:
            return math.exp(rng.uniform(-1.2, 1.2))
        if self.style.palette == "wide":
            return rng.choice((1, 1, 3)) * 2.0 ** round(rng.gauss(0, 3.5))
        return rng.choice(_SIZES[self.style.palette])


@lru_cache(256)
def simplest(among: Range) -> float:
    """The plainest member; an index that has no least value starts at 1."""
    if among.integer:
        return max(among.low, min(among.high, 0.0 if among.low == 0 else 1.0))
    near = (among.low, among.high, among.low + 1, among.high - 1, (among.low + among.high) / 2)
    return next((x for x in (*_SIMPLE, *near) if among.has(x)), near[-1])


@lru_cache(256)
def _ends(among: Range) -> tuple[float, ...]:
    return tuple(filter(among.has, (among.low, among.high, 0.0)))


def height(x: float) -> tuple[int, bool]:
    value = rational(x)
    return int(abs(value.p) + value.q), x < 0


def simpler(draw: Draw) -> Iterator[float]:
    """Values to try in place of a draw, the simplest first."""
    x, among = draw.value, draw.among
    if among.integer:
        start = simplest(among)
        steps = (0, 1, 2, abs(x - start) // 2, abs(x - start) * 3 // 4, abs(x - start) - 1)
        found = [start + math.copysign(k, x - start) for k in steps if 0 <= k < abs(x - start)]
        yield from dict.fromkeys(found)
        return
    rounded = [float(rational(x, tolerance)) for tolerance in (0.5, 0.2, 0.05, 0.01, 1e-3, 1e-5)]
    for value in sorted({simplest(among), *_SIMPLE[:4], 0.5, *rounded}, key=height):
        if among.has(value) and height(value) < height(x):
            yield value
