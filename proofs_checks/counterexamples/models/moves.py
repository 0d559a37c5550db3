"""Making one relation true by moving a few places: shifting them, scaling them, or solving."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

from flint import fmpq

from lemmacheck.numerics.balls.values import NoValue
from lemmacheck.proofs_checks.counterexamples.models.drawing import Place
from lemmacheck.proofs_checks.counterexamples.models.draws import rational
from lemmacheck.proofs_checks.counterexamples.models.gaps import Pair, room, size
from lemmacheck.proofs_checks.counterexamples.models.world import World
from lemmacheck.proofs_checks.kernel import Column, Rows, Spread, lift, linear, outcomes
from lemmacheck.theory.language.sorts import Matrix
from lemmacheck.theory.language.tree import Domain

ROOT_STEPS, NEWTON_STEPS, MOST_UNKNOWNS = 9, 3, 16
SCAN = (1, -1, 4, -4, 32, -32, 1024, -1024)
SCALES = (-1 / 2, -7 / 8, -63 / 64, -1, 1, 7, 63, -2, -1023 / 1024, 4095)
Direction = Sequence[tuple[Place, Any]]  # what is added to each place, times a step


@dataclass
class Repair:
    """The relation `op` between the sides that `sides` evaluates, to be made true at one outcome.

    A method that returns True has moved its places. Otherwise they are as they were.
    """

    world: World
    op: str
    sides: Callable[[], list[Pair]]
    pairs: list[Pair]
    outcome: int
    tight: bool

    def concerned(self, reads: set[Place]) -> set[Place]:
        """Without the values of functions that only other outcomes read."""
        if len(self.pairs) == 1:
            return reads
        return {place for place in reads if not place.outcomes or self.outcome in place.outcomes}

    def spares_earlier_outcomes(self) -> bool:
        earlier = self.sides()[: self.outcome] if self.outcome else ()
        return all(self.world.related(self.op, *pair) for pair in earlier)

    def by(self, places: Sequence[Place], scan: bool) -> bool:
        """With `scan`, by steps far and near, which need no slope."""
        before, moved = [(place, place.value) for place in places], False
        try:
            moved = self._by(places, scan, before)
        finally:
            self._restore(() if moved else before)
        return moved

    def _by(self, places: Sequence[Place], scan: bool, before: Direction) -> bool:
        gap = room(self.op, self.pairs[self.outcome])
        if not scan and len(places) == 1 and self.op == "==":
            if self._along_residual(places[0]):
                return True
            self._restore(before)
        if isinstance(gap, tuple) and self.op == "==":
            return scan and self._newton(places)
        for direction, scales in self._directions(places):
            line = _Line(self, direction)
            if line.scan(SCALES if scales else SCAN) if scan else line.solve(gap, scales):
                return True
            self._restore(before)
        return False

    def _restore(self, before: Direction) -> None:
        for place, value in before:
            if place.value is not value:
                self.world.move(place, value)

    def _region(self, place: Place) -> list[int]:
        """The outcomes that move together: those where the sides are as at the failing one."""
        assert place.labels is not None
        if len(self.pairs) == 1:
            return list(range(len(place.labels)))
        here = self.pairs[self.outcome]
        blocks = {place.labels[w] for w, pair in enumerate(self.pairs) if pair == here}
        return [w for w, block in enumerate(place.labels) if block in blocks]

    def _within(self, place: Place, change: Any) -> Any:
        """A change to a place, confined to the region."""
        if place.labels is None:
            return change
        region, zero = set(self._region(place)), self.world.numbers.zero
        each = change if type(change) is Spread else [change] * len(place.labels)
        return Spread([x if w in region else linear.scale(zero, x) for w, x in enumerate(each)])

    def _units(self, place: Place) -> Iterator[Any]:
        """A basis of the changes that keep a place's shape and symmetry."""
        numbers, sample = self.world.numbers, outcomes(place.value)[0]
        if type(sample) is Rows:
            rows, columns = (linear.eye(n, numbers) for n in (len(sample), len(sample[0])))
            mirrored = isinstance(place.sort, Matrix) and place.sort.kind
            for (i, u), (j, v) in product(enumerate(rows), enumerate(columns)):
                if not mirrored or i == j:
                    yield linear.outer(u, v)
                elif i < j:
                    yield linear.add(linear.outer(u, v), linear.outer(v, u))
        else:
            yield from linear.eye(len(sample), numbers) if type(sample) is Column else [numbers.one]

    def _directions(self, places: Sequence[Place]) -> Iterator[tuple[Direction, bool]]:
        """Each with whether it scales, so that a step of -1 leaves nothing."""
        first, numbers = places[0], self.world.numbers
        sample = outcomes(first.value)[0]
        if not isinstance(sample, tuple):
            yield [(place, self._within(place, numbers.one)) for place in places], False
        if not _is_integer(first):
            yield [(place, self._within(place, place.value)) for place in places], True
        if len(places) > 1:
            return
        if first.labels is not None and len(region := self._region(first)) > 1:
            about = lift(linear.subtract, first.value, self.world.mean(first.value, region))
            yield [(first, self._within(first, about))], True
            alone = [
                numbers.one if block == first.labels[region[0]] else numbers.zero
                for block in first.labels
            ]
            if not isinstance(sample, tuple):
                yield [(first, Spread(alone))], False
        if type(sample) is Rows and len(sample) == len(sample[0]):
            yield [(first, self._within(first, linear.eye(len(sample), numbers)))], False
        if isinstance(sample, tuple):
            for unit in list(self._units(first))[:3]:
                yield [(first, self._within(first, unit))], False

    def _along_residual(self, place: Place) -> bool:
        """Solve at every outcome at once, where the place enters with a constant coefficient."""
        gaps = [room("==", pair) for pair in self.pairs]
        sample, start = outcomes(place.value)[0], place.value
        if _shape(gaps[0]) != _shape(sample) or (len(gaps) > 1 and place.labels is None):
            return False
        change = Spread(gaps) if len(gaps) > 1 else gaps[0]
        if len(gaps) > 1 and place.labels is not None:
            firsts = {block: gaps[w] for w, block in enumerate(place.labels)}
            change = Spread([firsts[block] for block in place.labels])
        with suppress(NoValue):
            old = gaps[self.outcome]
            self.world.move(place, lift(linear.add, start, change))
            new = room("==", _at(self.sides(), self.outcome))
            slope = linear.dot(linear.subtract(old, new), old)
            step = self.world.numbers.apply("/", linear.dot(old, old), slope)
            self.world.move(place, _stepped(start, step, change))
            return self.is_met([place])
        return False

    def _newton(self, places: Sequence[Place]) -> bool:
        world, numbers = self.world, self.world.numbers
        units = [(p, self._within(p, unit)) for p in places for unit in self._units(p)]
        small = world.scalar(2.0**-10 if world.is_exact else 2.0**-20)

        def residual() -> Sequence[Any]:
            return linear.entries(room("==", _at(self.sides(), self.outcome)))

        with suppress(NoValue):
            for _ in range(NEWTON_STEPS if len(units) <= MOST_UNKNOWNS else 0):
                here, columns = residual(), []
                for place, unit in units:
                    start = place.value
                    world.move(place, _stepped(start, small, unit))
                    changes = zip(here, residual(), strict=True)
                    columns.append([numbers.apply("/", a - b, small) for a, b in changes])
                    world.move(place, start)
                steps = _solve(columns, here, world)
                for step, (place, unit) in zip(steps, units, strict=True):
                    world.move(place, _stepped(place.value, step, unit))
                if not any(steps) or self.is_met(places):
                    return any(steps)
        return False

    def is_met(self, places: Sequence[Place], pair: Pair | None = None) -> bool:
        pair = pair or _at(self.sides(), self.outcome)
        return self.world.related(self.op, *pair) and all(
            self.world.is_of_sort(place.value, place.sort) for place in places
        )


class _Line:
    """The search for a step along one direction."""

    def __init__(self, repair: Repair, direction: Direction) -> None:
        self.repair, self.world = repair, repair.world
        self.starts = [(place, place.value, change) for place, change in direction]
        self.places = [place for place, _ in direction]
        self.whole = _is_integer(self.places[0])
        self.met = False  # at the last step that was tried

    def gap(self, step: Any) -> Any:
        """The relation's room after a step, or None if it has no value there."""
        repair, self.met = self.repair, False
        for place, start, change in self.starts:
            self.world.move(place, _stepped(start, step, change))
        try:
            pair = _at(repair.sides(), repair.outcome)
            gap = room(repair.op, pair)
        except NoValue:
            return None
        with suppress(NoValue):
            self.met = repair.is_met(self.places, pair)
        return gap if math.isfinite(size(gap)) else None

    def scan(self, steps: Sequence[float]) -> bool:
        for step in steps:
            self.gap(self._number(step, 1e-12))
            if self.met:
                return True
        return False

    def solve(self, start: Any, scales: bool) -> bool:
        repair = self.repair
        if repair.op == "!=":
            return self.scan((1, -1 / 2))
        root = self._root(start, (-1 / 2, 1) if scales else (1, -1, 1 / 8, -1 / 8))
        if root is None or repair.op == "==":
            return self.met and not (repair.tight and root is None and float(start) >= 0)
        if repair.tight and self.met:
            return True
        x = float(root)
        if self.whole:
            return self.scan((x, x + math.copysign(1, x), x - math.copysign(1, x)))
        reach = abs(1 + x) if scales else max(abs(x), 1 / 4)
        onward = math.copysign(reach, x if float(start) <= 0 else -x)
        for share in (1 / 256, 1 / 16) if repair.tight else (1 / 2, 1 / 8, 1 / 128):
            margin = share * onward
            self.gap(
                self._number(x + margin, abs(margin / (2 * abs(x) + abs(margin) + 1e-300)) / 2)
            )
            if self.met:
                return True
        self.gap(root)
        return self.met

    def _number(self, x: float, tolerance: float) -> Any:
        if self.whole:
            return self.world.numbers.number(round(x))
        return rational(x, max(tolerance, 1e-12)) if self.world.is_exact else float(x)

    def _root(self, start: Any, firsts: Sequence[float]) -> Any:
        """A step at which the room is 0 or nearly: by a secant, then by parabolas (Muller)."""
        for first in firsts:
            step = self._number(first, 1e-12)
            if (gap := self.gap(step)) is not None:
                break
        scale = abs(float(start)) + abs(float(gap or 0))
        if gap is None or abs(float(gap) - float(start)) <= 1e-12 * scale:
            return None
        points = [(0.0, float(start)), (float(step), float(gap))]
        if isinstance(start, fmpq) and isinstance(gap, fmpq) and not self.whole:
            step = step * start / (start - gap)
        else:
            step = self._number(float(step) * float(start) / (float(start) - float(gap)), 1e-11)
        for _ in range(ROOT_STEPS):
            gap = self.gap(step)
            if gap is None:
                following = float(step) / 2 if abs(float(step)) > 1e-9 else None
            elif abs(float(gap)) <= 1e-12 * scale or any(float(step) == t for t, _ in points):
                return step
            elif self.met and not self.repair.tight:
                return None
            else:
                points.append((float(step), float(gap)))
                following = _parabola_root(*points[-3:])
            if following is None or not abs(following) < 1e15:
                return None
            step = self._number(following, 1e-11)
        return None


def _parabola_root(*points: tuple[float, float]) -> float | None:
    """The root nearest to the last point, or the vertex where there is none and it is not there."""
    (x0, y0), (x1, y1), (x2, y2) = points
    near, far = (y2 - y1) / (x2 - x1), (y1 - y0) / (x1 - x0)
    bend = (near - far) / (x2 - x0)
    slope = near + bend * (x2 - x1)
    square = slope * slope - 4 * bend * y2
    if square < -1e-12 * slope * slope:
        crossing = next(((x, y) for x, y in points if y * y2 < 0), None)
        return None if crossing is None else (crossing[0] + x2) / 2
    bottom = slope + math.copysign(math.sqrt(max(square, 0.0)), slope)
    return x2 - 2 * y2 / bottom if bottom else None


def _solve(columns: list[list[Any]], target: Sequence[Any], world: World) -> list[Any]:
    """Steps whose combination of the columns is the target, as far as elimination gets."""
    rows = [[*row, wanted] for *row, wanted in zip(*columns, target, strict=True)]
    steps, pivots = [world.numbers.zero] * len(columns), []
    for i in range(len(rows)):
        j = max(range(len(columns)), key=lambda j: abs(float(rows[i][j])))
        if abs(float(rows[i][j])) > 1e-7:
            pivot = [world.numbers.apply("/", x, rows[i][j]) for x in rows[i]]
            rows = [[x - row[j] * y for x, y in zip(row, pivot, strict=True)] for row in rows]
            rows[i] = pivot
            pivots.append((i, j))
    for i, j in pivots:
        steps[j] = rows[i][-1]
    return steps


def _at(pairs: list[Pair], outcome: int) -> Pair:
    return pairs[min(outcome, len(pairs) - 1)]


def _stepped(start: Any, step: Any, change: Any) -> Any:
    if type(start) is float and type(change) is float:
        return start + step * change
    return lift(linear.add, start, lift(partial(linear.scale, step), change))


def _is_integer(place: Place) -> bool:
    return isinstance(place.sort, Domain) and place.sort.integer


def _shape(value: Any) -> tuple[int, ...]:
    return (len(value), *_shape(value[0])) if isinstance(value, tuple) else ()
