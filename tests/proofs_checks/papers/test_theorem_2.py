"""Theorem 2's checks: the exact limit agrees with Torch, and planted faults are caught."""

from fractions import Fraction
from itertools import product

import pytest

from lemmacheck.models import BayesConstruction, construction
from lemmacheck.proofs_checks.papers.markov_mixture import hard_attention
from lemmacheck.proofs_checks.papers.markov_mixture.audit import paper
from lemmacheck.proofs_checks.papers.markov_mixture.notation import GRID, PAIR


@pytest.mark.parametrize("variant", construction.VARIANTS)
def test_the_exact_limit_is_the_float_network_at_a_large_scale(variant):
    prompts = list(product((0, 1), repeat=4))
    floats = BayesConstruction(GRID, length=6, variant=variant).predict(prompts)[:, -1, 1]
    exact = [float(hard_attention.limit_output(GRID, prompt, variant, 6)) for prompt in prompts]
    assert floats == pytest.approx(exact, abs=1e-14)


def test_the_witness_against_one_network_for_all_lengths():
    result = paper.run("theorem-2/minimiser/step-one-network")
    a, b = Fraction(7, 10), Fraction(2, 5)  # each task's chance of 00, which the network squares
    squared = (a**2 * (1 - a) + b**2 * (1 - b)) / (a**2 + b**2)
    assert result.witness == {"prompt": "00"}
    assert result.values == {
        "left": str(squared),
        "right": str((a * (1 - a) + b * (1 - b)) / (a + b)),
    }
    assert hard_attention.limit_output(PAIR, [0, 1], "equation-43", 5) == Fraction(27, 50)


@pytest.fixture
def wrong_gate(monkeypatch):
    monkeypatch.setattr(construction, "GATES", [*construction.GATES[:3], [1, -2, 1, 1, 1]])
    hard_attention.whole_weights.cache_clear()
    yield
    hard_attention.whole_weights.cache_clear()


@pytest.mark.parametrize(
    ("id", "verdict"),
    [
        ("theorem-2", "failed"),
        ("theorem-2/corrected", "failed"),
        ("theorem-2/minimiser", "failed"),
        ("remark-2", "failed"),
        ("theorem-2/step-gates", "refuted"),
        ("theorem-2/step-counts", "refuted"),
        ("theorem-2/step-readout", "refuted"),
    ],
)
def test_a_wrong_gate_is_caught_and_only_exact_checks_refute(id, verdict, wrong_gate):
    assert paper.run(id).verdict == verdict


@pytest.mark.parametrize(
    ("id", "plant"),
    [
        ("theorem-2/step-embedding", ("token == 1", "token == 0")),
        ("theorem-2/step-scores", ("offset == 1", "offset == 0")),
        ("theorem-2/step-copy", ("previous == 1", "token == 1")),
        ("theorem-2/step-attention", ("(t - 1)/exp(beta)", "1/exp(beta)")),
        ("theorem-2/step-limit", ("(t - 1)/exp(beta)", "1/exp(beta)")),
        ("theorem-2/step-uniform", ("1/t", "1/(t + 1)")),
        ("theorem-2/step-logits", ("(n + 1)*log(p)", "n*log(p)")),
        ("theorem-2/step-softmax", ("N10*log(q)", "N10*log(p)")),
        ("theorem-2/step-43/corrected", ("REPAIRED", "UNDER_24")),
        ("theorem-2/minimiser/step-one-network/corrected", ("REPAIRED", "PRINTED")),
    ],
)
def test_a_planted_fault_is_refuted(id, plant):
    assert paper.run(id, plant=plant).verdict == "refuted"
