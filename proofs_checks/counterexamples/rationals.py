"""Rationals as people write them: how simple one is, and the simpler ones near it."""

from collections.abc import Iterable, Iterator

from flint import fmpq

from lemmacheck.numerics.balls.values import Undecided, Value, exactly, finite
from lemmacheck.theory.exact import to_fraction
from lemmacheck.theory.language.printing import decimal_parts

TEN = fmpq(10)
MOST_DIGITS = 60


def complexity(value: fmpq) -> tuple[float, int, int, bool]:
    """Orders rationals by how long they are to write, then how round, then how small.

    In a long run of zeros, each counts as half a digit.
    """
    top, _, bottom = str(abs(value)).partition("/")
    significant = (len(top.rstrip("0")) or 1) + len(bottom.rstrip("0"))
    zeros = len(top) + len(bottom) - significant
    length = significant + min(zeros, 3 + zeros / 2)
    return length, significant, int(abs(value.p) + value.q), bool(value < 0)


def distinct(values: Iterable[fmpq]) -> list[fmpq]:
    return list({str(value): value for value in values}.values())


def magnitude(value: fmpq) -> int:
    """The exponent of a non-zero rational in scientific notation."""
    guess = len(str(abs(value.p))) - len(str(value.q))
    return guess - (abs(value) < TEN**guess)


def rounded(value: fmpq, digits: int) -> list[fmpq]:
    """The two neighbours with this many significant digits, the nearer first."""
    if value == 0:
        return [value]
    unit = TEN ** (magnitude(value) - digits + 1)
    both = [unit * (value / unit).floor(), unit * (value / unit).ceil()]
    return sorted(both, key=lambda near: abs(near - value))


def convergents(value: fmpq) -> Iterator[fmpq]:
    """The best rational approximations, and the neighbours of each on the other side."""
    p, q, previous_p, previous_q = 1, 0, 0, 1
    for _ in range(2 * MOST_DIGITS):
        whole = value.floor()
        for part in {whole // 2, whole, whole + 1}:
            if part * q + previous_q:
                yield fmpq(part * p + previous_p, part * q + previous_q)
        if value == whole:
            return
        p, q, previous_p, previous_q = whole * p + previous_p, whole * q + previous_q, p, q
        value = 1 / (value - whole)


def centre(value: Value) -> fmpq:
    """A rational itself, or the middle of a ball. Undecided if that is too long to write."""
    middle = value if isinstance(value, fmpq) else exactly(finite(value).mid())
    if not isinstance(middle, fmpq):
        raise Undecided
    return middle


def midpoint(a: fmpq, b: fmpq, *, integer: bool = False) -> fmpq:
    """A short decimal about half way: in value, or in scale if the two are far apart."""
    low, high = sorted([a, b], key=abs)
    middle = (a + b) / 2
    if low * high > 0 and abs(high) > 100 * abs(low):
        middle = low * TEN ** (magnitude(high / low) // 2)
    unit = TEN ** (magnitude(min(abs(middle - low), abs(high - middle))) - 1) if a != b else fmpq(1)
    if integer:
        unit = max(unit, fmpq(1))
    return unit * (middle / unit).round()


def number_text(value: fmpq) -> str:
    """A short fraction as it is, and any other as a decimal if it is one."""
    parts = decimal_parts(abs(to_fraction(value)))
    if parts is None or (value.q < 10 and abs(value.p) < 100):
        return str(value)
    digits, power = parts
    if power:
        digits = f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{power + len(digits) - 1}"
    return "-" * (value < 0) + digits
