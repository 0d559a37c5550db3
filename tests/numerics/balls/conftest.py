"""Random expressions, and mpmath's reading of them as the independent route."""

import operator
from fractions import Fraction

import pytest
from flint import arb, ctx
from mpmath import mp

from lemmacheck.theory.language.tree import FUNCTIONS, Apply, Constant, Number, Variable

UNARY = ["neg", *(name for name, count in FUNCTIONS.items() if count == 1)]
BINARY = ["+", "-", "*", "/"] * 4 + ["^", "^", "^", "min", "max", "beta", "binomial"]
MPMATH = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
MPMATH |= {"^": operator.pow, "neg": operator.neg, "abs": abs, "min": min, "max": max}
MPMATH |= {"Phi": mp.ncdf}


class Reference:
    @classmethod
    def expression(cls, rng, depth):
        if depth == 0 or rng.random() < 0.15:
            number = Number(Fraction(rng.randint(0, 5), rng.choice([1, 1, 2, 3])))
            return rng.choices([Variable("x"), number, Constant("pi")], [12, 7, 1])[0]
        head = rng.choice(UNARY if rng.random() < 0.4 else BINARY)
        count = 1 if head in UNARY else 2
        return Apply(head, tuple(cls.expression(rng, depth - 1) for _ in range(count)))

    @classmethod
    def value(cls, node, x):
        """Raises ArithmeticError or ValueError where there is no real value, or a huge one."""
        match node:
            case Number(value):
                return mp.mpf(value.numerator) / value.denominator
            case Variable():
                return x
            case Constant():
                return +mp.pi
        function = MPMATH.get(node.head) or getattr(mp, node.head)
        args = [cls.value(arg, x) for arg in node.args]
        if node.head not in "+-*/" and any(arg and not 1e-40 < abs(arg) < 1e5 for arg in args):
            raise OverflowError
        result = function(*args)
        if not isinstance(result, mp.mpf) or not mp.isfinite(result):
            raise ValueError
        return result

    @staticmethod
    def meets(value, expected, digits=40):
        """Whether a value holds mpmath's, allowing for that one's own rounding."""
        with ctx.workprec(600):
            centre = arb(mp.nstr(expected, mp.dps))
            return arb(value).overlaps(centre + (abs(centre) + 1) * arb(0, 10.0**-digits))


@pytest.fixture
def reference():
    with mp.workdps(80):
        yield Reference
