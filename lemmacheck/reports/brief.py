"""One line for each alarm, in the form that editors know from compilers."""

from collections.abc import Iterator

from lemmacheck.proofs_checks.results.report import Report, is_alarm
from lemmacheck.proofs_checks.results.wording import point_text, printable


def brief_lines(report: Report) -> Iterator[str]:
    """Such as `paper.tex:12: refuted: x^2 >= x (fails at x = 1/2)`."""
    for link in (link for result in report for link in result.links or [result]):
        if is_alarm(link):
            verdict = "suspect" if link.verdict == "skipped" else link.verdict
            why = (link.suspect or {}).get("reason") or ""
            if link.witness and not why:
                why = f"at {point_text(link.witness)}"
            place = link.location or report.source or link.id
            yield printable(f"{place}: {verdict}: {link.statement}" + (f" ({why})" if why else ""))
