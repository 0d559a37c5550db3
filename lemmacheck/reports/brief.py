"""One line for each alarm, in the form that editors know from compilers."""

from collections.abc import Iterator

from lemmacheck.proofs_checks.results.report import Report, is_alarm, is_wrong
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import printable, verdict_note, witness_text


def brief_lines(report: Report, *, require_proof: bool = False) -> Iterator[str]:
    """Such as `paper.tex:12: refuted: x^2 >= x (at x = 1/2)`. Whatever exits with 1 has a line."""
    for result in report:
        shown = [link for link in result.links or [result] if is_alarm(link)]
        if not shown and is_wrong(result, require_proof=require_proof):
            shown = [result]
        for link in shown:
            verdict = "suspect" if link.suspect and link.verdict == "skipped" else link.verdict
            place, why = link.location or report.source or link.id, "; ".join(_why(link))
            text = f"{link.statement} ({why})" if why else link.statement
            yield printable(f"{place}: {verdict}: {why if verdict == 'suspect' and why else text}")


def _why(link: Result) -> Iterator[str]:
    if link.witness:
        yield f"at {witness_text(link)}"
    if reason := (link.suspect or {}).get("reason") or link.reason:
        yield reason
    if link.expect not in (None, link.verdict):
        yield verdict_note(link)
