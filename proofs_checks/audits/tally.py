"""Running a check on case after case: what was met, what missed, and how close it came."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from flint import ctx

from lemmacheck.proofs_checks.audits.comparisons import Comparison, Unmet
from lemmacheck.proofs_checks.audits.faults import CASE_NOTE
from lemmacheck.proofs_checks.audits.item import Case, Check, Item
from lemmacheck.proofs_checks.audits.showing import show, show_case, show_point
from lemmacheck.proofs_checks.audits.sides import FAULTS, Outcome, Status, judge, to_ball
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import count
from lemmacheck.theory.errors import InputError

PRECISIONS = (128, 1024)  # bits; a case whose balls overlap is run again at the next
MAX_PLOT_POINTS = 60


def comparisons_of(returned: Any) -> Iterator[Comparison]:
    """What a check returned or yielded, one comparison at a time."""
    several = isinstance(returned, Iterable) and not isinstance(returned, str)
    for value in returned if several else [returned]:
        if not isinstance(value, Comparison):
            raise InputError(
                f"a check must return its sides, as in at_most(left, right), not {value!r:.40}"
            )
        yield value


def evaluate(check: Check, case: Case, *, floats: bool = False) -> list[Outcome]:
    """A case's outcomes, ending at the first fault if there is one. It may raise `Unmet`."""
    for bits in PRECISIONS:
        outcomes = []
        with ctx.workprec(bits):
            for comparison in comparisons_of(check(**case)):
                for outcome in judge(comparison, floats=floats):
                    outcomes.append(outcome)
                    if outcome.status in FAULTS:
                        return outcomes
        if not any(outcome.status in (Status.AGREES, Status.OPEN) for outcome in outcomes):
            break
    if not outcomes:
        raise Unmet("the check makes a comparison")
    return outcomes


@dataclass
class Seen:
    """An outcome, and the case that gave it."""

    case: Case
    outcome: Outcome

    def point(self) -> dict[str, str]:
        point = show_case({**self.case, **(self.outcome.comparison.at or {})})
        if self.outcome.entry:
            point.setdefault("entry", show(self.outcome.entry))
        return point

    def evidence(self) -> dict[str, Any]:
        """The fields of a result whose witness this is."""
        comparison = self.outcome.comparison
        if self.outcome.status is Status.UNDEFINED:
            return {"witness": self.point(), "part": comparison.label}
        tolerance = f"{float(comparison.tolerance or 0):g}"
        return {
            "witness": self.point(),
            "values": self.outcome.values(),
            "link": describe(comparison),
            "tolerance": tolerance if self.outcome.status is Status.MISSED else None,
        }


def describe(comparison: Comparison) -> str:
    relation = f" {comparison.op} ".join(comparison.names)
    return f"{comparison.label}: {relation}" if comparison.label else relation


class Tally:
    """The record of one check. `fault` is the latest case that went against it."""

    def __init__(self, check: Check, *, floats: bool = False) -> None:
        self.check, self.floats = check, floats
        self.met = 0
        self.unmet: Counter[str] = Counter()
        self.inexact: Counter[Status] = Counter()  # cases that passed without being decided
        self.tolerance = 0.0
        self.fault: Seen | None = None
        self.tightest: Seen | None = None
        self.ratio = -1.0
        self.latest: list[Outcome] = []
        self._sample: list[Outcome] = []
        self._stride = 1

    def observe(self, case: Case) -> bool:
        """Run one case. False if it goes against the statement."""
        self.latest = []
        try:
            self.latest = evaluate(self.check, case, floats=self.floats)
        except Unmet as unmet:
            self.unmet[str(unmet)] += 1
            return True
        except Exception as error:
            if case:
                error.add_note(f"{CASE_NOTE}{show_point(case):.200}")
            raise
        self.met += 1
        if self.latest[-1].status in FAULTS:
            self.fault = Seen(case, self.latest[-1])
            return False
        self.inexact.update({outcome.status for outcome in self.latest} - {Status.TRUE})
        for outcome in self.latest:
            self._record(case, outcome)
        return True

    def _record(self, case: Case, outcome: Outcome) -> None:
        if outcome.status is Status.WITHIN:
            self.tolerance = max(self.tolerance, float(outcome.comparison.tolerance or 0))
        ratio = outcome.ratio()
        if ratio is None:
            return
        if ratio > self.ratio:
            self.ratio, self.tightest = ratio, Seen(dict(case), outcome)
        if self.met % self._stride == 0:
            self._sample.append(outcome)
            if len(self._sample) >= MAX_PLOT_POINTS:
                self._sample, self._stride = self._sample[1::2], self._stride * 2

    @property
    def exact(self) -> bool:
        """Whether every case that met the hypotheses was decided."""
        return not self.inexact

    def conclusion(self, item: Item, coverage: str) -> Result:
        """The fault if there is one, and otherwise `tested` or `skipped`."""
        if self.fault is not None:
            self._recheck(self.fault)
            verdict: Any = FAULTS[self.fault.outcome.status]
            covered = coverage if verdict == "failed" else None
            return item.result(verdict, coverage=covered, plot=self.plot(), **self.fault.evidence())
        if self.met == self.inexact[Status.OPEN]:
            return item.result("skipped", reason=self._why_none(), coverage=coverage)
        coverage = f"{coverage}: {self.counts()}"
        return item.result("tested", coverage=coverage, **self.closeness())

    def _recheck(self, fault: Seen) -> None:
        """A witness counts only if it gives the same fault again, and is left as it was."""
        if fault.outcome.status is Status.MISSED:
            return
        point = fault.point()
        try:
            again = Seen(fault.case, evaluate(self.check, fault.case, floats=self.floats)[-1])
        except Unmet:
            again = None
        if again is None or again.evidence() != {**fault.evidence(), "witness": point}:
            raise InputError(
                f"the check gave two answers for {show_point(point) or 'one case':.200}; "
                "it must depend on its arguments alone, and leave them as they are"
            )

    def _why_none(self) -> str:
        if self.met:
            return f"the sides could not be told apart at {PRECISIONS[-1]} bits"
        if not self.unmet:
            return "there was no case to try"
        listed = "; ".join(self.unmet)
        return f"the hypotheses are unmet in every case ({self.unmet.total():,} tried): {listed}"

    def counts(self) -> str:
        """Such as `90 cases, compared exactly; 10 more do not meet n >= 3`."""
        manner = "compared exactly"
        if self.inexact[Status.WITHIN]:
            manner = f"to within {self.tolerance:g}" if self.tolerance else "in floating point"
        parts = [f"{count(self.met, 'case')}, {manner}"]
        if agreeing := self.inexact[Status.AGREES]:
            parts.append(f"in {agreeing:,} the sides agree to 30 digits and no more is known")
        if undecided := self.inexact[Status.OPEN]:
            parts.append(f"{undecided:,} could not be decided")
        parts += [f"{n:,} more left out (unmet: {what})" for what, n in self.unmet.most_common()]
        return "; ".join(parts)

    def closeness(self) -> dict[str, Any]:
        """The `tightness` and `plot` of a bound that held."""
        if self.tightest is None:
            return {}
        outcome = self.tightest.outcome
        tightness = {"ratio": self.ratio, "at": self.tightest.point(), "values": outcome.values()}
        if outcome.comparison.label:
            tightness["label"] = outcome.comparison.label
        return {"tightness": tightness, "plot": self.plot()}

    def plot(self) -> dict[str, Any] | None:
        """A thinned sample of [truth, bound] pairs, which ends with the most telling one."""
        last = self.fault or self.tightest
        if last is None or last.outcome.comparison.op in ("==", "undefined"):
            return None
        label = last.outcome.comparison.label
        shown = [o for o in [*self._sample, last.outcome] if o.comparison.label == label]
        pairs = [[float(f"{float(to_ball(side)):.4g}") for side in o.ordered()] for o in shown]
        points = [pair for pair in pairs if all(map(math.isfinite, pair))]
        smaller = "right" if last.outcome.comparison.op == ">=" else "left"
        return {"smaller": smaller, "points": points} if len(points) > 2 else None
