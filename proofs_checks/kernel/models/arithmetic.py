"""The numbers of a model: rationals, and balls that remember which formula they enclose."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Protocol, TypeAlias

from flint import arb, fmpq, fmpq_mat

from lemmacheck.numerics.balls.evaluate import compile_expression
from lemmacheck.numerics.balls.functions import OPERATIONS
from lemmacheck.numerics.balls.points import number
from lemmacheck.numerics.balls.roots import Root, real_roots
from lemmacheck.numerics.balls.values import (
    ONE,
    ZERO,
    Budget,
    Undecided,
    Value,
    bounded,
    exactly,
    known_sign,
    sign,
)
from lemmacheck.theory.language.tree import Apply, Expr, substitute

LONGEST_FORMULA = 400  # nodes; a longer one is forgotten, and its ties stay undecided


class Arithmetic(Protocol):
    """What the evaluator asks of its scalars, beyond `+`, `-` and `*`.

    Each method raises Undefined or Undecided where it has no answer.
    """

    zero: Any
    one: Any

    def number(self, value: Fraction | int) -> Any: ...
    def apply(self, head: str, *args: Any) -> Any: ...
    def compare(self, a: Any, b: Any) -> int: ...
    def integer(self, x: Any) -> int | None: ...
    def key(self, x: Any) -> Any: ...
    def largest_eigenvalue(self, rows: Sequence[Sequence[Any]]) -> Any: ...
    def closed(self, expr: Expr, point: dict[str, Any], budget: Budget) -> Any: ...


@dataclass(slots=True, eq=False)
class Real:
    """A number that is not known to be rational: a ball around it, and its formula if kept."""

    ball: arb
    formula: Expr | None = None
    size: int = 1

    def __add__(self, other: Scalar) -> Scalar:
        return self if _is(other, 0) else _apply("+", self, other)

    def __mul__(self, other: Scalar) -> Scalar:
        return ZERO if _is(other, 0) else self if _is(other, 1) else _apply("*", other, self)

    def __sub__(self, other: Scalar) -> Scalar:
        return ZERO if _same(self, other) else self if _is(other, 0) else _apply("-", self, other)

    def __rsub__(self, other: Scalar) -> Scalar:
        return -self if _is(other, 0) else _apply("-", other, self)

    def __neg__(self) -> Scalar:
        return _apply("neg", self)

    def __float__(self) -> float:
        return float(self.ball)

    __radd__, __rmul__ = __add__, __mul__


Scalar: TypeAlias = fmpq | Real


def enclosure(x: Scalar) -> Value:
    return x.ball if isinstance(x, Real) else x


def _formula(x: Scalar) -> Expr | None:
    if isinstance(x, Real):
        return x.formula
    return number(x) if x >= 0 else Apply("neg", (number(-x),))


def _is(x: Scalar, value: int) -> bool:
    return isinstance(x, fmpq) and x == value


def _same(a: Real, b: Scalar) -> bool:
    return a is b or (isinstance(b, Real) and a.formula is not None and a.formula == b.formula)


def _apply(head: str, *args: Scalar) -> Scalar:
    value = exactly(bounded(OPERATIONS[head](*map(enclosure, args))))
    if isinstance(value, fmpq):
        return value
    size = 1 + sum(x.size if isinstance(x, Real) else 1 for x in args)
    parts = tuple(filter(None, map(_formula, args)))
    kept = len(parts) == len(args) and size <= LONGEST_FORMULA
    return Real(value, Apply(head, parts) if kept else None, size)


@dataclass
class Exact:
    """Exact arithmetic, at flint's working precision. `exact_sign` settles what balls cannot."""

    exact_sign: Callable[[Expr], int | None] | None = None
    zero: Any = ZERO
    one: Any = ONE

    def number(self, value: Fraction | int) -> fmpq:
        return fmpq(value.numerator, value.denominator)

    def apply(self, head: str, *args: Scalar) -> Scalar:
        if head in ("min", "max") and any(isinstance(x, Real) for x in args):
            side = 1 if head == "max" else -1
            for x in args:
                if all(y is x or sign(enclosure(x) - enclosure(y)) == side for y in args):
                    return x
        return _apply(head, *args)

    def compare(self, a: Scalar, b: Scalar) -> int:
        gap = a - b
        if isinstance(gap, Real) and sign(gap.ball) is None and gap.formula and self.exact_sign:
            found = self.exact_sign(gap.formula)
            if found is not None:
                return found
        return known_sign(enclosure(gap))

    def integer(self, x: Scalar) -> int | None:
        """The integer that x is, or None if it is certainly no integer."""
        if isinstance(x, fmpq):
            return int(x.p) if x.q == 1 else None
        if x.ball.contains_integer():
            raise Undecided
        return None

    def key(self, x: Any) -> Any:
        """What tells values apart. A sequence, function, map or norm cannot be told from another,
        so a map is taken not to depend on such an argument."""
        if isinstance(x, Real):
            raise Undecided
        return x if isinstance(x, fmpq) else None

    def largest_eigenvalue(self, rows: Sequence[Sequence[Scalar]]) -> Scalar:
        if len(rows) == 1:
            return rows[0][0]
        polynomial = fmpq_mat([[self.key(x) for x in row] for row in rows]).charpoly()
        best, *others = (r.ball() if isinstance(r, Root) else r for r in real_roots(polynomial))
        for other in others:
            best = other if known_sign(other - best) > 0 else best
        return best if isinstance(best, fmpq) else Real(best)

    def closed(self, expr: Expr, point: dict[str, Scalar], budget: Budget) -> Scalar:
        """A constant, an integral or a series, all of whose variables are scalars."""
        balls = {name: enclosure(x) for name, x in point.items()}
        value = exactly(compile_expression(expr, budget)(balls))
        if isinstance(value, fmpq):
            return value
        formulas = {name: formula for name, x in point.items() if (formula := _formula(x))}
        return Real(value, substitute(expr, formulas) if len(formulas) == len(point) else None)
