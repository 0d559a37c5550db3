"""Stages that try points chosen from the shape of the domain and of the claim."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Iterator, Sequence

from flint import fmpq

from lemmacheck.numerics.balls.values import SIGNS
from lemmacheck.proofs_checks.counterexamples.axes import EXPONENTS
from lemmacheck.proofs_checks.counterexamples.probe import Probe, Sample
from lemmacheck.proofs_checks.counterexamples.rationals import TEN
from lemmacheck.proofs_checks.counterexamples.region import RationalPoint

CLOSED_PRECISIONS = (64, 192, 512, 2048, 8192)
SIMPLE_BITS = 6
_OFFSETS = (1, 2, 3, 4, 6, 9, 13, 18, 25, 40)


def grid(probe: Probe) -> Iterator[RationalPoint]:
    """All combinations of landmarks, in order of the sum of their places in the lists."""
    landmarks = [axis.landmarks for axis in probe.axes.values()]
    waiting = deque([([0] * len(landmarks), 0)])
    while waiting:
        places, first = waiting.popleft()
        yield {name: landmarks[i][places[i]] for i, name in enumerate(probe.axes)}
        for i in range(first, len(places)):
            if places[i] + 1 < len(landmarks[i]):
                waiting.append(([*places[:i], places[i] + 1, *places[i + 1 :]], i))


def diagonal(probe: Probe, value: fmpq, base: RationalPoint) -> RationalPoint:
    """The base point with this value for every variable that can take it."""
    return base | {name: value for name, axis in probe.axes.items() if value in axis}


def draw(probe: Probe) -> RationalPoint:
    """A random point. Some coordinates repeat or nearly repeat others."""
    point: RationalPoint = {}
    for name, axis in probe.axes.items():
        value = axis.draw(probe.rng)
        if point and probe.rng.random() < 0.25:
            nudge = probe.rng.choice([0, 0, 1, -1]) / TEN ** probe.rng.randint(1, 4)
            copy = probe.rng.choice(list(point.values())) * (1 + nudge)
            value = copy if copy in axis else value
        point[name] = value
    return point


def bases(probe: Probe) -> list[RationalPoint]:
    """Simple points that avoid 0 and the corners, from which to move one variable at a time."""
    first, second = {}, {}
    for place, (name, axis) in enumerate(probe.axes.items(), 1):
        inner = [v for v in axis.landmarks if v != 0 and not axis.is_corner(v)] or axis.landmarks
        first[name], second[name] = inner[0], inner[place % len(inner)]
    return [first, second] if len(first) > 1 else [first]


def first_look(probe: Probe) -> None:
    """Small points, diagonals, corners and a few scales, at one precision."""
    base, axes = bases(probe)[0], probe.axes
    ends = [axis.corners or axis.at_scale(2)[:2] or axis.landmarks[:1] for axis in axes.values()]
    shared = [value for axis in list(axes.values())[:1] for value in axis.landmarks[:5]]
    scales = (
        base | {name: value}
        for exponent in EXPONENTS[: 6 if len(axes) == 1 else 3]
        for name, axis in axes.items()
        for value in axis.at_scale(exponent)
    )
    corners = (dict(zip(axes, values, strict=True)) for values in itertools.product(*ends))
    points = itertools.chain(
        itertools.islice(grid(probe), 20),
        (diagonal(probe, value, base) for value in shared),
        itertools.islice(corners, 8),
        itertools.islice(scales, 16),
        (draw(probe) for _ in range(8 * (len(axes) > 1))),
    )
    seen = set()
    for point in points:
        if (key := str(point)) not in seen:
            seen.add(key)
            probe.visit(point, precisions=probe.precisions[:1])


def only_point(probe: Probe) -> None:
    """A claim with no variable, as closely as the budget allows."""
    if probe.visit({}, precisions=CLOSED_PRECISIONS).state != "holds":
        probe.visit_exactly({})


def small_points(probe: Probe) -> None:
    for point in probe.seeds:
        probe.visit(point)
        around(probe, point, list(probe.axes))
    for point in itertools.islice(grid(probe), 400):
        probe.visit(point)


def scales(probe: Probe) -> None:
    """Each variable in turn through its whole range of scales, and all of them together."""
    starts = bases(probe)
    for values in itertools.zip_longest(*(axis.sweep() for axis in probe.axes.values())):
        moved = {name: v for name, v in zip(probe.axes, values, strict=True) if v is not None}
        for base, name in itertools.product(starts, moved):
            probe.visit(base | {name: moved[name]})
        if len(moved) > 1:
            probe.visit(starts[0] | moved)


def pairs_of_scales(probe: Probe) -> None:
    """Two variables at once, each at its own scale, as in a regime with 1 << d << n."""
    base = bases(probe)[0]
    for i, j in ((2, 2), (1, 3), (2, 6), (1, 2), (3, 12), (6, 6)):
        for (a, first), (b, second) in itertools.permutations(probe.axes.items(), 2):
            for x, y in itertools.product(first.at_scale(i), second.at_scale(j)):
                probe.visit(base | {a: x, b: y}, briefly=True)


def random_points(probe: Probe) -> None:
    """Half of them are put on the boundary of an assumption, where a bound is tightest."""
    boundaries = probe.region.boundaries
    for _ in range(1000 if probe.axes else 0):
        on_boundary = boundaries and probe.rng.random() < 0.5
        pins = [probe.rng.choice(boundaries)] if on_boundary else []
        probe.visit(draw(probe), pins=pins, briefly=probe.rng.random() < 0.9)


def around(probe: Probe, point: RationalPoint, names: Sequence[str]) -> None:
    """Points ever closer to one, along each named axis and in a random direction."""
    for exponent, side in itertools.product(_OFFSETS, (1, -1)):
        directions = [{name: 1} for name in names]
        if len(names) > 1:
            directions.append({name: probe.rng.randint(-3, 3) for name in names})
        for direction in directions:
            moved = dict(point)
            for name, size in direction.items():
                axis = probe.axes[name]
                step = exponent if axis.integer else (abs(point[name]) or 1) / TEN**exponent
                moved[name] = next(
                    iter(axis.members([point[name] + side * size * step])), point[name]
                )
            if moved != point:
                probe.visit(moved)


def ties(probe: Probe, most: int) -> list[Sample]:
    found = [sample for sample in probe.samples if sample.state == "tie"]
    return list({str(sample.point): sample for sample in found}.values())[:most]


def exact_ties(probe: Probe) -> None:
    """Points where balls stall: a strict link's sides may be equal, or a divisor exactly 0."""
    if any(0 not in SIGNS[link.op] for link in probe.claim.links):
        for sample in ties(probe, 4):
            probe.visit_exactly(sample.point)
    simple = (p for p in probe.unknown if all(x.height_bits() <= SIMPLE_BITS for x in p.values()))
    for point in itertools.islice(simple, 0 if probe.is_costly else 4):
        probe.visit_exactly(point)


def near_ties(probe: Probe) -> None:
    """A constant that is slightly too good fails first beside a point of equality."""
    for sample in ties(probe, 12):
        around(probe, sample.point, list(probe.axes))
