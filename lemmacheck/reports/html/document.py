"""The page of a document: its alarms, a table of its theorems, and the paper itself, marked up."""

import os
from collections import Counter
from typing import Any

from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import count, verdict_note
from lemmacheck.reports.html.cards import Cards
from lemmacheck.reports.html.formulas import with_formulas
from lemmacheck.reports.html.frame import bar, whole_page
from lemmacheck.reports.html.markup import Content, Markup, badge, tag
from lemmacheck.reports.html.paper import Typesetter
from lemmacheck.reports.places import Places
from lemmacheck.reports.review import Review, mark_of, reasons
from lemmacheck.theory.documents.tree import plain

_MEANINGS = {
    "refuted": "False at an exact point, the witness.",
    "undefined": "A side has no real value at the witness.",
    "suspect": "Probably a slip, though not shown to be false.",
    "proved": "It follows from the lines that it names. A dashed tick uses an unproved line.",
    "tested": "Nothing was found against it, but it was not proved.",
    "undecided": "It was read, and neither proved nor faulted. It may be right or wrong.",
    "unread": "It could not be read, so nothing is known of it.",
    "dismissed": "An alarm that the notation file has dismissed.",
    "aside": "A definition, a hypothesis or a goal, with nothing to check.",
}
_MOST_PLACES = 8


def document_page(review: Review, *, require_proof: bool) -> str:
    places = Places(review)
    cards, document = Cards(review, places), places.document
    name = os.path.basename(os.path.normpath(review.report.source or "")) or "The document"
    index = {"alarms": "Alarms", "theorems": "Theorems", "open": "Not decided", "paper": "Paper"}
    sections = {
        "alarms": _alarms(review, cards),
        "theorems": _theorems(review, cards, places),
        "open": _not_checked(review, cards),
    }
    overview = [
        tag("section", tag("h2", index[place]), content, id=place, class_="overview")
        for place, content in sections.items()
        if content
    ]
    status = review.status(require_proof=require_proof) if review.surprises or require_proof else []
    title = plain(document.title) if document else ""
    return whole_page(
        title or name,
        [
            tag("p", review.coverage(), class_="lead"),
            tag("p", " ".join([*review.limits(), *status]), class_="quiet"),
        ],
        heading=with_formulas(title),
        counts=Counter(map(mark_of, review.links)),
        meanings=_MEANINGS,
        index={place: text for place, text in index.items() if sections.get(place, True)},
        sections=[overview, _paper(review, places, cards)],
        kind="document",
    )


def _alarms(review: Review, cards: Cards) -> Content:
    surprises = [
        tag("p", badge(r.verdict), f" {r.id} ", cards.place(r.location), f": {_surprise(r)}")
        for r in review.surprises
    ]
    if not review.alarms:
        said = "No alarm was raised. That says nothing of the steps that were not decided."
        return [tag("p", said if review.gaps() else "No alarm was raised."), surprises]
    inferred = (
        "The likeliest come first. Hypotheses were inferred from the text, and the author may "
        "have meant others, so compare each reading with the paper."
    )
    return [
        tag("p", inferred, class_="total") if any(a.inferred for a in review.alarms) else None,
        [cards.alarm(rank, alarm) for rank, alarm in enumerate(review.alarms, 1)],
        surprises,
    ]


def _surprise(result: Result) -> str:
    return "; ".join(filter(None, [verdict_note(result), result.reason]))


def _theorems(review: Review, cards: Cards, places: Places) -> Content:
    marks: dict[str | None, Counter[str]] = {t["id"]: Counter() for t in review.theorems}
    loose = Counter[str]()
    for link in review.claims:
        marks.get(link.within, loose)[mark_of(link)] += 1
    rows = [
        _row(_name(theorem, places), marks[theorem["id"]], _standing(theorem, review, cards))
        for theorem in review.theorems
    ]
    if not rows:
        return None
    rows += [_row("Outside any proof", loose, None)] * bool(loose)
    head = tag("tr", tag("th", "statement"), tag("th", "steps proved", colspan=2), tag("th"))
    return tag("table", tag("thead", head), tag("tbody", rows), class_="theorems")


def _name(theorem: dict[str, Any], places: Places) -> Content:
    target = places.statement(theorem["location"])
    title = tag("a", theorem["title"], href=f"#{target}") if target else theorem["title"]
    proof = places.proof(theorem["location"])
    return [
        [title, " ", tag("span", with_formulas(theorem["name"]), class_="quiet")],
        [" ", tag("a", "proof", href=f"#{proof}", class_="go")] if proof else None,
    ]


def _row(name: Content, marks: Counter[str], standing: Content) -> Markup:
    total = marks.total()
    proved = f"{marks['proved']} of {total}" if total else "no steps"
    cells = [bar({mark: marks[mark] for mark in sorted(_MEANINGS, key="proved".__ne__)}), standing]
    return tag("tr", tag("td", name), tag("td", proved), [tag("td", cell) for cell in cells])


def _standing(theorem: dict[str, Any], review: Review, cards: Cards) -> Content:
    def alarms(locations: list[str]) -> Content:
        ranked = enumerate(review.alarms, 1)
        return [
            [" ", cards.to(alarm, badge(mark_of(alarm), f"alarm {rank}"))]
            for rank, alarm in ranked
            if alarm.location in locations
        ]

    resting = [" rests on", alarms(theorem["rests_on"])] if theorem["rests_on"] else None
    return [alarms(theorem["alarms"]), resting]


def _not_checked(review: Review, cards: Cards) -> Content:
    def line(why: str, links: list[Result]) -> Content:
        shown = [[cards.to(link), " "] for link in links[:_MOST_PLACES]]
        more = f"and {len(links) - _MOST_PLACES} more" if len(links) > _MOST_PLACES else None
        where = tag("div", shown, more, class_="where")
        return [tag("b", count(len(links), "step")), f": {why}.", where]

    rows = []
    for why, links in review.gaps():
        if mark_of(links[0]) == "unread":
            causes = tag("ul", [tag("li", line(*pair)) for pair in reasons(links)])
            summary = tag("summary", tag("span", tag("b", count(len(links), "step")), f": {why}."))
            rows.append(tag("li", tag("details", summary, causes)))
        else:
            rows.append(tag("li", line(why, links)))
    for part in review.unread:
        rows.append(
            tag("li", tag("b", "Not read"), f", at {review.short(part.location)}: {part.reason}")
        )
    return tag("ul", rows, class_="gaps") if rows else None


def _paper(review: Review, places: Places, cards: Cards) -> Markup:
    """A link that has no place in the text, since the source has changed, is listed after it."""
    setter = Typesetter(places, cards)
    parts: list[Content] = [tag("h2", "The paper")]
    if places.document:
        hint = "Choose a mark to see how that step was read, and what it follows from."
        parts += [tag("p", hint, class_="total"), setter.contents(), setter.body()]
    if lost := [link for link in review.links if not places.has(link)]:
        said = "The source is gone or has changed since the check, so these steps stand apart."
        parts += [
            tag("p", said, class_="total"),
            tag("div", map(setter.alone, lost), class_="text"),
        ]
    return tag("section", parts, id="paper", class_="filtered")
