"""Textbook claims of six families. The searches are bounded by work here, and not by time."""

import json
import math
from pathlib import Path

import pytest

from lemmacheck.proofs_checks.counterexamples.models.hunt import ModelHunt
from lemmacheck.proofs_checks.kernel import is_rate, replay_statement
from lemmacheck.proofs_checks.provers.statements import prove_statement
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.statement import as_statement

FILES = sorted((Path(__file__).parents[3] / "data").glob("textbook-*.jsonl"))
CASES = {case["id"]: case for path in FILES for case in map(json.loads, path.open())}
# One or two of each kind of proof. The others take longer, or are not proved.
QUICK = [
    *("apollonius", "kaczmarz-step", "normalised-step-alignment"),
    *("polyak-step", "strongly-convex-chord", "sedrakyan", "best-iterate"),
    *("second-moment-method", "independent-copy", "maximal-inequality"),
    *("woodbury-identity-form", "trace-squared-by-dimension", "ridge-shrinks"),
    *("ucb-gap-tuned", "root-expansion"),
]


def statement(name):
    case = CASES[name]
    return as_statement(read_statement(case["claim"], case["vars"], case["assume"]))


def proof_of(claim, vars, *assume):
    return prove_statement(read_statement(claim, vars, assume), timeout=600, effort=2)


@pytest.mark.parametrize("name", QUICK)
def test_a_true_claim_is_proved(name):
    proof = prove_statement(statement(name), timeout=600, effort=2)
    assert CASES[name]["truth"] and proof
    assert replay_statement(statement(name), proof.certificate) == proof.trusts


@pytest.mark.parametrize("name", [name for name in CASES if not CASES[name]["truth"]])
def test_a_false_claim_has_a_model_or_no_proof(name):
    if is_rate(claim := statement(name)):
        assert prove_statement(claim, timeout=0.3, effort=0) is None
    else:
        hunt = ModelHunt(claim)
        assert hunt.quick(math.inf) or hunt.thorough(math.inf)


def test_a_proof_is_told_by_its_laws_and_assumptions():
    sorts = {"f": "function convex smooth L", "x": "sequence of vector", "T": "int [1, oo)"}
    update = "forall t in 0..T-1: x[t+1] == x[t] - grad(f, x[t])/L"
    first, *rest = proof_of("f(x[T]) <= f(x[0])", sorts, update).steps
    assert first == "induction on n: f(x[n]) <= f(x[0])"
    assert "in the step: x[t + 1] == x[t] - grad(f, x[t])/L" in rest
    assert len(rest) <= 4 and not any("dot(" in line or "+ 1 - 1" in line for line in rest)


def test_hoeffdings_inequality_is_proved_from_his_lemma():
    sorts = {"X": "sequence of random real [-1, 1]", "n": "int [1, oo)", "t": "real (0, oo)"}
    facts = "independent(X[1..n])", "forall k in 1..n: E(X[k]) == 0"
    proof = proof_of("P(sum(X[k], k, 1, n) >= t) <= exp(-t^2/(2*n))", sorts, *facts)
    assert proof.trusts == ["Hoeffding's lemma"]
