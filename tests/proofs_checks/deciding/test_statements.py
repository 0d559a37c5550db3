"""Statements with sorts on every way through the product."""

from dataclasses import replace
from fractions import Fraction

import pytest

from lemmacheck import InputError, check, verify
from lemmacheck.cli.main import main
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


def test_an_empty_maximum_proves_nothing():
    assert decided("max(k, k in 2..1) <= max(k, k in 2..1)", {}, timeout=1).verdict == "skipped"


def test_the_command_shows_a_finite_probability_space(tmp_path, capsys):
    page = tmp_path / "report.html"
    arguments = ["E(X*Y) == E(X)*E(Y)", "--var", "X, Y: random real", "--html", str(page)]
    assert main(["check", *arguments, "--timeout", str(PATIENT)]) == 1
    for text in (capsys.readouterr().out, page.read_text()):
        assert "outcome 2, with probability" in text and "assumed finite: E(X*Y)" in text


@pytest.mark.parametrize("name", ["x", "d"])
def test_only_a_scalar_that_is_no_dimension_has_a_sharpest_value(name):
    with pytest.raises(InputError, match="must be a scalar that is not a dimension"):
        check("norm(x) <= d", {"x": "vector d"}, best=name)
