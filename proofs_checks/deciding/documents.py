"""`check` on a document: every link gets a result, and each display gathers those of its links."""

from __future__ import annotations

import itertools
import os
import warnings
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from lemmacheck.proofs_checks.inputs.documents import (
    Annotated,
    Paper,
    display_text,
    displays,
    link_text,
    numbered,
)
from lemmacheck.proofs_checks.inputs.entries import Entry
from lemmacheck.proofs_checks.kernel import proved_by_parts
from lemmacheck.proofs_checks.results.report import Progress, Report, is_alarm, keeping_results
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.steps.facts import Step
from lemmacheck.proofs_checks.steps.graph import connect
from lemmacheck.proofs_checks.steps.lines import Line
from lemmacheck.proofs_checks.steps.slips.neighbours import settle_alarms
from lemmacheck.proofs_checks.steps.walking import Walk
from lemmacheck.theory.documents.tree import Display
from lemmacheck.theory.errors import InputWarning
from lemmacheck.theory.language.errors import printable

Arriving = Generator[tuple[int, Result], None, None]
_NOT_A_CLAIM = {
    "definition": "this is a definition, not a claim",
    "hypothesis": "this is a hypothesis, not a claim",
    "goal": "this is a goal or a question, and is not asserted",
}
_WORST_FIRST = ("refuted", "undefined", "skipped", "tested", "proved")


def check_document(
    paper: Paper,
    report: Report,
    decide: Callable[[Sequence[Entry]], Arriving],
    answer: Callable[[Iterable[Step]], Arriving],
    progress: Progress | None,
) -> Report:
    """Fill the report. `decide` takes the annotated claims, and `answer` all other links."""
    gathering = _Gathering(paper, report)
    entries = [entry for one in gathering.annotated for entry in one.entries()]
    waiting = gathering.waiting
    steps = list(gathering.steps()) if entries else gathering.steps()
    with keeping_results(gathering.filled):
        with closing(decide(entries)) as arriving:
            for index, result in arriving:
                gathering.decided[id(entries[index])] = result
                if progress:
                    progress(len(gathering.decided), len(entries) + len(waiting), result.id)
        with closing(answer(steps)) as arriving:
            for index, result in arriving:
                gathering.answered[waiting[index].number] = result
                if progress:
                    done = len(entries) + len(gathering.answered)
                    progress(done, len(entries) + len(waiting), waiting[index].link.location)
    _warn_of_strays(gathering.filled(), paper)
    return report


class _Gathering:
    def __init__(self, paper: Paper, report: Report) -> None:
        self.paper, self.report = paper, report
        self.displays = displays(paper.document)
        self.lines: list[Line] | None = None  # until all are read
        self.waiting: list[Line] = []  # for an answer
        self.annotated = [Annotated.of(shown) for shown in self.displays if shown.annotations]
        self.decided: dict[int, Result] = {}  # by the `id` of their entries
        self.answered: dict[int, Result] = {}  # by the numbers of their lines

    def steps(self) -> Iterator[Step]:
        """Those of the waiting lines, as the document is read."""
        walk = Walk(self.paper)
        for line in walk.run():
            if line.step and not line.display.annotations:
                self.waiting.append(line)
                yield line.step
        self.lines = list(walk.lines.values())

    def filled(self) -> Report:
        """The report of all that has arrived."""
        if self.lines is None:
            return self.report
        report, by_link = self.report, {id(line.link): line for line in self.lines}
        links: dict[int, Result] = {}
        stated = {id(one.display): one.results(self.decided) for one in self.annotated}
        for pairs in stated.values():
            for result, own in pairs:
                links |= {by_link[id(a)].number: b for a, b in zip(own, result.links, strict=True)}
        for line in self.lines:
            if not line.display.annotations and (not line.step or line.number in self.answered):
                links[line.number] = self._link(line)
        settle_alarms(self.lines, links)
        report.graph = connect(self.paper.document, self.lines, links)
        report.results, checked = [], 0
        for shown in self.displays:
            lines = [by_link[id(link)] for link in shown.links]
            if shown.annotations:
                results = [result for result, _ in stated[id(shown)]]
            else:
                results = list(_display_results(shown, lines, links))
            checked += any(r.verdict != "skipped" for one in results for r in (one, *one.links))
            report.results += results
        for part in self.paper.document.unread:
            name, place = os.path.basename(part.location), part.location
            missing = Result(id=name, statement="", verdict="skipped", location=place)
            report.results.append(replace(missing, reason=part.reason, cause="unread"))
        _settle_ids(report.results, self.paper.accept)
        report.displays = {"checked": checked, "total": len(self.displays)}
        _count(report)
        return report

    def _link(self, line: Line) -> Result:
        result = self.answered.get(line.number)
        if result is None:
            reason = _NOT_A_CLAIM.get(line.role, line.reason)
            result = Result(id="", statement=link_text(line.link), verdict="skipped", reason=reason)
            result.cause = "unread" if line.role == "claim" else None
        if result.role == "definition" and line.otherwise == "hypothesis":
            result = replace(result, role="hypothesis", reason=_NOT_A_CLAIM["hypothesis"])
        role, latex = result.role or line.role, link_text(line.link, 2000)
        return replace(result, location=line.link.location, role=role, latex=latex, inferred=True)


def _display_results(
    shown: Display, lines: list[Line], links: dict[int, Result]
) -> Iterator[Result]:
    """One for each label, and one more for each claim that was not read beside some that were."""
    if not lines:
        name = shown.label or os.path.basename(shown.location)
        unread = Result(id=name, statement=display_text(shown), verdict="skipped", inferred=True)
        unread.cause = "unread" if shown.doubt else None
        yield replace(unread, location=shown.location, reason=shown.doubt or "it has no relation")
    for label, grouped in itertools.groupby(lines, key=lambda line: line.link.label):
        group = [links[line.number] for line in grouped if line.number in links]
        read = [link for link in group if link.role == "claim" and link.cause != "unread"]
        if not group:
            continue
        name = label or os.path.basename(str((read or group)[0].location))
        for number, link in enumerate(group, 1):
            link.id = f"{name}/link-{number}"
        apart = [link for link in group if read and link.cause == "unread"]
        yield _whole(name, [link for link in group if not any(link is one for one in apart)])
        yield from (_whole(link.id, [link]) for link in apart)


def _whole(name: str, links: list[Result]) -> Result:
    """A display has the evidence of its worst link, or is proved by all of them."""
    claims = [link for link in links if link.role == "claim"] or links
    worst = min(claims, key=lambda link: (_WORST_FIRST.index(link.verdict), not link.suspect))
    seconds = round(sum(link.seconds for link in links), 4)
    cached = all(link.cached for link in claims)
    whole = replace(worst, id=name, links=links, seconds=seconds, cached=cached, latex=None)
    if len(claims) == 1 or is_alarm(worst):
        return whole
    statement = " and ".join(link.statement for link in claims)
    shared = {"location": claims[0].location, "within": worst.within, "role": worst.role}
    bare = Result(id=name, statement=statement, verdict="skipped", links=links, inferred=True)
    bare = replace(bare, seconds=seconds, cached=cached, **shared)  # type: ignore[arg-type]
    if worst.verdict != "proved":
        return replace(bare, reason=worst.reason, cause=worst.cause)
    return replace(bare, **proved_by_parts(claims, method="each link by itself", steps=[]))


def _settle_ids(results: list[Result], accept: Sequence[str]) -> None:
    """Number the ids that repeat, and mark the alarms that the notation file has dismissed."""
    for result, name in zip(results, numbered([result.id for result in results]), strict=True):
        old, result.id = result.id, name
        for link in result.links:
            link.id = name + link.id.removeprefix(old)
            may_be = is_alarm(link) and link.inferred
            link.accepted = may_be and not _names(result, link).isdisjoint(accept)
        alarms = [link for link in result.links if link.accepted or is_alarm(link)]
        result.accepted = bool(alarms) and all(link.accepted for link in alarms)


def _names(result: Result, link: Result) -> set[str]:
    """What may dismiss a link: an id, or its place with any number of the folders above it."""
    parts = Path(os.path.abspath(str(link.location))).parts
    places = (Path(*parts[start:]).as_posix() for start in range(len(parts)))
    return {result.id, link.id, str(link.location), *places}


def _warn_of_strays(report: Report, paper: Paper) -> None:
    strays = set(paper.accept)
    for result in report if strays else ():
        strays = strays.difference(*(_names(result, link) for link in result.links))
    for entry in sorted(strays):
        cause = f'{paper.setting_path}: "{printable(entry)}" in accept names no step'
        warnings.warn(cause, InputWarning, stacklevel=2)


def _count(report: Report) -> None:
    links = [link for result in report for link in result.links]
    claims = [link for link in links if link.role == "claim"]
    report.links = {
        "total": len(links),
        "claims": len(claims),
        "read": sum(link.cause != "unread" for link in claims),
        "proved": sum(link.verdict == "proved" for link in claims),
        "alarms": sum(map(is_alarm, links)),
    }
    causes = Counter(link.cause for link in claims if link.cause and not link.suspect)
    report.undecided = dict(causes.most_common())
