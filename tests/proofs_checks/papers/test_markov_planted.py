"""Every statement that holds, with a wrong constant or formula planted in it."""

import pytest

from lemmacheck.proofs_checks.papers.markov_mixture.audit import paper

EXACT = [
    ("remark-1/step-transition", "a*b*log(1-q)", "a*b*log(q)"),
    ("lemma-3/corrected", "ones + 2", "ones + 1"),
    ("eq-30/corrected", "b + 2)", "b + 3)"),
    ("theorem-1/sharper", "1 + B", "2 + B"),
    ("theorem-1/drawn", "K=len(tasks)", "K=min(len(tasks), 4)"),
    ("theorem-5/part-i/drawn", '"K": len(tasks)', '"K": len(tasks) - 1'),
    ("lemma-4/corrected", "(n + 1)^2", "(n + 1)"),
    ("lemma-5", "(n - 1) + 2", "(n - 1) + 3"),
    ("lemma-6", "2**n - 4", "2**n - 2"),
    ("eq-19", " + eps.sqrt()", ""),
    ("eq-19/step-same-argument/corrected", " + sqrt(eps)", ""),
    ("eq-19/no-constant", "L > c^2", "L > c"),
    ("theorem-4/trivial", "T*(", "("),
    ("theorem-4/conditioning", "Fraction(1, 3)", "Fraction(1, 4)"),
    ("eq-30/extent", "47", "48"),
    ("theorem-1/experiment-gaps", '"0.45"', '"0.46"'),
    ("theorem-1/experiment-tasks", "PAIR", "GRID"),
    ("lemma-4/slack", "102", "101"),
    ("lemma-4/step-53", "2*n - 1", "n - 1"),
    ("lemma-6/step-count", "n - 2)", "n - 1)"),
    ("proposition-1/sharper", "3.07", "3.06"),
    ("proposition-1/vacuous-at-threshold", "64", "65"),
    ("theorem-3/never-applies", "1419", "1420"),
    ("theorem-3/rate", "14*", "13*"),
    ("theorem-3/rate-in-n", "2/gamma", "1/gamma"),
    ("lemma-7/step-parabola", "c/3", "c/4"),
    ("lemma-8", ">= 2*", ">= 2.01*"),
    ("proposition-1/step-eight", "<= 8*", "<= 6*"),
    ("proposition-1/step-50", "32*u", "31*u"),
    ("lemma-4/part-ii/step-54", "8/L", "7/L"),
    ("theorem-3/step-threshold/corrected", "K >= 8*", "K >= 7*"),
    ("theorem-5/part-ii/step-smoothing", "(S - 1)", "(S - 2)"),
]
POOLED = [
    ("proposition-1/drawn", "log(4 / DELTA)", "log(4 / DELTA), -0.349"),
    (
        "proposition-1/rate",
        "at_most(error, SLACK * sigma / math.sqrt(K)",
        "at_most(error, sigma / K**0.6",
    ),
    ("theorem-3/drawn", "[1 - frequency, frequency]", "[frequency + 1, frequency]"),
    ("theorem-5/part-ii/drawn", "delta=DELTA), bias", "delta=DELTA), -0.3"),
]


@pytest.mark.parametrize(("id", "old", "new"), EXACT, ids=[row[0] for row in EXACT])
def test_an_exact_check_refutes_the_fault(id, old, new):
    result = paper.run(id, plant=(old, new))
    assert result.verdict == "refuted"
    assert result.witness or paper[id].kind == "certificate"  # which has no variables


def test_theorem_1_is_not_proved_with_its_exponent_doubled_from_length_10_on():
    doubled = ("-(n - 1)*Delta", "-(n - 1)*Delta*(1 + indicator(n >= 10))")
    assert paper.run("theorem-1", plant=doubled).verdict in ("refuted", "tested")


def test_sampling_catches_a_wrong_formula():
    assert paper.run("theorem-4", plant=(" + smoothing)", ")")).verdict == "failed"


@pytest.mark.parametrize(("id", "old", "new"), POOLED, ids=[row[0] for row in POOLED])
def test_drawn_prompts_catch_a_wrong_bound(id, old, new):
    assert paper.run(id, plant=(old, new)).verdict == "failed"


def test_the_plateau_is_missed_when_the_tasks_are_many():
    result = paper.run("theorem-3/plateau", plant=("sample_tasks(128,", "sample_tasks(4096,"))
    assert result.verdict == "failed"
