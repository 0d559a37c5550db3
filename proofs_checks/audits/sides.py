"""Deciding one comparison. Rationals and balls decide; floats only ever give evidence."""

import math
import numbers
import operator
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq, fmpz

from lemmacheck.numerics.balls.display import value_text
from lemmacheck.numerics.balls.values import sign
from lemmacheck.proofs_checks.audits.comparisons import Comparison
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import to_fmpq

AGREEMENT_BITS = 100  # overlapping balls this narrow count as agreeing: 30 digits
DIGITS = (8, 20, 50, 100)  # a refutation shows as many as tell its sides apart
RELATIONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, "==": operator.eq}


class Status(Enum):
    TRUE = auto()  # decided exactly, or by disjoint balls
    WITHIN = auto()  # true in floating point, or within a tolerance
    AGREES = auto()  # the balls overlap, and are narrow
    OPEN = auto()  # the balls overlap, and are too wide to say anything
    FALSE = auto()  # decided exactly, or by disjoint balls
    MISSED = auto()  # false in floating point, or outside a tolerance
    UNDEFINED = auto()


FAULTS = {Status.FALSE: "refuted", Status.MISSED: "failed", Status.UNDEFINED: "undefined"}


class _WideFloat(arb):
    """A float of mpmath or SymPy, which may lie outside the range of Python's. It is no ball."""


@dataclass(slots=True)
class Outcome:
    """One entry of a comparison. Each side is a rational, a float, a ball or a SymPy constant."""

    comparison: Comparison
    entry: tuple[int, ...]
    left: Any
    right: Any
    status: Status

    def values(self) -> dict[str, str]:
        for digits in DIGITS:
            left, right = show_side(self.left, digits), show_side(self.right, digits)
            if self.status is not Status.FALSE or _rounded(self.left, digits) != _rounded(
                self.right, digits
            ):
                break
        return {"left": left, "right": right}

    def ordered(self) -> tuple[Any, Any]:
        """The side that should be smaller, and the other."""
        return (self.right, self.left) if self.comparison.op == ">=" else (self.left, self.right)

    def excess(self) -> float:
        """By how much the comparison misses, roughly; negative if it has room."""
        small, large = self.ordered()
        gap = float(to_ball(small) - to_ball(large))
        return math.inf if math.isnan(gap) else abs(gap) if self.comparison.op == "==" else gap

    def ratio(self) -> float | None:
        """How close an inequality comes to equality; see `ratio_of`."""
        if self.comparison.op not in ("<=", "<", ">=") or self.status is Status.OPEN:
            return None
        return ratio_of(*map(to_ball, self.ordered()))


def ratio_of(small: arb, large: arb) -> float | None:
    """Truth over bound, which is 1 where the bound is attained; for negative sides, its inverse.

    Sides of opposite signs have none, nor do sides in the wrong order.
    """
    if large < 0:
        small, large = -large, -small
    ratio = float(small / large) if large > 0 else math.nan
    return min(ratio, 1.0) if 0 <= ratio < 1 + 1e-6 else None


def judge(comparison: Comparison, *, floats: bool = False) -> Iterator[Outcome]:
    """Decide each entry. Unless `floats` is set, a float needs a stated tolerance."""
    if comparison.op == "undefined":
        yield Outcome(comparison, (), None, None, Status.UNDEFINED)
        return
    for entry, left, right in entries(comparison.left, comparison.right):
        left, right = scalar(left), scalar(right)
        yield Outcome(comparison, entry, left, right, _status(comparison, left, right, floats))


def entries(left: Any, right: Any) -> list[tuple[tuple[int, ...], Any, Any]]:
    """The positions and pairs of entries of two sides. A number stands against every entry."""
    lefts, rights = _flatten(left), _flatten(right)
    if () in rights:
        return [(at, value, rights[()]) for at, value in lefts.items()]
    if () in lefts:
        return [(at, lefts[()], value) for at, value in rights.items()]
    if lefts.keys() != rights.keys():
        shapes = (" x ".join(str(i + 1) for i in max(s, default=(-1,))) for s in (lefts, rights))
        raise InputError("the sides differ in shape: {} against {}".format(*shapes))
    return [(at, value, rights[at]) for at, value in lefts.items()]


def _flatten(side: Any, at: tuple[int, ...] = ()) -> dict[tuple[int, ...], Any]:
    side = side.tolist() if hasattr(side, "tolist") else side
    if not isinstance(side, list | tuple):
        return {at: side}
    parts = (_flatten(part, (*at, index)) for index, part in enumerate(side))
    return {position: value for part in parts for position, value in part.items()}


def scalar(value: Any) -> Any:
    """A side as an int, a Fraction, a float, a ball or a SymPy constant with no float in it."""
    if type(value) in (int, Fraction, float, arb):
        return value
    if isinstance(value, numbers.Rational | fmpq | fmpz):
        return Fraction(int(value.numerator), int(value.denominator))
    sympy = sys.modules.get("sympy")
    if sympy and isinstance(value, sympy.logic.boolalg.BooleanAtom):
        return int(bool(value))
    if sympy and isinstance(value, sympy.Expr):
        if value.free_symbols:
            raise InputError(f"a side has symbols in it ({value!s:.60}); use Paper.symbolic")
        if not (value.has(sympy.Float) or value in (sympy.oo, -sympy.oo)):
            return value
        value = value.evalf(30)
    if hasattr(value, "_mpf_") and 0 < abs(value) < math.inf:
        return _WideFloat(_from_mpf(*value._mpf_))
    if isinstance(value, numbers.Real) or (sympy and isinstance(value, sympy.Number)):
        return float(value)
    raise InputError(f"a side must be a number, or a list or array of numbers, not {value!r:.60}")


def _from_mpf(negative: int, mantissa: int, exponent: int, bits: int) -> arb:
    return arb(((-1) ** negative * int(mantissa), int(exponent)))


def to_ball(side: Any) -> arb:
    """A ball that contains a side, at the working precision. It is not finite if there is none."""
    if isinstance(side, Fraction):
        return arb(to_fmpq(side))
    if isinstance(side, int | float | arb):
        return arb(side)
    from lemmacheck.proofs_checks.audits.constants import enclose

    return enclose(side)


def show_side(side: Any, digits: int = DIGITS[0]) -> str:
    """A side's exact value where that is short, and otherwise its first digits."""
    if isinstance(side, float):
        return f"{side:.{digits}g}"
    if isinstance(side, int | Fraction):
        return value_text(to_fmpq(side), digits)
    return _rounded(side, digits)


def _rounded(side: Any, digits: int) -> str:
    with ctx.workprec(4 * digits + 64):
        return value_text(to_ball(side), digits)


def _status(comparison: Comparison, left: Any, right: Any, floats: bool) -> Status:
    op, tolerance = comparison.op, comparison.tolerance
    if isinstance(left, float | _WideFloat) or isinstance(right, float | _WideFloat):
        if tolerance is None and not floats:
            raise InputError(
                "a side is a float, which decides nothing: compute with Fractions, "
                "or state a tolerance="
            )
        return _approximately(op, left, right, tolerance or Fraction(0))
    if tolerance:
        return _approximately(op, left, right, tolerance)
    if isinstance(left, int | Fraction) and isinstance(right, int | Fraction):
        return Status.TRUE if RELATIONS[op](left, right) else Status.FALSE
    return _by_balls(op, left, right)


def _approximately(op: str, left: Any, right: Any, tolerance: Fraction) -> Status:
    """NaN, and a difference of two infinities, miss every tolerance."""
    gap: Any
    if isinstance(left, int | Fraction) and isinstance(right, int | Fraction):
        gap, slack = left - right, tolerance
    else:
        gap, slack = (to_ball(left) - to_ball(right)).mid(), to_ball(tolerance).mid()
    gap = abs(gap) if op == "==" else -gap if op == ">=" else gap
    return Status.WITHIN if (gap < slack if op == "<" else gap <= slack) else Status.MISSED


def _by_balls(op: str, left: Any, right: Any) -> Status:
    a, b = to_ball(left), to_ball(right)
    gap = a - b
    if not gap.is_finite():
        return Status.OPEN
    side = sign(gap)
    if side is None and not isinstance(left, arb) and not isinstance(right, arb):
        from lemmacheck.proofs_checks.audits.constants import sign_of_difference

        side = sign_of_difference(left, right)
    if side is not None:
        return Status.TRUE if RELATIONS[op](side, 0) else Status.FALSE
    scale = a.abs_lower().max(b.abs_lower())
    narrow = gap.rad() * 2**AGREEMENT_BITS < (scale if scale > 0 else 1)
    return Status.AGREES if narrow and op != "<" else Status.OPEN
