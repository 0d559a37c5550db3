"""The form for every d, against powers of matrices and against the fast routes."""

import random

import pytest
import sympy
from sympy import Rational

from lemmacheck import InputError, derive_lsa
from lemmacheck.theory import lsa_entry


@pytest.mark.parametrize("prior", ["uniform(0,1)", "uniform(1/5,1/2)", "beta(a,2)"])
def test_the_fast_routes_give_the_general_form(prior):
    general, rng = derive_lsa("d", prior=prior), random.Random(0)
    moments = derive_lsa(3, prior=prior).to_json()
    features = derive_lsa(3).features
    for _ in range(2):
        r, c = rng.randrange(30), rng.randrange(30)
        (i, s, t), (j, u, v) = features[r], features[c]
        assert sympy.cancel(general.entry(i, j, s, t, u, v) - sympy.S(moments["H"][r][c])) == 0
        assert sympy.cancel(general.entry(i, s, t, d=3) - sympy.S(moments["b"][r])) == 0
    times = (4, 3, 2, 6, 3, 5)
    assert sympy.cancel(general.entry(*times) - lsa_entry(*times, prior=prior).value) == 0


def test_the_json_reads_back_and_its_powers_are_those_of_the_matrix():
    general = derive_lsa("d", n=5)
    fields = general.to_json()
    assert (sympy.S(fields["H"]), sympy.S(fields["b"])) == (general.H, general.b)
    assert fields["symbols"] == ["d", "p"]
    point = {"p01": Rational(4, 5), "p11": Rational(1, 3), "k": 7}
    power = sympy.Matrix([[Rational(1, 5), Rational(4, 5)], [Rational(2, 3), Rational(1, 3)]]) ** 7
    for row, name in enumerate(["P01(k)", "P11(k)"]):
        assert general.given_kernel(sympy.S(fields["where"][name])).subs(point) == power[row, 1]


@pytest.mark.parametrize("options", [{}, {"n": 1}, {"n": 7, "p": "2/9"}, {"p": 1}, {"p": 0}])
def test_the_text_is_short_and_says_what_the_formulas_do(options):
    general = derive_lsa("d", **options)
    text = str(general)
    assert len(text) < 1000 and "1 <= s <= t <= d + 1" in text

    def read(start):
        line = next(line for line in text.splitlines() if line.strip().startswith(start))
        formula = line.partition(" = ")[2].partition(", ")[0]
        return sympy.S(formula.replace("E[", "Expectation(").replace("]", ")"))

    for start, formula in [("H[", general.H), ("b[", general.b)]:
        assert sympy.expand(read(start).args[0] - formula.args[0]) == 0
    for name, meaning in general.definitions.items():
        assert sympy.simplify(read(f"where {name}") - meaning) == 0


def test_a_long_entry_is_printed_in_powers_with_its_conditions():
    text = str(lsa_entry(1, 2, "s", "t", "u", "u"))
    assert len(text) < 900 and "  for s <= t\n" in text and "P11(t - s)" in text


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: derive_lsa("d", solve=True), "need a number for d"),
        (lambda: derive_lsa("d", prior="beta(s,t)"), "already has a meaning"),
        (lambda: derive_lsa("d").entry(1, 2, 3), "6 times"),
        (lambda: derive_lsa("d").entry(3, 1, 1, d=2), "i is at most 2"),
        (lambda: derive_lsa("d").entry(*[99] * 6), "over the limit"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()
