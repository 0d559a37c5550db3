"""The whole page: the findings first, then each paper with its graph, or else every claim."""

import base64
import hashlib
from collections import Counter
from importlib.resources import files

from lemmacheck.proofs_checks.results.report import Report
from lemmacheck.proofs_checks.results.result import Result, Verdict
from lemmacheck.reports.html.graph import dependency_graph
from lemmacheck.reports.html.items import Items
from lemmacheck.reports.html.markup import SIGNS, Content, Markup, anchor, badge, join, tag
from lemmacheck.reports.html.plots import plots_of
from lemmacheck.reports.outline import Outline

_MOST_OPENED = 12
_MEANINGS: dict[Verdict, str] = {
    "proved": "True on the whole domain.",
    "refuted": "False at an exact point of the domain, the witness.",
    "undefined": "A side has no real value at the witness.",
    "failed": "A statistical or floating-point check missed: evidence against, not a refutation.",
    "tested": "Nothing was found against it. The coverage says what was tried.",
    "skipped": "It could not be checked, or no case met its hypotheses.",
}


def to_html(report: Report, *, require_proof: bool = False, plots: bool = True) -> str:
    """A report as one self-contained page. Plots of typed claims take a moment to compute."""
    outline = Outline(report)
    items = Items(outline, plots_of(outline) if plots else {})
    sections = [_findings(outline, items)]
    sections += [_paper(outline, items, paper) for paper in outline.papers]
    style, script = (_asset(name) for name in ("page.css", "page.js"))
    body = [
        _masthead(outline, require_proof),
        tag("main", sections),
        _footer(),
        tag("script", script),
    ]
    head = [_metadata(script), tag("title", _title(outline)), tag("style", style)]
    return f"<!doctype html>\n{tag('html', tag('head', head), tag('body', body), lang='en')}\n"


def _asset(name: str) -> Markup:
    return Markup(files(__package__).joinpath(name).read_text(encoding="utf-8"))


def _metadata(script: str) -> Markup:
    """The policy lets the browser run our one script, and fetch nothing at all."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    return Markup(
        '<meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
    )


def _title(outline: Outline) -> str:
    if outline.is_audit:
        return "Audit of " + " and ".join(outline.papers)
    source = outline.report.source
    return f"Claims of {source}" if source else "Checked claims"


def _masthead(outline: Outline, require_proof: bool) -> Markup:
    counts = Counter(result.verdict for result in outline.report)
    present = [(verdict, counts[verdict]) for verdict in SIGNS if counts[verdict]]
    bar = [tag("span", class_=verdict, style=f"flex:{n}") for verdict, n in present]
    links = [tag("a", "Findings", href="#findings")]
    links += [tag("a", paper or "All claims", href=f"#{anchor(paper)}") for paper in outline.papers]
    return tag(
        "header",
        tag("p", "lemmacheck", class_="brand"),
        tag("h1", _title(outline)),
        tag("p", " ".join(outline.summary(require_proof=require_proof))),
        tag("div", bar, class_="bar", aria_hidden="true"),
        tag("nav", links),
        class_="masthead",
    )


def _findings(outline: Outline, items: Items) -> Markup:
    findings = outline.findings()
    cards = [items.finding(number, result) for number, result in enumerate(findings, 1)]
    nothing = tag("p", "No fault was found.", class_="quiet")
    return tag("section", tag("h2", "Findings"), cards or nothing, id="findings")


def _paper(outline: Outline, items: Items, paper: str) -> Markup:
    statements = outline.papers[paper]
    opened = len(outline.report) <= _MOST_OPENED
    entries = [items.entry(result, opened=opened) for result in statements]
    top = _paper_top(outline, paper, statements) if outline.is_audit else tag("h2", "All claims")
    return tag("section", top, tag("div", entries, class_="entries"), id=anchor(paper))


def _paper_top(outline: Outline, paper: str, statements: list[Result]) -> Content:
    return [tag("h2", outline.paper_title(paper)), dependency_graph(outline, statements)]


def _footer() -> Markup:
    rows = join([tag("dt", badge(name)), tag("dd", text)] for name, text in _MEANINGS.items())
    return tag("footer", tag("h2", "What the verdicts mean"), tag("dl", rows))
