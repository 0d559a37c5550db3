"""Bounds that the facts imply but do not state, proved first so that every method can use them."""

from collections.abc import Iterator

from flint import fmpq

from lemmacheck.proofs_checks.kernel import Condition, sign, univariate
from lemmacheck.proofs_checks.provers.polynomial import steps
from lemmacheck.proofs_checks.provers.polynomial.prover import Prover
from lemmacheck.proofs_checks.provers.polynomial.region import Region
from lemmacheck.proofs_checks.provers.polynomial.sampling import Point, is_narrow, real_roots
from lemmacheck.proofs_checks.provers.polynomial.steps import Node
from lemmacheck.proofs_checks.provers.polynomial.sturm import on_line

GRID = 2**80  # an irrational end of an interval is rounded outwards to a multiple of 1/GRID
ROUNDS = 3  # of passing bounds along the linear facts


def tighten(prover: Prover, region: Region, goal: Condition) -> Node | None:
    """From s >= 0 and 0 < s^2 <= 1 take 0 < s <= 1, and from y > x > 0 take y > 0."""
    tight, proofs = region.remember(_tightened)
    if not proofs:
        return None
    then = prover.commit(prover.prove(tight, goal))
    for index, proof in reversed(list(enumerate(proofs, len(region.facts)))):
        if then and steps.mentions(then, index):
            then = steps.lemma(tight.facts[index], proof, then)
        else:
            then = steps.renumbered(then, index, -1)
    return then


def _tightened(region: Region) -> tuple[Region, list[Node]]:
    proofs = []
    curved = {x for i in region.others if len(region.supports[i]) == 1 for x in region.supports[i]}
    curved = {x for x in curved if not is_narrow(region.box, x)}
    for bound in [bound for x in sorted(curved) for bound in _hidden_bounds(region, x)]:
        if proof := on_line(region, bound):
            region = region.extended(bound)
            proofs.append(proof)
    linear = [i for i in region.others if region.facts[i][0].total_degree() == 1]
    for index in linear * ROUNDS:
        for bound, proof in _propagated(region, index):
            region = region.extended(bound)
            proofs.append(proof)
    none_left: list[Node] = []
    if proofs:
        region.remember(_tightened, (region, none_left))
    return region, proofs


def _propagated(region: Region, index: int) -> Iterator[tuple[Condition, Node]]:
    """Bounds on open sides, from a linear fact with its other variables at their best ends."""
    f, relation = region.facts[index]
    slopes = {x: f.derivative(x).leading_coefficient() for x in sorted(region.supports[index])}
    for direction in {"==": (1, -1), "!=": ()}.get(relation, (1,)):
        ends = {x: region.bound_facts.get((x, -direction * sign(c))) for x, c in slopes.items()}
        for x, slope in slopes.items():
            used = {y: i for y, i in ends.items() if y != x and i is not None}
            if (x, direction * sign(slope)) in region.box or len(used) < len(ends) - 1:
                continue
            weights = {
                i: abs(slopes[y] / region.facts[i][0].leading_coefficient())
                for y, i in used.items()
            }
            weights[index] = fmpq(direction)
            total = sum(w * region.facts[i][0] for i, w in weights.items())
            strict = any(region.facts[i][1] == ">" for i in weights)
            proof = steps.total(*(steps.term(w, steps.fact(i)) for i, w in weights.items()))
            yield (total, ">" if strict else ">="), proof


def _hidden_bounds(region: Region, x: int) -> Iterator[Condition]:
    """The ends of the set that the facts in x alone describe, where the box misses them."""
    own = [region.facts[i] for i in region.usable() if region.supports[i] == {x}]
    roots = sorted(root for p, _ in own for root in real_roots(univariate(p, x)))

    def allowed(value: fmpq, exact: bool) -> bool:
        point = Point((value,) * region.ring.nvars(), exact)
        return all(point.meets(fact) for fact in own)

    for side in (1, -1) if roots else ():
        ordered = roots[::side]
        if allowed(ordered[0][0] - side, True):
            continue
        following = [*(value for value, _ in ordered[1:]), ordered[-1][0] + side]
        for (value, exact), beyond in zip(ordered, following, strict=True):
            closed = allowed(value, exact)
            if closed or (beyond != value and allowed((value + beyond) / 2, True)):
                end = side * value if exact else fmpq((side * value * GRID).floor(), GRID)
                old = region.box.get((x, side))
                if not old or (end, old.closed) > (side * old.value, closed and exact):
                    yield side * region.ring.gen(x) - end, ">=" if closed and exact else ">"
                break
