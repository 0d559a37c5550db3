"""One record for each operator and function of the language. No field has a default."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

from flint import arb

from lemmacheck.numerics.balls import elementary, germs
from lemmacheck.numerics.balls.elementary import smooth
from lemmacheck.numerics.balls.germs import Germ
from lemmacheck.numerics.balls.values import HALF, ONE, ZERO, Undecided, Value


class Function(NamedTuple):
    at: Callable[..., Value]  # at a point; `elementary` says what it must promise
    near: Callable[..., Germ] | None  # on a neighbourhood. With None, only its range is used there


def _primitive(name: str) -> Callable[[Germ], Germ]:
    return lambda x: x.call(name)


FUNCTIONS = {
    "+": Function(operator.add, operator.add),
    "-": Function(operator.sub, operator.sub),
    "*": Function(operator.mul, operator.mul),
    "neg": Function(operator.neg, operator.neg),
    "/": Function(elementary.divide, operator.truediv),
    "^": Function(elementary.power, lambda a, b: (a.call("log") * b).call("exp")),
    "sqrt": Function(lambda x: elementary.power(x, HALF), lambda x: x.power(HALF)),
    "exp": Function(smooth(arb.exp, ONE), _primitive("exp")),
    "log": Function(elementary.log, _primitive("log")),
    "abs": Function(elementary.absolute, lambda x: x if x.sign() >= 0 else -x),
    "floor": Function(elementary.floor, _primitive("floor")),
    "ceil": Function(lambda x: -elementary.floor(-x), lambda x: -(-x).call("floor")),
    "max": Function(
        lambda *values: reduce(elementary.larger, values),
        lambda *parts: reduce(lambda a, b: a if (a - b).sign() >= 0 else b, parts),
    ),
    "min": Function(
        lambda *values: -reduce(elementary.larger, (-value for value in values)),
        lambda *parts: reduce(lambda a, b: a if (a - b).sign() <= 0 else b, parts),
    ),
    "sin": Function(smooth(arb.sin, ZERO), _primitive("sin")),
    "cos": Function(smooth(arb.cos, ONE), _primitive("cos")),
    "tan": Function(smooth(arb.tan, ZERO), lambda x: x.call("sin") / x.call("cos")),
    "atan": Function(smooth(arb.atan, ZERO), _primitive("atan")),
    "asin": Function(elementary.arcsine, germs.arcsine),
    "acos": Function(elementary.arccosine, lambda x: (-germs.arcsine(x)).plus(arb.pi() / 2)),
    "sinh": Function(smooth(arb.sinh, ZERO), lambda x: germs.hyperbolic(x, -ONE)),
    "cosh": Function(smooth(arb.cosh, ONE), lambda x: germs.hyperbolic(x, ONE)),
    "tanh": Function(smooth(arb.tanh, ZERO), germs.tanh),
    "erf": Function(smooth(arb.erf, ZERO), _primitive("erf")),
    "Phi": Function(
        lambda x: HALF if x == 0 else elementary.erfc(-x * arb(2).rsqrt()) / 2,
        lambda x: x.times(arb(2).rsqrt()).call("erf").plus(ONE).times(HALF),
    ),
    "lambertw": Function(elementary.lambert, None),
    "gamma": Function(elementary.gamma, lambda x: germs.gamma_ratio([x], [])),
    "digamma": Function(elementary.digamma, None),
    "factorial": Function(
        lambda x: elementary.gamma(x + 1), lambda x: germs.gamma_ratio([x.plus(ONE)], [])
    ),
    "beta": Function(elementary.beta, lambda a, b: germs.gamma_ratio([a, b], [a + b])),
    "binomial": Function(
        elementary.binomial,
        lambda n, k: germs.gamma_ratio([n.plus(ONE)], [k.plus(ONE), (n - k).plus(ONE)]),
    ),
}
OPERATIONS = {head: function.at for head, function in FUNCTIONS.items()}


def apply_near(head: str, args: list[Any]) -> Germ:
    """A function of germs and constants, with at least one germ."""
    model = next(arg for arg in args if isinstance(arg, Germ))
    if head == "^" and not isinstance(args[1], Germ):
        return model.power(args[1])
    if head == "^" and not isinstance(args[0], Germ):
        return germs.exponential(args[0], model)
    if (near := FUNCTIONS[head].near) is None:
        raise Undecided
    return near(*(arg if isinstance(arg, Germ) else model.constant(arg) for arg in args))
