"""Proofs by contradiction: show that one fact fails where the others hold and the goal does not."""

from collections.abc import Iterator

from lemmacheck.proofs_checks.kernel import Condition, negation
from lemmacheck.proofs_checks.provers.polynomial import steps
from lemmacheck.proofs_checks.provers.polynomial.prover import Prover
from lemmacheck.proofs_checks.provers.polynomial.region import Region
from lemmacheck.proofs_checks.provers.polynomial.steps import Node


def of_the_facts(prover: Prover, region: Region, goal: Condition) -> Node | None:
    """Where no point was found, the facts alone may be contradictory."""
    if any(prover.points(region)):
        return None
    if (index := region.false_fact()) is not None:
        opposite = negation(region.facts[index])[0].leading_coefficient()
        return _clash(region, index, steps.total(steps.term(opposite)))
    for (x, side), low in region.box.items():
        if side == 1 and (high := region.box.get((x, -1))) and low.value >= high.value:
            indices = [region.bound_facts[x, 1], region.bound_facts[x, -1]]
            slopes = [abs(region.facts[i][0].leading_coefficient()) for i in indices]
            terms = [steps.term(1 / c, steps.fact(i)) for c, i in zip(slopes, indices, strict=True)]
            if low.value > high.value or not (low.closed and high.closed):
                return steps.contradiction(*terms, steps.term(low.value - high.value))
    trivial = region.ring.constant(1), ">"
    return _deny_one(prover, region, sorted(region.usable(), reverse=True), trivial)


def of_a_hypothesis(prover: Prover, region: Region, goal: Condition) -> Node | None:
    """Swap the goal with a hypothesis, as in x^2 <= a^2 + b*x implies x <= a + b."""
    relevant = set(region.relevant(goal[0])) & set(region.hypotheses)
    return _deny_one(prover, region, sorted(relevant, reverse=True), negation(goal))


def _deny_one(prover: Prover, region: Region, indices: list[int], denied: Condition) -> Node | None:
    if prover.refuting:
        return None
    for index, others in _candidates(prover, region, indices, denied):
        with prover.share(0.7), prover.having(refuting=True, eliminated=frozenset()):
            if proof := prover.prove(others, negation(region.facts[index])):
                return _clash(region, index, proof)
    return None


def _candidates(
    prover: Prover, region: Region, indices: list[int], denied: Condition
) -> Iterator[tuple[int, Region]]:
    """Each fact with the region of the others. If that too looks empty, the fact can wait."""
    waiting = []
    for index in indices:
        if not prover.afford(2):
            break
        others = Region(region.ring, [*region.omitting(index), denied])
        if any(prover.points(others)):
            yield index, others
        else:
            waiting.append((index, others))
    yield from waiting


def _clash(region: Region, index: int, proof: Node) -> Node:
    """A fact and the proof of its negation."""
    weight = 1 if region.facts[index][1] in (">", ">=") else -1
    opposite = steps.proved(negation(region.facts[index]), proof)
    return steps.contradiction(steps.term(weight, steps.fact(index)), steps.term(1, opposite))
