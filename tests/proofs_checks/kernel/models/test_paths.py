import pytest

from lemmacheck.proofs_checks.counterexamples.hunt import Hunt
from lemmacheck.proofs_checks.kernel import Rejected, check_model, path_claim, read_path
from lemmacheck.proofs_checks.provers.attempt import prove
from lemmacheck.theory.language.claims import read_statement

SORTS = {"n": "int [1, oo) -> oo", "x": "real (0, 1) -> 0", "K": "constant real (0, oo)"}
PATH = {"n": "2*s", "x": "1/(2*s)", "K": "1"}
FALSE = read_statement("K*n <~ 1", SORTS, ["n*x <= 1"])


def proof_of(statement, witness):
    return prove(path_claim(statement, read_path(statement, witness)), timeout=2)


def test_a_path_is_a_witness_with_its_own_certificate_only():
    certificate = proof_of(FALSE, PATH).certificate
    assert check_model(FALSE, PATH, "refuted", certificate).verdict == "refuted"
    with pytest.raises(Rejected):
        check_model(read_statement("K*n <~ n", SORTS, ["n*x <= 1"]), PATH, "refuted", certificate)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"K": "s"}, "variable too many"),
        ({"x": "1/n"}, "variable too many"),
        ({"n": "5*s/2"}, "integer"),
        ({"n": "2*s +"}, "cannot be read"),
        ({"n": 2}, "string"),
        ({"y": "1"}, "no other"),
    ],
)
def test_a_malformed_path_is_rejected(change, cause):
    with pytest.raises(Rejected, match=cause):
        check_model(FALSE, PATH | change, "refuted", {"format": 1, "proofs": []})


@pytest.mark.parametrize(
    "change",
    [{"n": "s"}, {"x": "1/2"}, {"x": "1/s", "n": "s", "K": "2"}, {"n": "4*s"}, {"K": "-1"}],
    ids=["no growth", "not far out", "outside the domain", "assumption", "constant's domain"],
)
def test_the_claim_of_a_bad_path_fails_at_a_small_step(change):
    claim = path_claim(FALSE, read_path(FALSE, PATH | change))
    assert Hunt(claim).quick(float("inf")).verdict == "refuted"


def test_a_count_that_stays_a_variable_cannot_make_the_claim_vacuous():
    """The sum is at most 30, so the bound is true, and the path must leave the domain."""
    bounded = read_statement("sum(1, k, 1, n) <~ 1", {"n": "int [1, 30]"}, [])
    claim = path_claim(bounded, read_path(bounded, {"n": "2^s"}))
    assert claim.domains["n"].high is None
    assert prove(claim, timeout=0.3) is None
