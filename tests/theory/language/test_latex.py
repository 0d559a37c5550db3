import json
import random
import re
from pathlib import Path

import pytest
import sympy

from lemmacheck.theory import InputError
from lemmacheck.theory.language.claims import read_claim, read_statement
from lemmacheck.theory.language.errors import LimitError
from lemmacheck.theory.language.latex_printing import to_latex
from lemmacheck.theory.language.printing import claim_fields
from lemmacheck.theory.language.symbolic import to_sympy
from lemmacheck.theory.language.tree import Apply, Binder, Constant, children

HERE = Path(__file__).parent
LABELLED = [json.loads(line) for line in (HERE.parents[1] / "data/latex.jsonl").open()]
LISTED = [
    line.split("  ==>  ")
    for line in (HERE / "formulas.txt").read_text(encoding="utf-8").splitlines()[1:]
]


def meaning(claim):
    """SymPy's form, in which `a^2/2` and `1/2*a^2` are the same."""
    return [(link.op, *map(sympy.expand, to_sympy(link).args)) for link in claim.links]


def readings(latex, vars=None):
    with pytest.raises(InputError, match="ambiguous") as caught:
        read_claim(latex, vars, latex=True)
    return re.findall("`(.*?)`", str(caught.value))


@pytest.mark.parametrize("case", LABELLED, ids=lambda case: case["id"])
def test_labelled_formulas(case):
    if case["ambiguous"]:
        shown = {read_claim(text).links for text in readings(case["latex"], case["vars"])}
        assert shown == {read_claim(text).links for text in case["readings"]}
    else:
        claim = read_claim(case["latex"], case["vars"], latex=True)
        assert meaning(claim) == meaning(read_claim(case["plain"], case["vars"]))
        assert not claim.undeclared


@pytest.mark.parametrize("case", LISTED, ids=lambda case: case[0][:40])
def test_listed_formulas(case):
    latex, *expected = case
    if expected[0].startswith("!"):
        with pytest.raises(InputError, match=re.escape(expected[0][1:])):
            read_claim(latex, latex=True)
    elif len(expected) == 2:
        assert list(map(read_claim, readings(latex))) == list(map(read_claim, expected))
    else:
        assert read_claim(latex, latex=True) == read_claim(expected[0])


def with_exp(node):
    """`e^x` is read as `exp(x)`."""
    args = tuple(map(with_exp, children(node)))
    if isinstance(node, Binder):
        return Binder(node.head, args[0], node.index, *args[1:])
    if not isinstance(node, Apply):
        return node
    is_exp = node.head == "^" and args[0] == Constant("e")
    return Apply("exp", args[1:]) if is_exp else Apply(node.head, args)


def test_random_claims_are_read_back_as_printed(random_claim):
    rng = random.Random(2)
    for _ in range(500):
        claim = random_claim(rng)
        latex = to_latex(claim)
        read = read_claim(latex, claim_fields(claim)["vars"], latex=True)
        expected = [(k.op, with_exp(k.left), with_exp(k.right)) for k in claim.links]
        assert [(k.op, k.left, k.right) for k in read.links] == expected, latex


@pytest.mark.parametrize(
    ("ending", "vars", "assume"),
    [
        (r", \quad \forall x > -1", {"x": "real (-1, oo)"}, []),
        (r"\quad \text{for all } x, y \in (0, 1].", dict.fromkeys("xy", "real (0, 1]"), []),
        (r"\qquad (x \ge 1,\ y \in \mathbb{Z})", {"x": "real [1, oo)", "y": "int"}, []),
        (r"\text{ for integers $x \ge 2$}", {"x": "int [2, oo)"}, []),
        (r"\text{ for } x = 0, 1, \dots, y", {"x": "int [0, oo)", "y": "real"}, ["x <= y"]),
        (r"\text{ if } 0 < x, y < 1", dict.fromkeys("xy", "real (0, 1)"), []),
        (r"\hspace{1cm} x > 0", {"x": "real (0, oo)"}, []),
        (r"\ \ \ x > 0", {"x": "real (0, oo)"}, []),
        (r"\text{ if } x + y = 1", dict.fromkeys("xy", "real"), ["x + y == 1"]),
    ],
)
def test_conditions_at_the_end(ending, vars, assume):
    fields = claim_fields(read_claim(r"x \le x^2" + ending, latex=True))
    assert (fields["statement"], fields["vars"], fields["assume"]) == ("x <= x^2", vars, assume)


def test_declared_names_decide_what_letters_mean():
    vars = {"e": "real", "eps": "real", r"\hat p": "real", "c": "real", "lr": "real"}
    latex = r"e^{\varepsilon} + \mathrm{e}^2 \le c(1 - \hat p) + \text{lr}"
    fields = claim_fields(read_claim(latex, vars, [r"c \ge \frac12", "c < 1"], latex=True))
    assert fields["statement"] == "e^eps + exp(1)^2 <= c*(1 - p_hat) + lr"
    assert (fields["vars"]["c"], fields["assume"]) == ("real [1/2, oo)", ["c < 1"])


def test_an_error_points_at_its_column():
    with pytest.raises(InputError, match=r"column 11 of .*\\foo is not known"):
        read_claim(r"x \le 1 + \foo", latex=True)


@pytest.mark.parametrize(
    "piece", ["{", "(", r"\log", r"\sqrt", "-", "x^{", r"\hat", r"\sum_{k=1}^n", "x+", "x<", "|x"]
)
def test_a_repeated_piece_is_refused_without_recursion(piece):
    closing = {"{": "}", "(": ")", "x^{": "}"}.get(piece, "")
    count = 6000 if piece == "x+" else 601
    with pytest.raises(InputError if piece == "|x" else LimitError):
        read_claim(f"{piece * count} x {closing * count} < 1", latex=True)


SORTS = {
    **dict.fromkeys("xy", "vector d"),
    **dict.fromkeys("AB", "matrix d d"),
    **dict.fromkeys("XY", "random real"),
    "a": "sequence of real",
    "w": "sequence of vector d",
    "f": "function d convex",
    "S": "set of real",
    "Q": "law of real",
    "n": "int",
}


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"\langle x, y \rangle \le \|x\| \lVert y \rVert_2", "dot(x, y) <= norm(x)*norm(y)"),
        (r"\|\mathbf{x}\|_\infty \le ||y||_1", "norm(x, oo) <= norm(y, 1)"),
        (r"x^\top A y = \|x\|_B^2", "dot(x, A*y) == sqrt(dot(x, B*x))^2"),
        (r"2 x^T y = A x \cdot y", "2*dot(x, y) == dot(A*x, y)"),
        (r"x x^\top \preceq A^{-1} + c I", "outer(x, x) <= inv(A) + c*eye(d)"),
        (r"A(A + B)^T = A", "A*transpose(A + B) == A"),
        (r"\operatorname{tr}(AB) \le \|A\|_F \det B", "trace(A*B) <= frobenius(A)*det(B)"),
        (r"\lambda_{\min}(A) \le x_1", "lambda_min(A) <= x[1]"),
        (
            r"\sum_{i=1}^n a_i^2 \ge \max_{i \in [n]} a_{i+1}",
            "sum(a[i]^2, i, 1, n) >= max(a[i+1], i in 1..n)",
        ),
        (r"w^{(n)} - w^n = w_{n-1}", "w[n] - w[n] == w[n-1]"),
        (r"f(y) \ge \nabla f(x)^\top (y - x)", "f(y) >= dot(grad(f, x), y - x)"),
        (r"\mathbb{E}[|X| \mid Y] \ge \mathrm{Var}(X)", "E(abs(X) | Y) >= Var(X)"),
        (r"\mathbb{E} X Y \le \mathbb{E} X \, \mathbb{E} Y", "E(X*Y) <= E(X)*E(Y)"),
        (
            r"\Pr(0 < X < 1, Y = 0) = E[\mathbb{1}_{X > 0}]",
            "P(0 < X < 1 and Y == 0) == E(indicator(X > 0))",
        ),
        (
            r"\sup_{u \in S} u + 1 \ge \mathbb{E}_{u \sim Q} u",
            "sup(u, u in S) + 1 >= mean(u, u in Q)",
        ),
        (r"n \lesssim n^2", "n <~ n^2"),
        (r"n = 1 + \mathcal{O}(n)", "n == 1 + O(n)"),
        (r"\Phi(c) \le \psi(c)", "Phi(c) <= digamma(c)"),
    ],
)
def test_declared_sorts(latex, plain):
    assert read_statement(latex, SORTS, latex=True) == read_statement(plain, SORTS)


@pytest.mark.parametrize(
    ("latex", "reason"),
    [
        (r"\mathbb{E}[X]^2 \le 1", "ambiguous"),
        (r"\mathbb{E}[Z] = Z", "declared `random`"),
        (r"\mathbf{u} \mathbf{v} = \mathbf{v} \mathbf{u}", "declare u"),
        (r"x y = 0", "a vector is multiplied by a vector"),
        (r"A + 1 = B", "a matrix is added to a scalar"),
        (r"c \preceq 1", "compares matrices"),
        (r"\sum_{i \le n} a_i \ge 0", "both limits"),
        (r"\lim_{n \to \infty} a_n = 0", "cannot hold .lim"),
        (r"x \odot y = y", "odot"),
        (r"\nabla g(x) = x", "derivatives"),
        (r"\mathbb{E}_n[X] = 0", "subscript"),
    ],
)
def test_what_declarations_do_not_settle_is_refused(latex, reason):
    with pytest.raises(InputError, match=reason):
        read_statement(latex, SORTS, latex=True)


SORTED = {"a": "sequence of real", "X": "random real", "Y": "random real", "n": "int", "i": "int"}
SORTED |= {"Z": "sequence of random real", "S": "set of real"}


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"\sum_{j=1, j \ne i}^n a_j", "sum(indicator(j != i)*a[j], j, 1, n)"),
        (r"\sum_{1 \le k < l \le n} a_k a_l", "sum(sum(a[k]*a[l], k, 1, l - 1), l, 1, n)"),
        (r"\sum_{x \in S : x > 0} x", "sum(indicator(x > 0)*x, x in S)"),
        (r"a_0 + \dots + a_n", "sum(a[i], i, 0, n)"),
        (r"(1 - a_1) \cdots (1 - a_i)", "prod(1 - a[j], j, 1, i)"),
        (r"1 + x + \dots + x^n", "sum(x^i, i, 0, n)"),
        (r"\operatorname{Cov}(X, Y)", "E(X*Y) - E(X)*E(Y)"),
        (r"\mathrm{E}\, 1\{X > 0\}", "E(indicator(X > 0))"),
        (r"\Pr(\exists k \in [n] : Z_k > 1)", "P(sum(indicator(Z[k] > 1), k, 1, n) >= 1)"),
    ],
)
def test_sums_and_events_with_sorts(latex, plain):
    read = read_statement(latex + r" \le 1", SORTED, latex=True)
    assert read.links == read_statement(f"{plain} <= 1", SORTED).links


@pytest.mark.parametrize(
    "dotted",
    [r"a_1 + a_3 + \dots + a_n", r"a_n + \dots + a_1", r"a_1 - \dots + a_n", r"a_1 + \dots"],
)
def test_dots_whose_rule_is_not_plain(dotted):
    with pytest.raises(InputError, match="these dots"):
        read_statement(dotted + r" \le 1", SORTED, latex=True)
