"""A fast numerical test of many relations under the same assumptions. It never gives a verdict."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from lemmacheck.numerics.balls.values import Budget
from lemmacheck.proofs_checks.counterexamples.models.construction import (
    NO_ANSWER,
    Construction,
    Unmet,
)
from lemmacheck.proofs_checks.counterexamples.models.draws import Draws, Style
from lemmacheck.proofs_checks.counterexamples.models.floats import FLOATS
from lemmacheck.proofs_checks.counterexamples.models.gaps import side_pairs, size, slack
from lemmacheck.proofs_checks.counterexamples.models.plan import Plan
from lemmacheck.proofs_checks.counterexamples.models.world import World
from lemmacheck.proofs_checks.kernel import Bound, inside, linear, outcomes
from lemmacheck.theory.language.statement import Statement, asymptotic_sides
from lemmacheck.theory.language.tree import (
    Assumption,
    Expr,
    Forall,
    Predicate,
    Relation,
)

RELATIVE, ABSOLUTE = 1e-6, 1e-8  # a relation fails only by more than this
LARGEST = 1e5  # in a model with larger numbers, cancellation could pass for failure
TRIES, FRUITLESS = 3, 8  # attempts for each model wanted; and in a row, with no model yet
MODEL_EFFORT, EFFORT, MORE = 4_000, 12_000, 2_000  # terms evaluated: for one, in all, and per model
BUILDING_WORK = TEST_WORK = 6_000  # terms of sums and integrals; a test's effort too
FURTHER_WORK = 0.5
CLEAR = 1e-3  # a moved model may lean on the tolerance of its assumptions, so it must fail by this
MOVED, MOVING_EFFORT = 4, 2_000  # models that are moved toward a failure, and terms for each
_OPPOSITE = {"<=": ">", "<": ">", ">=": "<", ">": "<"}
_STYLES = (
    Style("generic", 2, 2, 2, zeros=0.0, negatives=0.3, tight=1.0, fullest=True),
    Style("generic", 2, 3, 3, zeros=0.0, negatives=0.5, tight=0.0, fullest=True),
    Style("generic", 3, 2, 2, zeros=0.0, negatives=0.0, tight=0.7, fullest=True),
    Style("generic", 1, 1, 2, zeros=0.0, negatives=0.5, tight=1.0),
    Style("generic", 2, 3, 2, zeros=0.0, negatives=0.5, tight=0.5, fullest=True),
    Style("small", 2, 2, 3, zeros=0.0, negatives=0.3, tight=1.0, fullest=True),
)


@dataclass(frozen=True)
class Reading:
    """Neither `fails` nor `holds` means that the relation had a value in no model.

    `gap` is the least slack, relative to the size of the sides: below 0 it fails, at 0 it is tight.
    """

    fails: bool = False
    holds: bool = False
    gap: float | None = None


class ModelProbe:
    """A few floating-point models of a statement's assumptions, in which its links have values.

    Entries and calls that the assumptions do not read are given values as they are asked for.
    Building stops after some tens of milliseconds' work, times `work`. Nothing here raises.
    """

    def __init__(
        self, statement: Statement, seed: int = 0, models: int = 6, work: float = 1.0
    ) -> None:
        self.statement, self._rng = statement, Random(seed)
        self._plan, self._wanted = Plan(statement, guessing=True), models
        self._links = [link for link in statement.links if not asymptotic_sides(link)]
        self._worlds: list[World] = []
        self._strictest: list[World] = []  # the same, the last to fail a relation first
        self._constructions: list[Construction] = []
        self._attempts = self._effort = 0
        self._work = work

    @property
    def models(self) -> int:
        while self._build():
            pass
        return len(self._worlds)

    def test(self, relation: Assumption) -> Reading:
        """Models are built only until one fails the relation."""
        least, place = None, 0
        while place < len(self._strictest) or self._build():
            gap = _gap(self._strictest[place], relation)
            if gap is not None and gap < 0:
                self._strictest.insert(0, self._strictest.pop(place))
                return Reading(fails=True, gap=gap)
            least = least if gap is None else gap if least is None else min(least, gap)
            place += 1
        return Reading(holds=least is not None, gap=least)

    def fails_where(self, relation: Assumption, conditions: Sequence[Assumption]) -> bool:
        """Whether it fails in a model in which each condition holds with room."""
        return any(
            (_gap(world, relation) or 0) < 0 and all((_gap(world, c) or 0) > 0 for c in conditions)
            for world in self._worlds[: self.models]
        )

    def seek_failure(self, link: Relation) -> bool:
        """Build a model in which an inequality fails, by assuming that it does, and keep it."""
        if link.op not in _OPPOSITE or asymptotic_sides(link):
            return False
        return self.add([replace(link, op=_OPPOSITE[link.op])]) and self.test(link).fails

    def can_fail(self, link: Relation) -> bool:
        """Whether an inequality fails once a model is moved toward that. No model is changed."""
        if link.op not in _OPPOSITE or asymptotic_sides(link):
            return False
        return any(_can_fail(construction, link) for construction in self._constructions[:MOVED])

    def add(self, assumptions: Sequence[Assumption], models: int = 1) -> bool:
        """Build further models, which meet these assumptions too."""
        statement = replace(self.statement, assumptions=(*self.statement.assumptions, *assumptions))
        further = ModelProbe(statement, self._rng.getrandbits(32), models, work=FURTHER_WORK)
        self._wanted = self.models + further.models
        self._worlds += further._worlds
        self._strictest += further._worlds
        return bool(further._worlds)

    def gaps(self, relation: Assumption) -> list[float]:
        """Its slack in each model in which it has a value."""
        found = (_gap(world, relation) for world in self._worlds[: self.models])
        return [gap for gap in found if gap is not None]

    def values(self, term: Expr, ranges: Sequence[Forall] = ()) -> list[float] | None:
        """A term's entries in each model and outcome, and at each member of some nested ranges.

        All terms have them in the same order.
        """
        found: list[float] = []
        for world in self._worlds[: self.models]:
            _allow(world)
            try:
                for bound in _members(world, ranges, {}):
                    each = outcomes(world.value(term, bound))
                    each *= len(world.weights) // len(each)
                    found += [x for value in each for x in linear.entries(value)]
            except NO_ANSWER:
                return None
        return found if found and all(map(math.isfinite, found)) else None

    def _build(self) -> bool:
        """One more model, unless there are enough, or enough has been spent."""
        while len(self._worlds) < self._wanted:
            left = self._work * (EFFORT + MORE * len(self._worlds)) - self._effort
            if left < EFFORT / 10 or self._attempts >= FRUITLESS + TRIES * len(self._worlds):
                break
            draws = Draws(_style(self._plan, len(self._worlds), self._attempts), self._rng)
            world = World(self._plan, draws, FLOATS, Budget(BUILDING_WORK))
            construction = Construction(world, int(min(left, self._work * MODEL_EFFORT)))
            has_failed = self._attempts > len(self._worlds)
            guessing = has_failed and self._attempts % 4 != 3
            self._attempts += 1
            try:
                construction.run(self._links, () if guessing else self._plan.guessed)
            except Unmet:
                continue
            finally:
                self._effort += world.effort + world.budget.spent
            if self._attempts > FRUITLESS // 2 or _largest(world) < LARGEST:
                world.settle()
                self._worlds.append(world)
                self._strictest.append(world)
                self._constructions.append(construction)
                return True
        return False


def _style(plan: Plan, number: int, attempt: int) -> Style:
    """Models differ in their signs and in what is tight. Each failure makes the next plainer."""
    style, failures = _STYLES[number % len(_STYLES)], attempt - number
    if plan.conditioners or plan.independences:
        style = replace(style, outcomes=4)
    if plan.has_coincidences and number % 2:  # an event `X == k` never happens at generic values
        style = replace(style, palette="tiny", negatives=0.0)
    if plan.depth >= 2:
        style = replace(style, rounds=min(style.rounds, 1 if plan.depth > 2 else 2))
    if failures >= 1:
        style = replace(style, negatives=0.0 if failures % 2 else 0.3, tight=0.5 * (failures == 1))
    if failures >= 2:
        style = replace(style, rounds=1 + (failures < 4), dimension=1 + (failures < 3))
    return replace(style, outcomes=1) if failures >= 3 and failures % 2 else style


def _largest(world: World) -> float:
    places = (place.value for place in world.places.values())
    return max(
        (size(x) for value in places for x in outcomes(value) if not isinstance(x, str)), default=0
    )


def _can_fail(construction: Construction, link: Relation) -> bool:
    def is_clear() -> bool:
        if _largest(world) >= LARGEST:
            return False
        slacks = (slack(link.op, pair) for pair in side_pairs(world, link, {}))
        return any(amount < -CLEAR * max(scale, CLEAR) for amount, scale in slacks)

    _allow(world := construction.world)
    with world.unsettled():
        return construction.allows(replace(link, op=_OPPOSITE[link.op]), MOVING_EFFORT, is_clear)


def _allow(world: World) -> None:
    world.budget, world.reads = Budget(TEST_WORK), set()
    world.most_effort = world.effort + TEST_WORK


def _members(world: World, ranges: Sequence[Forall], bound: Bound) -> Iterator[Bound]:
    if not ranges:
        yield bound
        return
    for x in world.members(ranges[0].range, bound):
        yield from _members(world, ranges[1:], inside(ranges[0], x, bound))


def _gap(world: World, relation: Assumption) -> float | None:
    _allow(world)
    try:
        return min(_gaps(world, relation, {}), default=None)
    except NO_ANSWER:
        return None


def _gaps(world: World, node: Assumption, bound: Bound) -> Iterator[float]:
    if isinstance(node, Forall):
        for x in world.members(node.range, bound):
            yield from _gaps(world, node.body, inside(node, x, bound))
    elif isinstance(node, Predicate):
        yield 1.0 if world.holds(node, bound) else -1.0
    elif not asymptotic_sides(node):
        for pair in side_pairs(world, node, bound):
            amount, scale = slack(node.op, pair)
            if math.isfinite(amount + scale):
                yield amount / scale if abs(amount) > ABSOLUTE + RELATIVE * scale else 0.0
