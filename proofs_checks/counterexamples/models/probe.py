"""A fast numerical test of many relations under the same assumptions. It never gives a verdict."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from lemmacheck.numerics.balls.values import Budget, NoValue
from lemmacheck.proofs_checks.counterexamples.models.construction import Construction, Unmet
from lemmacheck.proofs_checks.counterexamples.models.draws import Draws, Style
from lemmacheck.proofs_checks.counterexamples.models.floats import FLOATS
from lemmacheck.proofs_checks.counterexamples.models.gaps import side_pairs, size, slack
from lemmacheck.proofs_checks.counterexamples.models.plan import Plan
from lemmacheck.proofs_checks.counterexamples.models.world import World
from lemmacheck.proofs_checks.kernel import Bound, inside, linear, outcomes
from lemmacheck.theory.language.statement import Statement, asymptotic_sides
from lemmacheck.theory.language.tree import (
    Assumption,
    Domain,
    Expr,
    Forall,
    Predicate,
    free_variables,
)

RELATIVE, ABSOLUTE = 1e-6, 1e-8  # a relation fails only by more than this
LARGEST = 1e5  # in a model with larger numbers, cancellation could pass for failure
TRIES, FRUITLESS = 3, 8  # attempts for each model wanted; and in a row, with no model yet
MOST_DROPPED = 4
BUILDING_WORK, TEST_WORK = 30_000, 10_000  # terms of sums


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
    With `lenient`, assumptions that cannot be met are dropped; either way they are in `unmet`.
    """

    def __init__(
        self, statement: Statement, seed: int = 0, models: int = 6, lenient: bool = False
    ) -> None:
        self.statement, self._rng = statement, Random(seed)
        self.unmet: list[Assumption] = []
        self._worlds: list[World] = []
        for _ in range(1 + MOST_DROPPED * lenient):
            culprit = self._build(statement, models)
            if culprit is None:
                break
            self.unmet.append(culprit)
            kept = tuple(other for other in statement.assumptions if other is not culprit)
            statement = replace(statement, assumptions=kept)
        self._strictest = list(self._worlds)

    @property
    def models(self) -> int:
        return len(self._worlds)

    def test(self, relation: Assumption) -> Reading:
        least = None
        for world in self._strictest:
            gap = _gap(world, relation)
            if gap is not None and gap < 0:
                self._strictest.sort(
                    key=lambda other: other is not world
                )  # it may fail the next too
                return Reading(fails=True, gap=gap)
            least = least if gap is None else gap if least is None else min(least, gap)
        return Reading(holds=least is not None, gap=least)

    def values(self, term: Expr) -> list[float] | None:
        """A term's entries in each model and outcome, in the same order for all terms."""
        found: list[float] = []
        for world in self._worlds:
            world.budget = Budget(TEST_WORK)
            try:
                each = outcomes(world.value(term))
            except NoValue:
                return None
            each *= len(world.weights) // len(each)
            found += [x for value in each for x in linear.entries(value)]
        return found if found and all(map(math.isfinite, found)) else None

    def example(self, relation: Assumption) -> dict[str, str] | None:
        """The relation's scalar variables, in a model where it fails."""
        if not self.test(relation).fails:
            return None
        world = self._strictest[0]
        names = [n for n in sorted(free_variables(relation)) if isinstance(world.sorts[n], Domain)]
        return {name: f"{world.variable(name):.4g}" for name in names}

    def _build(self, statement: Statement, wanted: int) -> Assumption | None:
        """If no model comes, the assumption that was most often in the way."""
        plan, blame = Plan(statement), Counter[int]()
        links = [link for link in statement.links if not asymptotic_sides(link)]
        for attempt in range(TRIES * wanted + FRUITLESS):
            if self.models == wanted or (attempt == FRUITLESS and not self._worlds):
                break
            draws = Draws(_style(self.models, attempt, self._rng), self._rng)
            world = World(plan, draws, FLOATS, Budget(BUILDING_WORK))
            try:
                Construction(world).run(links if blame[-1] < 3 else ())
            except Unmet as unmet:
                blame[unmet.source] += 1
                continue
            if attempt >= FRUITLESS // 2 or _largest(world) < LARGEST:
                self._worlds.append(world)
        written = [source for source, _ in blame.most_common() if source >= len(plan.conditions)]
        return plan.assumptions[written[0]] if written and not self._worlds else None


def _style(number: int, attempt: int, rng: Random) -> Style:
    """Plain positive numbers come first, and come back where signs make the assumptions hard."""
    hard = attempt - number >= 2
    return Style(
        "generic" if number % 6 != 5 else "small",
        dimension=(2, 2, 3, 1, 2, 2)[number % 6],
        rounds=rng.choice((1, 2)) if hard else (2, 3, 2, 1, 3, 2)[number % 6],
        outcomes=4,
        zeros=0.0,
        negatives=0.0 if hard and attempt % 2 else (0.3, 0.5, 0.0, 0.5, 0.5, 0.3)[number % 6],
        tight=0.0 if hard and attempt % 3 else (1.0, 0.0, 0.7, 1.0, 0.5, 1.0)[number % 6],
        fullest=number % 6 != 3,
    )


def _largest(world: World) -> float:
    places = (place.value for place in world.places.values())
    return max(
        (size(x) for value in places for x in outcomes(value) if not isinstance(x, str)), default=0
    )


def _gap(world: World, relation: Assumption) -> float | None:
    world.budget, world.reads = Budget(TEST_WORK), set()
    try:
        return min(_gaps(world, relation, {}), default=None)
    except (NoValue, OverflowError):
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
