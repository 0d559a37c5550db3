"""Values, the two ways of having none, and three-valued questions about them.

A value is an exact rational or a finite ball that contains the true number. A comparison of balls
is False both when it fails and when it cannot be told, so only its True is ever used.
"""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from flint import arb, ctx, fmpq

from lemmacheck.theory.language.tree import Expr

Value: TypeAlias = fmpq | arb
Point: TypeAlias = Mapping[str, Value]
Compiled: TypeAlias = Callable[[Point], Value]

ZERO, HALF, ONE = fmpq(0), fmpq(1, 2), fmpq(1)
EXACT_BITS_PER_BIT = 16  # a rational may have this many bits for each bit of working precision
SIGNS = {"<=": (-1, 0), "<": (-1,), ">=": (0, 1), ">": (1,), "==": (0,), "!=": (-1, 1)}


class NoValue(ArithmeticError):
    """`part` is the subexpression at fault, once it is known."""

    def __init__(self, part: Expr | None = None) -> None:
        self.part = part


class Undefined(NoValue):
    """There is certainly no real value."""


class Undecided(NoValue):
    """No value was found at this precision and within this budget. There may be one."""


@dataclass
class Budget:
    """Work is counted in operations on values, so that a search repeats exactly."""

    limit: float = math.inf
    deadline: float = math.inf
    spent: int = 0

    @property
    def exhausted(self) -> bool:
        return self.spent > self.limit or time.monotonic() > self.deadline

    def spend(self, operations: int) -> None:
        self.spent += operations * (1 + ctx.prec // 256)
        if self.exhausted:
            raise Undecided


def sign(value: Value) -> int | None:
    """-1, 0 or 1, or None for a ball that holds both 0 and other numbers."""
    if value > 0:
        return 1
    if value < 0:
        return -1
    return 0 if value == 0 else None  # not is_zero(), which is False for fmpq(0)


def known_sign(value: Value) -> int:
    found = sign(value)
    if found is None:
        raise Undecided
    return found


def holds(op: str, difference: Value) -> bool | None:
    """Whether `left op right`, given `left - right`. None when the ball does not tell."""
    found = sign(difference)
    return None if found is None else found in SIGNS[op]


def fits(bits: int) -> bool:
    """Whether a rational of this size is worth keeping exact at the working precision."""
    return bits <= EXACT_BITS_PER_BIT * ctx.prec


def bounded(value: Value) -> Value:
    """The value itself, or a ball in place of a rational that has grown too long."""
    return arb(value) if isinstance(value, fmpq) and not fits(value.height_bits()) else value


def exactly(value: Value) -> Value:
    """A ball of radius zero as a rational, unless that would be too long. Otherwise the value."""
    if isinstance(value, arb) and value.is_exact() and fits(abs(value.man_exp()[1])):
        return value.fmpq()
    return value


def integer(value: Value) -> int | None:
    """The integer that a value is known to be."""
    value = value if isinstance(value, fmpq) else exactly(value)
    return int(value.p) if isinstance(value, fmpq) and value.q == 1 else None


def is_fractional(value: Value) -> bool:
    """True only for a value that is certainly not an integer."""
    return bool(value.q != 1 if isinstance(value, fmpq) else not value.contains_integer())


def finite(ball: arb) -> arb:
    if not ball.is_finite():
        raise Undecided
    return ball


def up_to(bound: Value) -> arb:
    """A ball that holds every number from 0 to a non-negative bound, and no negative one."""
    return finite(arb(bound).union(arb(0))).nonnegative_part()


def between(low: Value, high: Value) -> arb:
    return arb(low).union(arb(high))


def simplest_between(low: fmpq, high: fmpq) -> fmpq:
    """The rational of least height strictly between two others, by continued fractions.

    >>> simplest_between(fmpq(3, 10), fmpq(2, 5))
    1/3
    """
    if low < 0:
        return ZERO if high > 0 else -simplest_between(-high, -low)
    p, q, previous_p, previous_q = 1, 0, 0, 1
    while (whole := low.floor()) + 1 >= high:
        p, q, previous_p, previous_q = whole * p + previous_p, whole * q + previous_q, p, q
        if low == whole:
            whole = (1 / (high - whole)).floor()
            break
        low, high = 1 / (high - whole), 1 / (low - whole)
    return fmpq((whole + 1) * p + previous_p, (whole + 1) * q + previous_q)
