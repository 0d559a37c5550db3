"""What decides a comparison, and what is only evidence."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from flint import arb, fmpq

from lemmacheck import InputError
from lemmacheck.proofs_checks import Paper, at_least, at_most, equal, less_than, undefined

TINY = Fraction(1, 10**60)
NAN = float("nan")


def settle(check):
    paper = Paper("p")
    check.__doc__ = "A statement."
    paper.certificate("it", method="a computation")(check)
    return paper.run("it")


@pytest.mark.parametrize(
    ("check", "verdict"),
    [
        (lambda: at_most(1, 1), "proved"),
        (lambda: less_than(1, 1), "refuted"),
        (lambda: at_most(1 + TINY, 1), "refuted"),
        (lambda: at_least(1 + TINY, 1), "proved"),
        (lambda: equal(fmpq(1, 3), sympy.Rational(1, 3)), "proved"),
        (lambda: equal(np.int64(3) > 2, sympy.true), "proved"),
        (lambda: at_most(10**5000, 10**5000 - 1), "refuted"),
        (lambda: less_than(sympy.pi, Fraction(22, 7)), "proved"),
        (lambda: at_most(sympy.exp(sympy.S(TINY)), 1 + TINY), "refuted"),
        (lambda: equal(sympy.log(6), sympy.log(2) + sympy.log(3)), "proved"),
        (lambda: less_than(sympy.log(6), sympy.log(2) + sympy.log(3)), "refuted"),
        (lambda: at_most(arb(fmpq(1, 10**60)).exp(), 1 + TINY), "refuted"),
        (lambda: at_most(arb(2).log(), Fraction(7, 10)), "proved"),
        (lambda: undefined("the mean of nothing"), "undefined"),
        # Overlapping balls prove nothing, and refute nothing.
        (lambda: equal(arb(6).log(), arb(2).log() + arb(3).log()), "tested"),
        (lambda: less_than(arb(6).log(), arb(2).log() + arb(3).log()), "skipped"),
        (lambda: at_most(arb(0, 1), 0), "skipped"),
        (lambda: at_most(arb(-1).log(), 5), "skipped"),
        (lambda: at_most(sympy.sqrt(-2) ** 2, sympy.log(-1)), "skipped"),
        # Nor does a float, or a tolerance.
        (lambda: at_most(0.5, 1, tolerance=0), "tested"),
        (lambda: at_most(2.0, 1, tolerance=0), "failed"),
        (lambda: equal(0.1 + 0.2, 0.3, tolerance=1e-12), "tested"),
        (lambda: equal(1, Fraction(11, 10), tolerance="1/10"), "tested"),
        (lambda: equal(1, 2, tolerance="1/10"), "failed"),
        (lambda: at_least(1, 2, tolerance="1/10"), "failed"),
        (lambda: at_most(NAN, 1, tolerance=1), "failed"),
        (lambda: at_least(NAN, 1, tolerance=1), "failed"),
        (lambda: at_most(10**400, float("inf"), tolerance=0), "tested"),
        (lambda: at_most(mpmath.mpf("1e-500"), mpmath.mpf("1e-600"), tolerance=0), "failed"),
        (lambda: at_most(sympy.Float(0), sympy.oo, tolerance=0), "tested"),
        (lambda: at_most(mpmath.mpf("nan"), 1, tolerance=0), "failed"),
        (lambda: at_most(sympy.exp(-1000), 0.0, tolerance=0), "failed"),
    ],
)
def test_verdict(check, verdict):
    assert settle(check).verdict == verdict


@pytest.mark.parametrize(
    "side", [0.5, np.float32(0.5), mpmath.mpf(0.5), sympy.Float(0.5) * sympy.pi]
)
def test_a_float_needs_a_tolerance(side):
    result = settle(lambda: at_most(side, 0))
    assert (result.verdict, result.error) == ("skipped", True)
    assert "tolerance" in result.reason


@pytest.mark.parametrize(
    ("check", "words"),
    [
        (lambda: True, "must return its sides"),
        (lambda: None, "must return its sides"),
        (lambda: at_most(None, 1), "must be a number"),
        (lambda: at_most(sympy.Symbol("x"), 1), "Paper.symbolic"),
        (lambda: equal([1, 2], [1, 2, 3]), "2 against 3"),
        (lambda: equal(np.ones((2, 1), int), [[1, 1], [1, 1]]), "2 x 1 against 2 x 2"),
    ],
)
def test_what_is_no_comparison_is_an_error(check, words):
    result = settle(check)
    assert result.error
    assert words in result.reason


def test_comparing_nothing_proves_nothing():
    assert settle(lambda: iter(())).verdict == "skipped"
    assert settle(lambda: equal([], [])).verdict == "skipped"


def test_the_witness_names_the_entry_and_the_part():
    left, right = sympy.Matrix([[1, 2], [3, 4]]), np.array([[1, 2], [5, 4]])
    result = settle(lambda: [equal(0, 0), equal(left, right, label="H", at={"d": 1})])
    assert result.witness == {"d": "1", "entry": "[1, 0]"}
    assert result.values == {"left": "3", "right": "5"}
    assert result.link == "H: left == right"


def test_sides_are_shown_with_the_digits_that_tell_them_apart():
    values = settle(lambda: at_most(sympy.exp(sympy.S(TINY)), 1)).values
    assert values["left"].startswith("1." + "0" * 59 + "1")


def test_a_negative_tolerance_is_refused():
    with pytest.raises(InputError, match="negative"):
        at_most(1, 2, tolerance=-1)
