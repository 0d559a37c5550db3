"""The findings as Markdown, to paste into a review."""

from collections import defaultdict

from lemmacheck.proofs_checks.results.notebook import bullets, code, escape
from lemmacheck.proofs_checks.results.report import Report
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import (
    Detail,
    details,
    hypotheses,
    is_typed,
    size_text,
    standings,
)
from lemmacheck.reports.outline import NOT_IN_A_FINDING, Outline, finding_asides


def to_markdown(report: Report, *, require_proof: bool = False) -> str:
    """The findings of a report, the weightiest first, in a form to paste into a review."""
    outline = Outline(report)
    lines = ["## Findings", "", " ".join(outline.summary(require_proof=require_proof)), ""]
    findings = outline.findings()
    for number, result in enumerate(findings, 1):
        lines += _finding(outline, number, result)
    skipped = [
        result for result in report if result.verdict == "skipped" and result not in findings
    ]
    if not findings and len(skipped) == len(report):
        lines += ["Nothing was checked.", ""]
    elif not findings:
        lines += [f"No fault was found{' in what was checked' if skipped else ''}.", ""]
    lines += _listing("What the faults affect", _standings(outline))
    lines += _listing("Where a bound does not apply, or says nothing", _idle_bounds(report))
    lines += _listing("What was not checked", _by_reason(skipped))
    return "\n".join(lines)


def _finding(outline: Outline, number: int, result: Result) -> list[str]:
    title = f": {escape(result.title)}" if result.title else ""
    aside = escape(", ".join(finding_asides(result)))
    lines = [
        f"### {number}. {code(result.id)}{title}",
        "",
        f"**{result.verdict.capitalize()}**{f' ({aside})' if aside else ''}: {_statement(result)}",
        "",
        *bullets(details(result, without=(*NOT_IN_A_FINDING, "worst", "annotate"))),
    ]
    if corrected := outline.corrected(result):
        lines.append(f"- Corrected ({corrected.verdict}): {_statement(corrected)}")
        lines += [f"  - {code(line)}" for line in hypotheses(corrected)]
    return [*lines, ""]


def _statement(result: Result) -> str:
    return code(result.statement) if is_typed(result) else escape(result.statement)


def _standings(outline: Outline) -> list[Detail]:
    return [
        Detail(result.id, tuple(standing["text"] for standing in standings(result)))
        for statements in outline.papers.values()
        for result in statements
    ]


def _idle_bounds(report: Report) -> list[Detail]:
    def idle(result: Result) -> tuple[str, ...]:
        sizes = [size for size in result.sizes if False in (size["met"], size["informative"])]
        return tuple(map(size_text, sizes))

    return [Detail(result.id, idle(result)) for result in report]


def _by_reason(skipped: list[Result]) -> list[Detail]:
    ids = defaultdict(list)
    for result in skipped:
        ids[result.reason or "no reason was given"].append(result.id)
    return [Detail(", ".join(names), (reason,)) for reason, names in ids.items()]


def _listing(title: str, entries: list[Detail]) -> list[str]:
    lines = []
    for name, texts in entries:
        if texts:
            lines += [f"- {code(name)}", *(f"  - {escape(text)}" for text in texts)]
    return [f"## {title}", "", *lines, ""] if lines else []
