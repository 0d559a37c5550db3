"""Floating-point arithmetic for models. It guides a search, and decides nothing."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from flint import ctx

from lemmacheck.numerics.balls.evaluate import compile_expression
from lemmacheck.numerics.balls.functions import OPERATIONS
from lemmacheck.numerics.balls.values import Budget, Undecided, Undefined
from lemmacheck.theory.exact import to_fmpq
from lemmacheck.theory.language.tree import Expr

RELATIVE, ABSOLUTE = 1e-9, 1e-11  # numbers this close are equal
SERIES_WORK = 6_000  # operations for an integral or an infinite sum
_CELLS = 739_085_133.215  # keys per unit; irregular, so that no simple number lies on an edge


def _divide(a: float, b: float) -> float:
    if abs(b) < 1e-14 * abs(a) or not b:
        raise Undefined
    return a / b


def _root(x: float) -> float:
    return math.sqrt(0.0 if -ABSOLUTE < x < 0 else x)


_OPERATIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in ("exp", "log", "erf", "gamma", "sin", "cos", "tan")},
    **{name: getattr(math, name) for name in ("atan", "sinh", "cosh", "tanh")},
    "*": operator.mul,
    "/": _divide,
    "^": math.pow,
    "sqrt": _root,
    "abs": abs,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "floor": lambda x: float(math.floor(x + RELATIVE)),
    "ceil": lambda x: float(math.ceil(x - RELATIVE)),
    "factorial": lambda x: math.gamma(x + 1),
}


class Floats:
    zero, one = 0.0, 1.0

    def number(self, value: Fraction | int) -> float:
        try:
            return value.numerator / value.denominator
        except OverflowError:
            raise Undecided from None

    def apply(self, head: str, *args: float) -> float:
        try:
            if head in _OPERATIONS:
                return _OPERATIONS[head](*args)
            return float(OPERATIONS[head](*map(to_fmpq, args)))
        except ValueError:
            raise (Undefined if all(map(math.isfinite, args)) else Undecided) from None
        except OverflowError:
            raise Undecided from None

    def compare(self, a: float, b: float) -> int:
        gap, near = a - b, ABSOLUTE + RELATIVE * (abs(a) + abs(b))
        if not near < math.inf:
            raise Undecided
        return 1 if gap > near else -1 if gap < -near else 0

    def integer(self, x: float) -> int | None:
        if not abs(x) < 1e15:
            raise Undecided
        return round(x) if abs(x - round(x)) < RELATIVE else None

    def key(self, x: Any) -> Any:
        if not isinstance(x, float):
            return x
        if not math.isfinite(x):
            raise Undecided
        return round(math.asinh(x) * _CELLS)

    def largest_eigenvalue(self, rows: Sequence[Sequence[Any]]) -> float:
        """Of a symmetric matrix, whose entries may be of any arithmetic."""
        a = [[float(x) for x in row] for row in rows]
        if not math.isfinite(sum(map(sum, a))):
            raise Undecided
        if len(a) <= 2:
            off = a[0][-1] * (len(a) - 1)
            return (a[0][0] + a[-1][-1]) / 2 + math.hypot((a[0][0] - a[-1][-1]) / 2, off)
        from numpy.linalg import eigvalsh

        return float(eigvalsh(a)[-1])

    def closed(self, expr: Expr, point: dict[str, float], budget: Budget) -> float:
        if not all(map(math.isfinite, point.values())):
            raise Undecided
        with ctx.workprec(64):
            own = Budget(min(SERIES_WORK, budget.limit - budget.spent), budget.deadline)
            try:
                return float(
                    compile_expression(expr, own)({n: to_fmpq(x) for n, x in point.items()})
                )
            finally:
                budget.spent += own.spent


FLOATS = Floats()
