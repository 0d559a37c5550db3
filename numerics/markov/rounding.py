"""Correct rounding of a positive number that is known as a ball, to decimal digits."""

from collections.abc import Callable
from decimal import Decimal

import mpmath
from flint import arb, fmpq, fmpz

from lemmacheck.numerics.precision import working_precision

GUARD_BITS = 64

# (boundary, shift) -> the exact sign of x * 10^shift - boundary
Comparison = Callable[[fmpq, int], int]


def bits_for(digits: int) -> int:
    """The precision at which a ball is far narrower than one unit of the last digit."""
    return digits * 10 // 3 + GUARD_BITS


def round_ball(ball: arb, digits: int, compare: Comparison) -> Decimal:
    """The x in the ball, to the nearest decimal of so many significant digits, ties to even.

    The ball and the working precision must be good to `bits_for(digits)`, give or take a few.
    `compare` is asked only when the ball contains the point halfway between two candidates.
    """
    with working_precision(2 * GUARD_BITS):
        shift = digits - 1 - int(_floor(ball.log() / arb.const_log10()))
    scaled = ball * arb(10) ** shift
    least = fmpz(10) ** (digits - 1)
    if scaled < least:  # the estimate of the exponent can be one off beside a power of ten
        scaled, shift = scaled * 10, shift + 1
    elif scaled > 10 * least:
        scaled, shift = scaled / 10, shift - 1
    if not scaled.rad() < fmpq(1, 100):
        raise ArithmeticError("the ball is too wide to round")
    whole = _floor(scaled)
    halfway = whole + fmpq(1, 2)
    side = 1 if scaled > halfway else -1 if scaled < halfway else compare(halfway, shift)
    if side > 0 or (side == 0 and whole % 2 == 1):
        whole += 1
    if whole == 10 * least:
        whole, shift = least, shift - 1
    return Decimal(f"{whole}e{-shift}")


def _floor(ball: arb) -> fmpz:
    """The floor of the midpoint."""
    return ball.mid().floor().unique_fmpz()


def to_mpf(value: Decimal) -> mpmath.mpf:
    """A non-negative decimal as an mpmath number that holds all its digits, whatever `mp.dps`."""
    mantissa, _, exponent = f"{value:e}".partition("e")
    digits = mantissa.replace(".", "")
    with working_precision(bits_for(len(digits)) + GUARD_BITS):
        ball = arb(fmpz(digits)) / arb(10) ** (len(digits) - 1 - int(exponent))
        whole, power = ball.mid().man_exp()
    return mpmath.mp.make_mpf(mpmath.libmp.from_man_exp(int(whole), int(power)))
