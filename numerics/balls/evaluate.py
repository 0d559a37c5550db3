"""The value of an expression at a point: a rational or a ball, or Undefined, or Undecided."""

import operator
from collections.abc import Callable
from typing import TypeVar

from flint import arb, ctx

from lemmacheck.numerics.balls.body import Body
from lemmacheck.numerics.balls.elementary import erfc
from lemmacheck.numerics.balls.functions import OPERATIONS
from lemmacheck.numerics.balls.integrals import integral
from lemmacheck.numerics.balls.sums import product, total
from lemmacheck.numerics.balls.values import Budget, Compiled, NoValue, Point, Undecided, Value
from lemmacheck.theory.exact import to_fmpq
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Constant,
    Expr,
    Number,
    Variable,
    infinity_sign,
    walk,
)

MAX_PRECISION = 16_384  # bits
MAX_OPERATIONS = 5_000_000  # in the sums and integrals of one question
_BINDERS = {"sum": total, "prod": product, "integral": integral}
_CONSTANTS = {"pi": arb.pi, "e": arb.const_e}
Answer = TypeVar("Answer")


def enclose(expr: Expr, precision: int, *, budget: Budget | None = None) -> arb:
    """A finite ball that contains a closed expression, which is thereby shown to be defined.

    It has about `precision` bits, less what cancels. Raises Undefined or Undecided otherwise.

    >>> from lemmacheck.theory.language.plain import parse_expression
    >>> enclose(parse_expression("sum(1/k^2, k, 1, oo)"), 40).str(9, radius=False)
    '1.64493407'
    """
    value = compile_expression(expr, budget or Budget(MAX_OPERATIONS))
    return at_rising_precision(lambda: arb(value({})), precision * 3 // 2, 8 * precision)


def at_rising_precision(
    attempt: Callable[[], Answer], first: int = 64, last: int = MAX_PRECISION
) -> Answer:
    """Repeat an attempt, with twice the bits each time, while it raises Undecided."""
    while True:
        try:
            with ctx.workprec(first):
                return attempt()
        except Undecided:
            if first >= last:
                raise
        first = min(2 * first, last)


def compile_expression(node: Expr, budget: Budget) -> Compiled:
    """A function from a point to the value there, at the precision in force when it is called."""
    match node:
        case Number():
            value = to_fmpq(node.value)
            return lambda point: value
        case Variable():
            return operator.itemgetter(node.name)
        case Constant():
            constant = _CONSTANTS.get(node.name, _infinity)
            return lambda point: constant()
        case Binder():
            return _compile_binder(node, budget)
        case Apply("-" | "+", (Number(1), Apply("erf", (argument,)))):
            # A Gaussian tail: subtracting would cancel about x^2 bits.
            inner = argument if node.head == "-" else Apply("neg", (argument,))
            return _compile_call(node, erfc, [compile_expression(inner, budget)])
        case Apply("-", (Number(1), Apply("Phi", (argument,)))):
            mirrored = compile_expression(Apply("neg", (argument,)), budget)
            return _compile_call(node, OPERATIONS["Phi"], [mirrored])
    assert isinstance(node, Apply)  # a range that is a set is evaluated in a model
    arguments = [compile_expression(argument, budget) for argument in node.args]
    return _compile_call(node, OPERATIONS[node.head], arguments)


def _infinity() -> Value:
    raise Undecided


def _compile_call(node: Expr, operation: Callable[..., Value], args: list[Compiled]) -> Compiled:
    first, last, count = args[0], args[-1], len(args)

    def call(point: Point) -> Value:
        try:
            if count == 2:
                return operation(first(point), last(point))
            if count == 1:
                return operation(first(point))
            return operation(*[argument(point) for argument in args])
        except NoValue as failure:
            failure.part = failure.part or node
            raise

    return call


def _compile_binder(node: Binder, budget: Budget) -> Compiled:
    def compile_part(part: Expr) -> Compiled:
        return compile_expression(part, budget)

    def compile_limit(limit: Expr) -> Compiled:
        direction = infinity_sign(limit)
        return (lambda point: direction * float("inf")) if direction else compile_part(limit)

    term, size = compile_part(node.body), sum(1 for _ in walk(node.body))

    def body(point: Point) -> Body:
        return Body(node.body, node.index, dict(point), term, size, compile_part, budget)

    arguments = [body, compile_limit(node.low), compile_limit(node.high)]
    return _compile_call(node, _BINDERS[node.head], arguments)
