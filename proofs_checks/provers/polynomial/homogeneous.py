"""Make the goal homogeneous by a constraint such as a + b + c == 1 or a*b*c == 1."""

from flint import fmpq_mpoly

from lemmacheck.proofs_checks.kernel import Condition, variables
from lemmacheck.proofs_checks.provers.polynomial import steps
from lemmacheck.proofs_checks.provers.polynomial.prover import Prover
from lemmacheck.proofs_checks.provers.polynomial.region import Region
from lemmacheck.proofs_checks.provers.polynomial.roots import compare_powers
from lemmacheck.proofs_checks.provers.polynomial.steps import Node


def homogenise(prover: Prover, region: Region, goal: Condition) -> Node | None:
    """With a fact h - 1 REL 0 and h homogeneous, multiply the lower terms by powers of h."""
    return _by_one_of(prover, region, goal, region.hypotheses)


def on_sphere(prover: Prover, region: Region, goal: Condition) -> Node | None:
    """The same for a^2 + b^2 + c^2 == 3, before it is taken to define c as a root."""
    wide = [index for index in region.roots.values() if len(region.supports[index]) > 2]
    return _by_one_of(prover, region, goal, wide) if wide else None


def _by_one_of(prover: Prover, region: Region, goal: Condition, indices: list[int]) -> Node | None:
    p, relation = goal
    if relation not in (">", ">=") or len(parts := _by_degree(p)) < 2:
        return None
    for index in indices:
        f, known = region.facts[index]
        own = _by_degree(f)
        if (
            known == "!="
            or len(own) != 2
            or 0 not in own
            or not region.supports[index] <= set(variables(p))
        ):
            continue
        h, step = 1 - f / own[0], max(own)
        if not prover.afford(2):
            continue
        if any((max(parts) - degree) % step for degree in parts):
            odd = sum(part for degree, part in parts.items() if degree % 2)
            if step == 2 and (proof := compare_powers(prover, region, goal, odd, 2)):
                return proof  # the squares of the odd and the even part are both even
            continue
        whole = sum(part * h ** ((max(parts) - degree) // step) for degree, part in parts.items())
        quotient = (p - whole) / f
        times = (
            steps.unsigned(quotient) if known == "==" else prover.factor(region, (quotient, ">="))
        )
        cone = Region(region.ring, region.omitting(index))
        if times and (rest := prover.factor(cone, (whole, relation))):
            return steps.total(steps.term(1, times, steps.fact(index)), steps.term(1, rest))
    return None


def _by_degree(p: fmpq_mpoly) -> dict[int, fmpq_mpoly]:
    parts: dict[int, dict] = {}
    for monomial, c in p.terms():
        parts.setdefault(int(sum(monomial)), {})[monomial] = c
    return {degree: p.context().from_dict(terms) for degree, terms in parts.items()}
