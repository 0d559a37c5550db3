"""Markdown for reviews and for notebooks, as a CommonMark parser reads it."""

import dataclasses

import pytest
from markdown_it import MarkdownIt

from lemmacheck import Report, Result, to_html, to_markdown
from lemmacheck.proofs_checks.results.notebook import code, escape

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
AWKWARD = [
    "a*b*c",
    "x_1 and y_1",
    "# no",
    "1. no",
    "- no",
    "> no",
    "<b>",
    "[a](b)",
    "`a` ``",
    "&lt;",
    "\\",
]


def inline_kinds(text):
    return {child.type for token in PARSER.parse(text) for child in token.children or ()}


def test_findings_come_by_weight_with_what_a_referee_needs(audit):
    text = to_markdown(audit)
    assert [line for line in text.splitlines() if line.startswith("###")] == [
        "### 1. `toy/lemma-2`",
        "### 2. `toy/example-1`",
        "### 3. `toy/lemma-1/step-sign`",
    ]
    page = PARSER.render(text)
    for part in [
        "<strong>Refuted</strong> (major): What lemma-2 says.",
        "Printed: n + 1",
        "Witness: <code>n = 3</code>",
        "Corrected (tested): What lemma-2/corrected says.",
        "assuming n &gt; 3",
        "rests on lemma-2",
        "n = 128: K is too small",
    ]:
        assert part in page


@pytest.mark.parametrize("write", [to_markdown, to_html])
def test_the_summary_agrees_with_the_exit_status(audit, write):
    assert "Every verdict is as recorded" in write(audit)
    assert "3 count as wrong." in write(audit, require_proof=True)


def test_a_clean_report_says_so(claims):
    assert "No fault was found." in to_markdown(Report([claims["log"]]))


@pytest.mark.parametrize("text", AWKWARD)
@pytest.mark.parametrize("write", [escape, code])
def test_text_reads_back_as_itself(write, text):
    opening, inline, _ = PARSER.parse(write(text))
    assert opening.type == "paragraph_open"
    assert "".join(child.content for child in inline.children) == text


def test_text_starts_no_markup(hostile):
    twice = Report(hostile.results * 2)
    for text in [to_markdown(hostile), hostile._repr_markdown_(), twice._repr_markdown_()]:
        assert inline_kinds(text) <= {"text", "code_inline", "strong_open", "strong_close"}
        assert text.replace("\n", "").isprintable()


def test_a_result_is_mathematics_in_a_notebook(claims):
    text = claims["log"]._repr_markdown_()
    assert r"$$\log(1 + x) \le x$$" in text
    assert "f' has the sign of x." in text


def test_a_report_is_a_table_of_mathematics_in_a_notebook(claims):
    bars = dataclasses.replace(claims["log"], statement="abs(x) < 1")
    page = PARSER.render(Report([*claims, bars])._repr_markdown_())
    assert page.count("<tr>") == 5
    assert "assuming x &gt; -1" in page
    assert r"$\left\vert x\right\vert  \lt  1$</td>" in page


def test_a_long_table_keeps_the_faults(claims):
    text = Report([claims["log"]] * 500 + [claims["taylor"]])._repr_markdown_()
    assert text.splitlines()[2].startswith("| taylor | **refuted**")
    assert len(text.splitlines()) < 70


def test_a_review_says_what_was_not_checked():
    unread = Result(id="main.tex:3", statement="", verdict="skipped", reason="appendix is missing")
    alone = to_markdown(Report([unread]))
    assert "Nothing was checked." in alone and "No fault" not in alone
    assert "`main.tex:3`\n  - appendix is missing" in alone
    proved = Result(id="a", statement="1 < 2", verdict="proved")
    assert "No fault was found in what was checked." in to_markdown(Report([proved, unread]))
