"""Order the variables, and write each as the one below it plus a difference.

A symmetric inequality that is tight where variables are equal, such as Schur's, often has no
negative coefficient in the differences. If it has, the differences are ordered in their turn.
"""

import itertools

from lemmacheck.proofs_checks.kernel import Condition, negation, variables
from lemmacheck.proofs_checks.provers.polynomial import steps
from lemmacheck.proofs_checks.provers.polynomial.bernstein import on_box
from lemmacheck.proofs_checks.provers.polynomial.prover import Method, Prover
from lemmacheck.proofs_checks.provers.polynomial.region import Region
from lemmacheck.proofs_checks.provers.polynomial.sampling import is_narrow
from lemmacheck.proofs_checks.provers.polynomial.steps import Node
from lemmacheck.proofs_checks.provers.polynomial.substitution import substitute

MAX_ROUNDS = 3
Heaps = dict[int, tuple[int, ...]]  # for each variable, the differences measured from it


def by_differences(prover: Prover, region: Region, goal: Condition) -> Node | None:
    group = tuple(
        x for x in variables(goal[0]) if region.starts_at_zero(x) and not is_narrow(region.box, x)
    )
    if not 2 <= len(group) <= 5 or goal[1] not in (">", ">="):
        return None

    def order(rivals: tuple[int, ...], heaps: Heaps, rounds: int) -> Method:
        """A method that finds the least of the rivals, then the least of the rest, and so on."""
        if len(rivals) == 1:
            return order(heaps.get(rivals[0], ()), heaps, rounds)

        def finish(prover: Prover, region: Region, goal: Condition) -> Node | None:
            proof = on_box(prover, region, goal)
            if proof or rounds == 1:
                return proof
            return order(group, {}, rounds - 1)(prover, region, goal)

        def compare(prover: Prover, region: Region, goal: Condition) -> Node | None:
            x, y, *rest = rivals
            condition, proofs = (region.ring.gen(x) - region.ring.gen(y), ">="), []
            for case, high, low in ((condition, x, y), (negation(condition), y, x)):
                then = order((low, *rest), heaps | {low: (*heaps.get(low, ()), high)}, rounds)
                side = region.extended(case)
                if not (proof := substitute(prover, side, goal, len(region.facts), high, then)):
                    return None
                proofs.append(proof)
            return steps.cases(condition, *proofs)

        return compare if rivals else finish

    with prover.having(samples=0):
        return order(group, {}, MAX_ROUNDS)(prover, region, goal)


def by_comparison(prover: Prover, region: Region, goal: Condition) -> Node | None:
    """Split on x >= y, for two variables in one interval that the goal treats alike."""
    p, gens = goal[0], region.ring.gens()
    for x, y in itertools.combinations(variables(p), 2):
        swapped = [gens[{x: y, y: x}.get(z, z)] for z in range(len(gens))]
        alike = all(region.box.get((x, side)) == region.box.get((y, side)) for side in (1, -1))
        if alike and p.compose(*swapped) == p and not prover.side(region, gens[x] - gens[y]):
            return prover.by_cases(region, goal, (gens[x] - gens[y], ">="))
    return None
