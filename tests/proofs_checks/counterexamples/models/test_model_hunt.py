"""The sizes expected here are the least that the mathematics allows."""

import json
import math
from fractions import Fraction

import pytest

from lemmacheck.proofs_checks.counterexamples.models.hunt import ModelHunt
from lemmacheck.proofs_checks.kernel import check_model, is_model
from lemmacheck.proofs_checks.provers.attempt import prove
from lemmacheck.theory.language.claims import read_statement

POSITIVE, COUNT = "real (0, oo)", "int [1, oo)"
VECTORS = dict.fromkeys("xyz", "vector")
RANDOM = dict.fromkeys("XYZ", "random real")
DESCENT = {"L": POSITIVE, "f": "function convex smooth L", "x": "sequence of vector", "T": COUNT}
STEPS = ["grad(f, x[-1]) == 0", "forall t in 0..T-1: x[t+1] == x[t] - grad(f, x[t])/L"]


def refute(claim, sorts, assume=(), verdict="refuted"):
    statement = read_statement(claim, sorts, assume)
    hunt = ModelHunt(statement, prove=lambda claim, timeout: prove(claim, timeout=30))
    finding = hunt.quick(math.inf) or hunt.thorough(math.inf)
    fields = json.loads(json.dumps(finding.fields()))
    check_model(statement, fields["witness"], verdict, fields.get("certificate"))
    return fields["witness"]


@pytest.mark.parametrize(
    ("claim", "assume", "dimension"),
    [
        ("norm(x + y)^2 <= norm(x)^2 + norm(y)^2", [], 1),
        ("dot(x, y)^2 == norm(x)^2*norm(y)^2", [], 2),
        ("norm(x, 1) <= 2*norm(x)", [], 5),
        (
            "dot(x, y)^2 + dot(x, z)^2 == norm(x)^2",
            ["norm(y) == 1", "norm(z) == 1", "dot(y, z) == 0"],
            3,
        ),
    ],
)
def test_the_lowest_dimension_is_found(claim, assume, dimension):
    assert len(refute(claim, VECTORS, assume)["x"]) == dimension


@pytest.mark.parametrize(
    ("claim", "assume", "outcomes"),
    [
        ("E(X) <= E(X)^2", [], 1),
        ("E(X*Y) == E(X)*E(Y)", [], 2),
        ("E(X^2*Y^2) == E(X^2)*E(Y^2)", ["E(X | Y) == 0"], 3),
        (
            "E(X*Y*Z) == E(X)*E(Y)*E(Z)",
            ["independent(X, Y)", "independent(Y, Z)", "independent(X, Z)"],
            4,
        ),
    ],
)
def test_the_fewest_outcomes_are_found(claim, assume, outcomes):
    assert len(refute(claim, RANDOM, assume)["@weights"]) == outcomes


def test_a_recurrence_is_run_forward():
    sorts = {"a": "sequence of real", "T": COUNT}
    assume = ["a[0] == 1", "forall t in 0..T-1: a[t+1] == 2*a[t] + 1"]
    witness = refute("a[T] <= 4*T", sorts, assume)
    assert witness == {"a": {"0": "1", "1": "3", "2": "7", "3": "15"}, "T": "3"}


def test_a_constant_just_past_the_sharp_one_is_refuted():
    """Drori and Teboulle: the sharp denominator is 4*T + 2."""
    refute("f(x[T]) - f(x[-1]) <= L*norm(x[0] - x[-1])^2/(4*T + 3)", DESCENT, STEPS)


def test_matrices_that_do_not_commute_are_found():
    sorts = dict.fromkeys("AB", "matrix d d psd")
    assert refute("A^2 <= B^2", sorts, ["A <= B"])["d"] == "2"


def test_sets_laws_maps_and_norms_are_written_out():
    sorts = {"g": "map to vector", "S": "set of opaque", "D": "law of real", "N": "norm"}
    claim = "sup(mean(norm(g(s, z), N), z in D), s in S) <= mean(norm(g(u, z), N), z in D)"
    assert len(refute(claim, sorts | {"u": "opaque"}, ["u in S"])["S"]) == 2


def test_an_undefined_side_is_reported_where_nothing_else_fails():
    witness = refute("E(log(X)) <= log(E(X))", RANDOM, verdict="undefined")
    assert min(map(Fraction, witness["X"])) <= 0


@pytest.mark.parametrize(
    ("claim", "sorts", "assume"),
    [
        ("sqrt(d/n) + d/n <~ sqrt(d/n)", {"n": f"{COUNT} -> oo", "d": COUNT}, []),
        ("log(1 + x) == x + O(x^3)", {"x": "real (-1, oo) -> 0"}, []),
        ("1/(n*h) <~ n^(-4/5)", {"n": f"{COUNT} -> oo", "h": POSITIVE}, ["n*h^3 == 1"]),
        ("log(n)^2 <~ log(n)", {"n": f"{COUNT} -> oo"}, []),
        ("log(n*d) <~ log(n)", {"n": "int [2, oo) -> oo", "d": COUNT}, []),
        ("sum(1/k, k, 1, n) <~ 1", {"n": f"{COUNT} -> oo"}, []),
    ],
)
def test_a_false_rate_gets_a_certified_path(claim, sorts, assume):
    assert "s" in "".join(refute(claim, sorts, assume).values())


@pytest.mark.parametrize(
    ("claim", "sorts", "assume"),
    [
        ("f(x[T]) - f(x[-1]) <= L*norm(x[0] - x[-1])^2/(4*T + 2)", DESCENT, STEPS),
        ("E(X*Y) == 0", RANDOM, ["independent(X, Y)", "E(X) == 0", "Var(X) == 1", "Var(Y) == 4"]),
        ("h*norm(x) >= 0", {"x": "vector", "K": "int [2, oo)"}, ["h == sqrt(log(K))"]),
        ("h^2 <~ 1/n", {"n": f"{COUNT} -> oo", "h": "real (0, 1) -> 0"}, ["n*h^2 <= 1"]),
        ("max(a[k], k in 1..n) >= a[1]", {"a": "sequence of real", "n": "int"}, []),
    ],
)
def test_a_true_claim_gets_a_model_and_no_witness(claim, sorts, assume):
    statement = read_statement(claim, sorts, assume)
    hunt = ModelHunt(statement, prove=prove)
    assert hunt.quick(math.inf) is None
    assert hunt.admissible() or (hunt.thorough(math.inf) is None and hunt.admissible())
    assert is_model(statement, hunt.point())


@pytest.mark.parametrize(
    ("claim", "sorts", "assume"),
    [
        ("x == y", VECTORS, ["norm(x) < 1", "norm(y) < 1", "dot(x, y) > 1"]),
        ("n <~ 1", {"n": f"{COUNT} -> oo"}, ["n <= 10^9"]),
    ],
)
def test_assumptions_that_cannot_be_met_give_nothing(claim, sorts, assume):
    hunt = ModelHunt(read_statement(claim, sorts, assume))
    assert hunt.quick(math.inf) is None
    assert not hunt.admissible()


def test_a_seed_fixes_the_witness():
    case = "P(X - E(X) >= t) <= Var(X)/(2*t^2)", {"X": "random real", "t": POSITIVE}
    assert refute(*case) == refute(*case)
