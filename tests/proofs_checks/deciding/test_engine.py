import json
from pathlib import Path

import pytest

from lemmacheck import verify
from lemmacheck.proofs_checks.deciding.engine import decide
from lemmacheck.theory.language.claims import read_claim

DATA = Path(__file__).parents[2] / "data"
CASES = [
    json.loads(line)
    for name in ("appendix", "traps")
    for line in (DATA / f"{name}.jsonl").read_text().splitlines()
]
VERDICTS = {True: "proved", False: "refuted", "undefined": "undefined"}
ON_TRUST = {"stirling-robbins-lower", "sauer-shelah", "beta-integral", "gamma-integral-rate"}


def verdict(text, domains=None, assume=(), timeout=60):
    return decide(read_claim(text, domains, assume), timeout=timeout)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_labelled_claim_gets_its_verdict_and_replays(case):
    result = verdict(case["claim"], case["vars"], case["assume"], timeout=90)
    assert result.verdict == VERDICTS[case["truth"]]
    assert verify(result)[0].replayed
    assert not result.trusts or case["id"] in ON_TRUST


@pytest.mark.parametrize(
    "assume",
    [["x > 1", "x < 0"], ["exp(x) < x"], ["x^2 + y^2 < 2*x*y"], ["n > 1/3", "n < 2/3"]],
)
def test_assumptions_with_no_solution_are_skipped_and_never_proved(assume):
    result = verdict("x <= x", {"x": "real", "y": "real", "n": "int"}, assume)
    assert (result.verdict, result.vacuous) == ("skipped", True)
    assert "no solution" in result.reason
    assert verify(result)[0].replayed


def test_an_equation_among_the_assumptions_needs_no_exact_solution():
    assert verdict("x < 2", assume=["exp(x) + x == 3"]).verdict == "proved"


def test_every_link_of_a_chain_is_proved():
    domains = {"x": "real (-1, oo)"}
    assert verdict("x/(1 + x) <= log(1 + x) <= x", domains).verdict == "proved"
    broken = verdict("x/(1 + x) <= log(1 + x) <= x/2", domains)
    assert (broken.verdict, broken.link) == ("refuted", "log(1 + x) <= x/2")


def test_an_open_problem_is_only_tested():
    riemann = "sum(k*(1 - ceil(n/k - floor(n/k))), k, 1, n) <= H + exp(H)*log(H)"  # Lagarias's form
    result = verdict(riemann.replace("H", "sum(1/k, k, 1, n)"), {"n": "int [2, oo)"}, timeout=3)
    assert result.verdict == "tested"
    assert result.coverage and result.certificate is None
