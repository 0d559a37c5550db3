"""z3's word on whether facts imply a goal. It comes with no certificate."""

from collections.abc import Sequence

from lemmacheck.proofs_checks.kernel import Condition, z3_implies
from lemmacheck.proofs_checks.provers.polynomial.region import Region


def ask(facts: Sequence[Condition], goal: Condition, deadline: float) -> bool | None:
    """True if the facts imply the goal, False if some point meets them and not the goal."""
    region = Region(goal[0].context(), facts)
    if any(point.exact and point.violates(goal) for point in region.points(16)):
        return False
    return z3_implies(facts, goal, deadline)
