"""Get rid of a root by raising both sides to a power, and of an absolute value by cases."""

from flint import fmpq_mpoly

from lemmacheck.proofs_checks.provers.polynomial import steps
from lemmacheck.proofs_checks.provers.polynomial.region import Region
from lemmacheck.proofs_checks.provers.polynomial.search import Search
from lemmacheck.proofs_checks.provers.polynomial.steps import Node
from lemmacheck.proofs_checks.replay.algebra import Condition, coefficients, variables


def raise_to_power(search: Search, region: Region, goal: Condition) -> Node | None:
    """For A + B*s with s^n defined by an equation, compare A^n with (B*s)^n."""
    p, relation = goal
    degrees = p.degrees()
    for s, index in region.roots.items() if relation in (">", ">=") else ():
        n = int(region.facts[index][0].degrees()[s])
        parts = coefficients(p, s) if 0 < degrees[s] < n else []
        if not parts or not all(c.is_zero() for c in parts[1:-1]):
            continue
        with search.share(0.8):
            if proof := _isolate(search, region, goal, parts[0], parts[-1], n):
                return proof
    return None


def _isolate(
    search: Search, region: Region, goal: Condition, free: fmpq_mpoly, times: fmpq_mpoly, n: int
) -> Node | None:
    p, relation = goal
    if not search.afford(len(p) ** min(n, 3) / 500):
        return None
    if n % 2:
        proof = search.prove(region, (free**n + (p - free) ** n, relation))
        return proof and {"rule": "power", "power": n, "larger": free, "proof": proof}
    for larger in (free, p - free):
        raised = larger**n - (larger - p) ** n, relation
        if search.plausible(region, (larger, ">=")) and search.plausible(region, raised):
            positive = search.prove(region, (larger, ">="))
            if positive and (proof := search.prove(region, raised)):
                node = {"rule": "power", "power": n, "larger": larger}
                return node | {"sign": positive, "proof": proof}
    mixed = next((q for q in (times, free) if not search.side(region, q)), None)
    return None if mixed is None else search.by_cases(region, goal, (mixed, ">="))


def split_equation(search: Search, region: Region, goal: Condition) -> Node | None:
    """If f*g == 0, as in (s - x)*(s + x) == 0, then f == 0 or g == 0."""
    used, case = set(variables(goal[0])), len(region.facts)
    for index in reversed(region.others):
        p, relation = region.facts[index]
        if relation != "==" or p.total_degree() < 2:
            continue
        if not used & (
            {s for s, i in region.roots.items() if i == index} or region.supports[index]
        ):
            continue
        factors = p.factor()[1] if search.afford(0.5) else []
        if len(factors) < 2:
            continue
        f = factors[0][0]
        g, proofs = p / f, []
        for added in ([(f, "==")], [(f, "!="), (g, "==")]):
            facts = [*region.omitting(index), *added]
            points = [point for point in search.points(region) if all(map(point.meets, added))]
            if not (proof := search.prove(Region(region.ring, facts, points), goal)):
                return None
            proofs.append(proof)
        product = steps.term(1, steps.fact(case), steps.fact(case + 1))
        vanishes = steps.contradiction(product, steps.term(-1, steps.fact(index)))
        return steps.cases((f, "=="), proofs[0], steps.lemma((g, "=="), vanishes, proofs[1]))
    return None
