"""How tight a typed bound is, and what it says at named sizes."""

import math
from fractions import Fraction

import pytest

from lemmacheck.proofs_checks import Paper
from lemmacheck.proofs_checks.audits.tightness import tightness
from lemmacheck.theory.language.claims import read_claim


@pytest.mark.parametrize(
    ("text", "vars", "assume", "supremum"),
    [
        ("p*(1-p) <= 1", {"p": "real (0, 1)"}, [], 1 / 4),
        ("2 >= x*exp(-x/7)/2", {"x": "real [0, oo)"}, [], 7 / (4 * math.e)),
        ("n^2 <= 2*2^n", {"n": "int [0, oo)"}, [], 9 / 16),
        ("x*y <= 1", {"x": "real (0, oo)", "y": "real (0, oo)"}, ["x + y <= 1"], 1 / 4),
        ("log(1-p) <= -p/2", {"p": "real (0, 1)"}, [], 1 / 2),
        ("3 < pi", {}, [], 3 / math.pi),
    ],
)
def test_the_ratio_comes_near_its_supremum_from_below(text, vars, assume, supremum):
    ratio = tightness(read_claim(text, vars, assume), 0)["ratio"]
    assert supremum * 0.995 < ratio <= supremum * (1 + 1e-12)


def test_the_ratio_is_the_one_at_the_point_shown():
    found = tightness(read_claim("0 <= x*exp(-x/7) <= 4", {"x": "real [0, oo)"}), 0)
    x = Fraction(found["at"]["x"])
    assert found["ratio"] == pytest.approx(x * math.exp(-x / 7) / 4)
    assert found["label"].endswith("<= 4")


def test_an_identity_has_no_tightness():
    assert tightness(read_claim("x + x == 2*x"), 0) is None


def sizes(text, cases, **options):
    paper = Paper("p")
    paper.claim("it", text, at_sizes=cases, **options)
    return [(row["met"], row["informative"]) for row in paper.run("it").sizes]


def test_hypotheses_and_bound_at_fixed_sizes():
    vars = {"n": "int [1, oo)", "K": "int [1, oo)"}
    cases = [{"n": 3, "K": 1024}, {"n": 128, "K": 1024}, {"n": 0, "K": 1}]
    found = sizes("1/K <= 2^n/K", cases, vars=vars, assume=["K >= 2^n"], trivial=1)
    assert found == [(True, True), (False, False), (False, None)]


def test_variables_that_are_left_out_stay_free():
    vars = {"n": "real (0, oo)", "t": "real [1/2, 1]"}
    found = sizes(
        "1/n <= 4/(n*t)", [{"n": 2}, {"n": 100}], vars=vars, assume=["n*t >= 3"], trivial=1
    )
    assert found == [(False, False), (True, True)]


def test_a_lower_bound_must_lie_above_the_trivial_one():
    found = sizes("1 >= 1 - 10/n", [{"n": 5}, {"n": 50}], vars={"n": "int [1, oo)"}, trivial=0)
    assert found == [(True, False), (True, True)]
