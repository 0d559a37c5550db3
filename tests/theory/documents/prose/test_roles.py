import pytest

from lemmacheck.theory.documents.prose.roles import phrases
from lemmacheck.theory.documents.prose.sentences import Sentence, passages
from lemmacheck.theory.documents.prose.traits import traits
from lemmacheck.theory.documents.reading import read_document


@pytest.fixture
def sentences(tmp_path):
    def read(text):
        path = tmp_path / "main.tex"
        path.write_text(text.replace("@", r"\[ a \le b \]"))
        found = passages(read_document(str(path)).children)
        return [passage for passage in found if isinstance(passage, Sentence)]

    return read


@pytest.mark.parametrize(
    ("text", "uses"),
    [
        (r"For $x > 0$, $x^2 > 0$.", "for claim"),
        (r"For $x > 0$, $y > 0$ and $z > 0$, @", "for for for claim"),
        (r"For any $x > 0$, any $y > 0$, we have @", "for for claim"),
        (r"Let $x > 0$ satisfy @", "hypothesis hypothesis"),
        (r"Suppose that for all $t \ge 1$, @", "for hypothesis"),
        (r"Setting $c = 2$, @", "hypothesis claim"),
        (r"If $x > 1$ then @", "if claim"),
        (r"Then descent with step $h \le 1$ satisfies @", "if claim"),
        (r"We get @ where $c = 2$, since $x < 1$.", "claim definition reason"),
        (r"It suffices to show that @", "goal"),
        (r"It suffices to observe that @", "claim"),
        (r"We claim that @", "goal"),
        (r"There is a $c > 0$ such that @", "exists exists"),
        (r"Either @ or $x > 1$.", "mention mention"),
        (r"The bound @ does not hold.", "mention"),
        (r"Here $x > 1$ if and only if $y > 1$.", "mention mention"),
    ],
)
def test_what_a_sentence_does_with_its_formulas(sentences, text, uses):
    (sentence,) = sentences(text)
    assert " ".join(phrase.use for phrase in phrases(sentence)) == uses


def test_each_clause_has_its_own_conditions(sentences):
    (sentence,) = sentences(r"If $x > 0$ then $y > 0$, and if $x < 0$ then $y < 0$ for $t > 1$.")
    found = phrases(sentence)
    governing = [[found.index(other) for other in phrase.conditions] for phrase in found]
    assert governing == [[], [0], [], [2, 4], []]


def test_sentences_end_at_stops_but_not_at_abbreviations(sentences):
    found = sentences(r"By Eq. 3, i.e. w.r.t. $x$, \[ a < b. \] so @ Then 0.5 is small. Done")
    assert [len(sentence.slots) for sentence in found] == [2, 1, 0, 0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"Let $f$ be convex and $L$-smooth.", {(0, "convex", None), (0, "smooth", 1)}),
        (r"For a $\mu$-strongly convex function $f$, @", {(1, "strong", 0)}),
        (r"Let $a$ and $b$ be non-negative.", {(0, "nonnegative", None), (1, "nonnegative", None)}),
        (r"Let $f$ be non-convex.", {(0, "unknown", None)}),
        (r"Here $f$ is not convex.", {(0, "unknown", None)}),
        (r"Let $c$ be the trace of a positive matrix.", {(0, "unknown", None)}),
        (r"Now $X$ is independent of $Y$.", {(0, "independent", 1)}),
    ],
)
def test_what_words_say_of_a_symbol(sentences, text, expected):
    (sentence,) = sentences(text)
    assert {trait[:3] for trait in traits(sentence)} == expected
