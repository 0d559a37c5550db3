"""What the page says of one link: how it was read, and its proof, or its witness and repair."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import details
from lemmacheck.reports.html.formulas import formula, inline
from lemmacheck.reports.html.items import rows
from lemmacheck.reports.html.markup import SIGNS, Content, Markup, badge, join, tag
from lemmacheck.reports.latex import LinkLatex
from lemmacheck.reports.letters import AS_NAMED
from lemmacheck.reports.places import Places, likeness
from lemmacheck.reports.review import OF_A_WITNESS, Review, mark_of

_REMARKS = ("coverage", "note")
_SMALL_PRINT = ("for", "assuming", "method", "trusts", "annotate")
_STANDING: dict[bool | None, str] = {True: "proved", False: "not itself proved"}
_ALIKE = 0.75  # a reading this like the written formula can stand for it in the list of alarms
_KINDS = {"line": "stated in the text"}
_NAMED = "Typewriter type marks a term that was taken as an unknown, or a letter's second meaning."


class Premise(NamedTuple):
    fact: Mapping[str, Any]
    latex: str | None
    spot: str | None  # its name in the text


class Cards:
    def __init__(self, review: Review, places: Places) -> None:
        self._review, self._places = review, places
        self._names = {id(link): f"link-{n}" for n, link in enumerate(review.links, 1)}
        self._alarms = {alarm.location: alarm for alarm in review.alarms}

    def to(self, link: Result, text: Content = None) -> Markup:
        """A way to a link in the text."""
        return tag("a", text or self.place(link.location), href=f"#{self._names[id(link)]}")

    def place(self, location: str | None) -> Markup:
        folder, slash, name = self._review.short(location).rpartition("/")
        return tag("span", folder + slash, tag("span", name), class_="place")

    def mark(self, link: Result) -> Markup:
        """The sign beside a link, and the card that choosing it shows."""
        mark, name, writer = mark_of(link), self._names[id(link)], LinkLatex(link)
        premises = self._premises(link, writer)
        sign = tag(
            "a",
            SIGNS[mark],
            id=name,
            href=f"#{name}",
            class_=f"mark {mark}" + " conditional" * _is_conditional(link),
            title=self._verdict(link),
            aria_label=f"{self._verdict(link)}, {self._review.short(link.location)}",
            data_from=" ".join(premise.spot for premise in premises if premise.spot) or None,
        )
        close = tag("a", "\N{MULTIPLICATION SIGN}", href="#!", class_="close", aria_label="Close")
        card = [
            tag("header", self._heading(link), close),
            self._body(link, writer),
            self._argument(link, premises, writer),
            _small_print(link) if mark not in ("aside", "unread") else None,
        ]
        return join([sign, tag("aside", card, class_=f"card {mark}")])

    def alarm(self, rank: int, link: Result) -> Markup:
        """An alarm in the list at the top."""
        heading = [tag("span", str(rank), class_="number"), self._heading(link)]
        writer = LinkLatex(link)
        is_alike = likeness(link.latex or "", writer.formula(link.statement) or "") > _ALIKE
        written = [tag("dt", "written"), tag("dd", formula(link.latex, link.latex or ""))]
        affected = ", ".join(theorem["title"] for theorem in self._review.affected(link))
        return tag(
            "article",
            tag("header", heading, self.to(link, tag("span", "Show in the paper", class_="go"))),
            tag("dl", written, class_="reading" + " in-print" * is_alike),
            self._body(link, writer),
            tag("p", f"It affects {affected}.", class_="quiet") if affected else None,
            class_=f"finding {mark_of(link)}",
        )

    def _verdict(self, link: Result) -> str:
        if link.verdict == "proved" and link.given:
            return "follows from an unproved line" if _is_conditional(link) else "follows"
        return link.role or "" if mark_of(link) == "aside" else mark_of(link)

    def _heading(self, link: Result) -> Content:
        return [
            badge(mark_of(link), self._verdict(link)),
            tag("b", self._places.title(link)),
            self.place(link.location),
            None if link.inferred else tag("span", "as annotated", class_="chip"),
        ]

    def _body(self, link: Result, writer: LinkLatex) -> Content:
        suspect = link.suspect or {}
        why = _sentence(suspect.get("reason") or link.reason, writer)
        if link.vars is None or mark_of(link) == "unread":
            return [formula(link.latex, link.latex or link.statement), why]
        read, mended = writer.formula(link.statement), writer.repair()
        shown = [tag("dt", "read as"), tag("dd", formula(read, link.statement, against=mended))]
        if repair := suspect.get("repair"):
            shown += [
                tag("dt", "repair"),
                tag("dd", formula(mended, repair, against=read), class_="repair"),
            ]
        evidence = (
            [one for one in details(link) if one.label in OF_A_WITNESS] if link.witness else []
        )
        return [
            tag("dl", shown, rows(evidence), class_="reading"),
            why,
            tag("p", _NAMED, class_="where") if AS_NAMED in (read or "") else None,
        ]

    def _premises(self, link: Result, writer: LinkLatex) -> list[Premise]:
        """The facts that a link or its repair follows from."""
        typed = [(fact, writer.formula(fact["statement"])) for fact in _proven(link, "given")]
        return [
            Premise(fact, latex, self._places.fact(fact.get("location", ""), latex))
            for fact, latex in typed
        ]

    def _argument(self, link: Result, premises: list[Premise], writer: LinkLatex) -> Content:
        listed = []
        for fact, latex, spot in premises:
            place, kind = self.place(fact.get("location")), fact.get("kind", "")
            kind = _STANDING.get(fact.get("proved")) or _KINDS.get(kind, kind)
            source = [tag("a", place, href=f"#{spot}") if spot else place, kind and f", {kind}"]
            said = inline(latex) if latex else _typed([*writer.pieces(fact["statement"])])
            listed.append([tag("div", said), tag("div", source, class_="where")])
        told = {premise.fact["statement"] for premise in premises}
        proof = [list(writer.pieces(line)) for line in _proven(link, "proof")]
        if proof and all(len(line) == 1 and line[0][0] in told for line in proof):
            proof = [[("Combine these, and multiply out.", None)]]
        provided = [list(writer.pieces(line)) for line in _proven(link, "provided")]
        alarms = [self._alarms[place] for place in link.rests_on if place in self._alarms]
        repaired = link.suspect and link.verdict != "proved"
        return [
            _listed(
                "The repair follows from" if repaired else "It follows from", listed, "premises"
            ),
            _listed("Supposed, where the text is silent", [*map(_typed, provided)]),
            _listed("Proof of the repair" if repaired else "Proof", [*map(_typed, proof)], "proof"),
            _listed("It rests on an alarm", [self.to(alarm) for alarm in alarms]),
        ]


def _is_conditional(link: Result) -> bool:
    return link.verdict == "proved" and any(fact.get("proved") is False for fact in link.given)


def _proven(link: Result, key: str) -> list[Any]:
    """A part of a link's proof, or else of its repair's."""
    return list(getattr(link, key) or (link.suspect or {}).get("evidence", {}).get(key) or [])


def _small_print(link: Result) -> Content:
    said = details(link, without=("meaning", *(OF_A_WITNESS if link.witness else ())))
    small = [tag("dt", "statement"), tag("dd", tag("code", link.statement))]
    return [
        tag("dl", rows(fact for fact in said if fact.label in _REMARKS)),
        tag(
            "details",
            tag("summary", "Exactly what was checked"),
            tag("dl", small, rows(fact for fact in said if fact.label in _SMALL_PRINT)),
        ),
    ]


def _listed(title: str, items: list[Any], kind: str | None = None) -> Content:
    listed = tag("ul", [tag("li", item) for item in items], class_=kind)
    return [tag("h4", title), listed] if items else None


def _typed(pieces: list[tuple[str, str | None]]) -> Content:
    return [
        inline(latex) if latex else tag("code", text) if text.endswith(" ...") else text
        for text, latex in pieces
    ]


def _sentence(text: str | None, writer: LinkLatex) -> Content:
    """The plain syntax stands between backticks."""
    if not text:
        return None

    def quoted(part: str) -> Markup:
        latex = writer.formula(part)
        return inline(latex) if latex else tag("code", part)

    sentence = (text[0].upper() if text[:2].isalpha() or text[:2] == "a " else text[0]) + text[1:]
    parts = (sentence.rstrip(".") + ".").split("`")
    return tag("p", [quoted(p) if i % 2 else p for i, p in enumerate(parts)], class_="why")
