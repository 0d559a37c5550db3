"""Where a refuted claim in one variable does hold: scan, bisect each change, and prove the rest."""

from __future__ import annotations

import itertools
import time
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from flint import fmpq

from lemmacheck.numerics.balls.values import Budget, simplest_between
from lemmacheck.proofs_checks.counterexamples.axes import EXPONENTS
from lemmacheck.proofs_checks.counterexamples.probe import Probe
from lemmacheck.proofs_checks.counterexamples.rationals import (
    distinct,
    midpoint,
    number_text,
    rounded,
)
from lemmacheck.proofs_checks.deciding.repairs.proving import proof_fields
from lemmacheck.proofs_checks.deciding.repairs.recheck import range_text, restricted
from lemmacheck.proofs_checks.kernel import read_witness
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.language.tree import Claim

DIGITS = 5  # of an end that is not a simple rational
SIMPLE_BITS = 10
MOST_RANGES = 3
WORK = 60_000  # operations, for the scan and again for each end
PROOF_SHARE = 0.06  # of the time that is left, for each range
_FAILING = ("refuted", "undefined")


class End(NamedTuple):
    value: fmpq | None  # None is infinite
    is_open: bool


def add_ranges(result: Result, claim: Claim, deadline: float, seed: int = 0) -> None:
    """Fill `holds_on` of a refuted or undefined result with ranges on which the claim is proved."""
    if len(claim.domains) != 1 or result.witness is None:
        return
    (name,) = claim.domains
    scan = _Scan(Probe(claim, Random(seed), Budget(deadline=deadline)), name)
    witnesses = [result.witness, *([result.worst["witness"]] if result.worst else [])]
    failures = [read_witness(claim, witness)[name] for witness in witnesses]
    for domains in itertools.islice(scan.ranges(failures), MOST_RANGES):
        now = time.monotonic()
        limit = now + PROOF_SHARE * (deadline - now)
        for domain in domains:
            if proof := proof_fields(restricted(claim, name, domain), limit):
                stretch = {"variable": name, "domain": domain, **proof}
                result.holds_on.append({"text": range_text(claim, stretch), **stretch})
                break


class _Scan:
    def __init__(self, probe: Probe, name: str) -> None:
        self.probe, self.name, self.axis = probe, name, probe.axes[name]

    def ranges(self, failures: list[object]) -> Iterator[list[str]]:
        """For each run of points that do not fail, domains to try, the widest first."""
        states = self._states([value for value in failures if isinstance(value, fmpq)])
        runs = [list(run) for _, run in itertools.groupby(states, lambda s: s[1] in _FAILING)]
        for place, run in enumerate(runs):
            if len(runs) == 1 or not self._is_promising([state for _, state in run]):
                continue
            lows = [End(self.axis.low, self.axis.low_open)]
            highs = [End(self.axis.high, self.axis.high_open)]
            if place > 0:
                lows = self._ends(run[0][0], runs[place - 1][-1][0])
            if place + 1 < len(runs):
                highs = self._ends(run[-1][0], runs[place + 1][0][0])
            choices = [self._domain(lows[i], highs[i]) for i in (0, -1)]
            if domains := list(dict.fromkeys(filter(None, choices))):
                yield domains

    def _is_promising(self, states: list[str]) -> bool:
        """A lone point of equality is not a range."""
        return "holds" in states or states.count("tie") >= (1 if self.axis.integer else 3)

    def _state(self, value: fmpq) -> str:
        return self.probe.sample({self.name: value}, self.probe.precisions[:2]).state

    def _states(self, failures: list[fmpq]) -> list[tuple[fmpq, str]]:
        axis, budget = self.axis, self.probe.budget
        budget.limit = budget.spent + WORK
        steps = [fmpq(1)] if axis.integer else [fmpq(1, 10), fmpq(1, 10**4)]
        beside = [
            x + side * step * (1 if axis.integer else abs(x) or 1)
            for x in failures
            for step in steps
            for side in (1, -1)
        ]
        scales = [value for exponent in EXPONENTS[:9] for value in axis.at_scale(exponent)]
        states = [(value, "refuted") for value in distinct(failures)]
        for value in axis.members([*axis.landmarks, *beside, *scales]):
            if value not in failures and not budget.exhausted:
                states.append((value, self._state(value)))
        return sorted(pair for pair in states if pair[1] != "unknown")

    def _ends(self, good: fmpq, bad: fmpq) -> list[End]:
        """Ends between two points: a simple rational at the change, and one just short of it."""
        budget, start = self.probe.budget, good
        budget.limit = budget.spent + WORK
        for _ in range(80):
            middle = midpoint(good, bad, integer=self.axis.integer)
            is_close = abs(good - bad) * 10 ** (DIGITS + 1) < abs(good)
            if middle in (good, bad) or is_close or budget.exhausted:
                break
            if self._state(middle) in (*_FAILING, "unknown"):
                bad = middle
            else:
                good = middle
        short = [x for x in rounded(good, DIGITS) if min(start, good) <= x <= max(start, good)]
        safe = End(short[0] if short else start, False)
        if self.axis.integer:
            return [safe]
        simple = min([good, bad, simplest_between(*sorted([good, bad]))], key=fmpq.height_bits)
        if simple.height_bits() > SIMPLE_BITS:
            return [safe]
        return [End(simple, self._state(simple) in _FAILING), safe]

    def _domain(self, low: End, high: End) -> str | None:
        ends = [end.value for end in (low, high) if end.value is not None]
        if len(ends) == 2 and ends[0] >= ends[1] + self.axis.integer:
            return None
        left = "(-oo" if low.value is None else "[("[low.is_open] + number_text(low.value)
        right = "oo)" if high.value is None else number_text(high.value) + "])"[high.is_open]
        return f"{'int' if self.axis.integer else 'real'} {left}, {right}"
