"""Sides that are written alike. Beside each false one stands a point that breaks it."""

import pytest

from lemmacheck.proofs_checks.kernel import replay_statement
from lemmacheck.proofs_checks.provers.statements import prove_statement
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.statement import as_statement

SORTS = {
    **dict.fromkeys(["a", "b", "w"], "sequence of real"),
    **dict.fromkeys(["X", "Y"], "random real"),
    **dict.fromkeys(["g", "h"], "map to real"),
    **dict.fromkeys(["u", "v"], "vector"),
    **dict.fromkeys(["A", "B"], "matrix"),
    **dict.fromkeys(["G", "H"], "matrix pd"),
    "W": "sequence of random vector",
    "S": "set of real",
    "M": "int",
    "n": "int",
}
EACH = "forall i in 1..n: a[i] <= b[i]"
FINITE = "finite_means()"
SIGN = "forall i in 1..n: a[i] > 0"


def statement(text, *assume):
    words = set("".join(c if c.isalnum() else " " for c in " ".join([text, *assume])).split())
    sorts = {name: SORTS[name] for name in SORTS if name in words}
    return as_statement(read_statement(text, sorts, assume))


@pytest.mark.parametrize(
    "parts",
    [
        ("g(1) + floor(exp(g(2))) <= g(1) + floor(exp(g(3)))", "g(2) <= g(3)"),
        ("g(1) - max(g(2), c) >= g(1) - max(g(3), c)", "g(2) <= g(3)"),
        ("c*g(2)^p <= c*g(3)^p", "g(2) <= g(3)", "g(2) > 0", "p >= 0", "c >= 0"),
        ("c^g(3) <= c^g(2)", "g(2) <= g(3)", "c > 0", "c <= 1"),
        ("c/sqrt(g(3)) < c/sqrt(g(2))", "g(2) < g(3)", "g(2) > 0", "c > 0"),
        ("-c*g(2)*max(r, 1/p) >= -c*g(3)*max(r, 1/p)", "g(2) <= g(3)", "c >= 0", "p > 0"),
        ("g(2)*h(2) <= g(3)*h(3)", "g(2) <= g(3)", "h(2) <= h(3)", "h(2) >= 0", "g(3) >= 0"),
        ("c*sum(log(a[i]), i, 1, n) <= sum(c*log(b[k]), k, 1, n)", EACH, SIGN, "c >= 0"),
        ("sup(exp(a[i]), i in 1..n) <= sup(exp(b[k]), k in 1..n)", EACH),
        ("inf(exp(a[i]), i in 1..n) <= inf(exp(b[k]), k in 1..n)", EACH),
        ("prod(a[i], i, 1, n) <= prod(b[i], i, 1, n)", EACH, SIGN),
        ("exp(E(floor(X))) <= exp(E(floor(Y)))", "X <= Y"),
        ("h(norm(u)^2 + c) == h(2*dot(u, v) + c)", "dot(u, u - 2*v) == 0"),
        ("sup(g(h(s)), s in S) == sup(g(s + 1), s in S)", "forall s in S: h(s) - s == 1"),
        ("r <= c + sqrt(1 + g(3)^2)", "r <= c + sqrt(1 + g(2)^2)", "g(2) <= g(3)", "g(2) >= 0"),
        ("sum(a[i], i, 1, n) == sum(a[i], i, 1, M) + sum(a[i], i, M + 1, n)", "0 <= M", "M <= n"),
        ("sqrt(r/(g(1)^2*p)) <= c", "g(1)^2*p >= r/c^2", "c > 0", "r >= 0", "p > 0", "g(1) != 0"),
        ("E(X^2 - Y) == X^2 - E(Y)", "known(X)"),
        ("inf(-g(s), s in S) >= -sup(abs(g(s)), s in S)",),
        ("norm(A*B*u + v) <= norm(A)*norm(B)*norm(u) + norm(v)",),
        ("c - norm(A*u + v) >= c - r*norm(u) - norm(v)", "norm(A) <= r"),
        ("sum(a[i]*dot(u, A*v), i, 1, n) <= norm(A)*norm(u)*norm(v)*sum(abs(a[i]), i, 1, n)",),
        ("norm(outer(u, v) + outer(v, u)) <= 2*norm(u)*norm(v)",),
        ("frobenius(outer(u, v)) == norm(u)*norm(v)",),
        ("exp(sum(a[i], i, 1, n))*exp(a[n + 1]) == exp(sum(a[i], i, 1, n + 1))", "n >= 0"),
        ("(g(1) + c)/(1 + g(2)^2) <= g(1) + c", "g(1) + c >= 0"),
        ("inv(G) <= c*inv(H)", "H/c <= G", "c > 0"),
        ("abs(trace(A*B)) <= frobenius(A)*frobenius(B)",),
        ("E(norm(sum(W[i], i, 1, n))^2) <= n*sum(E(norm(W[i])^2), i, 1, n)", "n >= 1", FINITE),
    ],
    ids=lambda parts: parts[0],
)
def test_a_change_in_one_place_is_proved(parts):
    claim = statement(*parts)
    proof = prove_statement(claim, timeout=60, effort=1)
    assert proof is not None
    assert replay_statement(claim, proof.certificate) == []


@pytest.mark.parametrize(
    "parts",
    [
        ("c*g(2) <= c*g(3)", "g(2) <= g(3)"),  # c = -1, g(2) = 0, g(3) = 1
        ("g(2)^2 <= g(3)^2", "g(2) <= g(3)"),  # -1 and 0
        ("c^g(2) <= c^g(3)", "g(2) <= g(3)", "c > 0"),  # c = 1/2, with 0 and 1
        ("1/g(3) <= 1/g(2)", "g(2) <= g(3)", "g(2) != 0", "g(3) != 0"),  # -1 and 1
        ("floor(g(2)) < floor(g(3))", "g(2) < g(3)"),  # 0 and 1/2
        ("g(2)*h(2) <= g(3)*h(3)", "g(2) <= g(3)", "h(2) <= h(3)"),  # -1 at 2, and 0 at 3
        ("prod(a[i], i, 1, n) <= prod(b[i], i, 1, n)", EACH),  # n = 2, a = -1, b = 0
        ("sum(a[i], i, 1, n) < sum(b[i], i, 1, n)", "forall i in 1..n: a[i] < b[i]"),  # n = 0
        ("h(g(2)) <= h(g(3))", "g(2) <= g(3)"),  # h falls
        ("E(X^2 - Y) == X^2 - E(Y)", "known(X | Y)"),  # X = Y, a coin with sides 0 and 1
    ],
    ids=lambda parts: parts[0],
)
def test_a_missing_sign_stops_the_proof(parts):
    assert prove_statement(statement(*parts), timeout=60, effort=1) is None
