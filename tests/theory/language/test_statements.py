"""Statements with sorts: what is read, what is printed, and what is refused."""

import json
import random
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from lemmacheck.theory import InputError
from lemmacheck.theory.language import sorts as s
from lemmacheck.theory.language.claims import read_claim, read_statement
from lemmacheck.theory.language.errors import LimitError
from lemmacheck.theory.language.latex_printing import to_latex
from lemmacheck.theory.language.meaning import meaning
from lemmacheck.theory.language.plain import (
    parse_assumptions,
    parse_expression,
    parse_term,
)
from lemmacheck.theory.language.printing import claim_fields, domain_text, to_plain
from lemmacheck.theory.language.sort_reading import read_sort
from lemmacheck.theory.language.statement import (
    Statement,
    as_claim,
    as_statement,
    asymptotic_sides,
)
from lemmacheck.theory.language.tree import (
    RELATIONS,
    Apply,
    Binder,
    Claim,
    Constant,
    Domain,
    Forall,
    Number,
    Over,
    Predicate,
    Relation,
    Variable,
)

DATA = Path(__file__).parents[2] / "data"
BEYOND = [json.loads(line) for line in (DATA / "beyond.jsonl").read_text().splitlines()]
ONE, TWO = Number(Fraction(1)), Number(Fraction(2))
x, y, t, X, S, f = map(Variable, "xytXSf")
SORTS = dict.fromkeys("xyXSfgaND", s.Opaque())


def apply(head, *args):
    return Apply(head, args)


def again(statement):
    fields = claim_fields(statement)
    return read_statement(fields["statement"], fields["vars"], fields["assume"])


def test_every_claim_beyond_scalars_reads_and_reads_back():
    assert len(BEYOND) == 120
    for case in BEYOND:
        statement = read_statement(case["claim"], case["vars"], case["assume"])
        assert isinstance(statement, Statement) and as_claim(statement) is None
        assert again(statement) == statement


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("x[t][1]", apply("index", apply("index", x, t), ONE)),
        ("x[t, 1]", apply("index", apply("index", x, t), ONE)),
        ("(x - y)[1]^2", apply("^", apply("index", apply("-", x, y), ONE), TWO)),
        ("f[t](x)", apply("call", apply("index", f, t), x)),
        ("f(x, y)", apply("call", f, x, y)),
        ("norm(x, 2)", apply("norm", x)),
        ("norm(x, oo)", apply("norm", x, Constant("oo"))),
        ("E(|X| | y, X[1..t])", apply("E", apply("abs", X), y, apply("slice", X, ONE, t))),
        ("E[X]", apply("E", X)),
        ("Var[X | y]", apply("Var", X, y)),
        ("sum(t, t in 1..2)", Binder("sum", t, "t", ONE, TWO)),
        ("max(t, t in 1..2)", Over("max", t, "t", apply("..", ONE, TWO))),
        ("inf(x, x ∈ S)", Over("inf", x, "x", S)),
        ("mean(f(t), t in S)", Over("mean", apply("call", f, t), "t", S)),
        (
            "P(X in S or 1 < X <= 2)",
            apply(
                "P",
                apply(
                    "or", apply("in", X, S), apply("and", apply("<", ONE, X), apply("<=", X, TWO))
                ),
            ),
        ),
    ],
)
def test_terms(text, tree):
    assert parse_term(text, SORTS) == tree


def test_assumptions():
    assert parse_assumptions("x in S and forall t in 1..2: 1 <= t < 2", SORTS) == [
        Predicate("in", (x, S)),
        Forall("t", apply("..", ONE, TWO), Relation("<=", ONE, t)),
        Forall("t", apply("..", ONE, TWO), Relation("<", t, TWO)),
    ]
    assert parse_assumptions("known(X | x, y) and finite_means()", SORTS) == [
        Predicate("known", (X, x, y)),
        Predicate("finite_means", ()),
    ]


# Names that a document may well use, each of which is also a word of the language.
AWKWARD = "E P O Var norm dot max sum beta mean inf in or forall grad known Norm x convex"
SIMPLE = {"+": 2, "-": 2, "*": 2, "/": 2, "^": 2, "neg": 1, "beta": 2, "max": 2, "log": 1}
SIMPLE |= {"dot": 2, "grad": 2, "norm": 1, "dual": 1, "eye": 0, "O": 1, "lambda_min": 1}


class Trees:
    """Random trees of every form, whatever their shapes."""

    def __init__(self, rng):
        self.rng = rng
        self.names = rng.sample(AWKWARD.split(), 6)
        self.sorts = {n: s.Opaque() if i < 3 else Domain() for i, n in enumerate(self.names)}

    def term(self, depth):
        rng, less = self.rng, depth - 1
        form = rng.randrange(9) if depth else 0
        if form == 0:
            return rng.choice([ONE, *map(Variable, self.names)])
        if form <= 3:
            head = rng.choice(list(SIMPLE))
            return Apply(head, tuple(self.term(less) for _ in range(SIMPLE[head])))
        if form == 4:
            named = Variable(rng.choice(self.names[:3]))
            for head in rng.choices(["index", "call"], k=rng.randint(1, 2)):
                named = apply(head, named, self.term(less))
            return named
        if form == 5:
            return apply(rng.choice(["E", "Var"]), self.term(less), *self.given(less))
        if form == 6:
            return apply("P", self.event(less), *self.given(less))
        index = rng.choice(self.names[3:] + ["k"]).replace("inf", "k")
        if form == 7:
            return Binder("sum", self.term(less), index, self.term(0), self.term(less))
        head = rng.choice(["sum", "mean", "integral", "sup", "inf", "max"])
        over = self.range(less) if head in ("sup", "inf", "max") else self.term(0)
        return Over(head, self.term(less), index, over)

    def range(self, depth):
        return self.rng.choice([self.term(0), apply("..", self.term(depth), self.term(depth))])

    def given(self, depth):
        sliced = apply("slice", Variable(self.names[0]), ONE, self.term(depth))
        return self.rng.sample([self.term(depth), sliced], self.rng.randrange(3))

    def event(self, depth):
        if depth and self.rng.random() < 0.6:
            return apply(
                self.rng.choice(["and", "or"]), self.event(depth - 1), self.event(depth - 1)
            )
        return apply(self.rng.choice([*RELATIONS, "in"]), self.term(depth), self.term(0))

    def assumption(self, depth):
        form = self.rng.randrange(5)
        if form == 0:
            return Forall("k", self.range(1), self.assumption(depth))
        if form == 1:
            return Predicate("known", (self.term(depth), *self.given(1)))
        if form == 2:
            return Predicate("in", (self.term(depth), self.term(0)))
        return Relation(self.rng.choice([*RELATIONS, "<~"]), self.term(depth), self.term(depth))


def test_every_form_reads_back_whatever_its_variables_are_called():
    for seed in range(700):
        trees = Trees(random.Random(seed))
        tree = trees.assumption(3)
        assert parse_assumptions(to_plain(tree, trees.sorts), trees.sorts) == [tree], seed


SORT_TEXTS = {
    "vector": s.Vector(),
    "vector 3": s.Vector(3),
    "matrix": s.Matrix(),
    "matrix pd": s.Matrix(kind="pd"),
    "matrix * n": s.Matrix(columns="n"),
    "matrix d d psd": s.Matrix("d", "d", "psd"),
    "function": s.Function(),
    "function real differentiable": s.Function(None, differentiable=True),
    "function d strongly-convex 0.5 smooth L": s.Function(
        "d", True, Number(Fraction(1, 2)), Variable("L")
    ),
    "function convex smooth (2*t)": s.Function(convex=True, smooth=apply("*", TWO, t)),
    "function smooth (smooth)": s.Function(smooth=Variable("smooth")),
    "sequence of sequence of random vector d": s.Sequence(s.Sequence(s.Random(s.Vector("d")))),
    "sequence of function convex": s.Sequence(s.Function(convex=True)),
    "map to random real [0, 1]": s.Map(s.Random(Domain(False, 0, 1, False, False))),
    "set of law of opaque": s.Set(s.Law(s.Opaque())),
    "norm": s.Norm(),
    "constant int": s.Fixed(Domain(True)),
    "real -> -1/2": s.Tending(Domain(), Fraction(-1, 2)),
    "int -> oo": s.Tending(Domain(True)),
}


@pytest.mark.parametrize("text", SORT_TEXTS)
def test_sorts_read_and_print(text):
    assert read_sort("x", text, {}) == (SORT_TEXTS[text], [])
    assert domain_text(SORT_TEXTS[text]) == text


def test_what_sorts_take_for_granted_joins_the_echo_once():
    vars = {"f": "function d strongly-convex mu smooth L", "x": "vector d", "L": "real (0, oo)"}
    statement = read_statement("f(x) <= trace(eye(n))", vars | {"n": "int"})
    fields = claim_fields(statement)
    assert fields["assume"] == ["n >= 1", "mu >= 0", "mu <= L"]
    assert (fields["vars"]["d"], fields["undeclared"]) == ("int [1, oo)", ["mu"])
    assert again(statement).assumptions == statement.assumptions


def test_no_new_name_is_reserved():
    claim = read_statement("E*P + O - norm*trace <= in + or*forall and forall >= 1. + .5")
    assert isinstance(claim, Claim) and as_claim(as_statement(claim)) == claim
    assert set(claim.domains) == {"E", "P", "O", "norm", "trace", "in", "or", "forall"}


def test_a_declared_function_wins_over_a_built_in_one():
    link = read_statement("beta(1, 2) <= Beta(1, 2)", {"beta": "map to real"}).links[0]
    assert (link.left.head, link.right.head) == ("call", "beta")


@pytest.mark.parametrize("read", [parse_expression, read_claim])
def test_the_scalar_readers_refuse_every_other_form(read):
    for term in ["E(x)", "indicator(x > 0)", "max(k, k in 1..2)", "O(x)"]:
        with pytest.raises(InputError, match="scalars alone"):
            read(term if read is parse_expression else f"1 <= {term}")


@pytest.mark.parametrize(
    ("claim", "sides"),
    [
        ("a <~ g", ("a", "g")),
        ("g ≳ a", ("a", "g")),
        ("a <= h + O(g)", ("a - h", "g")),
        ("a >= h - O(g)", ("h - a", "g")),
        ("a >= -O(g)", ("-a", "g")),
        ("a == h + 1 + O(g)", ("abs(a - (h + 1))", "g")),
        ("a = O(g)", ("abs(a)", "g")),
    ],
)
def test_rates(claim, sides):
    assert tuple(map(to_plain, asymptotic_sides(read_statement(claim).links[0]))) == sides


@pytest.mark.parametrize(
    ("domain", "cause"),
    [
        ("vector 0", "a dimension is a positive integer"),
        ("vector d d", "write vector or vector d"),
        ("vectr", "did you mean 'vector'"),
        ("matrix d", "write matrix m n"),
        ("matrix m n psd", "a psd matrix is square"),
        ("function smooth", r"\[smooth L\]"),
        ("function convex convex", r"\[smooth L\]"),
        ("sequence real", "write sequence of and then a domain"),
        ("sequence of real [0, b]", "rational or infinite ends"),
        ("random function", "what is random is"),
        ("constant vector", "only a real or an int"),
        ("sequence of real -> 0", "only a real or an int"),
        ("real -> b", "a limit is oo or a rational"),
        ("real -> oo", "for a claim with <~ or O"),
    ],
)
def test_bad_domains(domain, cause):
    with pytest.raises(InputError, match=cause):
        read_statement("0 <= 1", {"x": domain})


@pytest.mark.parametrize(
    ("claim", "vars"),
    [
        ("0 <= 1", {"x": "vector 1000001"}),
        ("0 <= 1", {"x": "sequence of " * 9 + "real"}),
        ("x" + "[1]" * 5000 + " <= 1", {"x": "vector"}),
        ("P(" + " or ".join(["x > 1"] * 5000) + ") <= 1", {}),
        ("(" * 40 + "x" + (" + x" * 30 + ")") * 40 + " <= 1 < oo", {}),
        ("forall t in 1..2: " * 2000 + "t > 0", {}),
    ],
    ids=["dimension", "sort", "index", "event", "runs", "forall"],
)
def test_limits(claim, vars):
    with pytest.raises(LimitError):
        read_statement(claim, vars)


def test_whatever_is_typed_only_input_errors_come_out():
    rng = random.Random(0)
    pieces = [*"()[]|,:*^0d", "..", " in ", " or ", " and ", "<~", "O(", "E(", "oo", "forall t in"]
    read = 0
    for _ in range(1500):
        case = rng.choice(BEYOND)
        texts = [case["claim"], *case["assume"], *case["vars"].values()]
        at = rng.choice([0, rng.randrange(len(texts))])
        tokens = re.findall(r"\w+|.", texts[at])
        start = rng.randrange(len(tokens))
        tokens[start : start + rng.randrange(3)] = [rng.choice(rng.choice([pieces, tokens]))]
        texts[at] = "".join(tokens)
        split = 1 + len(case["assume"])
        vars = dict(zip(case["vars"], texts[split:], strict=True))
        try:
            statement = as_statement(read_statement(texts[0], vars, texts[1:split]))
        except InputError:
            continue
        read += 1
        assert as_statement(again(statement)).links == statement.links
        assert to_latex(statement) and isinstance(meaning(statement), list)
    assert read > 50


def test_the_echo_names_each_convention():
    vars = {"A": "random matrix d d", "B": "matrix d d", "S": "set of real"}
    assert meaning(read_statement("A - E(A) <= sup(z, z in S)*B", vars)) == [
        "matrices are compared in the semidefinite order",
        "a relation with a random side holds almost surely",
        "assumed finite: E(A), and no other mean",
        "assumed finite, over a range that is not empty: sup(z, z in S)",
    ]
    vars = {"n": "int -> oo", "x": "real -> 1", "C": "constant real"}
    assert meaning(read_statement("x <~ C/n", vars)) == [
        "for some C' > 0, x <= C'*abs(C/n) wherever n >= C' and 0 < abs(x - 1) <= 1/C'; "
        "C' may depend on C only"
    ]


@pytest.mark.parametrize(
    ("claim", "latex"),
    [
        ("inv(A) <= transpose(A)", r"A^{-1} \preceq A^{\top}"),
        ("trace(A) <= a[i][j]^2", r"\operatorname{tr}(A) \le a_{i,j}^{2}"),
        ("x_0[i] < norm(x_0, 1)", r"{x_{0}}_{i} < \left\|x_{0}\right\|_{1}"),
        ("max(k, k in i..j) + 1 <~ 1", r"(\max_{i \le k \le j} k) + 1 \lesssim 1"),
    ],
)
def test_latex(claim, latex):
    vars = {"A": "matrix", "a": "sequence of sequence of real", "x_0": "vector"}
    assert to_latex(read_statement(claim, vars | {"i": "int", "j": "int"})) == latex


def test_shapes_load_no_parser_and_no_sympy():
    code = (
        "import sys, lemmacheck.theory.language.shapes; print({'lark', 'sympy'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
