"""The language's operators and functions on values.

Each returns a rational where it readily can, and otherwise a ball that contains the result at
every choice of arguments from their balls. It raises Undefined only when every choice fails, and
Undecided unless every choice succeeds. The size of an exact result is estimated before it is made.
"""

import math
from collections.abc import Callable

from flint import arb, fmpq, fmpz

from lemmacheck.numerics.balls.values import (
    HALF,
    ONE,
    ZERO,
    Undecided,
    Undefined,
    Value,
    exactly,
    finite,
    fits,
    integer,
    is_fractional,
    known_sign,
    sign,
    up_to,
)

LONGEST_FALLING_PRODUCT = 64


def divide(top: Value, bottom: Value) -> Value:
    if known_sign(bottom) == 0:
        raise Undefined
    quotient = top / bottom
    return quotient if isinstance(quotient, fmpq) else finite(quotient)


def power(base: Value, exponent: Value) -> Value:
    whole = integer(exponent)
    if whole is not None:
        return _whole_power(base, whole)
    side = sign(base)
    if side == 1:
        return _positive_power(base, exponent)
    if side == -1:
        raise Undefined if is_fractional(exponent) else Undecided
    if side == 0:
        if known_sign(exponent) < 0:
            raise Undefined
        return ZERO
    if base >= 0 and exponent > 0:
        return up_to(base.upper() ** exponent)
    raise Undecided


def _whole_power(base: Value, exponent: int) -> Value:
    if exponent == 0:
        return ONE
    if exponent < 0 and known_sign(base) == 0:
        raise Undefined
    if isinstance(base, fmpq):
        if base in (-1, 0, 1):
            return base if exponent % 2 else base * base
        if fits(base.height_bits() * abs(exponent)):
            return base**exponent
        if HALF < base < 2:  # rounding the base would lose what sets it apart from 1
            return finite((exponent * log(base)).exp())
        base = arb(base)
    side = sign(base)
    if not side:
        largest = finite(base.abs_upper() ** exponent)
        return largest.union(-largest) if exponent % 2 else up_to(largest)
    size = finite(abs(base) ** exponent)
    return -size if side < 0 and exponent % 2 else size


def _positive_power(base: Value, exponent: Value) -> Value:
    if base == 1:
        return ONE
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q <= base.height_bits():
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return _whole_power(root, int(exponent.p))
    return finite(arb(base).sqrt() if exponent == HALF else arb(base) ** exponent)


def log(x: Value) -> Value:
    if known_sign(x) <= 0:
        raise Undefined
    if isinstance(x, fmpq) and HALF < x < 2:
        return ZERO if x == 1 else arb(x - 1).log1p()
    return finite(arb(x).log())


def smooth(function: Callable[[arb], arb], at_zero: fmpq) -> Callable[[Value], Value]:
    """A function that is finite wherever it is defined, and rational at 0."""
    return lambda x: at_zero if x == 0 else finite(function(arb(x)))


def absolute(x: Value) -> Value:
    return abs(x) if isinstance(x, fmpq) else abs(x).nonnegative_part()


def floor(x: Value) -> Value:
    return fmpq(x.floor()) if isinstance(x, fmpq) else exactly(x.floor())


def larger(a: Value, b: Value) -> Value:
    side = sign(a - b)
    if side is not None:
        return a if side > 0 else b
    either = arb(a).max(arb(b))
    return either.nonnegative_part() if a >= 0 or b >= 0 else either


def gamma(x: Value) -> Value:
    whole = integer(x)
    if whole is not None and whole <= 0:
        raise Undefined
    if whole is not None and fits(whole * whole.bit_length()):
        return fmpq(fmpz.fac_ui(whole - 1))
    return finite(arb(x).gamma())


def _over_gamma(x: Value) -> Value:
    """1/gamma(x), which is 0 at the poles."""
    whole = integer(x)
    if whole is None:
        return finite(arb(x).rgamma())
    return ZERO if whole <= 0 else divide(ONE, gamma(x))


def beta(a: Value, b: Value) -> Value:
    return gamma(a) * gamma(b) * _over_gamma(a + b)


def binomial(n: Value, k: Value) -> Value:
    top, bottom = integer(n), integer(k)
    if bottom is not None and bottom < 0:
        return ZERO
    if top is not None and bottom is not None:
        if top < 0:
            return _whole_power(-ONE, bottom) * binomial(fmpq(bottom - top - 1), k)
        if bottom > top:
            return ZERO
        bottom = min(bottom, top - bottom)
        if top < 2**31 and fits(min(top, bottom * top.bit_length())):
            return fmpq(fmpz.bin_uiui(top, bottom))
    if bottom is not None and bottom <= LONGEST_FALLING_PRODUCT:
        return math.prod(((n - i) / (i + 1) for i in range(bottom)), start=ONE)
    if top is not None and top < 0 and not is_fractional(k):
        raise Undecided  # defined if k is an integer, and not otherwise
    return gamma(n + 1) * _over_gamma(k + 1) * _over_gamma(n - k + 1)


# From the ends, as it falls: arb's own bound on a ball is far too wide where erfc is tiny.
erfc = smooth(lambda x: x.lower().erfc().union(x.upper().erfc()), ONE)


def arcsine(x: Value) -> Value:
    _require_within_unit(x)
    return ZERO if x == 0 else finite(arb(x).asin())


def arccosine(x: Value) -> Value:
    _require_within_unit(x)
    return ZERO if x == 1 else finite(arb(x).acos())


def _require_within_unit(x: Value) -> None:
    if known_sign(1 - abs(x)) < 0:
        raise Undefined


def lambert(x: Value) -> Value:
    """The w >= -1 with w*exp(w) = x."""
    if known_sign(x + arb(-1).exp()) < 0:
        raise Undefined
    return ZERO if x == 0 else finite(arb(x).lambertw())


def digamma(x: Value) -> Value:
    whole = integer(x)
    if whole is not None and whole <= 0:
        raise Undefined
    return finite(arb(x).digamma())
