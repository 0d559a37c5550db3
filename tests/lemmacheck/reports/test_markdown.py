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


def test_each_finding_is_one_paragraph_and_they_come_by_weight(audit):
    findings, _, coverage = to_markdown(audit).partition("## Coverage")
    paragraphs = [text for text in findings.split("\n\n") if text.endswith("`)")]
    assert [text.split("`")[-2] for text in paragraphs] == [
        "lemma-2",
        "example-1",
        "lemma-1/step-sign",
    ]
    assert paragraphs[0] == (
        "Printed: n + 1. Repair: Write n + 2. As printed it fails at `n = 3`. "
        "The corrected form held wherever it was tested. "
        "The fault enters the argument for Theorem 1. (`lemma-2`)"
    )
    assert "n = 128: K is too small" in coverage and "the class is not given" in coverage


def test_an_alarm_is_placed_as_the_printed_paper_has_it(document):
    refuted, suspect, _, coverage = to_markdown(document).split("\n\n")[1:5]
    assert "It fails at `x = 1/2`, where the left side is 1/4 and the right side is 1/2." in refuted
    assert suspect.startswith("**Lemma 1, equation (3)** (`paper.tex:10`). The step $2a^2+2b^2")
    assert "not shown to be false. It follows with $4 c$. What can be proved is $" in suspect
    assert suspect.endswith("enters the proof of Theorem 2.")
    assert "2 (33%) were not decided" in coverage


@pytest.mark.parametrize("write", [to_markdown, to_html])
def test_no_alarm_is_no_clean_bill_of_health(document, write):
    document.results = [result for result in document if result.cause]
    assert "none raises an alarm, and 2 (100%) were not decided" in write(document)
    assert "No fault" not in write(document)


@pytest.mark.parametrize("latex", [*AWKWARD, r"{a}_b + {c}_{d}", "![a](b)", r"\text{$ <i>}"])
def test_an_alarms_latex_starts_no_markup(document, latex):
    document["line-22"].links[0].latex = latex
    kinds = inline_kinds(to_markdown(document))
    assert kinds <= {"text", "code_inline", "strong_open", "strong_close"}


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
