from pathlib import Path

import pytest

from lemmacheck.theory.documents.reading import read_document
from lemmacheck.theory.documents.tree import Block, Display, Math, plain, walk
from lemmacheck.theory.errors import InputError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(text, kind=Display, name="a.md"):
    """The nodes of a kind, and the line and reason of each unread part."""
    Path(name).write_text(text, encoding="utf-8")
    document = read_document(name)
    nodes = [node for node, _ in walk(document.children) if isinstance(node, kind)]
    return nodes, [(int(part.location.split(":")[1]), part.reason) for part in document.unread]


def formulas(text, kind=Display):
    """Those of a text that is read in full, and that leaves the next display on its line."""
    text += "\n\n$$z<9$$"
    assert read(text)[0][-1].location == f"a.md:{len(text.splitlines())}"
    nodes, unread = read(text, kind)
    assert unread == []
    return [node.tex.text for node in nodes if node.tex.text != "z<9"]


FORMS = [
    "$$\n5 = a\n+ b\n> c\n$$",
    "So $$5 = a\n\n    + b\n> c$$",
    "\\[\n5 = a\n+ b\n> c\n\\]",
    "\\\\[\n5 = a\n+ b\n> c\n\\\\]",
    "\\begin{equation}\n5 = a\n+ b\n> c\n\\end{equation}",
    "```math\n5 = a\n+ b\n> c\n```",
    "~~~~{math}\n:label: one\n5 = a\n+ b\n> c\n~~~~",
    ":::{math}\n5 = a\n+ b\n> c\n:::",
    "```{math} 5 = a + b > c\n```",
    "```{=latex}\n% \\[ 0 = 1 \\]\n\\[5 = a\n+ b\n> c\\]\n```",
    "````{prf:lemma} Name\n:label: one\n```{math}\n5 = a + b\n> c\n```\n````",
    "```{note}\n$$5 = a + b\n> c$$\n```",
    "$$\n5 = a\n% + 1\n+ b > c\n$$",
]
PLACES = [("", ""), ("> ", "> "), (">", ">"), ("> > ", "> > "), ("- ", "  "), ("1. > ", "   > ")]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("first", "rest"), [*PLACES, ("1. Then\n\t", "\t")])
def test_a_display_is_the_same_in_every_form_and_place(form, first, rest):
    assert formulas(first + form.replace("\n", "\n" + rest)) == ["5=a+b>c"]


def test_what_is_a_quote():
    assert formulas("> We have\n$$\n> 3 = 1\n> + 2\n> $$") == ["3=1+2"]
    assert formulas("$$a\n> b$$ and $$c\n> d$$") == ["a>b", "c>d"]
    assert formulas("$$a=b$$ (1)\n\n> $$c\n> = d$$") == ["a=b", "c=d"]
    assert formulas("> Let $a\n> = b$ and \\(c\n> = d\\).", Math) == ["a=b", "c=d"]


@pytest.mark.parametrize(
    "text",
    [
        "> **Lemma.** Let $x>0$.\n>\n> We have it.\n\nWe go on.",
        ":::{prf:lemma}\nLet $x>0$.\n\nWe have it.\n:::\nThen we go on.",
    ],
)
def test_a_statement_lasts_as_long_as_its_block(text):
    (lemma,), _ = read(text, Block)
    assert (lemma.name, plain(lemma.children).split()[-3:]) == ("lemma", ["We", "have", "it."])
    assert ">" not in plain(lemma.children).replace("x>0", "")


@pytest.mark.parametrize(
    "definition",
    [
        r"\renewcommand{\C}{1}",
        "> \\renewcommand\\C{%\n> 1}",
        r"\newcommand{\D}[1][1]{#1} \def\C{\D}",
        r"\def\D{1} \let\C=\D",
        "**Lemma.** So \\renewcommand{\\C}{1} it is.\n\n# Next",
        "---\nheader-includes:\n  - \\renewcommand{\\C}{1}\n  # - \\renewcommand{\\C}{2}\n---",
        "```{=latex}\n\\renewcommand{\\C}{1}\n```",
        "```math\n\\def\\C{1}\n```",
        "$$\n\\newcommand{\\C}{1} % one\n% \\renewcommand{\\C}{2}\n$$",
        "\\(\\def\\C{1}\\) `\\def\\C{2}`\n% \\def\\C{2}",
    ],
)
def test_a_definition_holds_from_there_on(definition):
    text = f"$\\newcommand{{\\C}}{{3}}$\n$$a<\\C$$\n\n{definition}\n\n$$b<\\C$$"
    assert formulas(text) == ["a<3", "b<1"]


def test_a_formula_with_definitions_is_still_a_formula():
    assert formulas(r"$$\newcommand{\C}{1} \pi < \C$$ $$\C < 2$$") == [r"\pi<1", "1<2"]
    assert formulas(r"$\def\C{1} x < \C$", Math) == ["x<1"]
    declared = "**Lemma.** \\DeclareMathOperator{\\f}{f}\n\n# Next\n$$\\f(x)<1$$"
    assert formulas(declared) == formulas(r"$$\operatorname{f}(x)<1$$")


@pytest.mark.parametrize(
    "before",
    [
        "It costs $5.\nSo\n",
        "It costs $5, so ",
        "It costs $5:",
        "Set $PATH.\n",
        "Let $a$$b$ and $c$$d$$e$",
        "The ``sum'' is ",
        "```f``` is code.\n",
        "- ```python\n  x = '$$'\n  ```\n",
        "````md\n```\n````\n",
        "```text\n    ```\n```\n",
        "> ```c\n> $\n> ```\n",
        "~~~latex\n\\begin{document}\n\\end{document}\n~~~\n",
        "Write \\begin{document} first.\n",
    ],
)
@pytest.mark.parametrize("form", ["$$x<1$$", "\\[x<1\\]", "\\begin{align}x<1\\end{align}"])
def test_nothing_hides_the_next_display(before, form):
    assert formulas(f"$$w<0$$\n\n{before}{form} and $y$ is ``easy''.") == ["w<0", "x<1"]


def test_inline_formulas():
    text = "For $5\n$a$$b$, in $HOME or $c$, $`d<1`$ and \\\\(e\\_1\\\\)."
    assert formulas(text, Math) == ["a", "b", "c", "d<1", "e_1"]


@pytest.mark.parametrize("opening", ["$$ a = b $", "$$ a = b", "\\[ a = b", "\\begin{align} a = b"])
def test_a_display_that_never_ends_takes_no_other_with_it(opening):
    (first, second), _ = read(f"{opening}\n\nWe go on.\n\n$$x<1$$\n")
    assert "never closed" in first.doubt
    assert (second.tex.text, second.doubt) == ("x<1", "")


@pytest.mark.parametrize(
    ("part", "reason"),
    [
        ("```python\nx```\n\n$$x<1$$", "never ends"),
        ("> ```math\n> x<1", "never ends"),
        ("<!-- later\n\n$$x<1$$", "never ends"),
        ("```python\nx```\n$$x<1$$\n```c\n```", "block of code"),
        ("```latex\n\\[ x<1 \\]\n```", "block of code"),
        ("```{unknown}\n$$x<1$$\n```", "block of code"),
        ("\\input{b}", "by itself"),
        ("{{< include b.qmd >}}", "by itself"),
        ("{% include_relative b.md %}", "by itself"),
        ("```{include} b.md\n```", "by itself"),
        ("![[b]] ![[b.png]]", "by itself"),
        ("\\newcommand{\\C}{1", "definition was not read"),
        ("<!-- lemmacheck skip --> Words.", "line of its own"),
        ("~~So $$x<1$$ holds.~~", "struck out"),
        (".. math::\n\n   x < 1", "reStructuredText"),
    ],
)
def test_what_is_not_read_is_reported(part, reason):
    displays, ((line, said),) = read(f"$$w<0$$\n\n{part}\n")
    assert ([display.tex.text for display in displays], line) == (["w<0"], 3)
    assert reason in said


def test_latex_under_another_name():
    text = "% Mine\n\\documentclass{article}\\begin{document}\n% \\[0=1\\]\n\\[x<1\\]"
    assert [display.tex.text for display in read(text, name="a.txt")[0]] == ["x<1"]


def test_too_many_displays():
    with pytest.raises(InputError, match="more displays than the limit"):
        read("$$x<1$$\n" * 100_001)
