"""How a report's results hang together: statements and their parts, and which are findings."""

from collections import defaultdict

from lemmacheck.proofs_checks.results.report import FAULTS, Report, is_wrong, tally
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import (
    STARRED,
    count,
    is_starred,
    place_text,
    verdict_note,
)

# What a list of findings leaves out, since the full entry or another section has it.
NOT_IN_A_FINDING = ("tightness", "standing")
INTERRUPTED = "Interrupted: these are the results so far."
_WEIGHTS = {1: "minor", 3: "major"}
_NORMAL = 2
_RESTING = ("rests-on-refuted", "holds-despite-proof", "holds-despite-scan")


class Outline:
    """In an audit, `PAPER/lemma-3/step-beta` is a part of the statement `PAPER/lemma-3`."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.is_audit = any(result.kind for result in report)
        self.by_id = {result.id: result for result in report}
        self.papers: dict[str, list[Result]] = defaultdict(list)  # each paper's statements
        self._children: dict[str, list[Result]] = defaultdict(list)
        self._resting: dict[str, list[Result]] = defaultdict(list)
        for result in report:
            parent = self.parent(result)
            siblings = self._children[parent.id] if parent else self.papers[self.paper(result)]
            siblings.append(result)
            resting = [entry for entry in result.standing if entry["kind"] in _RESTING]
            for used in {used for entry in resting for used in entry["ids"]}:
                self._resting[used].append(result)

    def paper(self, result: Result) -> str:
        return result.id.partition("/")[0] if self.is_audit else ""

    def paper_title(self, paper: str) -> str:
        return self.papers[paper][0].paper or paper

    def name(self, result: Result) -> str:
        """An id without its paper."""
        return result.id.partition("/")[2] if self.is_audit else result.id

    def parent(self, result: Result) -> Result | None:
        path = result.id
        while self.is_audit and (path := path.rpartition("/")[0]):
            if path in self.by_id:
                return self.by_id[path]
        return None

    def statement(self, result: Result) -> Result:
        """The statement that a result is, or is a part of."""
        parent = self.parent(result)
        return self.statement(parent) if parent else result

    def children(self, result: Result) -> list[Result]:
        return self._children.get(result.id, [])

    def parts(self, result: Result) -> list[Result]:
        """All that lies under a result, each part before its own."""
        return [part for child in self.children(result) for part in (child, *self.parts(child))]

    def steps(self, result: Result) -> list[Result]:
        return [child for child in self.children(result) if is_step(child)]

    def corrected(self, result: Result) -> Result | None:
        return self.by_id.get(f"{result.id}/corrected") if self.is_audit else None

    def affected(self, result: Result) -> list[Result]:
        """The statements whose arguments pass through a fault."""
        return [other for other in self._resting.get(result.id, []) if not self.parent(other)]

    def findings(self) -> list[Result]:
        """The faults and the surprises, the weightiest first."""
        found = [r for r in self.report if r.verdict in FAULTS or is_wrong(r)]
        return sorted(found, key=self._rank)

    def _rank(self, result: Result) -> tuple[bool, bool, int, bool, bool]:
        return (
            not is_wrong(result),
            result.inferred,
            -(result.weight or _NORMAL),
            result.origin == "transcription",
            self.parent(result) is not None,
        )

    def summary(self, *, require_proof: bool = False) -> list[str]:
        """The sentences that close a report."""
        report = self.report
        noun = "check" if self.is_audit else "claim"
        lines = [
            f"{count(len(report), noun)}: {tally(report.results)}." if report else "No results."
        ]
        if any(map(is_starred, report)):
            lines.append(STARRED)
        if cached := sum(result.cached for result in report):
            lines.append(f"{cached} from the cache.")
        if report.displays:
            total = count(report.displays["total"], "display")
            lines.append(f"Checked {report.displays['checked']} of {total}.")
        wrong = sum(is_wrong(result, require_proof=require_proof) for result in report)
        faults = [result for result in report if result.verdict in FAULTS]
        stated = [result for result in faults if not result.inferred]
        if len(stated) < len(faults):
            lines.append("A result under inferred hypotheses does not change the exit status.")
        expected = any(result.expect for result in report)
        if wrong and (expected or wrong != len(stated)):
            lines.append(f"{wrong} {'counts' if wrong == 1 else 'count'} as wrong.")
        elif expected:
            lines.append("Every verdict is as recorded, the known faults included.")
        if report.interrupted:
            lines.append(INTERRUPTED)
        return lines


def finding_asides(result: Result) -> list[str]:
    """What a finding's heading adds to its verdict: its place, its weight, and any surprise."""
    weight = _WEIGHTS.get(result.weight or _NORMAL)
    asides = [place_text(result), weight, verdict_note(result, surprises_only=True)]
    return [aside for aside in asides if aside]


def is_step(result: Result) -> bool:
    return result.id.rpartition("/")[2].startswith("step-")
