"""The report for a terminal: claims in full, and a document or an audit in a screen or two."""

from collections.abc import Iterator
from dataclasses import replace

from lemmacheck.proofs_checks.results.report import Report
from lemmacheck.proofs_checks.results.wording import details, place_text, verdict_note
from lemmacheck.reports.outline import Outline
from lemmacheck.reports.review import Review, is_document
from lemmacheck.reports.screen import Line
from lemmacheck.reports.terminal.audit import audit_lines
from lemmacheck.reports.terminal.blocks import block
from lemmacheck.reports.terminal.document import document_lines

SHORT_AUDIT = 12  # an audit of at most this many checks is shown in full
SHORT_PROOF = 8  # lines of each of its proofs


def terminal_lines(
    report: Report, *, verbose: bool = False, require_proof: bool = False
) -> Iterator[Line]:
    if is_document(report):
        yield from document_lines(Review(report), verbose=verbose, require_proof=require_proof)
        return
    outline = Outline(report)
    in_short = outline.is_audit and not verbose and len(report) > SHORT_AUDIT
    if in_short:
        yield from audit_lines(outline)
    else:
        for result in report:
            if outline.is_audit and not verbose and (more := len(result.proof) - SHORT_PROOF) > 1:
                rest = f"... and {more} more lines, under --verbose"
                result = replace(result, proof=[*result.proof[:SHORT_PROOF], rest])
            yield from block(result, details(result), [place_text(result), verdict_note(result)])
    for sentence in outline.summary(require_proof=require_proof):
        yield Line(text=sentence, text_style="bold")
    if in_short:
        yield Line(text="--only ID shows one check in full; --verbose and --html show them all.")
