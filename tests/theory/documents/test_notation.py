"""Each case is a small document, and what its last formula should be read as, written by hand."""

import os
import random
import re
from pathlib import Path

import pytest

from lemmacheck.theory.documents.notation import Unread, infer_notation
from lemmacheck.theory.documents.reading import read_document
from lemmacheck.theory.documents.tree import Display, Document, Link, Math, Tex, walk
from lemmacheck.theory.language.claims import assemble_statement, read_statement
from lemmacheck.theory.language.latex import vocabulary
from lemmacheck.theory.language.printing import claim_fields, domain_text, to_plain
from lemmacheck.theory.language.sorts import Matrix
from lemmacheck.theory.language.tree import Domain

SCALE = int(os.environ.get("FUZZ_SCALE", "1"))
CASES = [
    line.split("  ==>  ")
    for line in (Path(__file__).parent / "notation.txt").read_text(encoding="utf-8").splitlines()
    if line and not line.startswith("#")
]


@pytest.fixture
def document(tmp_path):
    def make(body):
        path = tmp_path / "main.tex"
        path.write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
        return read_document(path)

    return make


def links_of(document):
    formulas = [node for node, _ in walk(document.children) if isinstance(node, Display | Math)]
    return [link for formula in formulas for link in formula.links]


def shown(reading):
    return to_plain(reading.relation, reading.sorts)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0][-50:])
def test_listed_documents(document, case):
    body, *expected = case
    read = document(body)
    notation, link = infer_notation(read), links_of(read)[-1]
    if expected[0].startswith("!"):
        with pytest.raises(Unread, match=re.escape(expected[0][1:])):
            notation.read(link)
        return
    readings = notation.read(link)
    assert list(map(shown, readings)) == [text.split("  |  ")[0] for text in expected]
    sorts = {name: domain_text(sort) for name, sort in readings[0].sorts.items()}
    for declaration in expected[0].split("  |  ")[1:]:
        name, sort = declaration.split(": ")
        assert sorts[name] == sort
    for reading in readings:
        statement = assemble_statement(reading.relations, reading.sorts, [])
        fields = claim_fields(statement)
        assert read_statement(fields["statement"], fields["vars"]).links == statement.links


def test_a_letter_with_two_meanings_has_two_names(document):
    read = document(
        r"\section{A} Let $A \in \mathbb{R}^{d \times d}$. \[ \det(A A) \le \|A\|_F^2 \]"
        r"\section{B} Let $A \in \mathbb{R}$. \[ A^2 \ge 0 \]"
    )
    notation = infer_notation(read)
    first, second = (notation.read(link)[0].sorts for link in links_of(read)[1::2])
    assert (list(first.values()), list(second.values())) == ([Matrix()], [Domain()])
    assert first.keys().isdisjoint(second)


def test_a_constant_that_changes_is_never_the_same_twice(document):
    read = document(r"The constant $C$ may change from line to line. \[ 2C x \le C x \]")
    (reading,) = infer_notation(read).read(links_of(read)[-1])
    assert len(reading.sorts) == 3
    assert len(reading.opaque) == 2


def test_given_sorts_overrule_the_text(document):
    read = document(r"\[ a b = b a \]")
    notation = infer_notation(read, {"a": Matrix(), "b": Matrix()})
    assert notation.read(links_of(read)[0])[0].sorts == {"a": Matrix(), "b": Matrix()}


def test_what_is_supposed_is_said(document):
    read = document(r"\[ \mathbb{E}\|\eta g_t\|^2 = \eta^2 \mathbb{E}\|g_t\|^2 \]")
    (reading,) = infer_notation(read).read(links_of(read)[0])
    assert set(reading.supposed) == {"a bare norm is Euclidean", "eta is not random"}


@pytest.mark.parametrize(
    ("text", "relations", "names", "sets"),
    [
        (r"0 < \eta \le 1/L", ["0 < eta", "eta <= 1/L"], ["eta"], []),
        (r"\text{for all } t = 1, \dots, T", ["t >= 1", "t <= T"], ["t"], []),
        (r"p, q \in (0, 1]", ["p > 0", "p <= 1", "q > 0", "q <= 1"], ["p", "q"], []),
        (r"\forall x \in \mathbb{R}^d", [], ["x"], []),
        (r"x \in \mathcal{X}", [], ["x"], ["x"]),
        (r"a_t \in [0, 1]", ["a[t] >= 0", "a[t] <= 1"], [], []),
    ],
)
def test_conditions(document, text, relations, names, sets):
    (reading,) = infer_notation(document(f"${text}$")).read_text(text)
    assert [to_plain(relation, reading.sorts) for relation in reading.relations] == relations
    assert (list(reading.names), list(reading.sets)) == (names, sets)


def test_a_function_has_the_name_that_its_calls_use(document):
    read = document(r"Each $f_i$ is convex. \[ f_i(y) \ge \langle \nabla f_i(x), y \rangle \]")
    notation = infer_notation(read)
    assert (
        notation.read_term("f_i").term == notation.read(links_of(read)[0])[0].relation.left.args[0]
    )


def test_an_unread_formula_says_what_it_mentions(document):
    read = document(r"\[ \varepsilon_n \approx \hat x \]")
    with pytest.raises(Unread) as caught:
        infer_notation(read).read(links_of(read)[0])
    assert caught.value.letters == {"epsilon", "n", "x"}


@pytest.mark.parametrize(
    ("opening", "closing"), [(r"\nabla f(", ")"), ("A(", ")^T"), ("(", ")^{1/2}"), ("f(", r"\foo)")]
)
def test_nesting_costs_no_more_than_its_length(opening, closing):
    """At this depth a part that was read twice at each level would never end."""
    link = Link(Tex(opening * 45 + "x" + closing * 45), "=", Tex("y"), "a:1")
    assert infer_notation(Document("a", (Math(link.left, (link,)),))).read(link)


def test_braces_that_hold_nothing():
    link = Link(Tex("{{{}}_{}{}}"), "=", Tex(r"{\text{}}{\mathbf{}}"), "a:1")
    with pytest.raises(Unread):
        infer_notation(Document("a", (Math(link.left, (link,)),))).read(link)


PIECE = re.compile(r"\\[A-Za-z]+|.", re.DOTALL)
EXTRAS = [*vocabulary.TOKENS, *vocabulary.ALPHABETS, r"\mathbb{E}", r"\text{ and }", "_i", "^T"]


def mutated(rng, text):
    pieces = PIECE.findall(text)
    for _ in range(rng.randint(0, 3)):
        at, other = (rng.randrange(len(pieces) + 1) for _ in range(2))
        new = rng.choice([[], [rng.choice(EXTRAS), " "], pieces[other : other + rng.randint(1, 6)]])
        pieces[at : at + rng.randint(0, 2)] = new
    return "".join(pieces)


def test_damaged_formulas_are_read_or_refused(document):
    """Only `Unread` comes out, and whatever is read makes sense and can be read back."""
    rng, read = random.Random(SCALE), 0
    seeds = links_of(document(" ".join(case[0] for case in CASES)))
    for _ in range(12 * SCALE):
        links = [
            Link(Tex(mutated(rng, k.left.text)), k.relation, Tex(mutated(rng, k.right.text)), "a:1")
            for k in rng.sample(seeds, 25)
        ]
        formulas = tuple(Math(link.left, (link,)) for link in links)
        notation, sorts = infer_notation(Document("a", formulas)), {}
        for link in links:
            for attempt in (notation.read, lambda k, n=notation: n.read_text(k.left.text + "=1")):
                try:
                    readings = attempt(link)
                except Unread:
                    continue
                read += 1
                for reading in readings:
                    merged = notation.merged(sorts, reading.sorts)
                    assert notation.merged(reading.sorts, sorts) == merged, link
                    sorts = merged
                    if len(reading.relations) == 1:
                        statement = assemble_statement(reading.relations, reading.sorts, [])
                        fields = claim_fields(statement)
                        again = read_statement(fields["statement"], fields["vars"])
                        assert again.links == statement.links, link
    assert read > 100
