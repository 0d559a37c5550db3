"""Moves that papers make in one line. Each has a twin, with a point that breaks it."""

import re

import pytest

from lemmacheck.proofs_checks.counterexamples.models.probe import ModelProbe
from lemmacheck.proofs_checks.kernel import replay_statement
from lemmacheck.proofs_checks.provers.statements import prove_statement
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.statement import as_statement

SORTS = {
    **dict.fromkeys("abw", "sequence of real"),
    **dict.fromkeys("gh", "map to real"),
    **dict.fromkeys("uv", "vector"),
    **dict.fromkeys("AB", "matrix"),
    **dict.fromkeys("GH", "matrix pd"),
    **dict.fromkeys("XYZ", "random real"),
    "K": "sequence of matrix",
    **dict.fromkeys("yz", "sequence of vector"),
    **dict.fromkeys("CD", "matrix symmetric"),
    **dict.fromkeys("mn", "int"),
    "R": "sequence of random real",
    "F": "sequence of random opaque",
    "S": "set of real",
}
WEIGHTS = "forall i in 1..n: w[i] >= 0"
ROUNDS = ["n >= 1", "finite_means()"]
FIRST, SECOND = (f"sum(w[i]*K[i]*({x} - v), i, 1, n)" for x in ("u", "z[i]"))
# The claim and its assumptions, with a gap `@` and the true and the false way to fill it.
MOVES = {
    "a bound on a maximum": (
        ["g(1) + g(2)/c^2 < 5", "c != 0", "@(h(1)*log(h(2)), g(1) + g(2)/c^2) < 5"],
        "max",
        "min",  # g(1) = 9, with all else 1
    ),
    "dividing by a norm": (
        ["norm(u - v)^2 <= @*c^2", "norm(u - v)^2 <= 3*c*norm(u - v)", "c >= 0"],
        "9",
        "3",  # c = 1, at distance 3
    ),
    "a norm that is also squared": (
        ["norm(u)^2 - dot(u, v) + norm(v)^2 <= norm(u)^2 @ norm(u)*norm(v) + norm(v)^2"],
        "+",
        "-",  # two orthogonal unit vectors
    ),
    "several sums over one range": (
        [
            "c*sum(w[i]*a[i], i, 1, n) <= c*sum(w[i]*b[i], i, 1, n) - @*sum(w[i]*a[i]^2, i, 1, n)",
            "forall i in 1..n: a[i] + a[i]^2 <= b[i]",
            WEIGHTS,
            "c >= 0",
        ],
        "c",
        "2*c",  # n = c = w = a = 1, b = 2
    ),
    "the spread around a weighted mean": (
        [
            "sum(w[i]*norm(z[i] - u)^2, i, 1, n) <= sum(w[i]*norm(z[i] - v)^2, i, 1, n)",
            "@ == sum(w[i]*z[i], i, 1, n)",
            "sum(w[i], i, 1, n) == 1",
        ],
        "u",
        "v",  # n = 1, v = z, u elsewhere
    ),
    "a double sum off its diagonal": (
        [
            "sum(sum(indicator(j != k)*a[j]*b[k], j, 1, n), k, 1, n)"
            " == sum(a[j], j, 1, n)*sum(b[j], j, 1, n) - sum(a[j]*b[j], j, @, n)"
        ],
        "1",
        "2",  # n = a = b = 1
    ),
    "multiplying an outer product": (
        ["A == @", "A*inv(B) == outer(u, v)"],
        "outer(u, v)*B",
        "B*outer(u, v)",  # B swaps two coordinates, and u = v is the first unit vector
    ),
    "a form in which inverses cancel": (
        ["dot(u, H*u) <= @*dot(u, G*inv(H)*G*u)", "inv(G)*H*inv(G) <= 2*inv(H)"],
        "2",
        "1",  # one dimension, with G = 1 and H^2 = 2
    ),
    "weights that are entries": (
        [
            "a[n]*b[n]*g(1) <= a[n]*b[n]*(g(2) - @*g(3))",
            "g(1) + g(3) <= g(2)",
            "a[n] > 0",
            "b[n] > 0",
        ],
        "1",
        "2",  # g(1) = 0, with all else 1
    ),
    "a geometric sum beside other terms": (
        ["g(1) + (1 - c)*sum(c^k, k, 0, n) <= g(2) - c^@", "g(1) + 1 <= g(2)", "c > 0", "n >= 0"],
        "(n + 1)",
        "n",  # n = 0, c = 1/2, g(1) = 0, g(2) = 1
    ),
    "an unbiased estimate in a bound": (
        ["g(1) <= g(2) + @", "E(X | Z) <= E(Y | Z) + 1", "E(X | Z) == g(1)", "E(Y | Z) == g(2)"],
        "1",
        "1/2",  # X = 1, Y = 0
    ),
    "the square of two long sums": (
        [f"norm({FIRST} + {SECOND})^2 <= 2*norm({FIRST})^2 + @*norm({SECOND})^2"],
        "2",
        "1",  # n = w = 1, K = 1, u = z = 1, v = 0 in one dimension
    ),
    "the geometric mean": (
        ["prod(a[i]^2, i, 1, n) <= (sum(a[i]^2, i, 1, n)/@)^n", "n >= 1"],
        "n",
        "(2*n)",  # n = a = 1
    ),
    "a norm as an eigenvalue": (
        ["lambda_max(transpose(A*B)*(A*B)) == norm(@)^2"],
        "A*B",
        "B*A",  # A keeps the first coordinate, and B moves it to the second
    ),
    "an inner product of either sign": (
        ["c*abs(dot(u - v, z[n])) <= @*norm(u - v)*norm(z[n])", "c > 0"],
        "c",
        "c/2",  # u - v = z[n]
    ),
    "the gamma function at either sign": (
        ["gamma(c/2 + 1)*g(1) == @*gamma(c/2)*g(1)", "gamma(c/2) != 0", "gamma(c/2 + 1) != 0"],
        "c/2",
        "c",  # c = 2, g(1) = 1
    ),
    "averaging and summing a round": (
        [
            "sum(E(R[i]^2), i, 1, n)/n <= @*(E(R[1]) - E(R[n + 1]))/n",
            "forall i in 1..n: R[i]^2 <= 2*(R[i] - E(R[i + 1] | F[i]))",
            *ROUNDS,
        ],
        "2",
        "1",  # n = 1, R = 2, 0
    ),
    "unrolling with a constant term and a named factor": (
        [
            "E(R[n]) <= (1 - q)^n*E(R[0]) + @*sum((1 - q)^l, l, 0, n - 1)",
            "forall i in 0..n - 1: E(R[i + 1] | F[i]) <= (1 - r/(1 + p^2))*R[i] + c",
            "q == r/(1 + p^2)",
            "q < 1",
            *ROUNDS,
        ],
        "c",
        "c/2",  # n = c = 1, R = 0, 1
    ),
    "the best round against a weighted mean": (
        [
            "min(a[i]^2, i in 1..n) <= @/sum(w[i], i, 1, n)",
            "sum(w[i]*a[i]^2, i, 1, n) <= c",
            "forall i in 1..n: w[i] > 0",
            "n >= 1",
        ],
        "c",
        "c/2",  # all 1
    ),
    "one event as another": (
        ["P(X - Y >= c) == P(exp(p*(X - Y)) >= exp(p*c))", "p @ 0"],
        ">",
        ">=",  # p = 0, X - Y = c - 1
    ),
    "Cauchy-Schwarz with a weight": (
        ["E(c*X*Y) <= @*sqrt(E(X^2))*sqrt(E(Y^2))", "c >= 0", "finite_means()"],
        "c",
        "c/2",  # all 1
    ),
    "logarithms of determinants": (
        [
            "log(det(inv(G)*B)) @ log(det(inv(G)*A)) == log(det(inv(A)*B))",
            *(f"det({x}) > 0" for x in ("inv(G)*A", "inv(G)*B", "inv(A)*B")),
        ],
        "-",
        "+",  # G = B = 1, A = 2
    ),
    "a matrix between two multiples of another": (
        ["C/(2 + c) <= D", "C/2 <= D", "D <= @*C", "c >= 0"],
        "2",
        "1/2",  # C = -2, D = -1, c = 2
    ),
    "one semidefinite term": (
        ["transpose(A^m)*A^m <= @*sum(transpose(A^i)*A^i, i, 0, n)", "0 <= m", "m <= n"],
        "1",
        "1/2",  # m = n = 0
    ),
    "a sum read backward": (
        ["sum(b[i]*a[n - i], i, 1, n) == sum(b[n - l]*a[l], l, @)", "n >= 1"],
        "0, n - 1",
        "1, n",  # n = 1, b = a[0] = 1, a[1] = 0
    ),
    "a sum of outer products at a vector": (
        ["sum(outer(y[i], z[i]), i, 1, n)*u == sum(@, i, 1, n)"],
        "dot(z[i], u)*y[i]",
        "dot(y[i], u)*z[i]",  # n = 1, u = z, with y at right angles
    ),
    "a supremum against one with a constant": (
        ["sup(norm(g(s)*u + v), s in S) <= norm(v) @ sup(norm(g(s)*u), s in S)"],
        "+",
        "-",  # v = 0, g = u = 1
    ),
    "a uniform bound at two members": (
        ["g(p) - g(q) <= @*sup(abs(g(s) - h(s)), s in S)", "p in S", "q in S", "h(p) <= h(q)"],
        "2",
        "1",  # S = {p, q}, h = 0, g = 1, -1
    ),
    "multiplying lines": (
        [
            "abs(g(1))*abs(g(2))*abs(g(3)) >= norm(u)*c*r*norm(v)/@",
            *("abs(g(1)) >= norm(u)", "abs(g(2)) == c*r", "abs(g(3)) >= norm(v)/2"),
        ],
        "2",
        "1",  # norm(v) = 2, with all else 1
    ),
    "adding and subtracting a product": (
        ["norm(A*u - B*v) <= norm(A - B)*norm(u) + norm(@)*norm(u - v)"],
        "B",
        "A",  # A = u = 0, B = v = 1
    ),
    "the square of a weighted mean": (
        [
            "norm(sum(w[i]*K[i]*z[i], i, 1, n))^2 <= c^2*sum(w[i]*norm(z[i])^2, i, 1, n)",
            *(WEIGHTS, "forall i in 1..n: norm(K[i]) <= c", "c > 0", "sum(w[i], i, 1, n) == @"),
        ],
        "1",
        "2",  # n = c = K = z = 1
    ),
    "a square that is given, in an exponent": (
        ["exp(-(c^2*p))/g(1) <= 1/@", "c^2 == log(5/g(1))/p", "p > 0", "g(1) > 0"],
        "5",
        "6",  # p = g(1) = 1
    ),
    "a count, where a goal has a function's letter": (
        ["sum(1, i, 1, m)*g(1)^2 <= @*n*g(1)^2 + h(1)^2", "sum(1, i, 1, m) <= n"],
        "1",
        "1/2",  # m = n = g(1) = 1, h(1) = 0
    ),
    "the largest of three": (
        ["h(max(g(1), g(2), g(3))) == h(g(@))", "g(1) <= g(2)", "g(3) <= g(2)"],
        "2",
        "1",  # g = 0, 1, 0, with h the identity
    ),
}


def proof_of(parts, filling):
    text, *assume = (part.replace("@", filling) for part in parts)
    words = set(re.findall(r"\w+", " ".join([text, *assume])))
    claim = as_statement(read_statement(text, {x: SORTS[x] for x in SORTS if x in words}, assume))
    return claim, prove_statement(claim, timeout=60, effort=1, probe=ModelProbe(claim))


@pytest.mark.parametrize("name", MOVES)
def test_a_move_is_proved_and_its_twin_is_not(name):
    parts, right, wrong = MOVES[name]
    claim, proof = proof_of(parts, right)
    assert proof is not None and replay_statement(claim, proof.certificate) == proof.trusts
    assert proof_of(parts, wrong)[1] is None
