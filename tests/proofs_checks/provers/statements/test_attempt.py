"""Statements that a textbook proves, and others with a counterexample noted beside them."""

import json

import pytest

from lemmacheck.proofs_checks.kernel import Rejected, conditions, replay_statement
from lemmacheck.proofs_checks.provers.statements import contradiction, needed, prove_statement
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.statement import Statement, as_statement

SORTS = {
    **dict.fromkeys(["x", "y", "z"], "vector"),
    **dict.fromkeys(["a", "b"], "sequence of real"),
    **dict.fromkeys(["X", "Y"], "random real"),
    **dict.fromkeys(["A", "B"], "matrix"),
    **dict.fromkeys(["g", "h"], "map to real"),
    **dict.fromkeys(["P", "Q"], "law of opaque"),
    **dict.fromkeys(["eta", "L"], "real (0, oo)"),
    "f": "function convex smooth L",
    "u": "sequence of vector",
    "S": "set of opaque",
    "N": "norm",
    "T": "int [0, oo)",
    "n": "int",
}


def statement(text, *assume):
    words = set("".join(c if c.isalnum() else " " for c in " ".join([text, *assume])).split())
    words |= {"L"} if "f" in words else set()
    read = read_statement(text, {name: SORTS[name] for name in SORTS if name in words}, assume)
    return read if isinstance(read, Statement) else as_statement(read)


TRUE = [
    ("2*dot(x, y) <= eta*norm(x)^2 + norm(y)^2/eta",),
    ("norm(x - z, N) <= norm(x - y, N) + norm(y - z, N)",),
    ("dot(x, y) <= c*norm(y)", "norm(x) <= c"),
    ("f(x - grad(f, x)/L) <= f(x) - norm(grad(f, x))^2/(2*L)",),
    ("sum(a[t] - a[t+1], t, 1, T) == a[1] - a[T+1]",),
    ("sum(b[t], t, 1, T) <= a[1] - a[T+1] + c*T", "forall t in 1..T: b[t] <= a[t] - a[t+1] + c"),
    ("sum(dot(x, u[t]), t, 1, T) == dot(sum(u[k], k, 1, T), x)",),
    ("sum(u[t], t, 1, T) == T*x", "forall t in 1..T: u[t] == x"),
    ("sqrt(sum(a[t]^2, t, 1, T)) <= sqrt(sum(a[t]^2 + b[t]^2, t, 1, T))",),
    ("sup(g(s) + 2*h(s), s in S) <= sup(g(s), s in S) + 2*sup(h(s), s in S)",),
    ("mean(2*g(s) + 1, s in P) == 2*mean(g(r), r in P) + 1",),
    ("E(X*Y) == 0", "E(X | Y) == 0"),
    ("E(X)^2 <= E(X^2)",),
    ("Prob(X >= eta) <= E(X)/eta", "X >= 0"),
    ("trace(A*B) == trace(transpose(A)*transpose(B))",),
]
FALSE = [
    ("dot(x, y)^2 == norm(x)^2*norm(y)^2",),  # x and y orthogonal
    ("norm(x + y, N)^2 == norm(x, N)^2 + 2*dot(x, y) + norm(y, N)^2",),  # the 1-norm
    ("(A + B)*(A + B) == A*A + 2*A*B + B*B",),  # two that do not commute
    ("sum(a[t] - a[t+1], t, 1, n) == a[1] - a[n+1]",),  # n = -1
    ("sum(c/T, t, 1, T) == c",),  # T = 0
    ("sum(a[t]^2 + 1, t, 1, T) > 0",),  # T = 0
    ("a[1]/a[1] == 1",),  # a[1] = 0
    ("E(X*Y) == E(X)*E(Y)",),  # X = Y, a fair sign
    ("E(X^2*Y) == 0", "E(X | Y) == 0"),  # Y = 1, X a fair sign
    ("mean(g(s), s in P) == mean(g(s), s in Q)",),  # two point masses
    ("sup(g(s) + h(s), s in S) >= sup(g(s), s in S) + sup(h(s), s in S)",),  # h = -g
]


@pytest.mark.parametrize("case", TRUE, ids=lambda case: case[0])
def test_a_proof_is_found_and_replays_from_json(case):
    claim = statement(*case)
    proof = prove_statement(claim, timeout=60, effort=1)
    assert proof and proof.steps
    assert replay_statement(claim, json.loads(json.dumps(proof.certificate))) == []


@pytest.mark.parametrize("case", FALSE, ids=lambda case: case[0])
def test_a_false_statement_has_no_proof(case):
    assert prove_statement(statement(*case), timeout=60, effort=0) is None


def test_a_certificate_needs_its_assumptions():
    claim = statement("dot(x, y) <= c*norm(y)", "norm(x) <= c")
    proof = prove_statement(claim, timeout=60)
    with pytest.raises(Rejected):
        replay_statement(statement("dot(x, y) <= c*norm(y)"), proof.certificate)


def test_only_the_assumptions_that_a_proof_uses_are_needed():
    facts = ["b[1] <= 4", "a[1] <= a[2]", "c > 0", "k > 0", "a[2] <= a[3]", "norm(x) <= k"]
    claim = statement("a[1]/c <= a[3]/c", *facts)
    smaller, proof = needed(claim, prove_statement(claim, timeout=60))
    kept = [to_plain(fact, smaller.sorts) for fact in smaller.assumptions]
    assert kept == ["a[1] <= a[2]", "c > 0", "a[2] <= a[3]"]
    assert replay_statement(smaller, proof.certificate) == []


def test_assumptions_that_contradict_one_another():
    claim = statement("a[1] == 7", "a[1] + 1 <= a[2]", "a[2] <= a[3]", "a[3] <= a[1]")
    proof = contradiction(claim, timeout=60)
    assert replay_statement(claim, proof.certificate, vacuous=True) == []
    assert contradiction(statement("a[1] == 7", "a[1] + 1 <= a[2]"), timeout=60) is None


def test_the_conditions_of_a_statement_are_those_that_its_sorts_leave_open():
    claim = statement("sum(log(a[t]), t, 1, T)/eta <= 1/c")
    found = [to_plain(fact, claim.sorts) for fact in conditions(claim)]
    assert found == ["forall t in 1..T: a[t] > 0", "c != 0"]
