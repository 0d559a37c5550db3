"""The report in a terminal and in a pipe."""

import io
import re
import sys

import pytest

from lemmacheck import Report, Result
from lemmacheck.reports.progress import progress_display
from lemmacheck.reports.screen import show
from lemmacheck.reports.terminal import terminal_lines

COLOUR = re.compile(r"\x1b\[[\d;]*m")


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)


def shown(report, stream=None, **options):
    stream = stream or io.StringIO()
    show(terminal_lines(report, **options), stream)
    stream.seek(0)
    return stream.read()


def test_each_claim_is_echoed_with_its_evidence(claims):
    assert shown(claims).splitlines() == [
        "proved    log",
        "  log(1 + x) <= x",
        "  for        x: real (not declared)",
        "  assuming   x > -1",
        "  method     monotonicity",
        "  proof      Let f be the gap.",
        "             f' has the sign of x.",
        "  trusts     nothing: the certificate replays it all",
        "",
        "refuted   taylor (paper.tex:12, under inferred hypotheses)",
        "  exp(x) <= 1 + x + x^2",
        "  for        x: real",
        "  witness    x = 2",
        "  sides      left = 7.389, right = 7",
        "  holds on   x in (-oo, 1.7932]",
        "  annotate   % lemmacheck var x: real",
        "             % lemmacheck assume x > 0",
        "",
        "skipped   norm",
        "  \\|x\\| \\ge 0",
        "  reason     a norm",
        "",
        "3 claims: 1 proved, 1 refuted, 1 skipped.",
        "Checked 2 of 3 displays.",
        "A result under inferred hypotheses does not change the exit status.",
    ]


def test_an_audit_counts_its_steps_and_spells_out_its_faults(audit):
    text = shown(audit)
    assert "  proved    lemma-1       Counting [13 steps: 12 proved, 1 refuted]\n" in text
    assert "step-7" not in text
    assert re.findall(r"(?m)^(?:refuted|failed) +(\S+)", text) == [
        "toy/lemma-2",
        "toy/example-1",
        "toy/lemma-1/step-sign",
    ]
    for line in [
        "printed    n + 1",
        "witness    n = 3",
        "correction Write n + 2.",
        "corrected  tested: What lemma-2/corrected says.\n             assuming n > 3",
        "affects    theorem-1",
        "rests on lemma-2",
        "reaches 0.997 at n = 9",
        "n = 128: K is too small",
        "the class is not given",
        "Nothing counts as wrong.",
    ]:
        assert line in text


def test_an_audit_ends_with_its_statements_by_verdict(audit):
    audit["toy/lemma-1"].standing = [{"kind": "holds-despite-proof", "ids": [], "text": ""}]
    ending = shown(audit).partition("In short\n\n")[2]
    assert ending.startswith("  toy\n    refuted   lemma-2\n    failed    example-1\n")
    assert "with a fault in the proof: lemma-1\n" in ending


def test_verbose_shows_every_step(audit):
    assert "What lemma-1/step-7 says." in shown(audit, verbose=True)


def test_a_surprise_leads_the_findings(audit):
    audit["toy/lemma-1/step-7"].expect = "refuted"
    findings = shown(audit).partition("Findings, by weight\n\n")[2]
    assert findings.startswith("proved    toy/lemma-1/step-7 (but expected refuted)")
    assert findings.endswith("1 counts as wrong.\n")


def test_a_narrow_terminal_gets_the_same_words_wrapped_and_in_colour(audit, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    coloured = shown(audit, Terminal())
    assert COLOUR.search(coloured)
    text = COLOUR.sub("", coloured)
    assert text.split() == shown(audit).split()
    assert max(map(len, text.splitlines())) <= 40


@pytest.mark.parametrize("stream", [io.StringIO, Terminal])
def test_text_cannot_steer_the_terminal(hostile, stream):
    text = COLOUR.sub("", shown(hostile, stream()))
    assert text.replace("\n", "").isprintable()
    assert r"\x1b[2J\u202e[red]</p>" in text


def test_an_ascii_stream_gets_escapes():
    report = Report([Result(id="δ", statement="\ud800", verdict="tested")])
    text = shown(report, io.TextIOWrapper(io.BytesIO(), encoding="ascii"))
    assert text.startswith("tested    \\u03b4\n  \\ud800\n")


def test_a_huge_witness_is_cut_and_says_so():
    result = Result(id="a", statement="", verdict="refuted", witness={"n": "7" * 5000})
    assert "777 (5,000 characters, all in the JSON report)" in shown(Report([result]))


@pytest.mark.parametrize(("stream", "visible"), [(io.StringIO, False), (Terminal, True)])
def test_progress_shows_only_on_a_terminal(monkeypatch, stream, visible):
    monkeypatch.setattr(sys, "stderr", stream())
    with progress_display() as progress:
        progress(3, 7, "[/lemma]\x07")
    text = sys.stderr.getvalue()
    assert ("3/7" in text, "[/lemma]\\x07" in text, bool(text)) == (visible,) * 3


def test_a_printed_figure_names_its_files():
    figure = Result(id="figure-1", statement="A figure", verdict="tested", files=["a.png", "a.csv"])
    assert str(figure).split()[-3:] == ["files", "a.png", "a.csv"]
