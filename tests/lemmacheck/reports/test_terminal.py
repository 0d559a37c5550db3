"""The report in a terminal and in a pipe."""

import io
import re
import sys
from dataclasses import replace

import pytest

from lemmacheck import Report, Result, check_file
from lemmacheck.proofs_checks.audits.dispatch import labelled
from lemmacheck.proofs_checks.papers.lsa_optimality.audit import paper as lsa_optimality
from lemmacheck.proofs_checks.papers.markov_mixture.audit import paper as markov_mixture
from lemmacheck.reports.brief import brief_lines
from lemmacheck.reports.progress import progress_display
from lemmacheck.reports.review import Review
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


def test_an_audit_has_a_sentence_for_each_fault_and_then_its_statements_by_verdict(audit):
    assert shown(audit).splitlines()[:-1] == [
        "toy: A toy paper",
        "  1. Printed: n + 1. Repair: Write n + 2.",
        "     lemma-2: refuted at n = 3",
        "  2. What example-1 says.",
        "     example-1: failed",
        "  smaller   lemma-1/step-sign: What lemma-1/step-sign says.",
        "  refuted   lemma-2",
        "  failed    example-1",
        "  proved    lemma-1",
        "  tested    theorem-1",
        "  unchecked theorem-1/step-class",
        "",
        "19 checks: 13 proved, 2 refuted, 1 failed, 2 tested, 1 skipped.",
        "Every verdict is as recorded, the known faults included.",
    ]


def test_a_cause_is_told_once_and_a_true_statement_can_be_a_finding(audit):
    for name in ("toy/lemma-2", "toy/example-1"):
        audit[name].headline = {"text": "One is missing.", "lead": "toy/lemma-2"}
    audit["toy/lemma-1"].headline = {"text": "It says nothing.", "lead": "toy/lemma-1"}
    assert shown(audit).splitlines()[1:5] == [
        "  1. One is missing.",
        "     lemma-2 (and 1 more): refuted at n = 3",
        "  2. It says nothing.",
        "     lemma-1: proved",
    ]


@pytest.mark.parametrize(("name", "verdict"), [("lemma-2", "proved"), ("lemma-1", "skipped")])
def test_a_sentence_that_its_check_does_not_bear_out_is_not_printed(audit, name, verdict):
    audit[f"toy/{name}"].headline = {"text": "One is missing.", "lead": f"toy/{name}"}
    audit[f"toy/{name}"].verdict = verdict
    assert "One is missing." not in shown(audit)


def test_the_bundled_audits_with_their_recorded_verdicts_fit_90_lines():
    def recorded(paper, item):
        verdict = item.options.get("expect") or "proved"
        return labelled(paper, item, Result(id=item.id, statement="", verdict=verdict))

    papers = (markov_mixture, lsa_optimality)
    text = shown(Report([recorded(paper, paper[id]) for paper in papers for id in paper.ids]))
    assert len(text.splitlines()) <= 90 and "Repair:" not in text  # each fault has its sentence
    assert "Theorem 3 applies to none" in text


def test_a_proof_that_no_certificate_replays_has_a_star(audit):
    assert "*" not in shown(audit)
    audit["toy/lemma-1"].certificate = None
    assert "  proved*   lemma-1\n" in shown(audit) and "proved* rests on" in shown(audit)


def test_faults_of_the_scan_stand_apart(audit):
    audit["toy/lemma-2"].origin = "transcription"
    paper, _, scan = shown(audit).partition("Probably faults of the scan")
    assert "Write n + 2." in scan and "Write n + 2." not in paper


def test_a_document_opens_with_its_alarms_and_ends_with_what_was_not_decided(document):
    text = shown(document)
    assert text.startswith("Alarms, the likeliest first\nrefuted   paper.tex:22\n")
    for part in [
        "suspect   paper.tex:10, in Lemma 1\n",
        "  repair     2*a^2 + 2*b^2 <= 4*c\n  affects    Theorem 2\n",
        "  Lemma 1 (Squares)  ######....   2 of 3   1 alarm\n",
        "  Theorem 2          ..........   0 of 2   rests on an alarm\n",
        "    1  could not be read (paper.tex:19)\n",
        "  paper.tex:23: gone.tex is missing\n",
        "Of 6 displayed steps, 2 were proved, 2 raise an alarm, and 2 (33%) were not decided.",
        "1 part of the source was not read.",
    ]:
        assert part in text


def test_a_display_that_has_no_links_since_it_was_not_read_is_named(tmp_path):
    source = tmp_path / "notes.md"
    source.write_text("$$a + b$$\n\n$$" + "x = " * 600 + "x$$\n")
    text = shown(check_file(source))
    assert "notes.md:3: the formula has more" in text and "1 part of the source was not" in text


def test_verbose_says_what_a_link_follows_from(document):
    assert "paper.tex:5: a^2 + b^2 <= c" not in shown(document)
    assert "  from       paper.tex:5: a^2 + b^2 <= c\n" in shown(document, verbose=True)


def test_a_long_document_still_fits_two_screens(document):
    document.results *= 200
    document.graph = [row | {"id": f"{row['id']}{i}"} for row in document.graph for i in range(99)]
    assert len(shown(document).splitlines()) < 100


def test_brief_has_a_line_for_each_alarm_and_for_whatever_else_exits_with_1(document, audit):
    assert [line.split(": ")[:2] for line in brief_lines(document)] == [
        ["paper.tex:10", "suspect"],
        ["paper.tex:22", "refuted"],
    ]
    surprise = Result(id="a", statement="1 < 2", verdict="proved", expect="refuted")
    assert list(brief_lines(Report([surprise]))) == ["a: proved: 1 < 2 (but expected refuted)"]


def test_verbose_shows_every_step(audit):
    assert "What lemma-1/step-7 says." in shown(audit, verbose=True)


def test_a_surprise_leads_the_findings(audit):
    audit["toy/lemma-1/step-7"].expect = "refuted"
    lines = shown(audit).splitlines()
    assert lines[0] == "Not as recorded"
    assert lines[2] == "     toy/lemma-1/step-7: proved (but expected refuted)"
    assert "1 counts as wrong." in lines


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


def test_a_short_audit_cuts_a_long_proof_unless_it_is_verbose():
    proof = [f"step {k}" for k in range(25)]
    report = Report([Result(id="a/b", statement="x", verdict="proved", kind="claim", proof=proof)])
    short, whole = ([x.text for x in terminal_lines(report, verbose=v)] for v in (False, True))
    assert "... and 17 more lines, under --verbose" in short and "step 8" not in short
    assert "step 24" in whole


def test_require_proof_says_that_it_passes_over_the_steps_of_a_paper():
    def status(verdict, require_proof):
        step = Result(id="a", statement="x < 0", verdict=verdict, inferred=True)
        report = Report([replace(step, links=[step])], links={})
        return Review(report).status(require_proof=require_proof)

    assert status("skipped", True) == ["--require-proof counts only annotated displays."]
    assert status("skipped", False) == status("proved", True) == []
