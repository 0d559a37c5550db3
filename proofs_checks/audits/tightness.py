"""How tight a typed inequality is: the largest ratio of its sides that a short climb finds.

The ratio is the value at an exact point of the domain, so the true supremum is at least as large.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from random import Random
from typing import Any

from flint import arb, ctx

from lemmacheck.numerics.balls.values import Budget
from lemmacheck.proofs_checks.audits.showing import show
from lemmacheck.proofs_checks.audits.sides import ratio_of, scalar, show_side
from lemmacheck.proofs_checks.counterexamples.probe import Probe
from lemmacheck.proofs_checks.counterexamples.rationals import rounded
from lemmacheck.proofs_checks.counterexamples.region import RationalPoint
from lemmacheck.proofs_checks.counterexamples.sampling import draw, grid
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.tree import Claim

WORK = 300_000  # operations, so that the answer does not depend on the machine's speed
GRID_POINTS, DRAWN_POINTS, CLIMBING_STEPS = 60, 40, 120
WORTH = 1 + 1e-4  # the gain for which a simpler point is given up
DIGITS = 3


@dataclass
class Peak:
    """A link's two sides at a point, and their ratio."""

    ratio: float
    point: RationalPoint
    link: int
    sides: tuple[Any, Any]


def tightness(claim: Claim, seed: int) -> dict[str, Any] | None:
    """The `tightness` of a result. An identity has none."""
    peak = highest(claim, seed)
    if peak is None:
        return None
    left, right = (show_side(scalar(side)) for side in peak.sides)
    at = {name: show(scalar(value)) for name, value in peak.point.items()}
    found = {"ratio": peak.ratio, "at": at, "values": {"left": left, "right": right}}
    if len(claim.links) > 1:
        found["label"] = to_plain(claim.links[peak.link], claim.domains)
    return found


def highest(claim: Claim, seed: int) -> Peak | None:
    if all(link.op in ("==", "!=") for link in claim.links):
        return None
    probe = Probe(claim, Random(seed), Budget(WORK))
    best: Peak | None = None

    def climb() -> Iterator[RationalPoint]:
        for _ in range(CLIMBING_STEPS if probe.axes else 0):
            yield _near(probe, best.point) if best else draw(probe)

    drawn = (draw(probe) for _ in range(DRAWN_POINTS if probe.axes else 0))
    with ctx.workprec(64):
        for point in chain(islice(grid(probe), GRID_POINTS), drawn, climb()):
            if probe.budget.exhausted or (best and best.ratio * WORTH > 1):
                break
            for peak in _peaks(probe, point):
                best = peak if best is None or peak.ratio > best.ratio * WORTH else best
    return best


def _peaks(probe: Probe, point: RationalPoint) -> Iterator[Peak]:
    """Each inequality's ratio, at a short point nearby that meets the assumptions."""
    point = dict(probe.region.moved_in(point)[0])
    for name, axis in probe.axes.items():
        if point[name].height_bits() > 20:
            choices = axis.members(rounded(point[name], DIGITS)) or [point[name]]
            point[name] = probe.rng.choice(choices)
    sample = probe.sample(point)
    if sample.state not in ("holds", "tie"):
        return
    for index, (link, sides) in enumerate(zip(probe.claim.links, sample.sides, strict=True)):
        small, large = map(arb, sides if link.op[0] == "<" else sides[::-1])
        accurate = min(small.rel_accuracy_bits(), large.rel_accuracy_bits()) > 20
        if link.op[0] in "<>" and accurate and (ratio := ratio_of(small, large)) is not None:
            yield Peak(ratio, point, index, sides)


def _near(probe: Probe, point: RationalPoint) -> RationalPoint:
    """The point with one coordinate moved, by a step of random scale."""
    name, axis = probe.rng.choice(list(probe.axes.items()))
    if axis.is_corner(point[name]):
        return point | {name: axis.draw(probe.rng)}
    step = probe.rng.gauss(0, probe.rng.choice([0.05, 0.3, 2]))
    moved = axis.members([axis.unwarp(axis.warp(point[name]) + step)])
    return point | {name: moved[0]} if moved else point
