"""The page of an audit or of claims: the findings first, and then every result."""

from collections import Counter

from lemmacheck.proofs_checks.results.report import Report, tally
from lemmacheck.reports.findings import HEADINGS, Finding, findings
from lemmacheck.reports.html.document import document_page
from lemmacheck.reports.html.frame import whole_page
from lemmacheck.reports.html.graph import dependency_graph
from lemmacheck.reports.html.items import Items
from lemmacheck.reports.html.markup import Content, Markup, anchor, tag
from lemmacheck.reports.html.plots import plots_of
from lemmacheck.reports.outline import Outline
from lemmacheck.reports.review import Review, is_document

_MOST_OPENED = 12
_MEANINGS = {
    "proved": "True on the whole domain.",
    "refuted": "False at an exact point of the domain, the witness.",
    "undefined": "A side has no real value at the witness.",
    "failed": "A statistical or floating-point check missed: evidence against, not a refutation.",
    "tested": "Nothing was found against it. The coverage says what was tried.",
    "skipped": "It could not be checked, or no case met its hypotheses.",
}
_INFERRED = (
    "Hypotheses are called inferred where they were read from the text around a formula, and not "
    "stated for it. The author may have meant others."
)
_SCAN = (
    "This audit was written from a scan or a transcription, which is the likelier cause of these."
)


def to_html(report: Report, *, require_proof: bool = False, plots: bool = True) -> str:
    """A report as one self-contained page. Plots of typed claims take a moment to compute.

    The page of a document shows the paper itself, which is read again from `report.source`.
    """
    if is_document(report):
        return document_page(Review(report), require_proof=require_proof)
    outline = Outline(report)
    items = Items(outline, plots_of(outline) if plots else {})
    inferred = any(result.inferred for result in report)
    return whole_page(
        _title(outline),
        [
            tag("p", " ".join(outline.summary(require_proof=require_proof)), class_="lead"),
            tag("p", _INFERRED, class_="quiet") if inferred else None,
        ],
        counts=Counter(result.verdict for result in report),
        meanings=_MEANINGS,
        index={"findings": "Findings"} | {anchor(p): p or "All claims" for p in outline.papers},
        sections=[_findings(outline, items), [_paper(outline, items, p) for p in outline.papers]],
        kind="results",
    )


def _title(outline: Outline) -> str:
    if outline.is_audit:
        return "Audit of " + " and ".join(outline.papers)
    source = outline.report.source
    return f"Claims of {source}" if source else "Checked claims"


def _findings(outline: Outline, items: Items) -> Markup:
    found = findings(outline)
    lists: Content = [
        _of_paper(outline, items, paper, [f for f in found if outline.paper(f.lead) == paper])
        for paper in outline.papers
    ]
    if not found:
        checked = any(result.verdict != "skipped" for result in outline.report)
        said = "No fault was found in what was checked." if checked else "Nothing was checked."
        lists = tag("p", said, class_="quiet")
    return tag("section", tag("h2", "Findings"), lists, id="findings", class_="overview")


def _of_paper(outline: Outline, items: Items, paper: str, found: list[Finding]) -> Content:
    """Each finding is one sentence, which opens to show the results behind it."""
    opened = len(outline.findings()) <= _MOST_OPENED and not outline.is_audit
    parts = [tag("h3", outline.paper_title(paper))] if paper and found else []
    for group, heading in HEADINGS.items():
        if rows := [items.cause(one, opened=opened) for one in found if one.group == group]:
            parts += [tag("h4", heading)] * (group != "main")
            parts += [tag("p", _SCAN, class_="quiet")] * (group == "scan")
            parts.append(tag("div", rows, class_="entries"))
    return parts


def _paper(outline: Outline, items: Items, paper: str) -> Markup:
    statements = outline.papers[paper]
    opened = len(outline.report) <= _MOST_OPENED
    entries = [items.entry(result, opened=opened) for result in statements]
    top = [tag("h2", outline.paper_title(paper) or "All claims")]
    if outline.is_audit:
        checks = [result for result in outline.report if outline.paper(result) == paper]
        top.append(
            tag("p", f"Its statements and all their parts: {tally(checks)}.", class_="total")
        )
        top.append(dependency_graph(outline, statements))
    listed = tag("div", entries, class_="entries")
    return tag("section", top, listed, id=anchor(paper), class_="filtered")
