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
    ("eq-19", "T*(", "("),
    ("theorem-5", "(K - 1) *", "(K - 2) *"),
    ("lemma-7", "2 * ball", "ball"),
    ("corollary-2", "ball(-u)", "ball(-2 * u)"),
    ("lemma-8", ">= 2*", ">= 2.01*"),
    # Sampling is blind to these constants. The steps that carry them are not.
    ("proposition-1/step-eight", "<= 8*", "<= 6*"),
    ("proposition-1/step-root", "32*u", "31*u"),
    ("lemma-4/part-ii/step-sample-size", "8/L", "7/L"),
    ("theorem-3/step-threshold/corrected", "K >= 8*", "K >= 7*"),
    ("theorem-3/sharper/step-threshold", "K >= 8*", "K >= 7*"),
    ("theorem-4/step-68", "== 64", "== 32"),
    ("theorem-5/part-ii/step-smoothing", "(S - 1)", "(S - 2)"),
]
SAMPLED = [
    ("proposition-1", "add_one_predictor(prompt)[1]", "-add_one_predictor(prompt)[1]"),
    ("lemma-4/part-ii", "2 * MU / c", "2 * MU / 2**n"),
    ("lemma-4/part-ii/corrected", "2 * MU / c", "20 * MU / c"),
    (
        "theorem-3",
        "sampling_error(U, K, float(rho_unif(prompt))) + smoothing_term(prompt)",
        "U / K**0.5",
    ),
    ("theorem-3/sharper", "sharper_bound(prompt, K)", "prompt.length / K"),
    ("theorem-4", " + smoothing)", ")"),
    (
        "theorem-5/part-ii",
        "sampling_error(u, K, rho) + (S - 1) / (N + S)",
        "sampling_error(u, K, rho) / 2",
    ),
]


@pytest.mark.parametrize(("id", "old", "new"), EXACT, ids=[row[0] for row in EXACT])
def test_an_exact_check_refutes_the_fault(id, old, new):
    result = paper.run(id, plant=(old, new))
    assert result.verdict == "refuted" and result.witness


@pytest.mark.parametrize(("id", "old", "new"), SAMPLED, ids=[row[0] for row in SAMPLED])
def test_sampling_catches_a_wrong_formula_and_owns_up_to_missing_a_constant(id, old, new):
    result = paper.run(id, plant=(old, new))
    assert result.verdict == "failed"
    assert "catch a wrong" in paper[id].options["remark"]
