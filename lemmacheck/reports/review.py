"""A document's report as a referee reads it: the alarms by rank, and how much was checked."""

import os
from collections import Counter, defaultdict
from functools import cached_property
from itertools import takewhile
from typing import Any, Literal, NamedTuple

from lemmacheck.proofs_checks.results.report import Report, is_alarm, is_wrong
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import count
from lemmacheck.reports.outline import INTERRUPTED

# What stands beside a link. An `aside` is a definition, a hypothesis or a goal.
Mark = Literal[
    "refuted",
    "undefined",
    "suspect",
    "dismissed",
    "proved",
    "tested",
    "undecided",
    "unread",
    "aside",
]
OF_A_WITNESS = ("for", "assuming", "witness", "sides", "no value", "holds on")  # labels of details
_CAUSES = {
    "facts": "not seen to follow from the facts that were found",
    "time": "true wherever tried, but not proved in time",
    "cited": "resting on another work",
    "contradiction": "under facts that contradict each other",
    "error": "the check did not finish",
    "unread": "could not be read",
    "tested": "tested, but not proved",
    "dismissed": "dismissed in the notation file",
}


class Gap(NamedTuple):
    """Claims that have neither a proof nor an alarm, for one reason."""

    why: str
    links: list[Result]


def is_document(report: Report) -> bool:
    return report.links is not None


def mark_of(link: Result) -> Mark:
    if link.accepted:
        return "dismissed"
    if link.verdict in ("refuted", "undefined", "proved", "tested"):
        return link.verdict
    if link.suspect:
        return "suspect"
    if link.role not in (None, "claim"):
        return "aside"
    return "unread" if link.cause == "unread" else "undecided"


class Review:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.links = [link for result in report for link in result.links]
        self.claims = [link for link in self.links if mark_of(link) != "aside"]
        self.alarms = sorted(filter(is_alarm, self.links), key=lambda link: -_score(link))
        self.theorems: list[dict[str, Any]] = report.graph or []
        self.by_id = {theorem["id"]: theorem for theorem in self.theorems}
        # What was never read, such as a missing file, and annotated displays that got another
        # verdict than they expected.
        self.unread = [r for r in report if not r.links and (r.cause == "unread" or not r.inferred)]
        self.surprises = [r for r in report if is_wrong(r) and not any(map(is_alarm, r.links))]

    @cached_property
    def _folder(self) -> str:
        places = [r.location for r in (*self.report, *self.links) if r.location]
        levels = zip(*(place.split(os.sep)[:-1] for place in places), strict=False)
        shared = takewhile(lambda names: len(set(names)) == 1, levels)
        return "".join(names[0] + os.sep for names in shared)

    def short(self, location: str | None) -> str:
        """A location without the folder that all of them share."""
        return (location or "").removeprefix(self._folder)

    def theorem(self, link: Result) -> str | None:
        """Such as `Lemma 3`, for a link in that lemma or in its proof."""
        return self.by_id.get(link.within or "", {}).get("title")

    def affected(self, alarm: Result) -> list[dict[str, Any]]:
        """The other statements whose proofs use this link, at any remove."""
        return [theorem for theorem in self.theorems if alarm.location in theorem["rests_on"]]

    def gaps(self) -> list[Gap]:
        """The largest first."""
        groups: dict[str, list[Result]] = defaultdict(list)
        for link in self.claims:
            if (mark := mark_of(link)) != "proved" and not is_alarm(link):
                known = _CAUSES.get(mark) or _CAUSES.get(link.cause or "")
                groups[known or link.reason or "no reason was given"].append(link)
        gaps = [Gap(why, links) for why, links in groups.items()]
        return sorted(gaps, key=lambda gap: -len(gap.links))

    def coverage(self) -> str:
        """One sentence that cannot be taken for a clean bill of health."""
        total, alarms = len(self.claims), len(self.alarms)
        if not total:
            return "Nothing was checked: no display claims an equation or an inequality."
        proved = sum(link.verdict == "proved" for link in self.claims)
        left = total - proved - alarms
        steps = count(total, "displayed step")
        raised = {0: "none raises an alarm", 1: "1 raises an alarm"}.get(alarms)
        rest = (
            f"{left} ({_share(left, total)}) {_was(left)} not decided"
            if left
            else "none is undecided"
        )
        return (
            f"Of {steps}, {proved} {_was(proved)} proved, "
            f"{raised or f'{alarms} raise an alarm'}, and {rest}."
        )

    def limits(self) -> list[str]:
        """What lies outside that count."""
        lines = [
            "Each step is taken given those before it. Words and inline formulas are not checked."
        ]
        if self.unread:
            parts = count(len(self.unread), "part")
            lines.append(f"{parts} of the source {_was(len(self.unread))} not read.")
        if self.report.interrupted:
            lines.append(INTERRUPTED)
        return lines

    def status(self, *, require_proof: bool = False) -> list[str]:
        """Why the exit status is what it is, where that may surprise."""
        lines = []
        if wrong := sum(is_wrong(result, require_proof=require_proof) for result in self.report):
            verb = "counts" if wrong == 1 else "count"
            lines.append(f"{count(wrong, 'result')} {verb} as wrong.")
        if require_proof and any(
            link.inferred and link.verdict != "proved" for link in self.claims
        ):
            lines.append("--require-proof counts only annotated displays.")
        if any(alarm.inferred for alarm in self.alarms) and not self.report.strict:
            lines.append("Without --strict, only annotated displays change the exit status.")
        return lines


def reasons(links: list[Result]) -> list[tuple[str, list[Result]]]:
    """Links by their own reasons, the commonest first."""
    counts = Counter(link.reason or "" for link in links)
    return [
        (reason, [link for link in links if (link.reason or "") == reason])
        for reason, _ in counts.most_common()
    ]


def _score(alarm: Result) -> float:
    return 1.0 if alarm.verdict != "skipped" else float((alarm.suspect or {}).get("score", 0))


def _was(number: int) -> str:
    return "was" if number == 1 else "were"


def _share(part: int, whole: int) -> str:
    """Never 0% for some, nor 100% for less than all."""
    return f"{min(max(round(100 * part / whole), 1), 99 + (part == whole))}%"
