"""Sums and products: term by term when short, and otherwise in blocks and tails."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

from flint import arb, ctx, fmpq

from lemmacheck.numerics.balls.body import Body
from lemmacheck.numerics.balls.pieces import (
    FAR,
    FIRST_TAIL,
    Piece,
    Tail,
    add_up,
    enclose_block,
    taylor_order,
)
from lemmacheck.numerics.balls.values import (
    ONE,
    ZERO,
    Undecided,
    Undefined,
    Value,
    bounded,
    finite,
    integer,
    is_fractional,
    sign,
)
from lemmacheck.theory.language.tree import Apply, Expr, Number, Variable, substitute

TERMS_PER_BIT = 4  # a sum is short with this many terms for each bit of working precision
FIRST_FACTORS = 64  # of a long product, which may have either sign
Limit = int | float  # a float is infinite


@dataclass
class Block(Piece):
    """The integers above `low`, up to and with `high`."""

    body: Body
    low: fmpq
    high: fmpq

    @property
    def is_short(self) -> bool:
        return bool(self.high - self.low <= 2 * taylor_order())

    def enclose(self) -> tuple[arb, bool]:
        if self.is_short:
            return arb(_add_terms(self.body, int(self.low) + 1, int(self.high))), False
        radius = arb(self.high - self.low - 1) / 2

        def moment(i: int) -> arb:
            """Faulhaber's formula for the sum of (j/radius)^i over j = -radius, ..., radius."""
            return 2 * (radius + 1).bernoulli_poly(i + 1) / ((i + 1) * radius**i)

        return enclose_block(self.body, self.low + 1, self.high, moment)

    def split(self) -> list[Piece]:
        if self.is_short:
            return []
        middle = fmpq(((self.low + self.high) / 2).floor())
        return [Block(self.body, middle, self.high), Block(self.body, self.low, middle)]


def total(body: Body, low: Value | float, high: Value | float) -> Value:
    """A sum. An infinite limit is a float."""
    return _total(body, _limit(low), _limit(high))


def product(body: Body, low: Value | float, high: Value | float) -> Value:
    """A product. The far factors of a long one must be positive, for their logarithms are added."""
    first, last = _limit(low), _limit(high)
    if last < first:
        return ONE
    if isinstance(first, float):
        raise Undecided
    stop = int(last) if _is_short(first, last) else first + FIRST_FACTORS
    result = ONE
    for k in range(first, stop + 1):
        result = bounded(result * body.at(fmpq(k)))
    if stop == last:
        return result
    try:
        logs = _total(body.with_expr(Apply("log", (body.expr,))), stop + 1, last)
    except Undefined:  # a negative factor, or a product that may tend to 0
        raise Undecided from None
    return result * finite(arb(logs).exp())


def _limit(value: Value | float) -> Limit:
    if isinstance(value, float):
        return value
    whole = integer(value)
    if whole is None:
        raise Undefined if is_fractional(value) else Undecided
    return whole


def _is_short(first: int, last: Limit) -> bool:
    return bool(last <= first + TERMS_PER_BIT * ctx.prec)


def _add_terms(body: Body, first: int, last: int) -> Value:
    result = ZERO
    for k in range(first, last + 1):
        result = bounded(result + body.at(fmpq(k)))
    return result


def _total(body: Body, first: Limit, last: Limit) -> Value:
    if last < first:
        return ZERO
    if isinstance(first, float):
        if first == last:
            raise Undecided
        middle = min(0, last)
        reflected = substitute(body.expr, {body.index: Apply("neg", (Variable(body.index),))})
        return _total(body.with_expr(reflected), -middle, math.inf) + _total(body, middle + 1, last)
    if _is_short(first, last):
        return _add_terms(body, first, int(last))
    if any(_alternates(node, body) for node in body.parts()):
        return _total_in_pairs(body, first, last)
    return _long_total(body, first, last)


def _long_total(body: Body, first: int, last: Limit) -> Value:
    start, stop = fmpq(max(first, 0) + FIRST_TAIL), fmpq(last) if isinstance(last, int) else None
    if stop is not None and stop < FAR * start:
        return add_up([Block(body, fmpq(first - 1), stop)])
    tail = Tail(body, start, Block, stop, discrete=True)
    return add_up([tail, Block(body, fmpq(first - 1), start)])


def _total_in_pairs(body: Body, first: int, last: Limit) -> Value:
    """Add the terms two at a time, so that each power of a negative number has one sign."""
    odd, even = (_every_other(body, start) for start in (first, first + 1))
    pairs = body.with_expr(Apply("+", (odd, even)))
    if isinstance(last, int):
        count = (last - first + 1) // 2
        return _long_total(pairs, 0, count - 1) + _add_terms(body, first + 2 * count, last)
    scale, size = Tail(body.with_expr(odd), fmpq(2) ** ctx.prec, Block).expansion().leading()
    if scale.trend() == -1 or size == 0:
        return _long_total(pairs, 0, last)
    raise Undefined if sign(size) and scale.trend() is not None else Undecided


def _every_other(body: Body, start: int) -> Expr:
    """The term at start + 2j as a function of j, which keeps the index's name."""

    def unsigned(node: Expr) -> Expr:
        if not isinstance(node, Apply):
            return node
        if not _alternates(node, body):
            return Apply(node.head, tuple(map(unsigned, node.args)))
        size = Apply("^", (Apply("neg", node.args[:1]), node.args[1]))
        is_even = integer(body.with_expr(node.args[1]).at(fmpq(start)) / 2) is not None
        return size if is_even else Apply("neg", (size,))

    double = Apply("*", (Number(Fraction(2)), Variable(body.index)))
    return substitute(
        unsigned(body.expr), {body.index: Apply("+", (double, Number(Fraction(start))))}
    )


def _alternates(node: Expr, body: Body) -> bool:
    """Whether this is a negative constant to a power whose parity follows that of the index."""
    match node:
        case Apply("^", (base, exponent)) if body.varies(exponent) and not body.varies(base):
            return _is_integer_polynomial(exponent, body) and sign(body.value(base)) == -1
    return False


def _is_integer_polynomial(node: Expr, body: Body) -> bool:
    if not body.varies(node):
        value = body.value(node)
        return isinstance(value, fmpq) and value.q == 1
    if isinstance(node, Apply) and node.head in ("+", "-", "*", "neg"):
        return all(_is_integer_polynomial(arg, body) for arg in node.args)
    return isinstance(node, Variable)
