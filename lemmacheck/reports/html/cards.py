"""What the page says of one link: how it was read, and its proof, or its witness and repair."""

from collections.abc import Mapping
from typing import Any

from lemmacheck.proofs_checks.results.report import is_alarm
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import details
from lemmacheck.reports.html.formulas import formula, inline, with_code
from lemmacheck.reports.html.items import rows
from lemmacheck.reports.html.markup import SIGNS, Content, Markup, badge, join, tag
from lemmacheck.reports.latex import link_latex, repair_latex
from lemmacheck.reports.places import Places
from lemmacheck.reports.review import Review, mark_of

_EVIDENCE = ("for", "assuming", "witness", "sides", "no value", "holds on")
_PROOF = ("method", "proof", "coverage", "note")
_SMALL_PRINT = ("for", "assuming", "trusts", "annotate")
_STANDING = {True: "proved", False: "not itself proved"}
_KINDS = {"line": "stated in the text"}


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
        mark, name = mark_of(link), self._names[id(link)]
        facts = self._facts(link)
        sign = tag(
            "a",
            SIGNS[mark],
            id=name,
            href=f"#{name}",
            class_=f"mark {mark}",
            title=self._verdict(link),
            aria_label=f"{self._verdict(link)}, {self._review.short(link.location)}",
            data_from=" ".join(spot for _, _, spot in facts if spot) or None,
        )
        close = tag("a", "\N{MULTIPLICATION SIGN}", href="#!", class_="close", aria_label="Close")
        said = details(link, without=("meaning",)) if mark not in ("aside", "unread") else []
        told = _EVIDENCE if link.witness else ()
        small = [fact for fact in said if fact.label in _SMALL_PRINT and fact.label not in told]
        card = [
            tag("header", self._heading(link), close),
            self._body(link),
            self._argument(link, facts),
            tag("dl", rows(fact for fact in said if fact.label in _PROOF)),
            tag("details", tag("summary", "Sorts and hypotheses"), tag("dl", rows(small)))
            if small
            else None,
        ]
        return join([sign, tag("aside", card, class_=f"card {mark}")])

    def alarm(self, rank: int, link: Result) -> Markup:
        """An alarm in the list at the top."""
        heading = [tag("span", str(rank), class_="number"), self._heading(link)]
        affected = ", ".join(theorem["title"] for theorem in self._review.affected(link))
        return tag(
            "article",
            tag("header", heading, self.to(link, tag("span", "Show in the paper", class_="go"))),
            self._body(link),
            tag("p", f"It affects {affected}.", class_="quiet") if affected else None,
            class_=f"finding {mark_of(link)}",
        )

    def _verdict(self, link: Result) -> str:
        return link.role or "" if mark_of(link) == "aside" else mark_of(link)

    def _heading(self, link: Result) -> Content:
        return [
            badge(mark_of(link), self._verdict(link)),
            tag("b", self._places.title(link)),
            self.place(link.location),
            None if link.inferred else tag("span", "as annotated", class_="chip"),
        ]

    def _body(self, link: Result) -> Content:
        suspect, mark = link.suspect or {}, mark_of(link)
        if link.vars is None or mark == "unread":
            return [formula(link.latex, link.latex or link.statement), _sentence(link.reason)]
        read, mended = link_latex(link.statement, link), repair_latex(link)
        repair = suspect.get("repair")
        shown = [tag("dt", "read as"), tag("dd", formula(read, link.statement, against=mended))]
        if repair:
            shown += [
                tag("dt", "repair"),
                tag("dd", formula(mended, repair, against=read), class_="repair"),
            ]
        evidence = (
            [fact for fact in details(link) if fact.label in _EVIDENCE] if link.witness else []
        )
        return [
            tag("dl", shown, rows(evidence), class_="reading"),
            _sentence(suspect.get("reason") or link.reason),
        ]

    def _facts(self, link: Result) -> list[tuple[Mapping[str, Any], str | None, str | None]]:
        """Each fact that a link or its repair follows from, in LaTeX, and its spot in the text."""
        given = link.given or (link.suspect or {}).get("evidence", {}).get("given", [])
        typed = [(fact, link_latex(fact["statement"], link)) for fact in given]
        return [(f, latex, self._places.fact(f.get("location", ""), latex)) for f, latex in typed]

    def _argument(
        self, link: Result, facts: list[tuple[Mapping[str, Any], str | None, str | None]]
    ) -> Content:
        premises = []
        for fact, latex, spot in facts:
            place = self.place(fact.get("location"))
            kind = _STANDING.get(fact.get("proved")) or _KINDS.get(
                fact.get("kind"), fact.get("kind")
            )  # type: ignore[arg-type]
            source = [
                tag("a", place, href=f"#{spot}") if spot else place,
                f", {kind}" if kind else "",
            ]
            said = inline(latex) if latex else tag("code", fact["statement"])
            premises.append(tag("li", tag("div", said), tag("div", source, class_="where")))
        evidence = (link.suspect or {}).get("evidence", {})
        provided = link.provided or evidence.get("provided", [])
        alarms = [self._alarms[place] for place in link.rests_on if place in self._alarms]
        whose = "The repair follows" if is_alarm(link) and not link.given else "It follows"
        return [
            _listed(f"{whose} from", premises, "premises"),
            _listed("Supposed, where the text is silent", [tag("li", text) for text in provided]),
            _listed("It rests on an alarm", [tag("li", self.to(alarm)) for alarm in alarms]),
        ]


def _listed(title: str, items: list[Markup], kind: str | None = None) -> Content:
    return [tag("h4", title), tag("ul", items, class_=kind)] if items else None


def _sentence(text: str | None) -> Content:
    if not text:
        return None
    sentence = (text[0].upper() if text[:2].isalpha() or text[:2] == "a " else text[0]) + text[1:]
    return tag("p", with_code(sentence.rstrip(".") + "."), class_="why")
