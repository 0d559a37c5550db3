"""Bisection between values of a constant that fail and values that survive."""

from __future__ import annotations

import itertools
import time
from collections.abc import Iterator
from typing import Any

from flint import fmpq

from lemmacheck.numerics.balls.display import coordinate_text
from lemmacheck.numerics.balls.roots import Root
from lemmacheck.numerics.balls.values import simplest_between
from lemmacheck.proofs_checks.counterexamples.axes import Axis
from lemmacheck.proofs_checks.counterexamples.closed_forms import guesses
from lemmacheck.proofs_checks.counterexamples.hunt import Hunt
from lemmacheck.proofs_checks.counterexamples.rationals import (
    TEN,
    magnitude,
    midpoint,
    number_text,
    rounded,
)
from lemmacheck.proofs_checks.deciding.repairs.recheck import (
    domain_of,
    with_constant,
)
from lemmacheck.theory.language.statement import Statement
from lemmacheck.theory.language.tree import Claim

DIGITS = 11  # to which the two values are made to agree
SIMPLE_BITS = 12


class Bisection:
    """The claim fails at `bad`. Nothing was found against it at `good`."""

    def __init__(self, claim: Claim | Statement, name: str, seed: int, deadline: float) -> None:
        self.claim, self.name, self.seed, self.deadline = claim, name, seed, deadline
        self.axis = Axis(domain_of(claim, name))
        self.survivors: list[fmpq] = []  # each nearer to `bad` than the last
        self.bad: fmpq | None = None
        self.failures: dict[fmpq, Any] = {}  # the finding at each value

    @property
    def good(self) -> fmpq | None:
        return self.survivors[-1] if self.survivors else None

    def run(self) -> None:
        """A survivor of the cheap search stands only until a full one, at the end, has tried it."""
        while self._bracket() and time.monotonic() < self.deadline:
            self._narrow()
            if not self._fails(self.survivors[-1], thorough=True):
                return
            self.survivors.pop()
            while self.survivors and self._fails(self.survivors[-1]):
                self.survivors.pop()

    def is_receding(self) -> bool:
        """Whether `good` seems to stand only because the search goes no further."""
        return False

    def _bracket(self) -> bool:
        """Find a value of each kind, close together. Positive ones, the usual kind, come first."""
        if self.survivors and self.bad is not None:
            return True
        positive = [TEN**k for size in (0, 1, 2, 3, 6, 12) for k in (size, -size)]
        values = [*positive, fmpq(0), *(-value for value in positive), *self.axis.landmarks]
        for value in self.axis.members(values):
            late = time.monotonic() > self.deadline and (self.survivors or self.failures)
            if late or (self.survivors and self.failures):
                break
            if value not in self.failures and not self._fails(value):
                self.survivors.append(value)
        if self.survivors and self.failures:
            self.bad = min(self.failures, key=lambda value: abs(value - self.survivors[-1]))
            self.survivors.sort(key=lambda value: -abs(value - self.bad))
            return True
        self.bad, self.survivors = next(iter(self.failures), None), self.survivors[:1]
        return False

    def _narrow(self) -> None:
        """Simple rationals are tried by turns, for the answer is often one."""
        for turn in itertools.count():
            edge, good, bad = self._pushed(), self.survivors[-1], self.bad
            assert bad is not None
            gap = self._tolerance(good)
            if abs(good - bad) <= gap or time.monotonic() > self.deadline:
                return
            simple = simplest_between(*sorted([good, bad]))
            value = midpoint(good, bad, integer=self.axis.integer)
            if turn % 2 == 0 and edge is not None:
                value = edge
            elif turn % 3 == 1 and simple.height_bits() <= SIMPLE_BITS and simple in self.axis:
                value = simple
            elif turn % 3 == 2 and good.height_bits() <= SIMPLE_BITS:
                value = good + gap if good < bad else good - gap
            if not self._fails(value):
                self.survivors.append(value)

    def _pushed(self) -> fmpq | None:
        """A value just beyond those that the latest witness rules out, where that is worth it."""
        return None

    def _tolerance(self, value: fmpq) -> fmpq:
        if self.axis.integer:
            return fmpq(1)
        return TEN ** (1 - DIGITS + (magnitude(value) if value != 0 else -DIGITS))

    def _fails(self, value: fmpq, *, thorough: bool = False) -> bool:
        claim = with_constant(self.claim, self.name, str(value))
        assert isinstance(claim, Claim)
        hunt = Hunt(claim, self.seed)
        latest = list(self.failures.values())[-2:]
        finding = hunt.near(latest, self.deadline) or hunt.quick(self.deadline)
        if thorough and not finding:
            finding = hunt.thorough(self.deadline)
        if finding:
            self.bad, self.failures[value] = value, finding
        return finding is not None

    def values_to_prove(self) -> Iterator[tuple[str, bool]]:
        """Each value, and whether it is a closed form that agrees with the enclosure."""
        good, bad = self.survivors[-1], self.bad
        is_tight = bad is not None and abs(good - bad) <= self._tolerance(good)
        if bad is None or self.axis.integer or good.height_bits() <= SIMPLE_BITS:
            yield number_text(good), is_tight
        elif is_tight:
            forms = (form for form in guesses(good, 3 * DIGITS - 1) if not isinstance(form, Root))
            yield from ((coordinate_text(form), True) for form in itertools.islice(forms, 1))
        if bad is None:
            return
        room = self._tolerance(good) * (1 if good > bad else -1)
        for digits in (7, 4, 2):
            safer = (x for x in rounded(good + room, digits) if (x - good) * room > 0)
            yield from ((number_text(x), False) for x in self.axis.members(safer)[:1])
