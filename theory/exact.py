"""Exact numbers: read from text, written to text, and passed between Python and FLINT."""

import numbers
import re
from decimal import Decimal
from fractions import Fraction

from flint import fmpq, fmpz

from lemmacheck.theory.errors import InputError

MAX_DIGITS = 100_000
_DECIMAL = re.compile(r"([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d{1,9}))?", re.ASCII)


def rational(value: object, what: str = "the number") -> Fraction:
    """Read `3/10`, `0.3` or `3e-1` as the same rational. A float means the digits it prints.

    >>> rational("3e-1") == rational(0.3) == Fraction(3, 10)
    True
    """
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, bool) or not isinstance(value, str | Decimal | numbers.Real):
        raise InputError(f"{what} must be a number such as 3/10 or 0.3, not {value!r:.40}")
    text = str(value).replace("\N{MINUS SIGN}", "-")
    top, slash, bottom = text.partition("/")
    numerator = _decimal(top, text, what)
    if not slash:
        return numerator
    denominator = _decimal(bottom, text, what)
    if denominator == 0:
        raise InputError(f"{what} divides by zero: {text!r:.40}")
    return numerator / denominator


def _decimal(part: str, text: str, what: str) -> Fraction:
    found = _DECIMAL.fullmatch(part.strip())
    if not found:
        raise InputError(f"{what} must be a number such as 3/10 or 0.3, not {text!r:.40}")
    sign, whole, places, exponent = found.groups("")
    power = int(exponent or 0) - len(places)
    if len(whole + places) > MAX_DIGITS or abs(power) > MAX_DIGITS:
        raise InputError(f"{what} has more than {MAX_DIGITS:,} digits")
    digits = int(fmpz(whole + places))  # Python's own int() stops at 4300 digits
    digits = -digits if sign == "-" else digits
    return Fraction(digits * 10**power) if power > 0 else Fraction(digits, 10**-power)


def rational_text(value: Fraction | int) -> str:
    """Write a rational as `3/10`, or as `3` when it is whole, however long it is."""
    top = str(fmpz(value.numerator))
    return top if value.denominator == 1 else f"{top}/{fmpz(value.denominator)}"


def to_fmpq(value: Fraction | int | float) -> fmpq:
    return fmpq(*value.as_integer_ratio())


def to_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))
