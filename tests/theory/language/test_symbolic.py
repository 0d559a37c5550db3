import math

import pytest
import sympy
from sympy import Rational, Symbol

from lemmacheck.numerics.balls.evaluate import enclose
from lemmacheck.theory import InputError
from lemmacheck.theory.language.claims import read_claim
from lemmacheck.theory.language.plain import parse_expression
from lemmacheck.theory.language.symbolic import to_sympy
from lemmacheck.theory.language.sympy_reading import as_text, expression_from_sympy

x, y = sympy.symbols("x y", real=True)
k = Symbol("k", integer=True)


@pytest.mark.parametrize(
    ("text", "expression"),
    [
        ("0.1 - x/(3*y^2)", Rational(1, 10) - x / (3 * y**2)),
        ("-x*exp(-y)/sqrt(pi)", -x * sympy.exp(-y) / sympy.sqrt(sympy.pi)),
        ("max(abs(x), ceil(y), e)", sympy.Max(abs(x), sympy.ceiling(y), sympy.E)),
        ("sum(x^k/factorial(k), k, 0, oo)", sympy.Sum(x**k / sympy.factorial(k), (k, 0, sympy.oo))),
        ("integral(x^(-2/3), x, -oo, y)", sympy.Integral(x ** Rational(-2, 3), (x, -sympy.oo, y))),
    ],
)
def test_both_ways(text, expression):
    assert to_sympy(parse_expression(text)) == expression
    assert to_sympy(expression_from_sympy(expression)) == expression


def test_symbols_bring_their_domains_and_keep_their_names():
    n, e = Symbol("n", integer=True, positive=True), Symbol("e")
    texts, vars = as_text([e * sympy.E + Symbol(r"\alpha") <= n * 0.1 * x, "x > 0"], {x: "int"})
    assert vars == {"e": "real", "n": "integer (0, oo)", "x": "int"}
    left, right = to_sympy(read_claim(texts[0], vars).links[0]).args
    assert (str(left), str(right)) == ("alpha + E*e", "n*x/10")
    assert texts[1] == "x > 0"


@pytest.mark.parametrize(
    ("relation", "message"),
    [
        (x**2 >= 0, "already reduced to True"),
        (x + 1, "text or a SymPy relation"),
        (sympy.Function("f")(x) < 1, "nothing like SymPy's f"),
        (sympy.Eq(Symbol("z"), sympy.I), "nothing like"),
        (sympy.Eq(x, sympy.nan, evaluate=False), "nothing like"),
        (sympy.Integral(x, x) < 1, "both of its limits"),
        (Symbol("m", even=True) < 1, "assumptions beyond"),
        (Symbol("x") < x, "both named x"),
    ],
)
def test_refusals(relation, message):
    with pytest.raises(InputError, match=message):
        as_text([relation], {})


@pytest.mark.parametrize("binder", [sympy.Sum, sympy.Product])
@pytest.mark.parametrize("top", range(-3, 4))
def test_a_reversed_range_has_sympys_value(binder, top):
    i, j = sympy.Dummy("i"), sympy.Dummy("i")
    expression = binder(i**2 + j**2 + 1, (i, j, 1), (j, 1, top))
    value = enclose(expression_from_sympy(expression), 100)
    assert float(value) == pytest.approx(float(by_hand(binder, top)))


def by_hand(binder, top):
    """Karr's convention, which SymPy documents."""

    def over(term, low, high):
        forward, back = (map(term, r) for r in (range(low, high + 1), range(high + 1, low)))
        if binder is sympy.Sum:
            return sum(forward) - sum(back)
        return math.prod(forward) / math.prod(back)

    return over(lambda j: over(lambda i: i**2 + j**2 + 1, j, 1), 1, top)


def test_a_sum_that_is_seen_to_run_forward_is_read_as_it_is():
    i, j, n = sympy.symbols("i j n")
    relation = sympy.Ge(sympy.Sum(i * j, (j, i, n), (i, 1, n)), 0, evaluate=False)
    assert as_text([relation], {"n": "int [0, oo)"})[0] == ["sum(sum(i*j, j, i, n), i, 1, n) >= 0"]
