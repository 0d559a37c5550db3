"""Points that meet the facts. One of them usually shows at once that a goal is hopeless."""

import itertools
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flint import ctx, fmpq, fmpq_mpoly, fmpq_poly

from lemmacheck.proofs_checks.kernel import (
    SIGNS,
    Condition,
    End,
    Ends,
    coefficients,
    sign,
)
from lemmacheck.proofs_checks.provers.polynomial.simplex import interior_point

ROOT_BITS = 160  # an irrational root is rounded to this many binary places
NOISE = fmpq(1, 2**100)  # smaller values count as 0 at a point with a rounded root
NARROW = fmpq(1, 10**6)  # a variable in a narrower interval stands for a constant
_SIZES = [fmpq(*q) for q in [(1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (5, 4), (3, 4), (7, 1)]]
_SIZES += [fmpq(*q) for q in [(1, 8), (1, 64), (40, 1), (1, 2048), (1000, 1), (7, 5), (9, 10)]]
_EDGE_CHANCES = [0, 1, 0.5, 0.3, 0.8, 0.5, 0.1]  # that a variable is put at an end, draw by draw
_TINY = fmpq(1, 2**16)  # stands for 0 at an open end

Values = tuple[fmpq, ...]


class Point(NamedTuple):
    values: Values
    exact: bool

    def sign(self, p: fmpq_mpoly) -> int:
        value = p(*self.values)
        return sign(value) if self.exact or abs(value) > NOISE else 0

    def violates(self, condition: Condition) -> bool:
        found = self.sign(condition[0])
        return found not in SIGNS[condition[1]] and (self.exact or found != 0)

    def meets(self, condition: Condition) -> bool:
        return self.sign(condition[0]) in SIGNS[condition[1]]


class _Stage(NamedTuple):
    """A variable, its bounds, and the facts that it is the last to enter, as polynomials in it."""

    variable: int
    low: End | None
    high: End | None
    facts: list[tuple[list[fmpq_mpoly], str]]


def is_narrow(box: Ends, x: int) -> bool:
    low, high = box.get((x, 1)), box.get((x, -1))
    return bool(low and high and high.value - low.value < NARROW * abs(high.value))


def draws(facts: Sequence[Condition], box: Ends, count: int) -> Iterator[Point | None]:
    """Endless attempts at a point of the box that meets the facts. They favour the boundary."""
    rng = random.Random(0)
    plans = [_plan(facts, box, count, None)]
    best, failures = plans[0], 0
    edges, origin = itertools.cycle(_EDGE_CHANCES), (fmpq(),) * count
    for attempt, edge in enumerate(edges):
        if attempt == failures == 3 and (start := _linear_solution(facts, box, count)):
            yield from _walk(facts, box, start, edges, rng)
        if failures >= 3 and len(plans) < 6:
            plans.append(_plan(facts, box, count, rng))
        plan = best if failures < 3 else rng.choice(plans)
        point = _draw(plan, origin, edge, rng)
        best, failures = (plan, 0) if point else (best, failures + 1)
        yield point


def _linear_solution(facts: Sequence[Condition], box: Ends, count: int) -> Values | None:
    """A point of the box that meets the facts, if they are linear inequalities."""
    if not facts or any(p.total_degree() > 1 or rel[0] != ">" for p, rel in facts):
        return None
    gens = facts[0][0].context().gens()
    bounds = [side * (gens[x] - end.value) for (x, side), end in box.items()]
    return interior_point([*(p for p, _ in facts), *bounds], count)


def _walk(
    facts: Sequence[Condition], box: Ends, start: Values, edges: Iterator[float], rng: random.Random
) -> Iterator[Point | None]:
    """From a point inside, move one variable after another as far as the facts allow."""
    stages = []
    for x in range(len(start)):
        own = [(coefficients(p, x), rel) for p, rel in facts if p.degrees()[x] > 0]
        stages.append(_Stage(x, box.get((x, 1)), box.get((x, -1)), own))
    for edge in edges:
        yield _draw(rng.sample(stages, len(stages)), start, edge / 2, rng)


def _plan(
    facts: Sequence[Condition], box: Ends, count: int, rng: random.Random | None
) -> list[_Stage]:
    """An order in which to choose the variables. Those easiest to solve for come last."""
    pending = [
        (p, rel, {x: n for x, n in enumerate(map(int, p.degrees())) if n}) for p, rel in facts
    ]
    fixed = {x for x in range(count) if is_narrow(box, x)}
    fixed.update(*(degrees for _, rel, degrees in pending if rel == "==" and len(degrees) == 1))

    def difficulty(x: int) -> tuple[float, ...]:
        own = [(rel, degrees[x]) for _, rel, degrees in pending if x in degrees]
        equations = [rel for rel, _ in own].count("==")
        curved = rng.random() if rng else sum(rel != "==" and n > 1 for rel, n in own)
        return x in fixed, equations > 1, curved, len(own), ((x, 1) in box) + ((x, -1) in box), -x

    stages, left = [], list(range(count))
    while left:
        x = min(left, key=difficulty) if pending else left[-1]
        left.remove(x)
        own = [(coefficients(p, x), rel) for p, rel, degrees in pending if x in degrees]
        stages.append(_Stage(x, box.get((x, 1)), box.get((x, -1)), own))
        pending = [entry for entry in pending if x not in entry[2]]
    return stages[::-1]


def _draw(plan: list[_Stage], start: Values, edge: float, rng: random.Random) -> Point | None:
    values, exact = list(start), True
    for x, low, high, facts in plan:
        line = []
        for row, relation in facts:
            p = fmpq_poly([c(*values) for c in row])
            if p.degree() == 1 and relation in (">", ">="):
                end = End(-p[0] / p[1], relation == ">=")
                if p[1] > 0 and (not low or end.value > low.value):
                    low = end
                elif p[1] < 0 and (not high or end.value < high.value):
                    high = end
            line.append((p, relation))
        for value, rational in _candidates(line, low, high, rng.random() < edge, rng):
            noise = 0 if exact and rational else NOISE
            if _inside(value, low, high) and all(_within(p(value), r, noise) for p, r in line):
                values[x], exact = value, exact and rational
                break
        else:
            return None
    return Point(tuple(values), exact)


def _inside(value: fmpq, low: End | None, high: End | None) -> bool:
    if low and not (value >= low.value if low.closed else value > low.value):
        return False
    return not high or (value <= high.value if high.closed else value < high.value)


def _within(value: fmpq, relation: str, noise: fmpq | int) -> bool:
    return (0 if noise and abs(value) < noise else sign(value)) in SIGNS[relation]


def _candidates(
    line: list[tuple[fmpq_poly, str]],
    low: End | None,
    high: End | None,
    at_end: bool,
    rng: random.Random,
) -> Iterator[tuple[fmpq, bool]]:
    """Values for one variable, each with whether it is exact."""
    for p, relation in line:
        if relation == "==" and p.degree() > 0:
            roots = real_roots(p)
            yield from rng.sample(roots, len(roots))
            return
    curved = [p for p, _ in line if 1 < p.degree() <= 8]
    if curved and at_end and rng.random() < 0.7:
        yield from _beside_roots(rng.choice(curved), rng)
    flip = rng.random() < 0.5
    for size in (fmpq(), _TINY) if at_end else ():
        yield _between(low, high, size, flip), True
    for _ in range(3):
        yield _between(low, high, rng.choice(_SIZES), flip), True
    for p in curved:
        yield from _beside_roots(p, rng)


def _beside_roots(p: fmpq_poly, rng: random.Random) -> Iterator[tuple[fmpq, bool]]:
    roots = real_roots(p)
    for root, rational in rng.sample(roots, len(roots)):
        if rational:
            yield root, True
        for step in (-1, 1):
            yield fmpq((root * 1024).floor() + step, 1024), True


def _between(low: End | None, high: End | None, size: fmpq, flip: bool) -> fmpq:
    if low and high:
        step = (high.value - low.value) * size / (1 + size)
        return high.value - step if flip else low.value + step
    if low:
        return low.value + size
    return high.value - size if high else -size if flip else size


def real_roots(p: fmpq_poly) -> list[tuple[fmpq, bool]]:
    """The real roots, each with whether it is exact or rounded."""
    roots = []
    for factor, _ in [(p, 1)] if p.degree() == 1 else p.factor()[1]:
        if factor.degree() == 1:
            roots.append((-factor[0] / factor[1], True))
        elif factor.degree() > 2:
            roots += [(root, False) for root in _rounded_roots(factor)]
        elif (square := factor[1] ** 2 - 4 * factor[0] * factor[2]) > 0:
            root = fmpq((square * 4**ROOT_BITS).floor().isqrt(), 2**ROOT_BITS)
            roots += [((s * root - factor[1]) / (2 * factor[2]), False) for s in (1, -1)]
    return roots


def _rounded_roots(p: fmpq_poly) -> list[fmpq]:
    with ctx.workprec(ROOT_BITS):
        middles = [z.real.mid().man_exp() for z, _ in p.complex_roots() if z.imag.is_zero()]
    return [fmpq(mantissa) * fmpq(2) ** int(exponent) for mantissa, exponent in middles]
