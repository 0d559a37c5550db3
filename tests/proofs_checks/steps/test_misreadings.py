"""No verdict on a misreading: small documents whose words decide what the last line says."""

from pathlib import Path

import pytest

MACROS = r"\newcommand{\E}{\mathbb{E}}\newcommand{\R}{\mathbb{R}}"
FILES = [Path(__file__).parent / name for name in ("misreadings.txt", "wordings.txt")]
LINES = [line for file in FILES for line in file.read_text(encoding="utf-8").splitlines()]
CASES = [line.split(": ", 1) for line in LINES if line and not line.startswith("#")]


def documents(expected):
    return [text for outcome, text in CASES if outcome == expected]


@pytest.mark.parametrize("text", documents("unproved"))
def test_a_false_line_is_not_proved(checked, text):
    assert checked(MACROS + text)[-1].links[-1].verdict != "proved"


@pytest.mark.parametrize("text", documents("quiet"))
def test_a_true_line_raises_no_alarm(checked, text):
    link = checked(MACROS + text)[-1].links[-1]
    assert link.verdict not in ("refuted", "undefined")
    assert not link.suspect


@pytest.mark.parametrize("text", documents("proved"))
def test_harmless_words_cost_no_proof(checked, text):
    assert checked(MACROS + text)[-1].links[-1].verdict == "proved"


@pytest.mark.parametrize("text", documents("alarm"))
def test_a_slip_raises_an_alarm(checked, text):
    link = checked(MACROS + text)[-1].links[-1]
    assert link.verdict == "refuted" or link.suspect


def test_the_words_that_confine_an_assumption_are_listed(checked):
    text = r"\begin{assumption} On the feasible set, $g(x) \le 1$. \end{assumption}"
    link = checked(text + r"PROOF{\[ g(x) + 1 \le 2 \]}")[-1].links[-1]
    assert link.provided == ['what the text says with "on the feasible set" holds here']


def test_a_decimal_that_is_not_the_rounded_value_is_refuted(checked):
    assert checked(r"\[ 1/3 = 0.35 \]")[-1].verdict == "refuted"


@pytest.mark.parametrize("word", ["This", "That"])
def test_what_a_sentence_means_is_asserted(checked, word):
    assert checked(word + r" means that \[ 1/300 \ge 10^{-2} \]")[-1].verdict == "refuted"
