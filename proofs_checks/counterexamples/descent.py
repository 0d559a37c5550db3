"""Newton's method on a link's margin, in high precision, to polish a near contact.

A violation of 1e-30 at a smooth minimum fills a window of about 1e-15, which floats cannot place.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from flint import arb, ctx, fmpq

from lemmacheck.numerics.balls.points import Coordinate
from lemmacheck.numerics.balls.values import SIGNS, Value
from lemmacheck.proofs_checks.counterexamples import newton
from lemmacheck.proofs_checks.counterexamples.closed_forms import guesses
from lemmacheck.proofs_checks.counterexamples.probe import Probe, Sample
from lemmacheck.proofs_checks.counterexamples.rationals import rounded
from lemmacheck.proofs_checks.counterexamples.region import Boundary, RationalPoint

MOST_STEPS = 40
MOST_VARIABLES = 8  # that move in one step
STARTS = 4  # for each link and each kind of margin


def descend(probe: Probe) -> None:
    """Start from the points of least margin so far, absolute and relative by turns."""
    links = [i for i, link in enumerate(probe.claim.links) if link.op != "=="]
    runs = [
        [(link, relative, start) for start in best_starts(probe, link, relative)]
        for link, relative in itertools.product(links, (True, False))
    ]
    for link, relative, start in filter(None, itertools.chain(*itertools.zip_longest(*runs))):
        polish(probe, start, link, relative)


def resume(probe: Probe, points: Sequence[RationalPoint]) -> None:
    """Descend from points at which a claim very like this one failed."""
    usable = [{name: point[name] for name in probe.axes} for point in points]
    starts = [probe.visit(point) for point in reversed(usable)]
    for link, relative in itertools.product(range(len(probe.claim.links)), (True, False)):
        polish(probe, starts[0], link, relative)


def polish(probe: Probe, start: Sample, link: int, relative: bool) -> None:
    descent = Descent(probe, link, relative, start.pins)
    end = descent.run(start.point)
    if 0 not in SIGNS[probe.claim.links[link].op]:
        descent.try_exact_contact(end)


def best_starts(probe: Probe, link: int, relative: bool) -> list[Sample]:
    """Samples of small margin that lie well apart, most of them at a distance from the ends."""
    scored = [(probe.score(s, link, relative=relative), s) for s in probe.samples]
    ranked = [s for score, s in sorted(scored, key=lambda pair: pair[0]) if score < math.inf]
    places = {id(s): warped(probe, s.point) for s in ranked}
    chosen: list[Sample] = []
    for reach in itertools.islice(itertools.cycle([3, math.inf, 6, 20]), STARTS):
        for sample in ranked:
            place = places[id(sample)]
            is_near = all(abs(z) <= reach or math.isinf(z) for z in place)
            if is_near and all(_apart(place, places[id(other)]) for other in chosen):
                chosen.append(sample)
                break
    return chosen


def warped(probe: Probe, point: RationalPoint) -> list[float]:
    axes = probe.axes.items()
    return [math.inf if a.is_corner(point[n]) else float(a.warp(point[n])) for n, a in axes]


def _apart(first: list[float], second: list[float]) -> bool:
    return any(a != b and abs(a - b) > 0.5 for a, b in zip(first, second, strict=True))


@dataclass
class Descent:
    probe: Probe
    link: int
    relative: bool
    pins: Sequence[Boundary]
    frozen: frozenset[str] = frozenset()

    @property
    def precision(self) -> int:
        return 128 if self.probe.is_costly else 320

    def run(self, point: RationalPoint) -> RationalPoint:
        """The best point reached. The probe raises Found at any violation on the way."""
        with ctx.workprec(self.precision):
            value = self._margin(point)
            for step in range(MOST_STEPS):
                if value is None or value <= 0:
                    break
                before = value
                if step % 4 == 0 or any(axis.integer for axis in self.probe.axes.values()):
                    point, value = self._jump(point, value)
                point, value = self._newton_step(point, value)
                if before - value <= before * arb(2) ** (-self.precision // 3):
                    break
        return point

    def try_exact_contact(self, point: RationalPoint) -> None:
        """Guess exact coordinates for a point where the sides all but touch."""
        sample = self.probe.visit(point, pins=self.pins, precisions=[self.precision])
        if not sample.sides or not _all_but_equal(*sample.sides[self.link]):
            return
        options = {name: _exact_options(value) for name, value in sample.point.items()}
        unknown = [name for name in options if not options[name]]
        if not unknown:
            for values in itertools.islice(itertools.product(*options.values()), 3):
                self.probe.visit_exactly(dict(zip(options, values, strict=True)))
        elif len(unknown) > 1 and unknown[0] not in self.frozen:
            # The sides may touch along a curve: fix one coordinate, and polish the others again.
            name = unknown[0]
            for digits in (1, 3):
                for value in self.probe.axes[name].members(rounded(point[name], digits))[:1]:
                    again = Descent(self.probe, self.link, False, self.pins, self.frozen | {name})
                    again.try_exact_contact(again.run(point | {name: value}))

    def _margin(self, point: RationalPoint) -> arb | None:
        sample = self.probe.visit(point, pins=self.pins, precisions=[self.precision])
        return self.probe.margin(sample, self.link, relative=self.relative)

    def _movable(self) -> list[str]:
        held = self.frozen | {pin.name for pin in self.pins}
        return [name for name in self.probe.axes if name not in held]

    def _jump(self, point: RationalPoint, value: arb) -> tuple[RationalPoint, arb]:
        """Moves that derivatives do not see: onto or off a corner, and between integers."""
        for name in self._movable():
            for trial in list(self._jumps(point, name)):
                margin = self._margin(trial)
                if margin is not None and margin < value:
                    point, value = trial, margin
        return point, value

    def _jumps(self, point: RationalPoint, name: str) -> Iterator[RationalPoint]:
        axes, x = self.probe.axes, point[name]
        moves = list(axes[name].corners)
        if axes[name].integer:
            moves += [x + 1, x - 1, x * 2, x / 2, x * 10]
            moves += [x * (1 + side * fmpq(1, k)) for k in (5, 25, 125) for side in (1, -1)]
        elif axes[name].is_corner(x):
            moves += axes[name].at_scale(1) + axes[name].at_scale(4)
        yield from (point | {name: move} for move in axes[name].members(moves) if move != x)
        if axes[name].integer and 10 * x in axes[name]:
            # A limit as n grows is often taken with another variable at c*n, c*sqrt(n) or c/n.
            for other in (other for other in self._movable() if other != name):
                scaled = axes[other].members(point[other] * k for k in (10, 3, fmpq(1, 10)))
                yield from (point | {name: 10 * x, other: y} for y in scaled)

    def _newton_step(self, point: RationalPoint, value: arb) -> tuple[RationalPoint, arb]:
        axes = self.probe.axes
        names = [
            n for n in self._movable() if not axes[n].integer and not axes[n].is_corner(point[n])
        ]
        names = self.probe.rng.sample(names, min(len(names), MOST_VARIABLES))
        origin = [axes[name].warp(point[name]) for name in names]

        def moved(shift: Sequence[arb | int]) -> RationalPoint:
            steps = zip(names, origin, shift, strict=True)
            return point | {n: axes[n].unwarp(z + dz) for n, z, dz in steps if dz != 0}

        def along(direction: list[arb], length: float) -> tuple[RationalPoint, arb | None]:
            trial = moved([(length * d).mid() for d in direction])
            return trial, self._margin(trial)

        slopes = newton.derivatives(lambda shift: self._margin(moved(shift)), value, len(names))
        for direction in newton.directions(*slopes) if names and slopes else []:
            for length in (1.0, 0.25, 0.03):
                trial, margin = along(direction, length)
                if margin is not None and margin < value:
                    # At a flat minimum, or on a slope out to infinity, longer steps do better.
                    for longer in (2, 3, 5, 16, 64) if length == 1 else ():
                        further, lower = along(direction, longer)
                        if lower is None or not lower < margin:
                            break
                        trial, margin = further, lower
                    return trial, margin
        return point, value


def _all_but_equal(left: Value, right: Value) -> bool:
    return not arb(abs(left - right)) > (arb(abs(left)) + 1) * arb(2) ** -60


def _exact_options(value: fmpq) -> list[Coordinate]:
    if value.height_bits() <= 30:
        return [value]
    return next(filter(None, (list(guesses(value, bits)) for bits in (100, 50, 25))), [])
