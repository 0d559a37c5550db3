import json
from fractions import Fraction
from itertools import pairwise, product
from math import comb
from pathlib import Path

import mpmath
import pytest
import sympy

from lemmacheck import InputError, derive_marginal
from lemmacheck.theory import marginal_likelihood, transition_counts
from lemmacheck.theory.markov import marginal

DATA = Path(__file__).parents[2] / "data" / "marginal.jsonl"
CASES = [json.loads(line) for line in DATA.read_text().splitlines()]


def substituted(formula, expression, counts):
    cells = zip(sum(formula.counts, ()), sum(counts.table, ()), strict=True)
    return expression.subs(dict(cells))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_values_and_formulas_match_the_reference(case):
    shape = {"states": case["states"], "order": case["order"]}
    options = shape | {"alpha": case["alpha"]}
    likelihood, predictive = case["likelihood_given_first"], case["predictive"]
    value = derive_marginal(case["sequence"], **options).to_json()
    assert (value["likelihood_given_first"], value["predictive"]) == (likelihood, predictive)
    assert marginal_likelihood(case["sequence"], **options) == Fraction(likelihood)

    formula, counts = derive_marginal(**options), transition_counts(case["sequence"], **shape)
    assert str(substituted(formula, formula.likelihood_given_first, counts)) == likelihood
    row = formula.predictive[counts.last]
    assert [str(substituted(formula, entry, counts)) for entry in row] == predictive


@pytest.mark.parametrize(("states", "order", "alpha"), [(2, 1, 1), (3, 1, "2/3"), (2, 2, 5)])
def test_an_urn_gives_the_same_probabilities(states, order, alpha):
    for tokens in product(range(states), repeat=5):
        urns, probability = {}, Fraction(1)
        for t in range(order, 5):
            urn = urns.setdefault(tokens[t - order : t], [Fraction(alpha)] * states)
            probability *= urn[tokens[t]] / sum(urn)
            urn[tokens[t]] += 1
        assert marginal_likelihood(tokens, states=states, order=order, alpha=alpha) == probability


@pytest.mark.parametrize(
    "alpha", ["1,2/3;3,0.5", "[[1, 2/3], [3, 1/2]]", "1 2/3; 3 1/2", [[1, "2/3"], [3, 0.5]]]
)
def test_an_urn_with_its_own_weight_in_each_cell(alpha):
    weights = [[Fraction(1), Fraction(2, 3)], [Fraction(3), Fraction(1, 2)]]
    general, formula = derive_marginal(alpha="cells"), derive_marginal(alpha=alpha)
    point = dict(zip(sum(general.alpha, ()), sum(weights, []), strict=True))
    for tokens in ["01101", "00010", "11111"]:
        urns, probability = [list(row) for row in weights], Fraction(1)
        for before, after in pairwise(map(int, tokens)):
            probability *= urns[before][after] / sum(urns[before])
            urns[before][after] += 1
        value, counts = derive_marginal(tokens, alpha=alpha), transition_counts(tokens)
        assert value.likelihood_given_first == marginal_likelihood(tokens, alpha=alpha)
        assert value.likelihood_given_first == probability
        assert value.predictive[1] == urns[after][1] / sum(urns[after])
        symbolic = derive_marginal(tokens, alpha="cells").likelihood_given_first
        assert symbolic.subs(point) == probability
        for form in (general, formula):
            at_counts = substituted(form, form.likelihood_given_first, counts).subs(point)
            assert float(at_counts) == pytest.approx(float(probability))


def test_one_row_of_alphas_serves_every_context():
    a, b = sympy.symbols("a b", positive=True)
    assert derive_marginal("0110", order=2, alpha="a,b").predictive[1] == b / (a + b)


def test_the_beta_integral_matches_quadrature():
    formula = derive_marginal(alpha="3/2")
    value = substituted(formula, formula.likelihood_given_first, transition_counts("000101"))

    def integral(a, b):
        return mpmath.quad(lambda t: t ** (a + 0.5) * (1 - t) ** (b + 0.5), [0, 1])

    assert float(value) == pytest.approx(integral(2, 2) * integral(1, 0) / integral(0, 0) ** 2)


def test_a_symbolic_alpha_agrees_with_a_number():
    counts = transition_counts("0212011202", states=3)
    formula = derive_marginal(states=3, alpha="alpha")
    value = derive_marginal(counts, alpha=sympy.Symbol("w"))
    general = substituted(formula, formula.likelihood_given_first, counts)
    assert general.subs(formula.alpha, 1) == sympy.Rational(1, 27000)
    assert value.likelihood_given_first.subs(value.alpha, 1) == sympy.Rational(1, 27000)


@pytest.mark.parametrize("options", [{}, {"states": 12}, {"alpha": "alpha", "order": 2}])
def test_json_formulas_read_back_with_distinct_counts(options):
    formula = derive_marginal(**options)
    symbols = {symbol.name: symbol for symbol in formula.likelihood_given_first.free_symbols}
    fields = formula.to_json()
    assert len({name for row in fields["counts"] for name in row}) == formula.states ** (
        formula.order + 1
    )
    assert sympy.parse_expr(fields["predictive"][1][1], symbols) == formula.predictive[1][1]


def test_long_values_print_in_full():
    result = derive_marginal("0011" * 5000 + "0")
    assert result.likelihood_given_first == sympy.Rational(1, (10001 * comb(10000, 5000)) ** 2)
    assert len(result.to_json()["likelihood_given_first"]) > 6000
    assert len(result.to_latex()) > 6000 and len(repr(result)) > 6000
    half = marginal_likelihood("0" * 201, alpha="1/2")
    assert half == Fraction(comb(400, 200), 4**200)


def test_it_renders_in_a_notebook():
    shown = derive_marginal("11")._repr_latex_()
    assert shown.startswith(r"$$\begin{aligned}") and r"= 1 \mid s_{1:n}) &= \frac{2}{3}" in shown
    assert r"\frac{N_{11} + 1}{N_{10} + N_{11} + 2}" in derive_marginal().to_latex()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alpha": 0}, "alpha must be positive"),
        ({"alpha": "__import__('os')"}, "alpha must be a number"),
        ({"alpha": sympy.Symbol("w", negative=True)}, "must be positive"),
        ({"alpha": "1,2,3"}, "one row of 2, or 2 such rows"),
        ({"alpha": "1,2;3"}, "not rows of 2, 1"),
        ({"alpha": "0,5"}, "alpha must be positive"),
        ({"alpha": "N00,1"}, "alpha must be a number"),
        ({"states": 1}, "at least 2"),
        ({"states": 100}, "over the limit"),
        ({"sequence": "012"}, "unknown state 2"),
        ({"sequence": "0" * 3000, "alpha": "alpha"}, "the limit is"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(InputError, match=message):
        derive_marginal(**options)


def test_a_value_too_long_to_hold_is_refused(monkeypatch):
    monkeypatch.setattr(marginal, "MAX_BITS", 100)
    with pytest.raises(InputError, match="over the limit of 100 bits"):
        marginal_likelihood("01" * 50, alpha="1/2")
