"""An audit in a screen or two: a sentence for each cause, and then what holds."""

from collections.abc import Iterator

from lemmacheck.proofs_checks.results.report import FAULTS, UNDECIDED
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import verdict_text
from lemmacheck.reports.findings import HEADINGS, Finding, evidence, findings
from lemmacheck.reports.outline import Outline
from lemmacheck.reports.screen import Line
from lemmacheck.reports.terminal.blocks import section, some, style, verdict_line

_MOST_NAMED = 3


def audit_lines(outline: Outline) -> Iterator[Line]:
    found = findings(outline)
    surprises = [finding for finding in found if finding.group == "surprise"]
    yield from section(HEADINGS["surprise"], _numbered(outline, surprises))
    for paper, statements in outline.papers.items():
        title = outline.paper_title(paper)
        own = [finding for finding in found if outline.paper(finding.lead) == paper]
        heading = paper if title == paper else f"{paper}: {title}"
        yield from section(heading, _paper(outline, own, statements))
    scan = [f"{one.lead.id}: {one.text}" for one in found if one.group == "scan"]
    yield from section(HEADINGS["scan"], (Line("  ", text, hang=2) for text in scan))


def _paper(outline: Outline, found: list[Finding], statements: list[Result]) -> Iterator[Line]:
    yield from _numbered(outline, [finding for finding in found if finding.group == "main"])
    for i, (text, lead, *_) in enumerate(one for one in found if one.group == "minor"):
        said = text if lead.headline else f"{outline.name(lead)}: {text}"
        yield Line(f"  {'' if i else 'smaller':<10}", said, "dim", hang=2)
    for verdict in (*FAULTS, "proved", "proved*", *UNDECIDED):
        if names := [_name(outline, r) for r in statements if verdict_text(r) == verdict]:
            yield verdict_line(verdict, ", ".join(names), "  ")
    parts = [part for result in statements for part in outline.parts(result)]
    if names := [outline.name(part) for part in parts if part.verdict == "skipped"]:
        yield Line(f"  {'unchecked':<10}", some(names, _MOST_NAMED), style("skipped"))


def _name(outline: Outline, result: Result) -> str:
    is_garbled = result.origin == "transcription" and result.verdict in FAULTS
    return outline.name(result) + " (as scanned)" * is_garbled


def _numbered(outline: Outline, found: list[Finding]) -> Iterator[Line]:
    for number, (text, lead, others, group) in enumerate(found, 1):
        name = lead.id if group == "surprise" else outline.name(lead)
        again = f" (and {len(others)} more)" if others else ""
        yield Line(f"{number:>3}. ", text, style(lead.verdict))
        yield Line("     ", f"{name}{again}: {evidence(lead)}", text_style="dim")
