"""One result on the page: as a finding, and as an entry that opens to show everything."""

from collections import Counter
from collections.abc import Iterable, Mapping

from lemmacheck.proofs_checks.results.notebook import statement_latex
from lemmacheck.proofs_checks.results.report import FAULTS, tally
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import (
    FORMULA_LABELS,
    Detail,
    details,
    indentation,
    is_typed,
    place_text,
    standings,
    verdict_note,
)
from lemmacheck.reports.html.markup import SIGNS, Content, Markup, anchor, badge, join, tag
from lemmacheck.reports.html.mathml import typeset
from lemmacheck.reports.outline import NOT_IN_A_FINDING, Outline, count, finding_asides

_OF_A_CORRECTION = ("for", "assuming", "method", "coverage", "reason")
_STANDINGS = {
    "rests-on-refuted": "rests on a refuted step",
    "holds-despite-proof": "holds, but its proof fails",
    "holds-despite-scan": "holds, but the scan garbles its proof",
    "too-weak": "too weak for its use",
    "sound-once-corrected": "sound once corrected",
}


class Items:
    """Writes the results of one report, given the plot of each that has one."""

    def __init__(self, outline: Outline, plots: Mapping[str, Markup]) -> None:
        self._outline, self._plots = outline, plots

    def finding(self, number: int, result: Result) -> Markup:
        outline = self._outline
        heading = [
            tag("span", str(number), class_="number"),
            badge(result.verdict),
            tag("a", result.id, href=f"#{anchor(result.id)}", class_="id"),
            _chips(finding_asides(result)),
        ]
        facts = details(result, without=NOT_IN_A_FINDING)
        rows = [_rows(facts), self._links("affects", outline.affected(result))]
        corrected = outline.corrected(result)
        return tag(
            "article",
            tag("header", heading),
            tag("h3", result.title) if result.title else None,
            self._body(result, rows),
            self._correction(corrected) if corrected else None,
            class_=f"finding {result.verdict}",
        )

    def entry(self, result: Result, *, opened: bool = False) -> Markup:
        outline = self._outline
        children = outline.children(result)
        below = {child.id for child in children}
        used = [outline.by_id[i] for i in result.uses if i in outline.by_id and i not in below]
        rows = [_rows(details(result)), self._links("uses", used)]
        return tag(
            "details",
            tag("summary", self._heading(result)),
            tag("div", self._body(result, rows), map(self.entry, children), class_="inside"),
            id=anchor(result.id),
            class_="entry",
            open="" if opened else None,
        )

    def _heading(self, result: Result) -> Content:
        outline = self._outline
        parent, steps = outline.parent(result), outline.steps(result)
        name = result.id.removeprefix(f"{parent.id}/") if parent else outline.name(result)
        remarks = [place_text(result), verdict_note(result, surprises_only=True)]
        remarks += [_STANDINGS.get(standing["kind"]) for standing in standings(result)]
        gist = result.title or (None if outline.is_audit else result.statement)
        about = [tag("span", name, class_="id"), tag("span", gist), _chips(remarks)]
        return [badge(result.verdict), tag("span", about, class_="about"), _step_counts(steps)]

    def _body(self, result: Result, rows: Content) -> Markup:
        plot = self._plots.get(result.id)
        return join([_statement(result), tag("div", tag("dl", rows), plot, class_="body")])

    def _correction(self, corrected: Result) -> Markup:
        link = tag("a", "Corrected", href=f"#{anchor(corrected.id)}")
        said = [fact for fact in details(corrected) if fact.label in _OF_A_CORRECTION]
        return tag(
            "div",
            tag("header", link, badge(corrected.verdict)),
            _statement(corrected),
            tag("dl", _rows(said)),
            class_="correction faulty" if corrected.verdict in FAULTS else "correction",
        )

    def _links(self, label: str, results: list[Result]) -> Content:
        links = [
            tag("a", badge(r.verdict, self._outline.name(r)), href=f"#{anchor(r.id)}")
            for r in results
        ]
        return [tag("dt", label), tag("dd", links, class_="links")] if links else None


def _statement(result: Result) -> Markup:
    """The statement typeset, where it can be, and always in its own words too."""
    latex = statement_latex(result)
    formula = typeset(latex) if latex else None
    if is_typed(result):
        words = tag("p", tag("code", result.statement), class_="as-read" if formula else None)
    else:
        words = tag("p", result.statement)
    unset = tag("p", tag("code", result.latex)) if result.latex and not formula else None
    shown = tag("div", formula, class_="formula") if formula else unset
    return tag("div", shown, words, class_="statement")


def _rows(facts: Iterable[Detail]) -> Content:
    return [[tag("dt", label), tag("dd", _lines(label, texts))] for label, texts in facts]


def _lines(label: str, texts: tuple[str, ...]) -> Content:
    if label in FORMULA_LABELS:
        return [tag("div", tag("code", text)) for text in texts]
    if len(texts) == 1:
        return texts[0]
    return [tag("div", text, class_="line", style=_margin(text)) for text in texts]


def _margin(line: str) -> str | None:
    return f"margin-left:{len(indentation(line))}ch" if indentation(line) else None


def _step_counts(steps: list[Result]) -> Markup | None:
    if not steps:
        return None
    counts = Counter(step.verdict for step in steps)
    signs = [tag("b", f"{sign}{counts[v]}", class_=v) for v, sign in SIGNS.items() if counts[v]]
    return tag("span", count(len(steps), "step"), signs, class_="steps", title=tally(steps))


def _chips(texts: Iterable[str | None]) -> Content:
    return [tag("span", text, class_="chip") for text in texts if text]
