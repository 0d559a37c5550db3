"""The state of one search for a certificate: its methods, its attempts and the work left."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from flint import fmpq_mpoly

from lemmacheck.proofs_checks.kernel import Condition, negation, sign
from lemmacheck.proofs_checks.provers.polynomial import steps
from lemmacheck.proofs_checks.provers.polynomial.region import Region, holds
from lemmacheck.proofs_checks.provers.polynomial.sampling import Point
from lemmacheck.proofs_checks.provers.polynomial.steps import Node

MAX_DEPTH = 40
Method = Callable[["Prover", Region, Condition], Node | None]


class Hopeless(Exception):
    """The goal is false, or an equivalent one has failed, so no other method need be tried."""


class Level(NamedTuple):
    """Work is counted, in units of roughly 0.2 ms, so that a result does not depend on the load."""

    work: float
    methods: Sequence[tuple[Method, float]]  # each with its share of the work that is left
    recursive: bool = True  # whether subgoals may come back to this level
    exhaustive: bool = False  # whether to go on after a step that should have lost nothing


@dataclass
class Prover:
    openings: Sequence[tuple[Method, float]]  # direct proofs, and steps that lose nothing
    levels: Sequence[Level]  # each goal is tried at every level, the cheapest first
    samples: int
    limit: float
    deadline: float
    spent: float = 0
    depth: int = 0
    eliminated: frozenset[int] = frozenset()  # variables that must not come back into the goal
    refuting: bool = False  # whether a proof by contradiction is under way
    _sampled: set[Region] = field(default_factory=set)
    _proofs: dict[tuple[Region, str, str], Node] = field(default_factory=dict)
    _failures: dict[tuple[Region, str, str, int], float] = field(default_factory=dict)
    _children: dict[tuple[Region, str, str], Region] = field(default_factory=dict)

    def afford(self, work: float) -> bool:
        """Pay for some work, if that much is left."""
        if self.spent + work > self.limit or time.monotonic() > self.deadline:
            return False
        self.spent += work
        return True

    @contextmanager
    def having(self, **settings: Any) -> Iterator[None]:
        """Change some of the fields for the length of a `with` block."""
        before = {name: getattr(self, name) for name in settings}
        vars(self).update(settings)
        try:
            yield
        finally:
            vars(self).update(before)

    def share(self, part: float, most: float = math.inf) -> AbstractContextManager[None]:
        """Allow only a part of the remaining work, so that a dead end leaves some for the rest."""
        return self.having(limit=self.spent + min(most, part * (self.limit - self.spent)))

    def points(self, region: Region) -> Iterator[Point]:
        if region not in self._sampled:
            self._sampled.add(region)
            self.spent += region.sampling_work(self.samples) if self.depth else 0
        return region.points(self.samples)

    def plausible(self, region: Region, goal: Condition) -> bool:
        return holds(*goal) or not any(point.violates(goal) for point in self.points(region))

    def side(self, region: Region, p: fmpq_mpoly) -> int:
        """1 or -1 if p seems never to have the other sign, and 0 if it takes both."""
        if p.is_constant():
            return sign(p.leading_coefficient()) or 1
        seen = {point.sign(p) for point in self.points(region)} - {0}
        return 0 if len(seen) == 2 else seen.pop() if seen else 1

    def assume(self, region: Region, condition: Condition) -> Region:
        """The region with one more fact."""
        key = (region, str(condition[0]), condition[1])
        if key not in self._children:
            kept = [point for point in self.points(region) if point.meets(condition)]
            self._children[key] = region.extended(condition, kept)
        return self._children[key]

    def prove(self, region: Region, goal: Condition) -> Node | None:
        """A proof within the work allowed. A failed goal is tried again only with far more."""
        p, relation = goal
        if holds(p, relation):
            return steps.total(steps.term(p.leading_coefficient()))
        key, allowance = (region, str(p), relation), self.limit - self.spent
        if key in self._proofs:
            return self._proofs[key]
        work = 1 + len(p) / 15 + self.samples / 30
        tried = self._failures.get((*key, len(self.levels)), 0)  # the work that was not enough
        if allowance < 2 * tried or self.depth >= MAX_DEPTH or not self.afford(work):
            return None
        self._failures[*key, len(self.levels)] = allowance
        if not self.plausible(region, goal):
            return None
        with self.having(depth=self.depth + 1), suppress(Hopeless):
            if proof := self._try(self.openings, region, goal) or self._climb(region, goal):
                self._proofs[key] = proof
        return self._proofs.get(key)

    def _climb(self, region: Region, goal: Condition) -> Node | None:
        """Try the methods of each level in turn."""
        *lower, level = self.levels
        if lower:
            with self.share(0.6, lower[-1].work), self.having(levels=lower):
                if proof := self._climb(region, goal):
                    return proof
        with self.having(levels=self.levels if level.recursive else lower):
            return self._try(level.methods, region, goal)

    def _try(
        self, methods: Sequence[tuple[Method, float]], region: Region, goal: Condition
    ) -> Node | None:
        for method, part in methods:
            if not self.afford(0.1):
                break
            limit, self.limit = self.limit, self.spent + part * (self.limit - self.spent)
            try:
                if proof := method(self, region, goal):
                    return proof
            finally:
                self.limit = limit
        return None

    def commit(self, proof: Node | None) -> Node | None:
        """The outcome of a step that lost nothing. Only the top level tries on after it fails."""
        if proof is None and not self.levels[-1].exhaustive:
            raise Hopeless
        return proof

    def factor(self, region: Region, goal: Condition, power: int = 1) -> Node | None:
        """The goal's polynomial with its proof, as a factor in a sum."""
        proof = self.prove(region, goal)
        return proof and steps.proved(goal, proof, power)

    def factors(self, region: Region, goals: Sequence[Condition]) -> list[Node] | None:
        """All of the goals as factors. None is tried unless all are plausible."""
        if not all(self.plausible(region, goal) for goal in goals):
            return None
        found = []
        for goal in goals:
            if not (factor := self.factor(region, goal)):
                return None
            found.append(factor)
        return found

    def positive(self, region: Region, p: fmpq_mpoly) -> tuple[int, Node] | None:
        """The sign s for which s*p > 0 can be proved, and s*p as a factor."""
        side = self.side(region, p)
        factor = self.factor(region, (side * p, ">")) if side else None
        return (side, factor) if factor else None

    def by_cases(self, region: Region, goal: Condition, condition: Condition) -> Node | None:
        sides = [self.assume(region, condition), self.assume(region, negation(condition))]
        if not all(self.plausible(side, goal) for side in sides):
            return None
        then = self.prove(sides[0], goal)
        otherwise = then and self.prove(sides[1], goal)
        return then and otherwise and steps.cases(condition, then, otherwise)
