"""Symbolic checks: proved only where everything is defined, refuted only at an exact point."""

import random
from fractions import Fraction

import pytest
import sympy

from lemmacheck.proofs_checks import Paper, at_most, equal

x, y = sympy.symbols("x y")
A, B = sympy.MatrixSymbol("A", 2, 2), sympy.MatrixSymbol("B", 2, 2)
f = sympy.Function("f")
POSITIVE = {"x": "real (0, oo)"}


def run(comparison, **options):
    paper = Paper("p")

    @paper.symbolic("it", **options)
    def check():
        """A statement."""
        return comparison

    return paper.run("it")


def test_a_matrix_identity_is_proved_on_sympys_word():
    matrix = sympy.Matrix([[x, 1], [0, x]])
    result = run(equal(matrix * matrix.inv(), sympy.eye(2)), vars=POSITIVE)
    assert result.verdict == "proved"
    assert "SymPy" in result.trusts


def test_some_sizes_are_only_a_test():
    result = run(equal((x + 1) ** 2, x**2 + 2 * x + 1), sizes="d = 2")
    assert result.verdict == "tested"
    assert "d = 2" in result.coverage


def test_a_refutation_is_a_point_where_the_sides_differ():
    result = run(equal([x, (x + y) ** 2], [x, x**2 + y**2]), vars=POSITIVE)
    assert (result.verdict, result.witness["entry"]) == ("refuted", "[1]")
    a, b = Fraction(result.witness["x"]), Fraction(result.witness["y"])
    assert a > 0
    assert (a + b) ** 2 != a**2 + b**2


def test_a_denominator_must_not_vanish():
    comparison = equal((x**2 - 1) / (x - 1), x + 1)
    result = run(comparison)
    assert (result.verdict, result.witness) == ("undefined", {"x": "1"})
    assert run(comparison, vars={"x": "real (1, oo)"}).verdict == "proved"
    assert run(comparison, assume=["x < 0"]).verdict == "proved"
    assert "no denominator vanishes" in run(comparison, where_defined=True).proof[0]


def test_where_defined_still_refutes_away_from_the_poles():
    result = run(equal(1 / x + 1 / y, 2 / (x + y)), where_defined=True)
    assert result.verdict == "refuted"


def test_a_side_that_is_nowhere_defined_is_not_proved():
    nowhere = 1 / ((x + 1) ** 2 - x**2 - 2 * x - 1)
    assert run(equal(nowhere, nowhere), where_defined=True).verdict != "proved"
    assert run(equal(sympy.zoo, sympy.zoo)).error


@pytest.mark.parametrize("options", [{"assume": ["x > 1", "x < 0"]}, {"vars": {"x": "int (0, 1)"}}])
def test_an_empty_domain_proves_nothing(options):
    result = run(equal((x + 1) ** 2, x**2 + 2 * x + 1), **options)
    assert result.verdict == "skipped"
    assert result.vacuous or result.error


def test_a_function_must_be_defined():
    comparison = equal(sympy.log(x) * (x + 1), x * sympy.log(x) + sympy.log(x))
    assert run(comparison).verdict == "undefined"
    assert run(comparison, vars=POSITIVE).verdict == "proved"


def test_what_a_symbol_assumes_is_part_of_the_domain():
    t = sympy.Symbol("t", positive=True)
    result = run(equal(sympy.sqrt(t**2), t), vars={"t": "real [-1, 1]"})
    assert result.verdict == "proved"
    assert "t real (0, 1]" in result.proof[0]
    assert run(equal(sympy.sqrt(x**2), x)).verdict == "refuted"


def test_unknown_functions_are_proved_or_skipped():
    assert run(equal((f(x) * x).diff(x), f(x) + x * f(x).diff(x))).verdict == "proved"
    assert run(equal(f(x), f(y))).verdict == "skipped"


def test_inequalities_go_to_the_engine():
    assert run(at_most(2 * x * y, x**2 + y**2)).verdict == "proved"
    assert run(at_most(3 * x * y, x**2 + y**2)).verdict == "refuted"


@pytest.mark.parametrize(
    "comparison",
    [
        equal(x * 0.5, x / 2),
        equal(x, x, tolerance=1),
        [],
        equal(A * B, B * A),
        equal(x + sympy.oo, x + sympy.oo),
    ],
)
def test_what_is_not_exact_is_an_error(comparison):
    assert run(comparison).error


def test_the_normal_form_agrees_with_sympy():
    rng = random.Random(0)

    def draw(depth):
        if depth == 0:
            return rng.choice([x, y, x + 1, y - x, sympy.Rational(2, 3)])
        a, b = draw(depth - 1), draw(depth - 1)
        return rng.choice([a + b, a * b, a / (b**2 + 1), a**2 - b])

    for _ in range(4):
        expr = draw(3)
        assert run(equal(expr, sympy.cancel(expr)), where_defined=True).verdict == "proved"
        assert run(equal(expr, sympy.cancel(expr) + x / 10**30)).verdict == "refuted"


LOGS = equal((sympy.log(x) ** 2 + sympy.log(x)) / sympy.log(x), sympy.log(x) + 1)
i, j, k, n = sympy.Dummy("i"), sympy.Dummy("i"), *sympy.symbols("k n", integer=True)
other_x, a = sympy.Dummy("x"), sympy.IndexedBase("a")
SQUARES, AROUND_0 = sympy.Sum(k**2, (k, 1, n)), {"vars": {"n": "int [-5, 5]"}}
ZERO = sympy.sin(x) ** 2 + sympy.cos(x) ** 2 - 1


@pytest.mark.parametrize(
    ("comparison", "options", "verdict"),
    [
        (LOGS, {"vars": POSITIVE}, "undefined"),
        (LOGS, {"vars": POSITIVE, "where_defined": True}, "proved"),
        (LOGS, {"vars": {"x": "real (-2, -1)"}, "where_defined": True}, "undefined"),
        (equal((x + 1) / ZERO, x / ZERO + 1 / ZERO), {"where_defined": True}, "skipped"),
        (equal(sympy.Integral(x * other_x, (other_x, 0, 1)), sympy.Rational(1, 3)), {}, "refuted"),
        (equal(sympy.Integral(x * other_x, (other_x, 0, 1)), x / 2), {}, "proved"),
        (equal(sympy.Sum(i * j, (i, 1, 2), (j, 1, 2)), 9), {}, "proved"),
        (equal(sympy.Sum(i * j, (i, 1, 2), (j, 1, 2)), 10), {}, "refuted"),
        (at_most(0, SQUARES), AROUND_0, "refuted"),
        (equal(SQUARES, n * (n + 1) * (2 * n + 1) / 6), AROUND_0, "proved"),
        (equal(sympy.Sum(a[k], (k, 1, 2)), a[1] + a[2]), {}, "proved"),
        (at_most(0, a[n]), {}, "skipped"),
        (equal((f(x) + 1) / f(x), 1 + 1 / f(x)), {}, "skipped"),
        (equal((f(x) + 1) / f(x), 1 + 1 / f(x)), {"where_defined": True}, "proved"),
        (equal(A[0, 1] * (x + 1), A[0, 1] * x + A[0, 1]), {}, "proved"),
    ],
)
def test_each_part_keeps_its_meaning_and_must_be_defined(comparison, options, verdict):
    result = run(comparison, **options)
    assert (result.verdict, result.error) == (verdict, False)


def test_a_symbol_that_cancels_still_narrows_the_domain():
    paper, outer = Paper("p"), sympy.Symbol("x", positive=True)

    @paper.symbolic("made", vars={"x": "real [-2, -1]"})
    def _():
        """|x|/x is 1."""
        inner = sympy.Symbol("x", positive=True)
        return equal(abs(inner) / inner, 1)

    @paper.symbolic("named", vars={"x": "real [-2, 2]"})
    def _():
        """|x|/x is 1."""
        return equal(abs(outer) / outer, 1)

    assert paper.run("made").verdict == "skipped"
    assert "x real (0, 2]" in paper.run("named").proof[0]
