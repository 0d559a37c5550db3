"""Integrals: Taylor's theorem on blocks, and asymptotic expansions at infinite or singular ends."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass

from flint import arb, ctx, fmpq

from lemmacheck.numerics.balls.body import Body
from lemmacheck.numerics.balls.pieces import FAR, FIRST_TAIL, Piece, Tail, add_up, enclose_block
from lemmacheck.numerics.balls.polynomials import polynomial_integral
from lemmacheck.numerics.balls.series import taylor
from lemmacheck.numerics.balls.values import (
    ONE,
    ZERO,
    NoValue,
    Undecided,
    Undefined,
    Value,
    between,
    exactly,
    known_sign,
    simplest_between,
)
from lemmacheck.theory.language.tree import Apply, Expr


@dataclass
class Block(Piece):
    """A closed interval. Its ends are inside the range, or the integrand is smooth at them."""

    body: Body
    low: fmpq
    high: fmpq

    def enclose(self) -> tuple[arb, bool]:
        width = arb(self.high - self.low)
        return enclose_block(self.body, self.low, self.high, lambda i: width / (i + 1))

    def split(self) -> list[Piece]:
        if (self.high - self.low) * 2**ctx.prec < abs(self.low) + fmpq(1, 2**ctx.prec):
            return []
        middle = (self.low + self.high) / 2
        return [Block(self.body, self.low, middle), Block(self.body, middle, self.high)]

    def explain(self) -> None:
        """Look for a pole at a simple rational, or where a continuous divisor changes sign."""
        with suppress(Undecided):
            self.body.at(simplest_between(self.low, self.high))
        for node in self.body.parts():
            if self._crosses_zero(_divisor(node)):
                raise Undefined(node)

    def _crosses_zero(self, divisor: Expr | None) -> bool:
        if divisor is None or not self.body.varies(divisor):
            return False
        function = self.body.with_expr(divisor)
        with suppress(Undecided):
            if known_sign(function.at(self.low)) * known_sign(function.at(self.high)) < 0:
                return _is_smooth(function, between(self.low, self.high))
        return False


def _divisor(node: Expr) -> Expr | None:
    match node:
        case Apply("/", (_, bottom)):
            return bottom
        case Apply("tan", args):
            return Apply("cos", args)
    return None


def _is_smooth(body: Body, at: Value) -> bool:
    try:
        taylor(lambda index: body.near(index, 1), at, ONE, 2)
    except NoValue:
        return False
    return True


def integral(body: Body, low: Value | float, high: Value | float) -> Value:
    """The improper integral. An infinite limit is a float."""
    if isinstance(low, float) or isinstance(high, float):
        if isinstance(low, float) and isinstance(high, float) and low == high:
            raise Undecided
        direction = int(math.copysign(1, high if isinstance(high, float) else -low))
    else:
        direction = known_sign(high - low)
    if direction <= 0:
        return -integral(body, high, low) if direction else ZERO
    if isinstance(low, fmpq) and isinstance(high, fmpq):
        with suppress(NoValue):  # Undefined too: it may come from an inner integral that is empty
            return polynomial_integral(body, low, high)
    first, last = _inside(low, 1), _inside(high, -1)
    if first is not None and last is not None and first >= last:
        raise Undecided
    left, start = _end(body, first, 1, last)
    right, stop = _end(body, last, -1, first)
    with suppress(Undecided):
        body.at(simplest_between(start, stop))
    slivers = _sliver(body, low, first) - _sliver(body, high, last)
    return add_up([*left, *right, Block(body, start, stop)]) + slivers


def _inside(limit: Value | float, inward: int) -> fmpq | None:
    """A rational limit itself, a rational just inside a ball, or None for an infinite limit."""
    if isinstance(limit, float):
        return None
    limit = exactly(limit)
    if isinstance(limit, arb):
        limit = exactly(inward * (inward * limit + limit.rad()).upper())
    if not isinstance(limit, fmpq):
        raise Undecided
    return limit


def _sliver(body: Body, limit: Value | float, inside: fmpq | None) -> Value:
    """The integral from a limit that is a ball to the rational just inside it."""
    if inside is None or isinstance(limit, float) or isinstance(exactly(limit), fmpq):
        return ZERO
    try:
        return (inside - limit) * body.at(between(limit, inside))
    except Undefined:
        raise Undecided from None


def _end(body: Body, end: fmpq | None, inward: int, other: fmpq | None) -> tuple[list[Piece], fmpq]:
    """The tail at one end of the range, if it needs one, and where the blocks begin."""
    start = fmpq(FIRST_TAIL + 2 * abs(other or ZERO).ceil())
    if end is None:
        tail = Tail(body, start, Block, direction=-inward)
    elif _is_smooth(body, end):
        if other is None or -inward * end < FAR * start:
            return [], end
        tail = Tail(body, start, Block, abs(end), direction=-inward)
    else:
        start = FIRST_TAIL * (ONE if other is None else max(ONE, 1 / abs(other - end)))
        tail = Tail(body, start, Block, origin=end, direction=inward, power=-1)
    return [tail], tail.edge
