"""Hand-written certificates of false claims, each beside the nearest one that is right."""

import math
import re
from pathlib import Path

import pytest

from lemmacheck.proofs_checks.counterexamples.models.hunt import ModelHunt
from lemmacheck.proofs_checks.kernel import Lemma, Rejected, replay_statement, statement_certificate
from lemmacheck.proofs_checks.kernel.reductions.rules import RULES
from lemmacheck.proofs_checks.provers.attempt import prove
from lemmacheck.theory.language.claims import read_claim

CHOICE = re.compile(r"\{([^{}?]*)\?([^{}?]*)\}")
TEXT = re.sub(r"(?m)^#.*\n", "", Path(__file__).with_name("attempts.txt").read_text())
FINITE, INFINITE = (part.strip().split("\n\n") for part in TEXT.split("INFINITE"))


def lemma(text):
    """`claim if assumption for domain`, about p."""
    text, domain = text.split(" for ")
    claim, *assume = text.split(" if ")
    claim = read_claim(claim, {"p": domain}, assume)
    return Lemma(claim, prove(claim, timeout=60).certificate)


def read(write, attempt, choice):
    text = CHOICE.sub(lambda found: found[choice], attempt.strip())
    first, *lines = text.splitlines()
    claim, *assume = first.split(" ; ")
    return write.statement(claim, assume, text), statement_certificate(write.steps(lines, lemma))


def first_line(attempt):
    return attempt.strip().splitlines()[0][:70]


@pytest.mark.parametrize("attempt", FINITE + INFINITE, ids=first_line)
def test_only_the_right_certificate_replays(write, attempt):
    assert replay_statement(*read(write, attempt, 1)) == []
    statement, certificate = read(write, attempt, 2)
    with pytest.raises(Rejected):
        replay_statement(statement, certificate)
    if attempt in FINITE:
        hunt = ModelHunt(statement)
        assert hunt.quick(math.inf) or hunt.thorough(math.inf), "the claim is not false"


def test_each_rule_is_attacked():
    assert set(RULES) <= set(re.findall(r"(?m)^ *([a-z]+): ", TEXT))
