"""A quick run of benchmarks/statement_soundness.py."""

import importlib
import math
from pathlib import Path
from random import Random

import pytest

from lemmacheck.proofs_checks.counterexamples.models.hunt import ModelHunt
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.statement import as_statement


@pytest.fixture
def benchmark_module(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent / "benchmarks")
    return importlib.import_module


def test_no_proof_of_a_random_statement_is_contradicted(benchmark_module):
    tally = benchmark_module("statement_soundness").fuzz(range(90), seconds=0.5)
    assert tally.contradicted == tally.crashed == []
    assert tally.proved.total() >= 8


def test_a_prover_that_accepts_everything_is_caught(benchmark_module):
    fuzz = benchmark_module("statement_soundness").fuzz
    tally = fuzz(range(24), prover=lambda statement, timeout: True, report=len)
    assert len({case.family for case in tally.contradicted}) >= 5


def test_the_templates_are_true_and_the_traps_false(benchmark_module):
    source = benchmark_module("random_statements")
    traps = [(family, text, True) for (family, _), text in source.TRAPS.items()]
    templates = [(family, text, False) for family, text in source.TEMPLATES.items()]
    for family, text, is_false in traps + templates:
        for line in source.lines(text) if family != "asymptotics" else ():
            case = source.case_of(family, "true", line, Random(0))
            hunt = ModelHunt(as_statement(read_statement(case.claim, case.vars, case.assume)))
            finding = hunt.quick(math.inf) or (is_false and hunt.thorough(math.inf))
            assert bool(finding) == is_false, line
