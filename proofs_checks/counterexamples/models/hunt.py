"""The search for a model in which a statement is false or undefined."""

from __future__ import annotations

import json
import math
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import cycle, islice
from random import Random
from typing import Any

from flint import ctx, fmpq

from lemmacheck.numerics.balls.evaluate import MAX_OPERATIONS
from lemmacheck.numerics.balls.values import Budget, NoValue
from lemmacheck.proofs_checks.counterexamples.models.descent import descend
from lemmacheck.proofs_checks.counterexamples.models.draws import Draw, Draws, Key, simpler
from lemmacheck.proofs_checks.counterexamples.models.export import Export
from lemmacheck.proofs_checks.counterexamples.models.finding import ModelFinding
from lemmacheck.proofs_checks.counterexamples.models.floats import FLOATS
from lemmacheck.proofs_checks.counterexamples.models.paths import Paths, Prove
from lemmacheck.proofs_checks.counterexamples.models.plan import Plan, far_out
from lemmacheck.proofs_checks.counterexamples.models.samples import Sample, sample, style_of
from lemmacheck.proofs_checks.counterexamples.models.space import one_die
from lemmacheck.proofs_checks.kernel import (
    Exact,
    Rejected,
    examine_model,
    has_extrema,
    is_model,
    is_rate,
)
from lemmacheck.theory.language.sorts import Tending
from lemmacheck.theory.language.statement import Statement

PRECISION = 128  # bits
GLANCE, QUICK, THOROUGH = 6, 24, 200  # exact models
ROUGH, DESCENTS = 150, 3  # floating-point models in a round, and descents from the best of them
ROUNDS = 3  # of a thorough search
SMALLER_TRIES, SHRINKING_STEPS = 100, 400
GRACE = 1.0  # seconds past the deadline for shrinking and checking a model that was found


@dataclass(frozen=True)
class _Candidate:
    sample: Sample
    witness: dict[str, Any]
    cost: tuple[int, ...]  # irrational numbers; dimensions; other sizes; characters

    @property
    def draws(self) -> dict[Key, Draw]:
        return self.sample.world.draws.made

    @property
    def sizes(self) -> dict[Key, Draw]:
        return {key: draw for key, draw in self.draws.items() if draw.role == "size"}


class ModelHunt:
    """Each stage is bounded by work, so a seed fixes the witness unless a deadline cuts in.

    A deadline is a value of `time.monotonic()`. Paths against `<~` are certified by `prove`, and
    without it none is found.
    """

    def __init__(self, statement: Statement, seed: int = 0, prove: Prove | None = None) -> None:
        self.statement, self._plan, self._rng = statement, Plan(statement), Random(seed)
        self._paths = Paths(statement, self._rng, prove) if is_rate(statement) else None
        self._has_limit = any(isinstance(sort, Tending) for sort in statement.sorts.values())
        self._attempts = self._exact = self._rough = self._rounds = 0
        self._point: dict[str, Any] | None = None
        self._reserve: Sample | None = None  # undefined, or irrational: a plainer one may come

    def glance(self, deadline: float) -> ModelFinding | None:
        """The first few models of `quick`, which most false claims do not survive."""
        return self._draw(GLANCE, deadline)

    def quick(self, deadline: float) -> ModelFinding | None:
        """Some tens of small exact models."""
        found = self._path(0, deadline) or self._draw(QUICK - min(self._attempts, GLANCE), deadline)
        return found or self._reserved(deadline, "undefined")

    def thorough(self, deadline: float) -> ModelFinding | None:
        """Larger models, and descents in floating point: a second or two at most."""
        found = self._path(1, deadline) or self._draw(THOROUGH, deadline)
        for _ in range(ROUNDS):
            found = found or self._descend(deadline)
        return found or self._reserved(deadline)

    def persist(self, deadline: float) -> ModelFinding | None:
        """Fresh starts, until the deadline."""
        if self._paths:
            return self._path(2, deadline)
        while time.monotonic() < deadline:
            if found := self._draw(THOROUGH // 2, deadline) or self._descend(deadline):
                return found
        return self._reserved(deadline)

    def admissible(self) -> bool:
        """Whether an exact model has been shown to meet the assumptions; with a limit, far out."""
        return self._point is not None

    def point(self) -> dict[str, Any] | None:
        """That model, as a witness."""
        return self._point

    @property
    def tried(self) -> int:
        """In how many models of its assumptions the statement has been evaluated."""
        return self._exact + self._rough + (self._paths.tried if self._paths else 0)

    def coverage(self) -> str:
        """What was tried."""
        if self._paths and self._paths.tried:
            return f"{self._paths.tried:,} paths, along which no ratio was shown to grow"
        text = f"{self._exact:,} exact model{'s' * (self._exact != 1)} of the assumptions"
        return text + f", and {self._rough:,} in floating point" * bool(self._rough)

    def _path(self, effort: int, deadline: float) -> ModelFinding | None:
        return self._paths.search(effort, deadline) if self._paths else None

    def _fresh(self, given: Mapping[Key, Draw] | None = None) -> Draws:
        self._attempts += 1
        return Draws(style_of(self._attempts - 1, self._rng), self._rng, given)

    def _sample(self, draws: Draws, deadline: float) -> Sample | None:
        with ctx.workprec(PRECISION):
            return sample(self._plan, draws, Exact(), deadline)

    def _draw(self, count: int, deadline: float) -> ModelFinding | None:
        for _ in range(count):
            if time.monotonic() > deadline or (self._has_limit and self.admissible()):
                break
            if self._has_limit:
                with ctx.workprec(4 * PRECISION):
                    plan = Plan(far_out(self.statement, self._rng))
                    self._note(sample(plan, self._fresh(), Exact(), deadline), deadline)
            elif found := self._judge(self._sample(self._fresh(), deadline), deadline):
                return found
        return None

    def _note(self, exact: Sample | None, deadline: float) -> None:
        """Keep the first model of the assumptions that the checker accepts."""
        if (
            self._point is None
            and exact
            and (export := _export(exact, links=has_extrema(self.statement)))
        ):
            budget = Budget(MAX_OPERATIONS, max(deadline, time.monotonic() + GRACE))
            self._point = (
                export.witness if is_model(self.statement, export.witness, budget) else None
            )

    def _judge(self, exact: Sample | None, deadline: float) -> ModelFinding | None:
        if exact is None:
            return None
        self._exact += exact.state != "unknown"
        self._note(exact, deadline)
        if exact.state in ("holds", "unknown") or not (candidate := self._candidate(exact)):
            return None
        if exact.state == "refuted" and not candidate.cost[0]:
            return self._conclude(candidate, deadline)
        if self._reserve is None or (self._reserve.state, exact.state) == ("undefined", "refuted"):
            self._reserve = exact
        return None

    def _reserved(self, deadline: float, state: str | None = None) -> ModelFinding | None:
        if self._reserve is None or state not in (None, self._reserve.state):
            return None
        candidate, self._reserve = self._candidate(self._reserve), None
        return self._conclude(candidate, deadline) if candidate else None

    def _descend(self, deadline: float) -> ModelFinding | None:
        """Every other round keeps to the smallest models, which have the fewest draws to tune."""
        rough: list[Sample] = []
        self._rounds += 1
        for _ in range(0 if self._paths else ROUGH):
            if time.monotonic() > deadline:
                break
            draws = self._fresh()
            if self._rounds % 2:
                draws.style = replace(draws.style, dimension=1, rounds=1, outcomes=2, ratio=None)
            found = sample(self._plan, draws, FLOATS, deadline)
            rough += [found] if found and found.gaps else []
        self._rough += len(rough)
        for floor in (0.0, 1.0, 0.0)[: min(DESCENTS, len(rough))]:
            rough.sort(key=lambda start: start.closeness(floor))
            start = rough.pop(
                self._rng.randrange(len(rough) // 10 + 1) if rough[0].state == "holds" else 0
            )
            for draws in descend(start, floor, self._rng, deadline):
                if finding := self._judge(self._sample(draws, deadline), deadline):
                    return finding
        return None

    def _candidate(self, exact: Sample | None) -> _Candidate | None:
        if not exact or not (export := _export(exact)):
            return None
        world = exact.world
        sizes = {key: abs(int(d.value)) for key, d in world.draws.made.items() if d.role == "size"}
        wide = sum(n for key, n in sizes.items() if key[0] in ("@d", *self._plan.dimensions))
        long = sum(n for key, n in sizes.items() if len(key) == 1 and key[0] in self._plan.sorts)
        text = len(json.dumps(export.witness))
        cost = (export.formulas, wide, len(world.weights), long, text)
        return _Candidate(exact, export.witness, cost)

    def _conclude(self, first: _Candidate, deadline: float) -> ModelFinding | None:
        """Shrink a model, and check the witness as it will be written."""
        now = time.monotonic()
        end = max(deadline, now + GRACE)
        until = now + (end - now) * 0.7
        best = self._simplified(self._smaller(self._simplified(first, until, "size"), until), until)
        if loose := self._better(best, _loosened(best), until):
            best = self._simplified(loose, until)
        for candidate in (best, first):
            with suppress(Rejected):
                budget = Budget(MAX_OPERATIONS, end + GRACE)
                evidence = examine_model(self.statement, candidate.witness, budget)
                return ModelFinding(candidate.witness, evidence)
        return None

    def _better(self, best: _Candidate, draws: Draws, deadline: float) -> _Candidate | None:
        found = self._sample(draws, deadline)
        other = self._candidate(found) if found and found.state == best.sample.state else None
        return other if other and other.cost <= best.cost else None

    def _smaller(self, best: _Candidate, deadline: float) -> _Candidate:
        """Fresh models with one size smaller, since a larger one's numbers may not carry over."""
        for key in [key for key in best.sizes if key[0] in ("@d", *self._plan.sorts)][:6]:
            while key in best.draws and (values := list(simpler(best.draws[key]))):
                fewer = [{key: best.draws[key]._replace(value=x)} for x in values[-2:]]
                if not (other := self._afresh(best, fewer, deadline)):
                    break
                best = other
        for count in range(1, min(len(best.sample.world.weights), 5)):
            if other := self._afresh(best, [one_die(count)], deadline):
                return other
        return best

    def _afresh(
        self, best: _Candidate, changes: list[dict[Key, Draw]], deadline: float
    ) -> _Candidate | None:
        for change in islice(cycle(changes), SMALLER_TRIES):
            if time.monotonic() > deadline:
                break
            if other := self._better(best, self._fresh(best.sizes | change), deadline):
                return other
        return None

    def _simplified(self, best: _Candidate, deadline: float, role: str | None = None) -> _Candidate:
        """Give each draw in turn the simplest value at which the model still fails."""
        steps, changed, style = 0, True, best.sample.world.draws.style
        while changed:
            changed = False
            for key in sorted(best.draws, key=lambda key: best.draws[key].role != "size"):
                draw = best.draws.get(key)
                for value in simpler(draw) if draw and role in (None, draw.role) else ():
                    steps += 1
                    if steps > SHRINKING_STEPS or time.monotonic() > deadline:
                        return best
                    given = {**best.draws, key: Draw(value, *best.draws[key][1:])}
                    if other := self._better(best, Draws(style, None, given), deadline):
                        best, changed = other, True
                        break
        return best


def _loosened(best: _Candidate) -> Draws:
    """The scalars as the repairs left them, and nothing made tight, so that they can be rounded."""
    world, given = best.sample.world, dict(best.draws)
    for key, draw in best.draws.items():
        if key[0] == "@tight":
            given[key] = draw._replace(value=0)
        elif key in world.places and isinstance(value := world.places[key].value, fmpq):
            given[key] = draw._replace(value=float(value))
    return Draws(world.draws.style, None, given)


def _export(exact: Sample, links: bool = True) -> Export | None:
    exact.world.most_effort = exact.world.budget.limit = exact.world.budget.deadline = math.inf
    with ctx.workprec(PRECISION), suppress(NoValue):
        return Export(exact.world, links)
    return None
