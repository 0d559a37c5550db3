"""Stages that try points chosen from the shape of the domain and of the claim."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import ctx, fmpq

from lemmacheck.numerics.balls.evaluate import compile_expression
from lemmacheck.numerics.balls.points import Coordinate
from lemmacheck.numerics.balls.roots import Root, rational_function, real_roots
from lemmacheck.numerics.balls.values import SIGNS, NoValue, Value, exactly
from lemmacheck.proofs_checks.search.axes import EXPONENTS
from lemmacheck.proofs_checks.search.constants import closed, with_radicals
from lemmacheck.proofs_checks.search.probe import Probe, RationalPoint, Sample
from lemmacheck.proofs_checks.search.rationals import TEN
from lemmacheck.proofs_checks.search.solving import difference, solve
from lemmacheck.theory.language.tree import Apply, Expr, free_variables, walk

MOST_FEATURES = 30
CLOSED_PRECISIONS = (64, 192, 512, 2048, 8192)
_OFFSETS = (1, 2, 3, 4, 6, 9, 13, 18, 25, 40)


def grid(probe: Probe) -> Iterator[RationalPoint]:
    """All combinations of landmarks, the simplest first."""
    landmarks = [axis.landmarks for axis in probe.axes.values()]
    for rank in range(sum(len(values) - 1 for values in landmarks) + 1):
        for values in _with_rank(landmarks, rank):
            yield dict(zip(probe.axes, values, strict=True))


def _with_rank(landmarks: Sequence[Sequence[fmpq]], rank: int) -> Iterator[list[fmpq]]:
    """The choices, one from each list, whose places add up to the rank."""
    for raised in itertools.combinations_with_replacement(range(len(landmarks)), rank):
        with suppress(IndexError):
            yield [values[raised.count(i)] for i, values in enumerate(landmarks)]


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


def ordinary(probe: Probe, turn: int = 0) -> RationalPoint:
    """A simple point that avoids 0 and the corners, and another at each turn."""
    point = {}
    for place, (name, axis) in enumerate(probe.axes.items()):
        inner = [v for v in axis.landmarks if v != 0 and not axis.is_corner(v)] or axis.landmarks
        point[name] = inner[turn * (place + 1) % len(inner)]
    return point


def first_look(probe: Probe) -> None:
    """Small points, diagonals, corners and a few scales, at one precision."""
    base, axes = ordinary(probe), probe.axes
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
    for point in probe.known_points:
        probe.visit(point)
        around(probe, point, list(probe.axes))
    for point in itertools.islice(grid(probe), 400):
        probe.visit(point)


def scales(probe: Probe) -> None:
    """Each variable in turn through its whole range of scales, and all of them together."""
    bases = [ordinary(probe, turn) for turn in range(1 + (len(probe.axes) > 1))]
    for values in itertools.zip_longest(*(axis.sweep() for axis in probe.axes.values())):
        moved = {name: v for name, v in zip(probe.axes, values, strict=True) if v is not None}
        for base, name in itertools.product(bases, moved):
            probe.visit(base | {name: moved[name]})
        if len(moved) > 1:
            probe.visit(bases[0] | moved)


def random_points(probe: Probe) -> None:
    """Half of them are put on the boundary of an assumption, where a bound is tightest."""
    for _ in range(1000 if probe.axes else 0):
        on_boundary = probe.boundaries and probe.rng.random() < 0.5
        probe.visit(draw(probe), pins=[probe.rng.choice(probe.boundaries)] if on_boundary else [])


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
    for sample in ties(probe, 4) if probe.is_strict else []:
        probe.visit_exactly(sample.point)
    for point in probe.doubtful[:4]:
        probe.visit_exactly(point)


def near_ties(probe: Probe) -> None:
    """A constant that is slightly too good fails first beside a point of equality."""
    for sample in ties(probe, 12):
        around(probe, sample.point, list(probe.axes))


def equality_points(probe: Probe) -> None:
    """Solve for the points at which the sides of a strict link are equal."""
    strict = [link for link in probe.claim.links if 0 not in SIGNS[link.op]]
    for turn, link in itertools.product(range(1 + (len(probe.axes) > 1)), strict):
        base = ordinary(probe, turn)
        for name, exact, value in _zeros(probe, difference(link), base):
            if isinstance(exact, fmpq):
                if probe.visit(base | {name: exact}).state == "tie":
                    probe.visit_exactly(base | {name: exact})
            elif value in probe.axes[name]:
                probe.visit_exactly({**base, name: exact})


def features(probe: Probe) -> None:
    """Look at and around the zeros of the claim's inner sums, where its narrow windows are."""
    relations = probe.claim.links + probe.claim.assumptions
    sums = dict.fromkeys(
        node
        for relation in relations
        for node in reversed(list(walk(relation)))
        if isinstance(node, Apply) and node.head in "+-"
    )
    inner = [node for node in sums if free_variables(node) <= set(probe.axes)][:MOST_FEATURES]
    for turn in range(1 + (len(probe.axes) > 1)):
        base = together = ordinary(probe, turn)
        found = [zero for node in inner for zero in _zeros(probe, node, base)]
        found = list({(name, str(value)): (name, _, value) for name, _, value in found}.values())
        for name, _, value in found:
            if value in probe.axes[name]:
                probe.visit(base | {name: value})
        for _ in range(3 * len(found) * (len(probe.axes) > 1)):
            name, _, value = probe.rng.choice(found)
            if value in probe.axes[name]:
                probe.visit(together := together | {name: value})
        for name, _, value in found:
            around(probe, base | {name: value}, [name]) if value in probe.axes[name] else None


def _zeros(probe: Probe, expr: Expr, base: RationalPoint) -> list[tuple[str, Coordinate, fmpq]]:
    """Values of one variable that make an expression vanish, each with a rational close to it."""
    zeros = []
    with ctx.workprec(256):
        for name in (name for name in probe.axes if name in free_variables(expr)):
            probe.budget.spent += 300
            for zero in _solutions(probe, expr, name, base):
                with suppress(NoValue):
                    value = _value(probe, zero)
                    near = value if isinstance(value, fmpq) else exactly(value.mid())
                    exact = value if isinstance(value, fmpq) else zero
                    if isinstance(near, fmpq) and (near in probe.axes[name] or exact is not near):
                        near = fmpq(near.round()) if probe.axes[name].integer else near
                        zeros.append((name, exact, near))
    return zeros


def _solutions(probe: Probe, expr: Expr, name: str, base: RationalPoint) -> list[Coordinate]:
    try:
        top, _ = rational_function(expr, {name}, base, probe.budget)
    except NoValue:
        return [closed(solution, base) for solution in solve(expr, name)]
    roots = real_roots(top)[::-1] if top.degree() > 0 else []
    return [with_radicals(root) if isinstance(root, Root) else root for root in roots]


def _value(probe: Probe, coordinate: Coordinate) -> Value:
    if isinstance(coordinate, Root):
        return coordinate.ball()
    if isinstance(coordinate, fmpq):
        return coordinate
    return compile_expression(coordinate, probe.budget)({})
