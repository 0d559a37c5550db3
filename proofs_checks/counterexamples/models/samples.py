"""One model, built from its draws, and how the statement's links fare in it."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Literal

from lemmacheck.numerics.balls.values import Budget, NoValue, Undecided, Undefined
from lemmacheck.proofs_checks.counterexamples.models.construction import Construction, Unmet
from lemmacheck.proofs_checks.counterexamples.models.draws import Draws, Palette, Style
from lemmacheck.proofs_checks.counterexamples.models.gaps import side_pairs, slack
from lemmacheck.proofs_checks.counterexamples.models.plan import Plan
from lemmacheck.proofs_checks.counterexamples.models.world import World
from lemmacheck.proofs_checks.kernel import Arithmetic
from lemmacheck.theory.language.statement import asymptotic_sides

MODEL_WORK = 60_000  # terms of sums, in building and judging one model
EFFORT = 40_000  # terms evaluated in building one
State = Literal["refuted", "undefined", "holds", "unknown"]
_PALETTES: tuple[Palette, ...] = ("tiny", "small", "small", "wide")


@dataclass(frozen=True)
class Sample:
    """`gaps` has the slack and the size of the sides, for each link and outcome."""

    world: World
    state: State
    gaps: list[tuple[float, float]]

    def closeness(self, floor: float) -> float:
        """The least relative slack. A tie is often a trivial case, so it does not count as 0."""
        each = (
            g / (size + floor) if abs(g) > 1e-11 + 1e-9 * size else 0.05 for g, size in self.gaps
        )
        return min(each, default=math.inf)


def sample(plan: Plan, draws: Draws, numbers: Arithmetic, deadline: float) -> Sample | None:
    """None if no model of the assumptions came of these draws."""
    world = World(plan, draws, numbers, Budget(MODEL_WORK, deadline))
    try:
        Construction(world, EFFORT).run()
    except Unmet:
        return None
    world.most_effort = world.effort + 3 * EFFORT
    states: set[State] = set()
    gaps = []
    for link in plan.statement.links:
        try:
            if rate := asymptotic_sides(link):
                for side in rate:
                    world.value(side)
                continue
            for pair in side_pairs(world, link, {}):
                with suppress(Undecided):  # a tie between irrational sides
                    states.add("holds" if world.related(link.op, *pair) else "refuted")
                gaps.append(slack(link.op, pair))
        except Undefined:
            return Sample(world, "undefined", [])
        except (NoValue, OverflowError):
            return Sample(world, "unknown", [])
    return Sample(world, "refuted" if "refuted" in states else "holds", gaps)


def style_of(attempt: int, rng: Random) -> Style:
    """Small models come first. Later, one in eight is large and regular."""
    if attempt >= 40 and attempt % 8 == 0:
        return Style(
            rng.choice(_PALETTES),
            dimension=rng.choice((3, 6, 12, 20)),
            rounds=rng.choice((6, 12, 40)),
            outcomes=rng.choice((4, 8, 16)),
            zeros=0.0,
            negatives=rng.choice((0.0, 0.5)),
            tight=0.9,
            ratio=rng.choice((1.0, 1.0, 1.0, 0.5, 2.0, -1.0, None)),
            fullest=True,
        )
    reach = 0 if attempt < 3 else 1 if attempt < 10 else rng.choice((1, 1, 2, 2, 3))
    return Style(
        "tiny" if attempt < 2 else rng.choice(_PALETTES),
        dimension=(1, 2, 3, 4)[reach],
        rounds=(1, 2, 3, 5)[reach],
        outcomes=(2, 4, rng.choice((4, 6)), 8)[reach],
        zeros=rng.choice((0.05, 0.2, 0.45)),
        negatives=rng.choice((0.5, 0.5, 0.1)),
        tight=rng.choice((0.2, 0.9, 1.0)),
        fullest=attempt >= 3 and rng.random() < 0.5,
    )
