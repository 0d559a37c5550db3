"""Derivatives and limits against mpmath and textbook values, and the table of facts."""

import itertools
from contextlib import suppress
from random import Random

import mpmath
import pytest
import sympy

from lemmacheck.proofs_checks.kernel.errors import Rejected
from lemmacheck.proofs_checks.kernel.normal_forms.calculus import derivative, is_continuous, limit
from lemmacheck.proofs_checks.kernel.normal_forms.normaliser import Normaliser
from lemmacheck.proofs_checks.kernel.rules.table import ENTRIES, stirling_remainder
from lemmacheck.proofs_checks.kernel.signs.context import Context
from lemmacheck.proofs_checks.kernel.terms.quotients import INFINITY, variable
from lemmacheck.theory.language.claims import read_claim
from lemmacheck.theory.language.symbolic import to_sympy
from lemmacheck.theory.language.tree import Binder, walk

CASES = 500


def test_a_derivative_exists_and_is_right_where_its_conditions_hold(oracle):
    random, compared, h = Random(0), 0, oracle.number("1e-11")
    for _ in range(CASES):
        formula = oracle.formula(random, random.randint(1, 3), "xxy")
        point = {x: oracle.number(random.choice(["0", "1", "-1", "1/2", "7/3"])) for x in "xy"}
        with suppress(Rejected, OverflowError, ZeroDivisionError):
            normaliser = Normaliser(Context("xy"))
            slope = derivative(normaliser, normaliser.read(formula), "x")
            if all(oracle.holds(goal.term, goal.relation, point) for goal in normaliser.goals):
                found = oracle.value(slope, point)
                for side in (h, -h):
                    there = oracle.value(formula, {**point, "x": point["x"] + side})
                    quotient = (there - oracle.value(formula, point)) / side
                    assert abs(quotient - found) < 1e-5 * (1 + abs(found)), (formula, point)
                compared += 1
    assert compared > CASES / 3


@pytest.mark.parametrize(
    ("text", "continuous"),
    [
        ("abs(x) + sqrt(x) + floor(n/2)", True),
        ("x^n", True),
        ("integral(1/t, t, 1, x)", True),
        ("integral(exp(-t^2), t, -x, x)", True),
        ("exp(floor(x))", False),
        ("0^x", False),
        ("(-1)^floor(x)", False),
        ("sum(1/k, k, 1, floor(x))", False),
        ("sum(x^k*(1-x), k, 0, oo)", False),
        ("integral(x*exp(-x*t), t, 0, oo)", False),
        ("integral(1/t, t, x, 2*x)", False),
    ],
)
def test_continuity(oracle, text, continuous):
    context = Context("xn", "n").assume(variable("x"), ">=").assume(variable("n"), ">=")
    assert is_continuous(Normaliser(context).read(oracle.parse(text)), "x") == continuous


def limit_of(oracle, text, where):
    """The limit at `oo`, `-oo`, `0+` or `1-` and the like, or None if none is shown."""
    side = 1 if where == "-oo" or where.endswith("+") else -1
    outer = Normaliser(Context("a").assume(variable("a"), ">="))
    point = outer.limit(oracle.parse(where.rstrip("+-"))) if "oo" not in where else INFINITY * -side
    term = Normaliser(outer.context.declare("x", integer=False)).read(oracle.parse(text))
    with suppress(Rejected):
        found = limit(outer, term, "x", point, side)
        return None if outer.goals else found
    return None


@pytest.mark.parametrize(
    ("text", "where", "expected"),
    [
        ("x*log(x)", "0+", "0"),
        ("x^x", "0+", "1"),
        ("abs(x)/x", "0-", "-1"),
        ("exp(1/x)", "0-", "0"),
        ("exp(1/x)", "0+", "oo"),
        ("1/(x-1)", "1-", "-oo"),
        ("x^100*exp(-x)", "oo", "0"),
        ("log(2*x+1) - log(x)", "oo", "log(2)"),
        ("log(1+exp(x)) - x", "oo", "0"),
        ("sqrt(x^2+1)/x", "-oo", "-1"),
        ("atan(x) + erf(x)", "-oo", "-pi/2 - 1"),
        ("sin(x)/x", "oo", "0"),
        ("log(x)/x^(1/100)", "oo", "0"),
        ("exp(x - sqrt(x))/exp(x)", "oo", "0"),
        ("exp(-(a+1)*x) + a", "oo", "a"),
    ],
)
def test_limits(oracle, text, where, expected):
    normaliser = Normaliser(Context("a"))
    value = {"oo": INFINITY, "-oo": -INFINITY}.get(expected) or normaliser.read(
        oracle.parse(expected)
    )
    assert limit_of(oracle, text, where) == value


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("sin(x)", "oo"),
        ("sin(1/x)", "0+"),
        ("x*sin(x)", "oo"),
        ("x*(1 + sin(x))", "oo"),
        ("exp(sin(x))", "oo"),
        ("log(2 + cos(x))", "oo"),
        ("sin(x)*log(x)^(1/100)", "oo"),
        ("x - floor(x)", "oo"),
        ("exp(-a*x)", "oo"),  # 0 or 1
        ("a*x", "oo"),
        ("x/(a*x + 1)", "oo"),
        ("atan(a*x)", "oo"),
    ],
)
def test_no_limit_is_made_up(oracle, text, where):
    assert limit_of(oracle, text, where) is None


@pytest.mark.parametrize(
    ("text", "where", "true"),
    [
        ("sin(x)/x", "0+", "1"),
        ("(1 + 1/x)^x", "oo", "e"),
        ("sqrt(x^2 + 2*x) - x", "oo", "1"),
        ("x*(exp(1/x) - 1)", "oo", "1"),
        ("x*(pi/2 - atan(x))", "oo", "1"),
        ("x*(log(x+1) - log(x))", "oo", "1"),
        ("exp(x^2)*x*(1 - erf(x))", "oo", "1/sqrt(pi)"),
    ],
)
def test_cancelling_leading_terms_give_no_wrong_limit(oracle, text, where, true):
    assert limit_of(oracle, text, where) in (None, Normaliser(Context()).read(oracle.parse(true)))


def numerically(node, point):
    """Sums and integrals by mpmath's own routines, and the rest by SymPy."""
    values = {}
    for binder in (part for part in walk(node) if isinstance(part, Binder)):
        whole = to_sympy(binder)
        index, *limits = whole.limits[0]
        term = at(whole.function, point).replace(
            lambda x: x.func == sympy.binomial, sympy.expand_func
        )
        body = sympy.lambdify(index, term, "mpmath")
        low, high = (mpmath.mpf(float(at(end, point))) for end in limits)
        if binder.head == "sum":
            start = low + 5 if mpmath.isinf(high) else low  # nsum stops early at leading zeros
            head = mpmath.fsum(map(body, mpmath.arange(low, start)))
            values[whole] = sympy.Float(head + mpmath.nsum(body, [start, high]))
        else:
            with mpmath.workdps(30):  # a singular end costs three quarters of the digits
                values[whole] = sympy.Float(mpmath.quad(body, [low, 0.5, high]))
    return float(at(to_sympy(node).xreplace(values), point))


def at(expr, point):
    return expr.subs({s: point[s.name] for s in expr.free_symbols if s.name in point})


def is_true(relation, point):
    gap = numerically(relation.left, point) - numerically(relation.right, point)
    return {
        "==": abs(gap) < 1e-6, "!=": gap != 0, ">": gap > 0, "<": gap < 0,
        ">=": gap > -1e-9, "<=": gap < 1e-9,
    }[relation.op]  # fmt: skip


@pytest.mark.parametrize("name", ENTRIES)
def test_each_entry_of_the_table_holds_where_its_conditions_do(name):
    entry = ENTRIES[name]
    conditions = [link for text in entry.conditions for link in read_claim(text).links]
    reals = [sympy.Rational(text) for text in ("-2", "-1", "0", "1/2", "1", "5/2")]
    axes = [map(sympy.Integer, range(-1, 4)) if x in "nk" else reals for x in entry.variables]
    points = [dict(zip(entry.variables, row, strict=True)) for row in itertools.product(*axes)]
    points = [point for point in points if all(is_true(link, point) for link in conditions)]
    assert points
    for point in Random(0).sample(points, min(len(points), 20)):
        assert is_true(read_claim(entry.statement).links[0], point), point


@pytest.mark.parametrize(("terms", "order"), list(itertools.product(range(8), range(6))))
def test_stirling_remainders_are_positive_and_are_those_of_the_series(oracle, terms, order):
    mp = oracle.mp

    def series(x):
        parts = (
            mp.bernoulli(2 * k) / (2 * k * (2 * k - 1) * x ** (2 * k - 1))
            for k in range(1, terms + 1)
        )
        return (x - 0.5) * mp.log(x) - x + mp.log(2 * mp.pi) / 2 + mp.fsum(parts)

    for x in map(oracle.number, ("1/2", "1", "7/3")):
        exact = mp.psi(order - 1, x) if order else mp.loggamma(x)
        expected = (-1) ** (terms + order) * (exact - mp.diff(series, x, order))
        assert expected > 0
        assert mp.almosteq(
            oracle.value(stirling_remainder(terms, order), {"x": x}), expected, 1e-40
        )
