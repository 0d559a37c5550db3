"""The stages of the search, from the cheapest, and what is done with a point that they find."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from flint import fmpq

from lemmacheck.numerics.balls.display import coordinate_text
from lemmacheck.numerics.balls.evaluate import MAX_OPERATIONS
from lemmacheck.numerics.balls.points import Coordinate
from lemmacheck.numerics.balls.roots import Root
from lemmacheck.numerics.balls.values import Budget
from lemmacheck.proofs_checks.counterexamples import (
    descent,
    libraries,
    sampling,
    valleys,
    z3_models,
    zeros,
)
from lemmacheck.proofs_checks.counterexamples.closed_forms import closed
from lemmacheck.proofs_checks.counterexamples.derived import definedness, reductions
from lemmacheck.proofs_checks.counterexamples.probe import Found, Probe, Stop
from lemmacheck.proofs_checks.counterexamples.simplest import simplest, worst
from lemmacheck.proofs_checks.kernel import (
    NEGATION,
    Evidence,
    Rejected,
    examine,
    is_admissible,
    read_witness,
)
from lemmacheck.theory.exact import to_fmpq
from lemmacheck.theory.language.tree import Claim, Expr, Number, Relation

SIMPLIFYING_WORK, CLIMBING_WORK, MEETING_WORK = 300_000, 15_000, 250_000
GRACE = 1.0  # seconds past the deadline for simplifying and checking a point that was found


class Stage(NamedTuple):
    run: Callable[[Probe], None]
    work: int  # operations
    name: str  # as coverage gives it


QUICK = (
    Stage(sampling.first_look, 25_000, "corners"),
    Stage(sampling.exact_ties, 8_000, "equality points"),
    Stage(zeros.equality_points, 8_000, "equality points"),
)
THOROUGH = (
    Stage(sampling.scales, 400_000, "a search over scales"),
    Stage(sampling.near_ties, 80_000, "equality points"),
    Stage(sampling.small_points, 80_000, "small rationals"),
    Stage(sampling.pairs_of_scales, 60_000, "a search over scales"),
    Stage(sampling.random_points, 150_000, "random points"),
    Stage(zeros.windows, 80_000, "zeros of the parts"),
    Stage(sampling.exact_ties, 100_000, "equality points"),
    Stage(descent.descend, 600_000, "Newton's method in high precision"),
    Stage(valleys.close_in, 100_000, "golden sections"),
    Stage(z3_models.models, 50_000, "z3's models"),
)
CLOSED = (Stage(sampling.only_point, 1_000_000, "rising precision"),)
PERSISTENT = (
    Stage(libraries.optimise, 300_000, "SciPy's optimisers"),
    Stage(libraries.generate, 100_000, "Hypothesis"),
    Stage(sampling.random_points, 300_000, "random points"),
    Stage(descent.descend, 600_000, "Newton's method in high precision"),
)


@dataclass(frozen=True)
class Finding:
    """A witness that the checker has confirmed, and a worse violation if one was found."""

    witness: dict[str, str]
    evidence: Evidence
    worst: Finding | None = None

    @property
    def verdict(self) -> str:
        return self.evidence.verdict

    def fields(self) -> dict[str, Any]:
        """Keywords for a Result."""
        worst = self.worst and {"witness": self.worst.witness, "values": self.worst.evidence.values}
        return {**vars(self.evidence), "witness": self.witness, "worst": worst}


@dataclass(eq=False)
class _Target:
    """A claim to search, and the variables of the original one that it lacks, as formulas."""

    probe: Probe
    solved: Mapping[str, Expr] = field(default_factory=dict)


class Hunt:
    """A search for a point at which a claim is false or undefined.

    Each stage is bounded by work, so a seed fixes the witness unless a deadline cuts in. A
    deadline is a value of `time.monotonic()`.
    """

    def __init__(self, claim: Claim, seed: int = 0) -> None:
        self.claim = claim
        self._rng, self._budget = Random(seed), Budget()
        self._tried: dict[str, None] = {}
        self._point: dict[str, str] | None = None
        self._targets = self._with_reductions(claim)
        self._is_empty = not all(axis.landmarks for axis in self._targets[0].probe.axes.values())

    def quick(self, deadline: float) -> Finding | None:
        """Some milliseconds of corners, small points and equality points."""
        return self._search(QUICK, deadline)

    def thorough(self, deadline: float) -> Finding | None:
        """Scales, random points, descents and solver models: a second or two at most."""
        if not self.claim.domains:
            return self._search(CLOSED, deadline)
        if not self.admissible():
            self._find_admissible_point(deadline)
        return self._search(THOROUGH, deadline)

    def persist(self, deadline: float) -> Finding | None:
        """SciPy, Hypothesis and fresh starts, until the deadline."""
        while self.claim.domains and not self._is_empty and time.monotonic() < deadline:
            if finding := self._search(PERSISTENT, deadline):
                return finding
            for target in self._targets + self._guards:
                del target.probe.samples[1:]
        return None

    def near(self, findings: Iterable[Finding], deadline: float) -> Finding | None:
        """Look near the witnesses against a claim that differs from this one by a constant."""
        points = [read_witness(self.claim, finding.witness) for finding in findings]
        rational = [p for p in points if all(isinstance(value, fmpq) for value in p.values())]
        stage = Stage(lambda probe: descent.resume(probe, rational), 20_000, "earlier witnesses")
        return self._run(stage, self._targets, deadline) if rational else None

    def admissible(self) -> bool:
        """Whether an exact point has been shown to meet the domains and the assumptions."""
        return not self._is_empty and (not self.claim.assumptions or self.point() is not None)

    def point(self) -> dict[str, str] | None:
        """Such a point, as a report writes it, for a claim that has assumptions."""
        if self._point is None and self.claim.assumptions and not self._is_empty:
            self._point = next(filter(self._is_admissible, self._inner_points()), None)
        return self._point

    def _inner_points(self) -> Iterator[dict[str, str]]:
        for target in self._targets:
            probe = target.probe
            for point in [probe.inside, *(sample.point for sample in probe.samples[:3])]:
                if point is not None and (text := self._written(target, point)) is not None:
                    yield text

    def _is_admissible(self, point: dict[str, str]) -> bool:
        with suppress(Rejected):
            return is_admissible(self.claim, read_witness(self.claim, point), Budget(MEETING_WORK))
        return False

    @property
    def tried(self) -> int:
        """At how many points of its domain the claim has been evaluated."""
        return sum(target.probe.tried for target in self._targets)

    def coverage(self) -> str:
        """What was tried."""
        count = self.tried
        if not self.claim.domains:
            holds = any(sample.state == "holds" for sample in self._targets[0].probe.samples)
            return "it holds in ball arithmetic" if holds else "the sides could not be told apart"
        text = f"{count:,} exact point{'s' * (count > 1)}, from " + ", ".join(self._tried)
        unknown = sum(len(target.probe.unknown) for target in self._targets)
        return text + f"; {unknown:,} more could not be evaluated" * bool(unknown)

    def _probe(self, claim: Claim) -> Probe:
        return Probe(claim, self._rng, self._budget)

    def _with_reductions(self, claim: Claim) -> list[_Target]:
        reduced = [_Target(self._probe(r.claim), r.solved) for r in reductions(claim)]
        return [_Target(self._probe(claim)), *reduced]

    @cached_property
    def _guards(self) -> list[_Target]:
        """The claim that every part is defined. A search for its failure finds poles."""
        conditions = definedness(self.claim)
        return self._with_reductions(conditions) if conditions.links else []

    def _search(self, stages: Iterable[Stage], deadline: float) -> Finding | None:
        """A point where the claim is undefined is preferred to one where it is false."""
        for stage in () if self._is_empty else stages:
            finding = self._run(stage, self._guards + self._targets, deadline)
            if finding and finding.verdict == "refuted":
                poles = (self._run(other, self._guards, deadline) for other in QUICK[1:])
                return next((f for f in poles if f and f.verdict == "undefined"), finding)
            if finding:
                return finding
        return None

    def _run(self, stage: Stage, targets: list[_Target], deadline: float) -> Finding | None:
        for target in targets:
            tried = target.probe.tried
            point = self._attempt(stage, target.probe, deadline)
            if target.probe.tried > tried and target in self._targets:
                self._tried[stage.name] = None
            if point is not None and (finding := self._conclude(target, point, deadline)):
                return finding
        return None

    def _attempt(
        self, stage: Stage, probe: Probe, deadline: float
    ) -> Mapping[str, Coordinate] | None:
        self._allow(stage.work, deadline)
        try:
            with suppress(Stop):
                if not self._budget.exhausted:
                    stage.run(probe)
        except Found as found:
            return found.point
        return None

    def _allow(self, work: int, deadline: float) -> None:
        self._budget.limit, self._budget.deadline = self._budget.spent + work, deadline

    def _conclude(
        self, target: _Target, point: Mapping[str, Coordinate], deadline: float
    ) -> Finding | None:
        deadline = max(deadline, time.monotonic() + GRACE)
        if not point or not all(isinstance(value, fmpq) for value in point.values()):
            self._budget.deadline = deadline
            return self._confirm(target, point)
        self._allow(SIMPLIFYING_WORK, (time.monotonic() + deadline) / 2)
        simple = simplest(target.probe, dict(point))
        self._allow(CLIMBING_WORK, deadline)
        worse = worst(target.probe, simple)
        finding = self._confirm(target, simple)
        if finding and finding.verdict == "refuted" and worse != simple:
            other = self._confirm(target, worse)
            return replace(finding, worst=other if other and other.verdict == "refuted" else None)
        return finding

    def _written(self, target: _Target, point: Mapping[str, Coordinate]) -> dict[str, str] | None:
        if target.solved and any(isinstance(value, Root) for value in point.values()):
            return None
        coordinates = _lift(target, point)
        return {name: coordinate_text(coordinates[name]) for name in self.claim.domains}

    def _confirm(self, target: _Target, point: Mapping[str, Coordinate]) -> Finding | None:
        """Check the witness as it will be written, against the claim as it was given."""
        if (witness := self._written(target, point)) is None:
            return None
        budget = Budget(MAX_OPERATIONS, self._budget.deadline)
        try:
            return Finding(witness, examine(self.claim, read_witness(self.claim, witness), budget))
        except Rejected:
            return None

    def _find_admissible_point(self, deadline: float) -> None:
        """A point that meets an assumption is a counterexample to its negation."""
        for target in () if self._is_empty else self._targets[-1:]:
            claim = target.probe.claim
            for last in claim.assumptions[-3:]:
                others = tuple(other for other in claim.assumptions if other is not last)
                negation = Relation(NEGATION[last.op], last.left, last.right)
                probe = self._probe(replace(claim, links=(negation,), assumptions=others))
                for stage in QUICK + THOROUGH:
                    point = self._attempt(stage._replace(work=stage.work // 4), probe, deadline)
                    if point is not None and is_admissible(claim, point, Budget(CLIMBING_WORK)):
                        target.probe.adopt(point)
                        return


def _lift(target: _Target, point: Mapping[str, Coordinate]) -> dict[str, Coordinate]:
    solved = {name: closed(formula, point) for name, formula in target.solved.items()}
    exact = {name: to_fmpq(v.value) if isinstance(v, Number) else v for name, v in solved.items()}
    return {**point, **exact}
