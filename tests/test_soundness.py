"""A quick run of benchmarks/soundness.py."""

import importlib
import math
from pathlib import Path

import pytest

from lemmacheck.proofs_checks.counterexamples.hunt import Hunt
from lemmacheck.theory.language.claims import read_claim


@pytest.fixture
def soundness(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent / "benchmarks")
    return importlib.import_module("soundness")


def test_no_proof_of_a_random_claim_is_contradicted(soundness):
    tally = soundness.fuzz(range(150), seconds=0.25)
    assert tally.contradicted == tally.crashed == []
    assert tally.proved >= 20


def test_a_prover_that_accepts_everything_is_caught(soundness):
    tally = soundness.fuzz(range(60), prover=lambda claim, timeout: True)
    assert len(tally.contradicted) >= 20


def test_the_near_misses_start_from_true_claims(soundness):
    for case in importlib.import_module("random_claims").tight_cases():
        assert Hunt(read_claim(case.claim, case.vars, case.assume)).quick(math.inf) is None, case
