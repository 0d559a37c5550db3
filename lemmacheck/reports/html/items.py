"""One result on the page: as a finding, and as an entry that opens to show everything."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from lemmacheck.proofs_checks.results.report import FAULTS, tally
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import (
    FORMULA_LABELS,
    Detail,
    count,
    details,
    indentation,
    is_starred,
    is_typed,
    place_text,
    standings,
    verdict_note,
    verdict_text,
)
from lemmacheck.reports.findings import Finding, evidence
from lemmacheck.reports.html.formulas import prose
from lemmacheck.reports.html.markup import SIGNS, Content, Markup, anchor, badge, join, tag
from lemmacheck.reports.html.mathml import typeset
from lemmacheck.reports.latex import plain_latex
from lemmacheck.reports.outline import NOT_IN_A_FINDING, Outline, finding_asides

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

    def cause(self, finding: Finding, *, opened: bool = False) -> Markup:
        """One sentence, which opens to show each result that it explains."""
        lead, outline = finding.lead, self._outline
        again = f" and {len(finding.others)} more" if finding.others else ""
        shown = [tag("span", outline.name(lead), class_="id"), f"{again}: {evidence(lead)}"]
        is_formula = is_typed(lead) and finding.text == lead.statement
        said = tag("code", finding.text) if is_formula else prose(finding.text)
        about = tag("span", said, tag("span", shown, class_="where"), class_="sentence")
        return tag(
            "details",
            tag("summary", badge(lead.verdict, None if lead.verdict in FAULTS else "note"), about),
            tag("div", map(self._finding, (lead, *finding.others)), class_="inside"),
            class_="entry",
            open="" if opened else None,
        )

    def _finding(self, result: Result) -> Markup:
        outline = self._outline
        heading = [
            badge(result.verdict, verdict_text(result)),
            tag("a", result.id, href=f"#{anchor(result.id)}", class_="id"),
            _chips(map(self._short, finding_asides(result))),
        ]
        facts = details(result, without=NOT_IN_A_FINDING)
        listed = [rows(facts), self._links("affects", outline.affected(result))]
        corrected = outline.corrected(result)
        return tag(
            "article",
            tag("header", heading),
            tag("h3", result.title) if result.title else None,
            self._body(result, listed, corrected),
            self._correction(corrected, result) if corrected else None,
            class_=f"finding {result.verdict}",
        )

    def _short(self, text: str | None) -> str | None:
        """A place without the folder of the file that was checked."""
        folder = os.path.dirname(self._outline.report.source or "")
        return text.removeprefix(folder + os.sep) if text and folder else text

    def entry(self, result: Result, *, opened: bool = False) -> Markup:
        outline = self._outline
        children = outline.children(result)
        below = {child.id for child in children}
        used = [outline.by_id[i] for i in result.uses if i in outline.by_id and i not in below]
        facts = rows(details(result, without=("standing",)))
        listed = [facts, self._standing(result), self._links("uses", used)]
        verdicts = {part.verdict for part in (result, *outline.parts(result))}
        return tag(
            "details",
            tag("summary", self._heading(result)),
            tag("div", self._body(result, listed), map(self.entry, children), class_="inside"),
            id=anchor(result.id),
            data_has=" ".join(sorted(verdicts)),
            class_="entry",
            open="" if opened else None,
        )

    def _heading(self, result: Result) -> Content:
        outline = self._outline
        parent = outline.parent(result)
        name = result.id.removeprefix(f"{parent.id}/") if parent else outline.name(result)
        remarks = [self._short(place_text(result)), verdict_note(result, surprises_only=True)]
        remarks += [_STANDINGS.get(standing["kind"]) for standing in standings(result)]
        gist = result.title or (None if outline.is_audit else result.statement)
        about = [tag("span", name, class_="id"), tag("span", gist), _chips(remarks)]
        counts = _counts(outline.parts(result))
        return [
            badge(result.verdict, verdict_text(result)),
            tag("span", about, class_="about"),
            counts,
        ]

    def _body(self, result: Result, listed: Content, against: Result | None = None) -> Markup:
        body = tag("div", tag("dl", listed), self._plots.get(result.id), class_="body")
        return join([_statement(result, against), body])

    def _standing(self, result: Result) -> Content:
        """Each id that a remark names is a link."""
        lines = []
        for standing in standings(result):
            names = {full.partition("/")[2]: full for full in standing["ids"]}
            words = re.split(r"(,? )", standing["text"])
            linked = [
                tag("a", word, href=f"#{anchor(names[word])}")
                if names.get(word) in self._outline.by_id
                else word
                for word in words
            ]
            lines.append(tag("div", linked))
        return [tag("dt", "standing"), tag("dd", lines)] if lines else None

    def _correction(self, corrected: Result, printed: Result) -> Markup:
        link = tag("a", "Corrected", href=f"#{anchor(corrected.id)}")
        said = [fact for fact in details(corrected) if fact.label in _OF_A_CORRECTION]
        return tag(
            "div",
            tag("header", link, badge(corrected.verdict, verdict_text(corrected))),
            _statement(corrected, printed),
            tag("dl", rows(said)),
            class_="correction faulty" if corrected.verdict in FAULTS else "correction",
        )

    def _links(self, label: str, results: list[Result]) -> Content:
        name = self._outline.name
        links = [
            tag("a", badge(r.verdict, name(r) + "*" * is_starred(r)), href=f"#{anchor(r.id)}")
            for r in results
        ]
        return [tag("dt", label), tag("dd", links, class_="links")] if links else None


def _latex(result: Result) -> str | None:
    return plain_latex(result.statement, result.vars) if is_typed(result) else result.latex


def _statement(result: Result, against: Result | None = None) -> Markup:
    """The statement typeset, where it can be, and always in its own words too.

    A fault and its correction are marked where they differ. Where only their hypotheses do,
    the page says so.
    """
    latex, other = _latex(result), _latex(against) if against else None
    formula = typeset(latex, against=other) if latex else None
    same = formula and latex == other and result.id.endswith("/corrected")
    note = tag("p", "The same formula, under other conditions:", class_="as-read") if same else None
    if is_typed(result):
        words = tag("p", tag("code", result.statement), class_="as-read" if formula else None)
    else:
        words = tag("p", prose(result.statement))
    unset = tag("p", tag("code", result.latex)) if result.latex and not formula else None
    shown = tag("div", formula, class_="formula") if formula else unset
    return tag("div", note, shown, words, class_="statement")


def rows(facts: Iterable[Detail]) -> Content:
    return [[tag("dt", label), tag("dd", _lines(label, texts))] for label, texts in facts]


def _lines(label: str, texts: tuple[str, ...]) -> Content:
    if label in FORMULA_LABELS:
        return [tag("div", tag("code", text)) for text in texts]
    if len(texts) == 1:
        return prose(texts[0]) if label in ("printed", "correction") else texts[0]
    return [tag("div", text, class_="line", style=_margin(text)) for text in texts]


def _margin(line: str) -> str | None:
    return f"margin-left:{len(indentation(line))}ch" if indentation(line) else None


def _counts(parts: list[Result]) -> Markup | None:
    """Of everything beneath a row."""
    if not parts:
        return None
    counts = Counter[str](part.verdict for part in parts)
    signs = [tag("b", f"{sign}{counts[v]}", class_=v) for v, sign in SIGNS.items() if counts[v]]
    return tag("span", count(len(parts), "part"), signs, class_="steps", title=tally(parts))


def _chips(texts: Iterable[str | None]) -> Content:
    return [tag("span", text, class_="chip") for text in texts if text]
