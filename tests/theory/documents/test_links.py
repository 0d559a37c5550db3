import pickle

import pytest

from lemmacheck.theory.documents.reading import read_source
from lemmacheck.theory.documents.sources import HeldFiles
from lemmacheck.theory.documents.tree import Display, Math, plain, walk


def formula(text):
    document = read_source(HeldFiles({}), "a.tex", text)
    return next(node for node, _ in walk(document.children) if isinstance(node, Display | Math))


def aligned(text):
    return formula(rf"\begin{{align}}{text}\end{{align}}")


def spelt(node):
    return [f"{link.left.text} {link.relation} {link.right.text}" for link in node.links]


@pytest.mark.parametrize(
    ("typed", "normal"),
    [
        (r"\left|x\right|\bigl\|y\bigr\|\Big(z\Big)", r"\lvert x\rvert\lVert y\rVert(z)"),
        (r"\dfrac12\nicefrac{a}{b}{c\over d}", r"\frac{1}{2}\frac{a}{b}{\frac{c}{d}}"),
        (r"\sqrt\frac ab\sqrt[3]x", r"\sqrt{\frac{a}{b}}\sqrt[3]{x}"),
        (r"\bm x{\bf y}\mathds 1{\cal F}", r"\boldsymbol{x}\mathbf{y}\mathbb{1}\mathcal{F}"),
        (r"\underset{x}{\operatorname*{arg\,min}}f", r"\operatorname{argmin}_{x}f"),
        (r"\mathop{\mathbb E}\limits_x\mathop{\mathrm{tr}}", r"\mathbb{E}_x\operatorname{tr}"),
        (r"x^\mathrm T_\alpha y^*", r"x^{\mathrm{T}}_{\alpha}y^{*}"),
        (r"2\textcolor{red}{a+b}\phantom{+c}\displaystyle\!", "2a+b"),
        (r"c\underbrace{a+b}_{T}\underbrace{xy}_\text{z}", "c{a+b}xy"),
        (r"x\mskip1mu y\hspace{2em}z\;w", r"xy\quad z\,w"),
        (r"\hat\mathbf{x}2{\color{red}a+b}", r"\hat{\mathbf{x}}2a+b"),
        ("α≤β−1", r"\alpha\le\beta-1"),
        (r"y=<a,b>", r"y=\langle a,b\rangle"),
        (r"a\overset{\text{def}}{=}b\coloneqq c\not=d", r"a:=b:=c\ne d"),
        (r"\left\{\begin{array}{ll}1&x\end{array}\right.", r"\begin{cases}1&x\end{cases}"),
    ],
)
def test_the_normal_vocabulary(typed, normal):
    assert formula(f"${typed}$").tex.text == normal


def test_packages_and_declarations():
    node = formula(
        r"\usepackage{physics}\DeclareMathOperator*{\E}{Ex}\DeclarePairedDelimiter\fl\lfloor\rfloor"
        r"\def\n{2n}\[\E\norm*{x}\abs{y}\fl[\big]{z}\frac1\n\]"
    )
    normal = r"\operatorname{Ex}\lVert x\rVert\lvert y\rvert\lfloor z\rfloor\frac{1}{2n}"
    assert node.tex.text == normal


@pytest.mark.parametrize(
    ("text", "links"),
    [
        (r"a&\le b\\&\quad+c\\&=d.", [r"a \le b+c", "b+c = d"]),
        (r"a&=b+\\&+c=\\&=d", ["a = b+c", "b+c = d"]),
        (r"a&=b\\-c&=d", ["a = b", "-c = d"]),
        (r"a&=b\\&-c\\&<d", ["a = b-c", "b-c < d"]),
        (r"a&=b&c&=d", ["a = b", "c = d"]),
        (r"a&=\left(b\right.\\&\left.+c\right)<1", ["a = (b+c)", "(b+c) < 1"]),
        (r"P(x<1)&=\sum_{i=1}^n 0.5", [r"P(x<1) = \sum_{i=1}^n0.5"]),
        (r"a&<b\quad\text{(by convexity)}\quad<c", ["a < b", "b < c"]),
        (r"a&=b.c<d", ["a = b.c", "b.c < d"]),
        (r"a&{\color{red}=b}\\[2pt]&{}<c", ["a = b", "b < c"]),
        (r"\begin{split}a&=b\\&<c\end{split}", ["a = b", "b < c"]),
        (r"\begin{cases}a=b\\c=d\end{cases}", ["a = b", "c = d"]),
        (r"x&=\begin{pmatrix}1&2\end{pmatrix}", [r"x = \begin{pmatrix}1&2\end{pmatrix}"]),
        (r"\text{Var}(X)&=\text{bias term}+1", [r"\text{Var}(X) = \text{bias term}+1"]),
    ],
)
def test_rows_become_links(text, links):
    node = aligned(text)
    assert spelt(node) == links
    assert not any(link.doubt or link.conditions for link in node.links)


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        (r"f(x)\le1,\quad\forall x\in X.", r"\forall x\in X"),
        (r"f(x)\le1\quad\text{for all $x>0$.}", r"\text{for all }x>0"),
        (r"f(x)\le1,\quad x=1,\ldots,T", r"x=1,\dots,T"),
        (r"f(x)\le1\qquad(0<x<1)", "0<x<1"),
        (r"f(x)\le1,\ x>0", "x>0"),
        (r"f(x)\le1\quad\text{a.s.}", r"\text{a.s.}"),
        (r"f(x)\le1\quad\text{($x$ even)}", r"\text{(}x\text{ even)}"),
        (r"\forall x>0,\quad f(x)\le1", r"\forall x>0"),
        (r"\forall x>0\ f(x)\le1", r"\forall x>0"),
        (r"f(x)\le1\tag{for $x>0$}", r"\text{for $x>0$}"),
        (r"\forall x,y\in X:f(x)\le1", r"\forall x,y\in X"),
        (r"\text{if }x>0\text{ then }f(x)\le1", r"\text{if }x>0"),
    ],
)
def test_conditions(text, condition):
    node = aligned(text)
    assert spelt(node) == [r"f(x) \le 1"]
    assert [each.text for each in node.links[0].conditions] == [condition]


def test_each_claim_keeps_its_own_condition():
    links = aligned(r"f(t)\le1\text{ if }t\text{ is even},\quad g(t)\le2\text{ for }t>0").links
    conditions = [[each.text for each in link.conditions] for link in links]
    assert conditions == [[r"\text{ if }t\text{ is even}"], [r"\text{ for }t>0"]]


def test_a_closing_condition_holds_for_the_rows_above():
    links = aligned(r"a_t&=1\\b_t&=2,\quad t\ge1").links
    assert [[each.text for each in link.conditions] for link in links] == [[r"t\ge 1"]] * 2


def test_joints_and_definitions():
    node = aligned(r"a<b\\\implies c&<d\quad\text{and}\quad e<f\iff g<h,\text{ where }h=2")
    assert [link.joint for link in node.links] == ["", "implies", "and", "iff", "words"]
    assert [link.lead for link in node.links] == ["", "", "", "", "where"]


@pytest.mark.parametrize(
    "text",
    [
        r"a=b\\-c=d",
        r"a&=b\\&(c+d)",
        r"a&=b-\\&-c",
        r"a&=b&c&=d\\&=e",
        r"\sin x\le x,\quad a+b\le1",
        r"a=\left(\begin{aligned}b\\c\end{aligned}\right)",
        r"&\min_x f(x)\\&\text{s.t. }g(x)\le0,\\&h(x)=0",
        "a" + "<a" * 600,
        "a" + r"\over a" * 2000,
    ],
)
def test_what_can_be_joined_in_two_ways_is_doubted(text):
    node = aligned(text)
    assert node.doubt or node.links[-1].doubt


def test_marks_labels_rows_and_lines():
    node = formula(
        "\\def\\by#1{\\overset{#1}{\\le}}\n\\begin{align}\na &\n\\by{(i)} b \\nonumber\\\\\n"
        "\\intertext{so by $b>0$,}\n&= c && \\text{(by \\eqref{x})} \\label{one}\\\\\n"
        "&\\stackrel{?}{<} \\underbrace{d}_{=:T}\n+ e \\tag{Jensen}.\n\\end{align}"
    )
    assert [(link.location, link.row, link.label) for link in node.links] == [
        ("a.tex:4", 0, "one"),
        ("a.tex:6", 1, "one"),
        ("a.tex:7", 2, "one"),
    ]
    assert [[(mark.kind, mark.text) for mark in link.marks] for link in node.links] == [
        [("over", "(i)")],
        [("comment", r"(by \ref{x})")],
        [("over", "?"), ("tag", "Jensen")],
    ]
    assert node.links[1].marks[0].references == ("x",)
    assert [row.number for row in node.rows] == ["", "1", "Jensen"]
    assert plain(node.rows[1].intertext) == "so by $b>0$,"
    assert node.rows[0].shown == r"a&\overset{(i)}{\le}b"
    assert [(brace.part.text, brace.note.text) for brace in node.braces] == [("d", "=:T")]
    right = node.links[2].right
    assert [right.location(right.text.index(letter)) for letter in "de"] == ["a.tex:7", "a.tex:8"]
    assert (node.location, node.end, node.stop) == ("a.tex:2", "a.tex:9", True)
    assert pickle.loads(pickle.dumps(node)) == node


def test_dots_between_two_relations_are_passed_over():
    links = aligned(r"a &\le b \le \dots \le c = d").links
    assert [(link.left.text, link.right.text) for link in links] == [
        ("a", "b"),
        ("b", "c"),
        ("c", "d"),
    ]


@pytest.mark.parametrize(
    ("text", "links"),
    [
        (r"a,b\in X", [r"a,b \in X"]),
        (r"t=1,\dots,T", [r"t = 1,\dots,T"]),
        ("0<p,q<1", ["0 < p,q", "p,q < 1"]),
        ("x>0,y>1", ["x > 0", "y > 1"]),
        ("x>0,y,z>1", ["x > 0", "y,z > 1"]),
        ("f(x)", []),
    ],
)
def test_commas_in_an_inline_formula(text, links):
    assert spelt(formula(f"${text}$")) == links
