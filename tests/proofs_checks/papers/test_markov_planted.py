"""Every statement that holds, with a wrong constant or formula planted in it."""

import pytest

from lemmacheck.proofs_checks.papers.markov_mixture.audit import paper

EXACT = [
    ("lemma-1", "likelihood / sum(likelihoods)", "Fraction(1, len(tasks))"),
    ("remark-1", "q**N10 * (1 - q) ** N11", "q**N11 * (1 - q) ** N10"),
    ("lemma-2", "bayes_predictor(tasks,", "bayes_predictor(MarkovTasks(tasks.matrices),"),
    ("lemma-3/corrected", "ones + 2", "ones + 1"),
    ("eq-30/corrected", "ones + 2", "ones + 3"),
    ("theorem-1", "(K - 1) *", "(K - 1) * ball(Fraction(99, 100)) *"),
    ("theorem-1/sharper", "1 + B", "2 + B"),
    ("corollary-1", "(K - m) *", "(K - m - 1) *"),
    ("lemma-4", "4 * MU", "5 * MU"),
    ("lemma-4/corrected", "(n + 1) ** 2", "(n + 1)"),
    ("lemma-4/part-ii/step-chernoff", "p / 8", "p / 4"),
    ("lemma-5", "+ 2", "+ 3"),
    ("lemma-6", "2**n - 4", "2**n - 2"),
    ("theorem-4/step-70/corrected", "pinsker_term(", "2 * pinsker_term("),
    (
        "eq-74/corrected",
        " * excess(tasks, f_unif, T0, T)).sqrt()",
        ").sqrt() * excess(tasks, f_unif, T0, T)",
    ),
    ("eq-19", " + eps.sqrt()", ""),
    ("eq-19/step-same-argument/corrected", " + sqrt(eps)", ""),
    ("eq-19/no-constant", "L > c^2", "L > c"),
    ("theorem-4/trivial", "T*(", "("),
    ("theorem-4/conditioning", "Fraction(1, 3)", "Fraction(1, 4)"),
    ("eq-30/extent", "47", "48"),
    ("theorem-1/experiment-gaps", '"0.45"', '"0.46"'),
    ("theorem-1/experiment-tasks", "PAIR", "GRID"),
    ("corollary-1/sharper", "B/m", "B/(m + 1)"),
    ("lemma-4/slack", "102", "101"),
    ("lemma-4/step-53", "2*n - 1", "n - 1"),
    ("lemma-6/step-count", "n - 2)", "n - 1)"),
    ("proposition-1/sharper", "6.13", "6.12"),
    ("proposition-1/vacuous-at-threshold", "64", "65"),
    ("theorem-3/never-applies", "1419", "1420"),
    ("theorem-3/rate", "14*", "13*"),
    ("theorem-3/rate-in-n", "2/gamma", "1/gamma"),
    ("theorem-5/step-bound", "W <= B*w", "W <= 2*B*w"),
    ("theorem-5", "(K - 1) *", "(K - 2) *"),
    ("lemma-7", "2 * ball", "ball"),
    ("corollary-2", "ball(-u)", "ball(-2 * u)"),
    ("lemma-8", ">= 2*", ">= 2.01*"),
    # A constant that is only a little wrong is caught by the step that carries it.
    ("proposition-1/step-eight", "<= 8*", "<= 6*"),
    ("proposition-1/step-root", "32*u", "31*u"),
    ("lemma-4/part-ii/step-sample-size", "8/L", "7/L"),
    ("theorem-3/step-threshold/corrected", "K >= 8*", "K >= 7*"),
    ("theorem-3/sharper/step-threshold", "K >= 8*", "K >= 7*"),
    ("theorem-4/step-68", "== 64", "== 32"),
    ("theorem-5/part-ii/step-smoothing", "(S - 1)", "(S - 2)"),
]
SAMPLED = [
    ("lemma-4/part-ii", "2 * MU / c", "2 * MU / 2**n"),
    ("lemma-4/part-ii/corrected", "2 * MU / c", "20 * MU / c"),
    ("theorem-4", " + smoothing)", ")"),
]
POOLED = [
    ("proposition-1", "sampling_error(u, K, rho)", "sampling_error(u, K, rho) / 100"),
    (
        "proposition-1/rate",
        "at_most(error, SLACK * sigma / math.sqrt(K)",
        "at_most(error, sigma / K**0.6",
    ),
    ("theorem-3", " + smoothing_term(sequence)", " / 100"),
    ("theorem-3/sharper", "sharper_bound(sequence, K)", "sequence.length / K"),
    ("theorem-5/part-ii", " + (S - 1) / (N + S)", " / 100"),
]


@pytest.mark.parametrize(("id", "old", "new"), EXACT, ids=[row[0] for row in EXACT])
def test_an_exact_check_refutes_the_fault(id, old, new):
    result = paper.run(id, plant=(old, new))
    assert result.verdict == "refuted"
    assert result.witness or paper[id].kind == "certificate"  # which has no variables


@pytest.mark.parametrize(("id", "old", "new"), SAMPLED, ids=[row[0] for row in SAMPLED])
def test_sampling_catches_a_wrong_formula_and_owns_up_to_missing_a_constant(id, old, new):
    result = paper.run(id, plant=(old, new))
    assert result.verdict == "failed"
    assert "catch a wrong" in paper[id].options["remark"]


@pytest.mark.parametrize(("id", "old", "new"), POOLED, ids=[row[0] for row in POOLED])
def test_drawn_prompts_catch_a_wrong_bound(id, old, new):
    assert paper.run(id, plant=(old, new)).verdict == "failed"


def test_the_plateau_is_missed_when_the_tasks_are_many():
    result = paper.run("theorem-3/plateau", plant=("sample_tasks(128,", "sample_tasks(4096,"))
    assert result.verdict == "failed"
