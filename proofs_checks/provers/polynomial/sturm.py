"""One variable: Sturm's theorem decides the goal, and gives the bounds that curved facts hide."""

from collections.abc import Iterator

from flint import fmpq

from lemmacheck.proofs_checks.provers.polynomial import steps
from lemmacheck.proofs_checks.provers.polynomial.region import Region
from lemmacheck.proofs_checks.provers.polynomial.sampling import Point, real_roots
from lemmacheck.proofs_checks.provers.polynomial.search import Hopeless, Search
from lemmacheck.proofs_checks.provers.polynomial.steps import Node
from lemmacheck.proofs_checks.replay.algebra import Condition, negation, variables
from lemmacheck.proofs_checks.replay.positivity import Line, univariate

GRID = 2**80  # an irrational end of an interval is rounded outwards to a multiple of 1/GRID


def decide(search: Search, region: Region, goal: Condition) -> Node | None:
    if len(used := variables(goal[0])) != 1:
        return None
    (x,) = used
    own = [i for i in region.usable() if region.supports[i] == {x}]
    if not search.afford(1 + int(goal[0].total_degree()) / 8):
        return None
    conditions = [*(region.facts[i] for i in own), negation(goal)]
    cuts = _cuts(Line(conditions, x))
    if cuts is not None:
        return {"rule": "sturm", "variable": x, "facts": own, "cuts": cuts}
    if search.points(region) and set(region.relevant(goal[0])) <= set(own):
        raise Hopeless
    return None


def _cuts(line: Line) -> list[fmpq] | None:
    """Bisect until every piece is excluded, or until one is found to hold a solution."""
    reach, cuts = line.reach(), []
    pieces = [(-reach, line.sign_changes(-reach), reach, line.sign_changes(reach))]
    while pieces:
        low, before, high, after = pieces.pop()
        roots = [a - b for a, b in zip(before, after, strict=True)]
        if line.excludes(low, high, roots):
            continue
        middle = _middle(low, high)
        while line.is_root(middle):
            middle = (3 * middle + (high if high - middle > middle - low else low)) / 4
        if sum(roots) <= 1 or line.holds_at(middle):
            return None
        cuts.append(middle)
        changes = line.sign_changes(middle)
        pieces += [(low, before, middle, changes), (middle, changes, high, after)]
    return sorted(cuts)


def _middle(low: fmpq, high: fmpq) -> fmpq:
    """A short number inside; halfway in order of magnitude where the ends differ widely."""
    if low < 0 < high:
        return fmpq()
    if high <= 0:
        return -_middle(-high, -low)
    if high > 8 * max(low, 1):
        return fmpq(2) ** ((low.floor().bit_length() + high.floor().bit_length()) // 2)
    scale = 2 ** (4 / (high - low)).floor().bit_length()
    return fmpq(((low + high) / 2 * scale).floor(), scale)


def tighten(search: Search, region: Region, goal: Condition) -> Node | None:
    """Turn facts such as s >= 0, s^2 > 0 and 1 - s^2 >= 0 into bounds, and start again."""
    used = variables(goal[0])
    curved = {x for x in used for i in region.others if region.supports[i] == {x}}
    lemmas = []
    for x in sorted(curved) if len(used) > 1 else ():
        for bound in _hidden_bounds(region, x) if search.afford(1) else ():
            if proof := decide(search, region, bound):
                lemmas.append((bound, proof))
    if not lemmas:
        return None
    facts = [*region.facts, *(bound for bound, _ in lemmas)]
    then = search.prove(Region(region.ring, facts, search.points(region)), goal)
    for bound, proof in reversed(lemmas):
        then = then and steps.lemma(bound, proof, then)
    return then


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
