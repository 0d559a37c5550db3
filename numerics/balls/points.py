"""Questions about a point whose coordinates are exact: rationals, constants or algebraic numbers.

Balls settle every strict inequality in the end, but never an equality. So when they stall, each
part whose ball holds a simple rational is tested for being exactly that, and replaced if it is.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeAlias

from flint import arb, ctx, fmpq

from lemmacheck.numerics.balls.evaluate import (
    MAX_PRECISION,
    at_rising_precision,
    compile_expression,
)
from lemmacheck.numerics.balls.functions import OPERATIONS
from lemmacheck.numerics.balls.roots import Root, rational_function
from lemmacheck.numerics.balls.values import (
    ZERO,
    Budget,
    Undecided,
    Undefined,
    Value,
    exactly,
    known_sign,
    sign,
    simplest_between,
)
from lemmacheck.theory.exact import to_fraction
from lemmacheck.theory.language.tree import Apply, Expr, Number, free_variables, substitute

Coordinate: TypeAlias = fmpq | Expr | Root
FIRST_PRECISION, EXACT_PRECISION = 64, 256  # exact reasoning starts when the second has failed
SIMPLE_BITS = 80


def number(value: fmpq) -> Number:
    return Number(to_fraction(value))


@dataclass
class ExactPoint:
    """`exact_sign` gives the sign of a closed expression, 0 included, or None."""

    coordinates: Mapping[str, Coordinate]
    exact_sign: Callable[[Expr], int | None]
    budget: Budget
    max_precision: int = MAX_PRECISION
    _known: dict[tuple[Expr, int], Value] = field(default_factory=dict)

    def at(self, expr: Expr) -> Value:
        """The value at the working precision."""
        key = (expr, ctx.prec)
        if key not in self._known:
            self._known[key] = compile_expression(expr, self.budget)(self._balls(expr))
        return self._known[key]

    def value(self, expr: Expr) -> Value:
        """A value at some precision. Raises Undefined or Undecided."""
        with suppress(Undecided):
            return at_rising_precision(lambda: self.at(expr), FIRST_PRECISION, EXACT_PRECISION)
        simple = self.simplified(expr)
        return at_rising_precision(lambda: self.at(simple), EXACT_PRECISION, self.max_precision)

    def compare(self, left: Expr, right: Expr) -> int:
        """The sign of left - right. Raises Undefined or Undecided."""
        with suppress(Undecided):
            return at_rising_precision(
                lambda: known_sign(self.at(left) - self.at(right)), FIRST_PRECISION, EXACT_PRECISION
            )
        simple = self.simplified(Apply("-", (left, right)))
        return at_rising_precision(
            lambda: known_sign(self.at(simple)), EXACT_PRECISION, self.max_precision
        )

    def simplified(self, expr: Expr) -> Expr:
        """The expression, with numbers for the parts that are shown to be rational here."""
        with ctx.workprec(EXACT_PRECISION):
            return self._simplify(expr)[0]

    def _balls(self, expr: Expr) -> dict[str, Value]:
        return {name: self._ball(self.coordinates[name]) for name in free_variables(expr)}

    def _ball(self, coordinate: Coordinate) -> Value:
        if isinstance(coordinate, Root):
            return coordinate.ball()
        return coordinate if isinstance(coordinate, fmpq) else self.at(coordinate)

    def _simplify(self, node: Expr) -> tuple[Expr, Value | None]:
        simple, value = node, None
        with suppress(Undecided):
            if isinstance(node, Apply):
                parts, values = zip(*map(self._simplify, node.args), strict=True)
                simple = Apply(node.head, parts)
                value = self._apply(node, parts, values)
                simple = _without_kink(simple, values)
            else:
                value = self.at(node)
        guess = None if value is None else _simple_member(value)
        if guess is not None and (isinstance(value, fmpq) or self._equals(simple, guess)):
            return number(guess), guess
        return simple, value

    def _apply(self, node: Apply, parts: tuple[Expr, ...], values: tuple[Value, ...]) -> Value:
        if any(value is None for value in values):
            raise Undecided
        if node.head == "tan" and self._simplify(Apply("cos", parts))[1] == 0:
            raise Undefined(node)
        try:
            return OPERATIONS[node.head](*values)
        except Undefined:
            raise Undefined(node) from None

    def _equals(self, expr: Expr, value: fmpq) -> bool:
        """True only if an expression that is defined here is exactly this rational."""
        used = {name: self.coordinates[name] for name in free_variables(expr)}
        roots = {name: root for name, root in used.items() if isinstance(root, Root)}
        closed = {
            name: number(other) if isinstance(other, fmpq) else other
            for name, other in used.items()
            if not isinstance(other, Root)
        }
        difference = Apply("-", (substitute(expr, closed), number(value)))
        if not roots:
            return self.exact_sign(difference) == 0
        root, *others = roots.values()
        with suppress(Undecided):
            top, _ = rational_function(difference, roots, {}, self.budget)
            return all(other == root for other in others) and top % root.polynomial == 0
        return False


def _without_kink(node: Apply, values: tuple[Value, ...]) -> Expr:
    """abs, min or max replaced by the branch that it is known to take."""
    if node.head == "abs" and (side := sign(values[0])):
        return node.args[0] if side > 0 else Apply("neg", node.args)
    if node.head in ("min", "max"):
        side = 1 if node.head == "max" else -1
        for part, value in zip(node.args, values, strict=True):
            if sum(sign(value - other) == side for other in values) == len(values) - 1:
                return part
    return node


def _simple_member(value: Value) -> fmpq | None:
    """The value if it is rational, or else a rational in its ball that is too simple for chance."""
    if isinstance(value, fmpq):
        return value
    if not sign(value):
        return ZERO
    wider = value * arb(1, arb(2) ** -ctx.prec)
    low, high = exactly(wider.lower()), exactly(wider.upper())
    if not (isinstance(low, fmpq) and isinstance(high, fmpq)):
        return None
    guess = simplest_between(low, high)
    return guess if guess.height_bits() <= SIMPLE_BITS else None
