"""An evaluator in mpmath that shares no code with the checker, and random formulas for it."""

import operator
from fractions import Fraction

import mpmath
import pytest

from lemmacheck.proofs_checks.kernel.terms.formulas import from_term, from_tree
from lemmacheck.proofs_checks.kernel.terms.quotients import Term
from lemmacheck.theory.language.plain import parse_expression

mp = mpmath.mp.clone()
mp.dps = 80


def _only_if(condition):
    if not condition:
        raise ZeroDivisionError


def _power(base, exponent):
    _only_if((base >= 0 or mp.isint(exponent)) and (base != 0 or exponent >= 0))
    return base**exponent


def _log(x):
    _only_if(x > 0)
    return mp.log(x)


def _gamma(x):
    _only_if(x > 0 or not mp.isint(x))
    return mp.gamma(x)


def _lambert(x):
    gap = _rounded(x * mp.e + 1)
    _only_if(gap >= 0)
    return mp.lambertw(x).real if gap else -mp.one


def _binomial(n, k):
    if mp.isint(k) and k < 100:
        return mp.fprod((n - j) / (j + 1) for j in range(int(k))) if k >= 0 else mp.zero
    return _gamma(n + 1) * mp.rgamma(k + 1) * mp.rgamma(_rounded(n - k + 1))


def _rounded(value):
    """Takes what is all but an integer for one, and gives up where 80 digits may not tell."""
    gap = abs(value - mp.nint(value))
    if abs(value) > 1e12 or 1e-62 < gap < 1e-14:
        raise OverflowError
    return mp.nint(value) if gap < 1e-14 else value


def _moderate(function):
    def call(*args):
        if abs(args[-1]) > 30:
            raise OverflowError
        value = function(*args)
        if 0 < abs(value) < 1e-14:
            raise OverflowError
        return value

    return call


OPERATIONS = {
    **{name: getattr(mp, name) for name in ("sin", "cos", "atan", "floor", "ceil", "psi")},
    **{name: _moderate(getattr(mp, name)) for name in ("exp", "sinh", "cosh", "tanh", "rgamma")},
    "erf": lambda x: 1 - _moderate(mp.erfc)(x) if x > 0 else _moderate(mp.erfc)(-x) - 1,
    "+": lambda *args: mp.fsum(args),
    "*": lambda *args: mp.fprod(args),
    "-": operator.sub,
    "neg": operator.neg,
    "/": operator.truediv,
    "^": _moderate(_power),
    "sqrt": lambda x: _power(x, mp.mpf(0.5)),
    "log": _log,
    "asin": lambda x: _only_if(abs(x) <= 1) or mp.asin(x),
    "acos": lambda x: _only_if(abs(x) <= 1) or mp.acos(x),
    "digamma": lambda x: _only_if(x > 0 or not mp.isint(x)) or mp.digamma(x),
    "lambertw": _lambert,
    "Phi": lambda x: 1 - _moderate(mp.ncdf)(-x) if x > 0 else _moderate(mp.ncdf)(x),
    "tan": lambda x: mp.sin(x) / _rounded(mp.cos(x)),
    "abs": abs,
    "min": min,
    "max": max,
    "gamma": _moderate(_gamma),
    "factorial": lambda x: _moderate(_gamma)(x + 1),
    "beta": lambda a, b: _gamma(a) * _gamma(b) * mp.rgamma(_rounded(a + b)),
    "binomial": _binomial,
    "pi": lambda: +mp.pi,
    "e": lambda: +mp.e,
}
UNARY = "neg exp log sqrt abs floor ceil sin cos tan atan erf sinh cosh tanh gamma factorial"
UNARY += " asin acos digamma lambertw Phi"
BINARY = "+ + + - - - * * * * / / ^ ^ min max beta binomial"
NUMBERS = ["0", "1", "1", "2", "2", "3", "-1", "-2", "1/2", "-1/2", "1/3", "3/2", "12", ["pi"]]


class Oracle:
    """`value` raises ZeroDivisionError for what is undefined, and OverflowError if unsure."""

    mp = mp

    def parse(self, text):
        return from_tree(parse_expression(text))

    def number(self, value):
        exact = Fraction(str(value))
        return mp.mpf(exact.numerator) / exact.denominator

    def value(self, formula, point):
        if isinstance(formula, Term):
            formula = from_term(formula)
        if isinstance(formula, str):
            return point[formula] if formula.isidentifier() else self.number(formula)
        head, *args = formula
        if head not in ("sum", "prod"):
            return _rounded(OPERATIONS[head](*(self.value(arg, point) for arg in args)))
        body, index, *limits = args
        low, high = (self.value(end, point) for end in limits)
        _only_if(mp.isint(low) and mp.isint(high))
        indices = map(mp.mpf, range(int(low), int(high) + 1))
        parts = [self.value(body, {**point, index: k}) for k in indices]
        return _rounded(mp.fsum(parts) if head == "sum" else mp.fprod(parts))

    def holds(self, formula, relation, point):
        compare = {">": "gt", ">=": "ge", "==": "eq", "!=": "ne", "<=": "le", "<": "lt"}[relation]
        try:
            return getattr(operator, compare)(self.value(formula, point), 0)
        except ZeroDivisionError:
            return False

    def contains(self, interval, value):
        for end, side in ((interval.low, 1), (interval.high, -1)):
            gap = -side * end.infinite or (value - self.number(end.value)) * side
            if gap < -1e-62 or (end.nudge and end.value.height_bits() < 40 and gap < 1e-62):
                return False
        return True

    def formula(self, random, depth, names="xyn"):
        """Any formula in the real x and y and the integer n, with short sums and products."""
        roll = random.random()
        if depth == 0 or roll < 0.1:
            return random.choice(names) if random.random() < 0.65 else random.choice(NUMBERS)
        if roll < 0.16 and "n" in names and len(names) == 3:
            index = random.choice("kjn")
            limits = (random.choice(["0", "1", "3", "n", ["-", "n", "1"]]) for _ in range(2))
            body = self.formula(random, depth - 1, names + index)
            return [random.choice(["sum", "prod"]), body, index, *limits]
        heads, count = (UNARY, 1) if roll < 0.5 else (BINARY, 2)
        args = (self.formula(random, depth - 1, names) for _ in range(count))
        return [random.choice(heads.split()), *args]


@pytest.fixture(scope="session")
def oracle():
    return Oracle()
