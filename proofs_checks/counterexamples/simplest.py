"""From one counterexample to the simplest one near it, and to the worst."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from flint import arb, ctx, fmpq

from lemmacheck.proofs_checks.counterexamples.axes import Axis
from lemmacheck.proofs_checks.counterexamples.probe import Probe, Sample
from lemmacheck.proofs_checks.counterexamples.rationals import (
    MOST_DIGITS,
    TEN,
    complexity,
    convergents,
    magnitude,
    rounded,
)
from lemmacheck.proofs_checks.counterexamples.region import RationalPoint

WORST_REACH = 1000  # the worst violation is sought up to this many times the witness's size


def simpler(value: fmpq, axis: Axis) -> list[fmpq]:
    """Rationals of the domain that are simpler than a value and resemble it, simplest first."""
    limit = complexity(value)
    near = list(axis.landmarks)
    if limit[0] > 1:
        near += [*convergents(value), *map(fmpq, range(10, 30 * axis.integer))]
        for anchor in [fmpq(0), *(end for end, _ in axis.ends if end != 0)]:
            near += [anchor + offset for offset in _round_numbers(value - anchor)]
    keyed = ((complexity(other), other) for other in axis.members(near))
    return [other for key, other in sorted(keyed, key=lambda pair: pair[0]) if key < limit]


def _round_numbers(value: fmpq) -> Iterator[fmpq]:
    """Powers of ten from 1 to the value, and the value or its reciprocal to a few digits."""
    if value == 0:
        return
    side, size = (1 if value > 0 else -1), magnitude(value)
    yield from (side * TEN**k for k in range(min(size, 0), max(size, 0) + 2, 1 + abs(size) // 400))
    for k in (size - 1, size, size + 1):
        yield from (side * m * TEN**k for m in (2, 5, fmpq(1, 3)))
    yield from (1 / near for digits in (1, 2) for near in rounded(1 / value, digits))
    for digits in range(1, min(MOST_DIGITS, value.height_bits() // 3 + 1)):
        yield from rounded(value, digits)


def simplest(probe: Probe, point: RationalPoint) -> RationalPoint:
    """Simplify one coordinate after another while the claim still fails in the same way."""
    start = probe.sample(point)
    state, precisions = start.state, [p for p in probe.precisions if p <= start.precision]

    def attempt(trial: RationalPoint, fixed: Collection[str]) -> RationalPoint | None:
        with ctx.workprec(probe.precisions[0]):
            trial, _ = probe.region.moved_in(trial, fixed=fixed)
        return trial if probe.sample(trial, precisions).state == state else None

    def first(trials: Iterator[RationalPoint], fixed: Collection[str]) -> RationalPoint | None:
        for trial in trials:
            if probe.budget.exhausted:
                break
            if found := attempt(trial, fixed):
                return found
        return None

    if state not in ("refuted", "undefined"):
        return point
    point = first(_roundings(probe, point), ()) or point
    names = list(probe.axes)
    for turn in range(4):
        before = point
        for place, name in enumerate(names):
            fixed = names[: place + 1] if turn == 0 else names
            point = first(_replacements(probe, point, name), fixed) or point
        if point == before:
            break
    return point


def _roundings(probe: Probe, point: RationalPoint) -> Iterator[RationalPoint]:
    """The long coordinates rounded all at once, to more and more digits."""
    long = [name for name, value in point.items() if value.height_bits() > 16]
    for digits in (1, 2, 3, 4, 6, 9, 13, 20, 30) if len(long) > 1 else ():
        near = {name: probe.axes[name].members(rounded(point[name], digits)) for name in long}
        yield point | {name: values[0] for name, values in near.items() if values}


def _replacements(probe: Probe, point: RationalPoint, name: str) -> Iterator[RationalPoint]:
    """A simpler value for one variable: alone, or with later ones shifted or scaled along."""
    old = point[name]
    later = [n for n in list(point)[list(point).index(name) + 1 :] if not probe.axes[n].integer]
    close = [other for other in later if abs(point[other] - old) <= abs(old) / 10]
    for place, value in enumerate(simpler(old, probe.axes[name])):
        yield point | {name: value}
        followers = [{other: point[other] + value - old for other in close}]
        if place < 4 and old.height_bits() > 2:
            followers.append({other: point[other] * value / old for other in later})
        for moved in followers:
            if moved and all(x in probe.axes[other] for other, x in moved.items()):
                yield point | moved | {name: value}


def worst(probe: Probe, point: RationalPoint) -> RationalPoint:
    """Climb from a counterexample to a short one at which its link fails by more."""
    best = probe.sample(point)
    margins = [probe.margin(best, link) for link in range(len(probe.claim.links))]
    link = next((i for i, margin in enumerate(margins) if margin is not None and margin < 0), None)
    if link is None:
        return point

    def is_worse(sample: Sample) -> bool:
        new, old = probe.margin(sample, link), probe.margin(best, link)
        if sample.state != "refuted" or new is None or old is None:
            return False
        return bool(1000 * new < 1001 * old)

    for step in (0, 1, 0.5, 0.2, 0.05):
        for name, axis in probe.axes.items():
            reach = WORST_REACH * max(abs(point[name]), 1)
            for value in _neighbours(axis, best.point[name], step):
                if abs(value) <= reach and not probe.budget.exhausted:
                    sample = probe.sample(best.point | {name: value}, probe.precisions[:1])
                    best = sample if is_worse(sample) else best
    return best.point


def _neighbours(axis: Axis, value: fmpq, step: float) -> list[fmpq]:
    if not step:
        return axis.members(
            [*axis.landmarks[:6], *axis.corners, *axis.at_scale(1), *axis.at_scale(2)]
        )
    if axis.is_corner(value):
        return []
    moved = (axis.unwarp(axis.warp(value) + arb(side * step)) for side in (1, -1))
    return axis.members(rounded(near, 3)[0] for near in moved)
