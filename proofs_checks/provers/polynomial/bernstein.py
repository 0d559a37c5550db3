"""Bernstein coefficients: on the whole box, on its pieces, or in one variable at a time."""

import itertools
import math

from flint import fmpq

from lemmacheck.proofs_checks.kernel import (
    Condition,
    End,
    Ends,
    bernstein_holds,
    coefficients,
    substituted,
    variables,
)
from lemmacheck.proofs_checks.provers.polynomial import steps
from lemmacheck.proofs_checks.provers.polynomial.prover import Prover
from lemmacheck.proofs_checks.provers.polynomial.region import Region, Slope
from lemmacheck.proofs_checks.provers.polynomial.sampling import is_narrow
from lemmacheck.proofs_checks.provers.polynomial.steps import Node

MAX_SPLITS = 12  # for each variable, on the way to one piece


def on_box(prover: Prover, region: Region, goal: Condition) -> Node | None:
    return _leaf(prover, region.box, region.bound_facts, goal)


def _leaf(
    prover: Prover, box: Ends, facts: dict[tuple[int, int], int], goal: Condition
) -> Node | None:
    p, relation = goal
    degrees = {x: int(n) for x, n in enumerate(p.degrees()) if n > 0}
    ends = [key for key in box if key[0] in degrees]
    moved = [degrees[x] + 1 for x in {x for x, side in ends if side < 0 or box[x, side].value}]
    size = min(math.prod(n + 1 for n in degrees.values()), len(p) * math.prod(moved))
    if relation not in (">", ">=") or not prover.afford(sum(moved) * (0.1 + size / 2000)):
        return None
    if not bernstein_holds(goal, box, substituted):
        return None
    return {"rule": "bernstein", "bounds": sorted(facts[key] for key in ends)}


def subdivide(prover: Prover, region: Region, goal: Condition) -> Node | None:
    """Halve the box in each variable in turn, until the coefficients have the right sign."""
    p, relation = goal
    turns = [x for x in variables(p) if not is_narrow(region.box, x)]

    def cover(box: Ends, facts: dict[tuple[int, int], int], depth: int) -> Node | None:
        if proof := _leaf(prover, box, facts, goal):
            return proof
        centre = [_centre(box, x) for x in range(region.ring.nvars())]
        if depth >= MAX_SPLITS * len(turns) or not prover.afford(1) or p(*centre) < 0:
            return None
        x, index, halves = turns[depth % len(turns)], len(region.facts) + depth, []
        for side in (1, -1):
            half = box | {(x, side): End(centre[x], side == 1)}
            if not (proof := cover(half, facts | {(x, side): index}, depth + 1)):
                return None
            halves.append(proof)
        return steps.cases((region.ring.gen(x) - centre[x], ">="), *halves)

    return cover(region.box, region.bound_facts, 0) if relation in (">", ">=") else None


def _centre(box: Ends, x: int) -> fmpq:
    low, high = box.get((x, 1)), box.get((x, -1))
    if low and high:
        return (low.value + high.value) / 2
    if end := low or high:
        side = 1 if low else -1
        return side * (max(2 * side * end.value, fmpq(1)) if side * end.value >= 0 else fmpq())
    return fmpq()


def between_facts(prover: Prover, region: Region, goal: Condition) -> Node | None:
    """Expand in one variable x, between two facts L = x - a >= 0 and H = b - x >= 0.

    (b - a)^n p is the sum of the c[k] L^k H^(n - k), with c[k] free of x. The ends a and b may
    hold other variables, so this also serves a chain such as 0 < p < q < 1.
    """
    p, relation = goal
    degrees = p.degrees()
    if relation not in (">", ">=") or len(used := variables(p)) < 2:
        return None
    for x in sorted(used, key=lambda x: (not is_narrow(region.box, x), degrees[x], -x)):
        ends = [
            end for end in region.slopes(x) if not region.supports[end.fact] & prover.eliminated
        ]
        for low, high in itertools.product(ends, ends):
            if low.slope > 0 > high.slope and prover.afford(0.5 + int(degrees[x]) / 4):
                with prover.share(0.7), prover.having(eliminated=prover.eliminated | {x}):
                    if proof := _expand(prover, region, goal, x, low, high):
                        return proof
    return None


def _expand(
    prover: Prover, region: Region, goal: Condition, x: int, low: Slope, high: Slope
) -> Node | None:
    (p, relation), t, n = goal, region.ring.gen(x), int(goal[0].degrees()[x])
    above, below = _distance(region, low), _distance(region, high)
    a, b = t - above["polynomial"], t + below["polynomial"]
    parts = coefficients(substituted(p, x, a + b * t, 1 + t), x)
    parts += [0 * p] * (n + 1 - len(parts))
    strict = {n} if above["relation"] == ">" else {0} if below["relation"] == ">" else {0, n}
    wanted = [(c, relation if k in strict else ">=") for k, c in enumerate(parts)]
    if not (factors := prover.factors(region, [(b - a, ">"), *wanted])):
        return None
    if relation == ">=" or len(strict) == 1:
        return _expansion(above, below, *factors)
    # Both ends are closed, but x cannot be at both: it is above a, or else below b.
    width, *factors = steps.renumbered(factors, len(region.facts))
    case = steps.fact(len(region.facts))
    room = steps.proved((b - t, ">"), steps.total(steps.term(1, width), steps.term(1, case)))
    then = _expansion(case, below, width, *factors)
    return steps.cases((t - a, ">"), then, _expansion(above, room, width, *factors))


def _distance(region: Region, end: Slope) -> Node:
    """A fact scaled to x - a or b - x, as a factor."""
    (f, relation), scale = region.facts[end.fact], 1 / abs(end.slope)
    return steps.proved((scale * f, relation), steps.total(steps.term(scale, steps.fact(end.fact))))


def _expansion(above: Node, below: Node, width: Node, *factors: Node) -> Node:
    n, terms = len(factors) - 1, []
    for k, factor in enumerate(factors):
        ends = [end | {"power": power} for end, power in ((above, k), (below, n - k)) if power]
        terms.append(steps.term(1, factor, *ends))
    return steps.total(*terms, multiplier=[width | {"power": n}])
