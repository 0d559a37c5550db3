"""Statements with sorts on every way through the product."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest

from lemmacheck import InputError, check, check_file, verify
from lemmacheck.cli.main import main
from lemmacheck.proofs_checks import Paper
from lemmacheck.proofs_checks.deciding.engine import decide
from lemmacheck.theory.language.claims import read_statement

VECTORS = {"x": "vector", "y": "vector"}
TRUE = "norm(x + y)^2 <= 2*norm(x)^2 + 2*norm(y)^2"
FALSE = "norm(x + y)^2 <= norm(x)^2 + norm(y)^2"
PATIENT = 60  # seconds; nothing here needs them


def decided(claim, vars=VECTORS, assume=(), timeout=PATIENT):
    return decide(read_statement(claim, vars, assume), timeout=timeout)


def replays(result):
    return verify(result)[0].replayed


def test_a_witness_breaks_the_claim_and_no_other_passes():
    result = decided(FALSE)
    x, y = ([Fraction(entry) for entry in result.witness[name]] for name in "xy")
    assert result.verdict == "refuted" and sum(a * b for a, b in zip(x, y, strict=True)) > 0
    assert replays(result)
    assert not replays(replace(result, witness={"x": ["1"], "y": ["0"]}))
    assert not replays(replace(result, statement=TRUE))


def test_a_term_with_no_value_is_undefined():
    result = decided("E(log(X)) <= log(E(X))", {"X": "random real"})
    assert result.verdict == "undefined" and replays(result)


def test_a_path_comes_with_its_certificate():
    result = decided("n^2 <~ n", {"n": "int [1, oo) -> oo"})
    assert result.verdict == "refuted" and replays(result)
    assert not replays(replace(result, certificate=None))
    assert not replays(replace(result, trusts=["z3"]))


def test_a_path_names_what_its_certificate_trusts():
    result = decided("n^2 - 2*n + 3 <~ 1", {"n": "int [1, oo) -> oo"})
    certificate = result.certificate | {"proofs": [{"rule": "solver", "proofs": []}]}
    by_solver = replace(result, witness={"n": "s"}, certificate=certificate)
    assert not replays(by_solver)
    assert verify(replace(by_solver, trusts=["z3"]))[0].trusts == ["z3"]


def test_a_proof_keeps_a_model_of_its_assumptions():
    result = decided(FALSE, assume=["dot(x, y) <= -1"])
    assert result.verdict == "proved" and replays(result)
    assert not replays(replace(result, point={"x": ["1"], "y": ["1"]}))
    assert not replays(replace(result, assume=[]))


def test_assumptions_with_no_model_prove_nothing():
    result = decided(TRUE, assume=["norm(x)^2 <= -1"], timeout=4)
    assert (result.verdict, result.vacuous) == ("skipped", True) and replays(result)
    assert not replays(replace(result, verdict="proved", vacuous=False))


def test_an_empty_maximum_proves_nothing():
    assert decided("max(k, k in 2..1) <= max(k, k in 2..1)", {}, timeout=1).verdict == "skipped"


def test_a_file_goes_through_workers_the_cache_and_verify(tmp_path):
    path = tmp_path / "claims.jsonl"
    path.write_text(
        "".join(json.dumps({"claim": c, "vars": VECTORS}) + "\n" for c in (TRUE, FALSE))
    )
    first, second = (check_file(path, jobs=1, timeout=PATIENT) for _ in range(2))
    assert [result.verdict for result in first] == ["proved", "refuted"]
    assert [replace(r, cached=True, seconds=0.0) for r in first] == second.results
    assert [replay.replayed for replay in verify(second)] == [True, True]


def test_the_command_shows_a_finite_probability_space(tmp_path, capsys):
    page = tmp_path / "report.html"
    arguments = ["E(X*Y) == E(X)*E(Y)", "--var", "X, Y: random real", "--html", str(page)]
    assert main(["check", *arguments, "--timeout", str(PATIENT)]) == 1
    for text in (capsys.readouterr().out, page.read_text()):
        assert "outcome 2, with probability" in text and "assumed finite: E(X*Y)" in text


def test_an_audit_takes_a_statement():
    paper = Paper("p")
    paper.claim("it", TRUE, vars=VECTORS)
    assert paper.run("it").verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "vars", "sharpest"),
    [
        ("norm(x + y)^2 <= C*(norm(x)^2 + norm(y)^2)", VECTORS, "2"),
        ("norm(x, 1) <= C*norm(x)", {"x": "vector 3"}, "sqrt(3)"),
        (
            "norm(x - grad(f, x)/2 - y + grad(f, y)/2)^2 <= C*norm(x - y)^2",
            {**VECTORS, "f": "function strongly-convex 1 smooth 3"},
            "1/4",  # ((L - mu)/(L + mu))^2, at the step 2/(L + mu)
        ),
    ],
)
def test_the_sharpest_constant(claim, vars, sharpest):
    result = check(claim, vars, best="C", timeout=20)
    assert (result.best["direction"], result.best["closed_form"]) == ("smallest", sharpest)
    assert result.verdict == "proved" and replays(result)
    assert not replays(replace(result, best={**result.best, "witness": {}}))


@pytest.mark.parametrize("name", ["x", "d"])
def test_only_a_scalar_that_is_no_dimension_has_a_sharpest_value(name):
    with pytest.raises(InputError, match="must be a scalar that is not a dimension"):
        check("norm(x) <= d", {"x": "vector d"}, best=name)
