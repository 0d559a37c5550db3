"""H, b and X* against a listing of every prompt, and against values computed elsewhere."""

import json
from collections import defaultdict
from fractions import Fraction
from itertools import pairwise, product
from math import comb, factorial
from pathlib import Path

import numpy as np
import pytest
import sympy
from sympy import Rational

from lemmacheck import InputError, derive_lsa

EXPECTED = Path(__file__).parents[2] / "data" / "lsa.jsonl"
CASES = [json.loads(line) for line in EXPECTED.read_text().splitlines()]
n, p, a, b = sympy.symbols("n p a b")


def uniform(ones, zeros):
    """The mean of t^ones (1 - t)^zeros."""
    return Fraction(factorial(ones) * factorial(zeros), factorial(ones + zeros + 1))


def beta_2_3(ones, zeros):
    return uniform(ones + 1, zeros + 2) / uniform(1, 2)


def uniform_to_a_third(ones, zeros):
    terms = (
        comb(zeros, k) * (-1) ** k / Fraction(3) ** (ones + k) / (ones + k + 1)
        for k in range(zeros + 1)
    )
    return sum(terms)


def independent(chance):
    return lambda starts: chance ** sum(starts) * (1 - chance) ** (len(starts) - sum(starts))


def prompts(d, size, starts, row_mean):
    """Each probability, with the prompts that have it. The query is a prompt's last chain."""
    groups = defaultdict(list)
    for chains in product(product((0, 1), repeat=d + 1), repeat=size + 1):
        steps = [step for chain in chains for step in pairwise(chain)]
        chance = starts([chain[0] for chain in chains])
        for state in (0, 1):
            chance *= row_mean(steps.count((state, 1)), steps.count((state, 0)))
        groups[chance].append(chains)
    return [(chance, np.array(group)) for chance, group in groups.items()]


def listed_moments(d, size, starts, row_mean=uniform):
    """[[H, b], [b', E[y]]]."""
    total, upper = 0, np.triu_indices(d + 1)
    for chance, z in prompts(d, size, starts, row_mean):
        g = np.einsum("kis,kit->kst", z[:, :-1], z[:, :-1])[:, *upper]
        scaled = np.hstack([z[:, -1, [j]] * g for j in range(d)] + [size * z[:, -1, [d]]])
        total += (scaled.T @ scaled).astype(object) * (chance / size**2)
    return sympy.Matrix(total)


def bordered(moments):
    return moments.H.row_join(moments.b).col_join(sympy.Matrix([[*moments.b, moments.label_mean]]))


@pytest.mark.parametrize("d", [1, 2, 3])
@pytest.mark.parametrize("size", [1, 2])
def test_moments_equal_a_listing_of_every_prompt(d, size):
    listed = listed_moments(d, size, independent(Fraction(3, 10)))
    assert bordered(derive_lsa(d, n=size, p="3/10")) == listed
    assert bordered(derive_lsa(d)).xreplace({n: Rational(size), p: Rational(3, 10)}) == listed


@pytest.mark.parametrize(
    ("prior", "values", "row_mean"),
    [
        ("beta(2,3)", {}, beta_2_3),
        ("beta(a,b)", {a: 2, b: 3}, beta_2_3),
        ("beta(a,3)", {a: 2}, beta_2_3),
        ("uniform(0,1/3)", {}, uniform_to_a_third),
        ("uniform(a,b)", {a: 0, b: Rational(1, 3)}, uniform_to_a_third),
    ],
)
def test_other_priors_equal_a_listing(prior, values, row_mean):
    listed = listed_moments(2, 2, independent(Fraction(1, 4)), row_mean)
    point = {symbol: sympy.S(value) for symbol, value in values.items()}
    assert bordered(derive_lsa(2, n=2, p="1/4", prior=prior)).xreplace(point) == listed


@pytest.mark.parametrize("size", [1, 2, 3])
def test_dependent_first_states_equal_a_listing(size):
    states = list(product((0, 1), repeat=size + 1))
    weights = {state: 1 + (7 * place * place) % 11 for place, state in enumerate(states)}
    law = {state: Fraction(weight, sum(weights.values())) for state, weight in weights.items()}
    ones = [(chance, sum(state[:-1])) for state, chance in law.items() if state[-1]]
    given = {
        "n": size,
        "p": sum(chance for chance, _ in ones),
        "c1": sum(chance * k for chance, k in ones),
        "c2": sum(chance * k * (k - 1) for chance, k in ones),
    }
    listed = listed_moments(1, size, lambda starts: law[tuple(starts)], beta_2_3)[:3, :]
    assert bordered(derive_lsa(1, prior="beta(2,3)", **given))[:3, :] == listed
    symbolic = derive_lsa(1, prior="beta(2,3)", dependent=True)
    assert bordered(symbolic)[:3, :].subs(given) == listed


def test_the_loss_of_parameters_is_their_mean_squared_error():
    v, A = np.array([1, -2, 3]), np.array([[2, 1], [0, -1], [5, 1]])
    total = 0
    for chance, z in prompts(2, 2, independent(Fraction(1, 3)), uniform):
        twice = np.einsum("s,kis,kit,tj,kj->k", v, z[:, :-1], z[:, :-1], A, z[:, -1, :-1])
        total += chance * int(((twice - 2 * z[:, -1, -1]) ** 2).sum()) / 4
    moments = derive_lsa(2, n=2, p="1/3")
    assert moments.loss(v, A) == moments.loss(v / 2, sympy.Matrix(2 * A)) == total


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"d{case['d']}-n{case['n']}")
def test_expected_solutions(case):
    fields = derive_lsa(case["d"], n=case["n"], p=case["p"], prior=case["prior"]).to_json()
    for key in ("xstar", "optimal_relaxed_loss", "rank"):
        assert fields[key] == case[key]


@pytest.mark.parametrize("case", [case for case in CASES if case["d"] <= 2])
def test_symbolic_solutions_take_the_expected_values(case):
    start = None if case["xstar"] else case["p"]
    moments = derive_lsa(case["d"], p=start, prior=case["prior"])
    point = {n: Rational(case["n"]), p: Rational(case["p"])}
    assert str(moments.optimal_relaxed_loss.xreplace(point)) == case["optimal_relaxed_loss"]
    assert moments.rank == case["rank"]
    xstar = moments.xstar and [str(x) for x in moments.xstar.xreplace(point)]
    assert xstar == case["xstar"]


def test_a_solution_in_the_priors_parameters():
    xstar = derive_lsa(1, prior="beta(a,b)").xstar.subs({a: 1, b: 1, n: 1, p: Rational(1, 2)})
    assert [str(x) for x in xstar] == CASES[0]["xstar"]


def test_a_zero_matrix_has_the_loss_of_predicting_zero():
    for moments in (derive_lsa(1, p=0), derive_lsa(1, n=3, p=0)):
        assert (moments.xstar, moments.rank) == (None, 0)
        assert moments.optimal_relaxed_loss == Rational(1, 2)


@pytest.mark.parametrize(
    "options", [{}, {"n": 3}, {"p": "1/3"}, {"p": 0}, {"prior": "beta(a,2)"}, {"dependent": True}]
)
def test_every_form_holds_the_same_numbers(options):
    moments = derive_lsa(1, solve=True, **options)
    fields = moments.to_json()
    values = {"n": 7, "p": 0.25, "a": 1.5, "c1": 0.5, "c2": 1.25}
    point = {name: values[name] for name in fields["symbols"]}
    H, rhs = (np.array(part.subs(point), float) for part in (moments.H, moments.b.T))
    assert (
        (sympy.Matrix(sympy.sympify(fields["H"])) - moments.H)
        .applyfunc(sympy.cancel)
        .is_zero_matrix
    )
    module = {}
    exec(moments.to_numpy_source(), module)
    for function in (moments.to_numpy(), module["lsa_moments"]):
        np.testing.assert_allclose(function(**point)[0], H)
        np.testing.assert_allclose(function(*point.values())[1], rhs[0])
    loss = float(moments.optimal_relaxed_loss.subs(point))
    assert module["lsa_solution"](**point)[1] == pytest.approx(loss)
    assert float(sympy.sympify(fields["optimal_relaxed_loss"]).subs(point)) == pytest.approx(loss)


def test_latex():
    latex = derive_lsa(1, n=1, prior="uniform(0,theta)", solve=True).to_latex()
    assert "H &= \\begin{pmatrix}\n  p^{2} & \\frac{p^{2} \\theta}{2} &" in latex
    assert r"H_{1,4} &= \frac{p^{2}}{2} " in derive_lsa(2).to_latex()
    assert r"\operatorname{rank} H &= 2" in derive_lsa(1, n=2, p=1).to_latex()
    assert r"\frac{c_{1}}{2 n}" in derive_lsa(1, dependent=True)._repr_latex_()
    assert derive_lsa(3)._repr_latex_() is None


@pytest.mark.parametrize(
    ("d", "options", "message"),
    [
        (0, {}, "d must be a positive whole number"),
        (10**9, {}, "over the limit of 12"),
        (1, {"n": 2.5}, "n must be a positive whole number"),
        (1, {"n": "1e31"}, "more than 30 digits"),
        (1, {"p": "-0.1"}, r"must lie in \[0, 1\]"),
        (1, {"p": "q"}, "p must be a number"),
        (1, {"prior": "normal(0,1)"}, "uniform.* or beta"),
        (1, {"prior": "beta(1,2,3)"}, "uniform.* or beta"),
        (1, {"prior": "beta(0,1)"}, "positive parameters"),
        (1, {"prior": "beta(a+b,1)"}, "must be a number"),
        (1, {"prior": "beta(n,1)"}, "already has a meaning"),
        (1, {"prior": "uniform(0,2)"}, "high <= 1"),
        (1, {"prior": "uniform(1,t)"}, "low < high"),
        (1, {"prior": "uniform(t,t)"}, "low < high"),
        (5, {"prior": "beta(a,b)"}, "limited to d <= 4"),
        (3, {"solve": True}, "limited to d <= 2"),
        (2, {"dependent": True}, "d = 1 only"),
        (1, {"c1": -1}, "cannot be negative"),
        (1, {"n": 4, "p": "1/2", "c1": 3}, "above n p = 2"),
        (1, {"n": 4, "p": "1/2", "c1": 1, "c2": 0}, "between 1 and 3"),
        (1, {"n": 1, "c2": 1}, "c2 is 0"),
    ],
)
def test_bad_settings_are_named(d, options, message):
    with pytest.raises(InputError, match=message):
        derive_lsa(d, **options)


def test_bad_parameters_are_named():
    moments = derive_lsa(1, n=2, p=0.5)
    for attempt, message in [
        (lambda: moments.loss([1, 2], [[1, 2]]), r"d \+ 1 rows"),
        (lambda: moments.loss([1, 2], [1, 2]), "A a matrix"),
        (lambda: moments.loss([1, float("nan")], [[1], [2]]), "must be a number"),
        (lambda: moments.relaxed_loss([1, 2]), "has 3 features"),
        (lambda: derive_lsa(1).loss([1, 2], [[1], [2]]), "a number for n and p"),
        (lambda: derive_lsa(1).to_numpy()(3), "one value for each"),
        (lambda: derive_lsa(1).to_numpy()(0, 0.5), "no value"),
    ]:
        with pytest.raises(InputError, match=message):
            attempt()
