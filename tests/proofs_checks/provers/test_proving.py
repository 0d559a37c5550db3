"""The prover alone, with no search for counterexamples to cover for it."""

import json
import math
import random
from dataclasses import replace
from pathlib import Path

import pytest
import sympy

from lemmacheck.proofs_checks.kernel import certificate
from lemmacheck.proofs_checks.kernel.certificate import hypotheses, replay
from lemmacheck.proofs_checks.kernel.errors import Rejected
from lemmacheck.proofs_checks.kernel.normal_forms.normaliser import Normaliser
from lemmacheck.proofs_checks.kernel.terms.formulas import difference
from lemmacheck.proofs_checks.provers.attempt import Attempt, prove
from lemmacheck.proofs_checks.provers.methods.bounds import LEMMAS
from lemmacheck.proofs_checks.provers.narration.terms import relation_text, term_text
from lemmacheck.proofs_checks.provers.polynomial import levels
from lemmacheck.theory.language.claims import read_claim
from lemmacheck.theory.language.symbolic import to_sympy

PATIENT = 90  # seconds, so that a busy machine does not change the outcome
TEXTBOOK = (Path(__file__).parents[2] / "data" / "textbook.jsonl").read_text().splitlines()
OPPOSITE = {"<=": ">", "<": ">=", ">=": "<", ">": "<=", "==": "!=", "!=": "=="}


@pytest.mark.parametrize("case", [*map(json.loads, TEXTBOOK)], ids=lambda case: case["id"])
def test_a_textbook_claim_is_proved_and_the_proof_does_not_prove_its_negation(case):
    claim = read_claim(case["claim"], case["vars"], case.get("assume", ()))
    proof = prove(claim, timeout=PATIENT)
    assert proof is not None
    certificate._within.cache_clear()  # as in another process, where no context is shared
    assert replay(claim, proof.certificate) == proof.trusts
    negated = tuple(replace(link, op=OPPOSITE[link.op]) for link in claim.links)
    with pytest.raises(Rejected):
        replay(replace(claim, links=negated), proof.certificate)


@pytest.mark.parametrize(("text", "conditions"), [x for group in LEMMAS.values() for x in group])
def test_each_lemma_is_proved_by_the_other_methods(text, conditions):
    assume = [f"{condition} {op} 0" for condition, op in conditions]
    assert prove(read_claim(f"{text} >= 0", assume=assume), timeout=PATIENT).trusts == []


@pytest.mark.parametrize(
    ("text", "domains"),
    [
        ("x/x == 1", {}),
        ("sqrt(x)^2 == x", {}),
        ("1/(x - 1/3)^2 >= 0", {"x": "real (0, 1)"}),
        ("log(1 + x) < x", {"x": "real (-1, oo)"}),
        ("x*log(x) >= -1/e + 1/10^30", {"x": "real (0, oo)"}),
        ("sum(k, k, 5, n) == n*(n + 1)/2 - 10", {"n": "int [1, oo)"}),
        ("sum((-1)^k*binomial(n, k), k, 0, n) == 0", {"n": "int [0, oo)"}),
        ("integral(1/(t - a)^2, t, 0, 1) == 1/(a*(a - 1))", {"a": "real (0, 1)"}),
        ("sum(r^k, k, 0, oo) == 1/(1 - r)", {"r": "real (1, oo)"}),
        ("n^2 <= 2^n", {"n": "int [1, oo)"}),
        ("sum(1/(k*(2*k - 1)), k, 1, oo) == 2*log(2) + 1/10^40", {}),
        ("0*sum(1/((k - 3)*(2*k - 1)), k, 1, oo) == 0", {}),
        ("0*sum(k/((k + 1)*(2*k + 1)), k, 1, oo) == 0", {}),
        ("binomial(2*n + 2, k) <= binomial(2*n + 2, n)", {"n": "int [0, oo)", "k": "int [0, oo)"}),
        ("integral(exp(t^2), t, 0, x) > 0", {"x": "real [0, oo)"}),
        ("0*sum((-1)^k*k/(k + 1), k, 0, oo) == 0", {}),
        ("sum((-1)^k/(2*k + 1), k, 1, oo) == pi/4", {}),
        ("sin(x) + cos(x) < sqrt(2)", {}),
        ("0*integral(sin(t)^(-n), t, 0, pi) == 0", {"n": "int [0, oo)"}),
    ],
)
def test_a_near_miss_is_not_proved(text, domains):
    assert prove(read_claim(text, domains), timeout=1) is None


def test_a_polynomial_that_fails_between_the_samples_is_given_up():
    attempt = Attempt(read_claim("(x^2 - 2)^2 >= 1/10^30"))
    assert not attempt.hopeless
    assert attempt.round(0, math.inf) is None and attempt.hopeless


def test_a_proof_names_the_derivative_and_the_point_of_equality():
    claim = read_claim("log(1 + x) <= x", {"x": "real (-1, oo)"})
    (line,) = prove(claim, timeout=PATIENT).steps
    assert "df/dx = x/(x + 1)" in line and "x = 0" in line


def test_a_textbook_fact_is_named():
    claim = read_claim("integral(t^n*exp(-t), t, 0, oo) == factorial(n)", {"n": "int [0, oo)"})
    assert prove(claim, timeout=PATIENT).trusts == ["Euler's gamma integral"]


def _random_expression(rng, depth):
    if depth == 0:
        return rng.choice(["x", "y", "2", "3/4", "exp(x/2)", "log(1 + y)", "sqrt(x)", "pi"])
    left, right = (_random_expression(rng, depth - 1) for _ in range(2))
    return rng.choice(
        [f"({left}) {op} ({right})" for op in "+-*"] + [f"({left})/(1 + ({right})^2)"]
    )


@pytest.mark.parametrize("seed", range(60))
def test_what_a_proof_prints_has_the_value_of_the_term(seed):
    text = _random_expression(random.Random(seed), 2)
    domains = {"x": "real (0, oo)", "y": "real (0, oo)"}
    claim = read_claim(f"{text} >= 0", domains)
    term = Normaliser(hypotheses(claim)).read(difference(claim.links[0]))

    def value(relation):
        link = read_claim(relation, domains).links[0]
        gap = (to_sympy(link.left) - to_sympy(link.right)) * (-1 if link.op == "<=" else 1)
        point = {s: sympy.Rational(7, 5) if s.name == "x" else 3 for s in gap.free_symbols}
        return float(gap.subs(point))

    expected = pytest.approx(value(f"{text} >= 0"))
    for shown in (f"{term_text(term)} >= 0", relation_text(term, ">=")):
        assert "..." in shown or value(shown) == expected


def test_the_solver_steps_in_where_no_certificate_is_found(monkeypatch):
    monkeypatch.setattr(levels, "find", lambda *args, **options: None)
    claim = read_claim("x^3*y + x*y^3 <= 1/2", assume=["x^2 + x*y + y^2 <= 1/2"])
    proof = prove(claim, timeout=PATIENT)
    assert proof.trusts == replay(claim, proof.certificate) == ["z3"]
