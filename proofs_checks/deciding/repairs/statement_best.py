"""The search for the sharpest constant of a statement with sorts.

A search for a model costs far more than a recheck. So each witness is first pushed as far as it
goes, and the next search starts just beyond it, where the answer often is.
"""

import itertools
import time
from typing import Any

from flint import fmpq

from lemmacheck.numerics.balls.values import simplest_between
from lemmacheck.proofs_checks.counterexamples.models.hunt import ModelHunt
from lemmacheck.proofs_checks.counterexamples.rationals import midpoint
from lemmacheck.proofs_checks.deciding.repairs.bisection import Bisection
from lemmacheck.proofs_checks.deciding.repairs.recheck import with_constant
from lemmacheck.proofs_checks.kernel import Rejected, check_model
from lemmacheck.theory.language.statement import Statement, as_statement

GROWTHS = 4  # witnesses, each larger than all before it
GLANCE = 0.2  # seconds of the thorough search for each value; most finds come sooner
ONE_SEARCH = 0.2  # the share of the time left that one search may take


class ModelBisection(Bisection):
    def is_receding(self) -> bool:
        """Each sharper value needed a larger witness, as where the constant is `sqrt(d)`."""
        sizes = [_size(finding.witness) for finding in self.failures.values()]
        return len(set(itertools.accumulate(sizes, max))) >= GROWTHS and sizes[-1] == max(sizes)

    def _pushed(self) -> fmpq | None:
        """Move `bad` as far as its witness goes, and give the simplest value just beyond."""
        assert self.bad is not None
        start, beyond = self.bad, self.survivors[-1]
        if self.axis.integer or not self._breaks(start + (beyond - start) / 1000, start):
            return None
        bad = start
        while abs(beyond - bad) > self._tolerance(beyond) / 2 and time.monotonic() < self.deadline:
            middle = midpoint(beyond, bad, integer=False)
            bad, beyond = (middle, beyond) if self._breaks(middle, start) else (bad, middle)
        self.bad, self.failures[bad] = bad, self.failures[start]
        simplest = simplest_between(*sorted([bad, 2 * beyond - bad]))
        return beyond if self._breaks(simplest, start) else simplest

    def _breaks(self, value: fmpq, failure: fmpq) -> bool:
        """Whether the witness of one value serves for another."""
        finding = self.failures[failure]
        try:
            check_model(self._at(value), finding.witness, finding.verdict)
        except Rejected:
            return False
        return True

    def _fails(self, value: fmpq, *, thorough: bool = False) -> bool:
        if self.bad is not None and self._breaks(value, self.bad):
            self.bad, self.failures[value] = value, self.failures[self.bad]
            return True
        hunt, now = ModelHunt(self._at(value), self.seed), time.monotonic()
        deadline = now + ONE_SEARCH * max(self.deadline - now, 1.0)
        finding = hunt.quick(deadline) or hunt.thorough(
            deadline if thorough else min(deadline, time.monotonic() + GLANCE)
        )
        if finding:
            self.bad, self.failures[value] = value, finding
        return finding is not None

    def _at(self, value: fmpq) -> Statement:
        return as_statement(with_constant(self.claim, self.name, str(value)))


def _size(value: Any) -> int:
    parts = list(value.values()) if isinstance(value, dict) else value
    return sum(map(_size, parts)) if isinstance(parts, list) else 1
