"""A few of a link's facts, instantiated, in the order in which they are likely to help."""

from collections.abc import Callable

from lemmacheck.proofs_checks.steps.facts import Fact, Goal, Property, Step
from lemmacheck.proofs_checks.steps.instances import Instance, instances
from lemmacheck.proofs_checks.steps.terms import (
    Placed,
    averages,
    changed_parts,
    placed_terms,
    terms,
)
from lemmacheck.theory.language.tree import Assumption, Expr, Relation, Variable, children

MAX_CHOSEN = 10
MAX_TARGETS = 80
CHANGED, KEPT, BROUGHT = 3.0, 0.6, 1.2  # the weights of a link's terms, and of a chosen fact's
LETTER = 0.35  # a bare letter says less than a term does
STRANGE = 0.25  # the cost of each term that a fact would bring in
FAINT = 0.04  # a fact that scores less than this share of the first is left out
UNROLLED = 6.0
CITED, LATEST = 3.0, 2.5


def choose(step: Step, goal: Goal, admit: Callable[[Instance], bool]) -> list[Instance]:
    """Each choice covers the most of what is still unexplained. `admit` proves its guards."""
    link = goal.relation
    weights = dict.fromkeys(terms(link), KEPT)
    left, right = (frozenset().union(*map(terms, side)) for side in changed_parts(link))
    weights |= dict.fromkeys(left & right, BROUGHT) | dict.fromkeys(left ^ right, CHANGED)
    bonus = {step.facts[place]: LATEST / (1 + n / 2) for n, place in enumerate(step.recent)}
    bonus |= {step.facts[place]: CITED for place in step.cited}
    facts = [
        fact
        for fact in step.facts
        if not isinstance(fact.says, Property) and not is_ambient(fact)
        if not (fact.likely and averages(link))
    ]
    pool: dict[Assumption, Instance] = {}
    targets: dict[Placed, None] = {}
    chosen: list[Instance] = []

    def look_at(node: Assumption) -> None:
        new = [placed for placed in dict.fromkeys(placed_terms(node)) if placed not in targets]
        new = new[: max(0, MAX_TARGETS - len(targets))]
        first = not targets
        targets.update(dict.fromkeys(new))
        for fact in reversed(facts):
            if first or (new and fact.general and (fact.defined or fact.kind != "line")):
                for found in instances(fact, new):
                    pool.setdefault(found.says, found)

    look_at(link)
    tried: set[Instance] = set()
    top = 0.0
    while len(chosen) < MAX_CHOSEN and len(tried) < 3 * MAX_CHOSEN:
        scores = {
            one: _score(one, weights, bonus.get(one.fact, 0.0)) * _novelty(one, chosen)
            for one in pool.values()
            if one not in tried
        }
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or scores[best] <= FAINT * top:
            break
        tried.add(best)
        if _mixes_chance(best, chosen) or not best.fits(goal.sorts) or not admit(best):
            continue
        chosen.append(best)
        top = top or min(scores[best], 10.0)
        for term in best.terms:
            weights[term] = (
                weights[term] * 0.6 if term in weights else BROUGHT / (1 + len(chosen) / 4)
            )
        if len(chosen) <= 4:
            look_at(best.says)
    return chosen


def is_ambient(fact: Fact) -> bool:
    """A bound on letters is cheap, and is offered whenever its letters are in play."""
    return fact.is_bound and not (fact.general or fact.guards or fact.likely) and _is_small(fact)


def _is_small(fact: Fact) -> bool:
    says = fact.says
    assert isinstance(says, Relation)
    lone = any(isinstance(side, Variable) for side in children(says))
    return says.op != "==" and ((lone and fact.kind != "line") or len(fact.names) == 1)


def _score(one: Instance, weights: dict[Expr, float], bonus: float) -> float:
    def size(term: Expr) -> float:
        return LETTER if isinstance(term, Variable) else 1.0

    if one.fact.defined:
        if one.left not in weights:
            return 0.0
        bonus += 2 * weights[one.left]
    if one.unrolls:
        ends = [term for term in one.terms if term in weights]
        return (UNROLLED + bonus) * sum(sorted(weights[t] * size(t) for t in ends)) / len(one.terms)
    shared = sum(sorted(weights[term] * size(term) for term in one.terms if term in weights))
    strange = sum(size(term) for term in one.terms if term not in weights)
    if not shared:
        return 0.0
    return (shared + bonus) * shared / (shared + 2 * strange) - STRANGE * min(strange, 2)


def _novelty(one: Instance, chosen: list[Instance]) -> float:
    """Another instance of a line, or a part of a chain that was chosen whole, adds little."""
    same = [other for other in chosen if other.fact is one.fact]
    if any(other.unrolls for other in same):
        return 0.0
    within = any(set(one.fact.sources) < set(other.fact.sources) for other in chosen)
    repeats = 0.8 if one.fact.defined else 0.4
    return repeats ** len(same) * (0.3 if within and one.fact.sources else 1.0)


def _mixes_chance(one: Instance, chosen: list[Instance]) -> bool:
    """A fact that holds on an event never meets a mean."""
    group = [one, *chosen]
    return any(other.fact.likely for other in group) and any(averages(o.says) for o in group)
