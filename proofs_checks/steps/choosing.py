"""A few of a link's facts, instantiated, in the order in which they are likely to help.

A term is *open* if one side of the link has it and the other lacks it. A fact helps if its own
open terms close those, and bring few others in.
"""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, lru_cache, partial

from lemmacheck.proofs_checks.kernel import Rejected, start
from lemmacheck.proofs_checks.steps.facts import Content, Fact, Goal, Step
from lemmacheck.proofs_checks.steps.instances import (
    Instance,
    as_whole_link,
    definitions_at,
    instances,
    where_defined,
)
from lemmacheck.proofs_checks.steps.sizes import sign_of
from lemmacheck.proofs_checks.steps.terms import (
    AVERAGES,
    ZERO,
    Placed,
    averages,
    offset,
    open_terms,
    placed_terms,
    root,
    terms,
)
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.statement import Statement
from lemmacheck.theory.language.tree import (
    Assumption,
    Binder,
    Expr,
    Forall,
    Number,
    Relation,
    Variable,
    children,
    free_variables,
    has_head,
    walk,
)
from lemmacheck.theory.language.writing import limits, range_of

MAX_CHOSEN, MAX_BOUNDS, MAX_MOMENTS, MAX_SIGNS = 9, 6, 8, 4
MAX_TARGETS = 80
SHORT = 24  # nodes
OPEN, KEPT, BROUGHT = 3.0, 0.4, 2.0  # the weights of a link's terms, and of a chosen fact's
CLOSED = 0.35  # what is left of a term's weight once a chosen fact has it
LETTER = 0.35  # a bare letter says less than a term does
STRANGE = 0.25  # the cost of each term that a fact would bring in
FAINT = 0.04  # a fact that scores less than this share of the first is left out
RENAMING = 0.4  # times its weight, for a definition that only gives a term another name
UNROLLED = 6.0
CITED, LATEST, SAME_SIDE = 3.0, 2.5, 4.0
Weights = dict[Expr, float]


def choose(step: Step, goal: Goal, admit: Callable[[Instance], bool]) -> list[Instance]:
    """Each choice closes the most of what is still open. `admit` proves its guards."""
    link = goal.relation
    pool, chosen, tried = _Pool(step, link), list[Instance](), set[Instance]()
    first = dict.fromkeys(terms(link), KEPT) | dict.fromkeys(open_terms(link), OPEN)
    weights, bonus, top = dict(first), _bonuses(step, link), 0.0
    scores: dict[Instance, float] = {}
    afresh = {2, 5}  # these choices go by the link alone, in case an earlier one misled

    def take(one: Instance) -> bool:
        tried.add(one)
        if _mixes_chance(one, chosen) or not one.fits(goal.sorts):
            return False
        if _is_identity(one.says, tuple(one.sorts(goal.sorts).items())) or not admit(one):
            return False
        chosen.append(one)
        return True

    while len(chosen) < MAX_CHOSEN and len(tried) < 4 * MAX_CHOSEN:
        now = first if len(chosen) in afresh else weights
        scores = scores or {
            one: score * _novelty(one, chosen) if (score := _score(one, now, bonus)) else 0.0
            for one in pool.instances.values()
            if one not in tried
        }
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or scores[best] <= FAINT * top:
            if now is weights:
                break
            afresh, scores = afresh - {len(chosen)}, {}
            continue
        score = scores.pop(best)
        if take(best):
            top, scores = top or min(score, 10.0), {}
            _close(weights, best, len(chosen))
            if len(chosen) <= 4 or (best.fact.defined and best.left in first):
                pool.look_at(best.says, best.own_sorts)
    in_play = frozenset(first).union(*(one.terms for one in chosen[:5]))
    bounds = [one for one in pool.instances.values() if one not in tried and one.terms <= in_play]
    for one in [one for one in bounds if is_short_bound(one.says)][:MAX_BOUNDS]:
        take(one)
    for one in [x for x in pool.instances.values() if x not in tried and is_total(x.says, link)]:
        take(one)
    moments = [one for one in pool.instances.values() if _is_moment(one, in_play)]
    for one in [one for one in moments if one not in tried][:MAX_MOMENTS]:
        take(one)
    if link.op != "==" or any(map(_is_root, walk(link))):
        defining = [x for x in pool.instances.values() if x.fact.defined and x.left in in_play]
        constants = [one for one in defining if one.fact.is_bound and one not in tried]
        signs = (sign_of(one, step.facts) for one in defining if one not in chosen)
        for one in [*constants[:MAX_SIGNS], *itertools.islice(filter(None, signs), MAX_SIGNS)]:
            take(one)
    return chosen


class _Pool:
    """The instances of a link's facts at the terms that have come up so far."""

    def __init__(self, step: Step, link: Relation) -> None:
        self.facts = [
            fact
            for fact in reversed(step.facts)
            if fact.is_usable and not is_ambient(fact) and not (fact.on_event and averages(link))
        ]
        latest = {step.facts[at] for at in step.recent[:3]}
        self.leading = {x for x in self.facts if _leads_to(x, link, is_latest=x in latest)}
        self.instances: dict[Assumption, Instance] = {}
        self.targets: dict[Placed, None] = {}
        self.names = free_variables(link).union(*(step.facts[at].names for at in step.recent))
        self.look_at(link, {})
        definitions = cache(partial(definitions_at, self.facts, list(self.targets)))
        for fact in self.facts:
            for found in (*as_whole_link(fact, link), *where_defined(fact, definitions)):
                self.instances.setdefault(found.says, found)

    def look_at(self, node: Assumption, sorts: Mapping[str, Sort]) -> None:
        new = [placed for placed in dict.fromkeys(placed_terms(node)) if placed not in self.targets]
        new, first = new[: max(0, MAX_TARGETS - len(self.targets))], not self.targets
        self.targets.update(dict.fromkeys(new))
        for fact in self.facts:
            if first or (new and fact.general and (fact.defined or fact.kind != "line")):
                for found in instances(fact, new):
                    if found.says in self.instances or _is_degenerate(found) or self._strays(found):
                        continue
                    if fact not in self.leading or _is_moved(found):
                        self.instances[found.says] = (
                            found if first else replace(found, around=sorts)
                        )

    def _strays(self, one: Instance) -> bool:
        """Whether an assumption is taken at some of its letters, and others mean nothing here."""
        left = one.fact.names.intersection(one.fact.general).difference(one.binding, self.names)
        return bool(one.fact.kind == "assumption" and one.binding and left)


def _is_degenerate(one: Instance) -> bool:
    """Whether an instance has an entry before the first, or a range that is seen to be empty."""
    entries = (x for x in walk(one.says) if has_head(x, "index")) if one.binding else ()
    if any(base is None and at < 0 for base, at in (offset(children(x)[1]) for x in entries)):
        return True
    spans = [span for _, span in one.ranges]
    spans += [range_of(x) for x in walk(one.says) if isinstance(x, Binder)] if one.binding else []
    ends = [[offset(end) for end in limits(span) or ()] for span in spans]
    return any(low[0] == high[0] and low[1] > high[1] for low, high in filter(None, ends))


def _is_moved(one: Instance) -> bool:
    """Whether it is a line at an earlier round, as when a recurrence is applied again."""
    shifts = [(name, *offset(value)) for name, value in one.binding.items()]
    return not one.ranges and any(base == Variable(name) and by < 0 for name, base, by in shifts)


def _leads_to(fact: Fact, link: Relation, *, is_latest: bool) -> bool:
    """Whether it is the chain up to this row. With that, a row that undid a slip would follow."""
    says = fact.says
    if fact.kind != "line" or not isinstance(says, Relation) or says.right != link.left:
        return False
    if says.left == link.right and not is_latest:
        return False  # an older equation is read from right to left
    names_it = says.left in terms(link) and says.left != link.right  # as in `m = n + 1 <= 2m - 1`
    return not names_it and not isinstance(link.left, Variable | Number)


def _bonuses(step: Step, link: Relation) -> dict[Fact, float]:
    bonus = {step.facts[place]: LATEST / (1 + n / 2) for n, place in enumerate(step.recent)}
    for fact, amount in bonus.items():
        says = fact.says
        if isinstance(says, Relation) and (says.left == link.left or says.right == link.right):
            bonus[fact] = amount * (1 + SAME_SIDE / LATEST)
    return bonus | {step.facts[at]: CITED + bonus.get(step.facts[at], 0.0) for at in step.cited}


def _close(weights: Weights, one: Instance, count: int) -> None:
    for term in one.terms:
        if term not in one.open_terms:
            weights.setdefault(term, KEPT)
        elif weights.get(term, KEPT) == KEPT:
            weights[term] = BROUGHT / (1 + count / 4) / (1 + (term in weights))
        else:
            weights[term] *= CLOSED


@lru_cache(maxsize=2048)
def _is_identity(says: Assumption, sorts: tuple[tuple[str, Sort], ...]) -> bool:
    """An equation that only multiplies out tells the prover nothing."""
    while isinstance(says, Forall):
        says = says.body
    if not isinstance(says, Relation) or says.op != "==" or _is_lone(says):
        return isinstance(says, Relation) and says.left == says.right
    try:
        return start(Statement((), dict(sorts), ()), ()).holds(says)
    except Rejected:
        return False


def _is_lone(says: Relation) -> bool:
    return any(side in terms(side) and side not in terms(other) for side, other in _both(says))


def _both(says: Relation) -> list[tuple[Expr, Expr]]:
    return [(says.left, says.right), (says.right, says.left)]


def _is_moment(one: Instance, in_play: frozenset[Expr]) -> bool:
    """Whether it is assumed to give a mean, a variance or a trace, where all its letters occur."""
    if one.fact.kind == "line" or getattr(one.body, "op", "") != "==":
        return False
    heads = ("trace",) if has_head(one.left, "trace") else AVERAGES
    letters = {term for term in terms(one.left) if root(term)}
    is_taken = any(has_head(term, *heads) for term in in_play)
    return has_head(one.left, *heads) and letters <= in_play and is_taken


def _is_root(node: Expr) -> bool:
    return has_head(node, "sqrt") or (has_head(node, "^") and has_head(children(node)[1], "/"))


def is_short_bound(says: Content) -> bool:
    """A short inequality is offered whenever all its terms are in play."""
    while isinstance(says, Forall):
        says = says.body
    return isinstance(says, Relation) and says.op != "==" and sum(1 for _ in walk(says)) <= SHORT


def is_total(says: Content, link: Relation) -> bool:
    """Whether it gives the total of weights by which an inequality averages under a norm."""
    match says:
        case Relation("==", Binder("sum", weight), Number()) if link.op != "==" and root(weight):
            inside = (x for norm in walk(link) if has_head(norm, "norm") for x in walk(norm))
            return any(isinstance(x, Binder) and weight in walk(x.body) for x in inside)
    return False


def is_ambient(fact: Fact) -> bool:
    """A bound on letters is cheap, and is offered whenever its letters are in play."""
    if fact.general or fact.guards or fact.on_event or not fact.is_usable:
        return False
    is_member = getattr(fact.says, "head", "") == "in"
    return is_member or _is_stationary(fact.says) or (fact.is_bound and _is_small(fact))


def _is_stationary(says: Content) -> bool:
    return isinstance(says, Relation) and has_head(says.left, "grad") and says.right == ZERO


def _is_small(fact: Fact) -> bool:
    says = fact.says
    assert isinstance(says, Relation)
    lone = any(isinstance(side, Variable) for side in children(says))
    return says.op != "==" and ((lone and fact.kind != "line") or len(fact.names) == 1)


@lru_cache(maxsize=1024)
def _sizes(one: Instance) -> list[tuple[Expr, float]]:
    """How much each of its terms counts."""
    scales = {x: 1.0 if x in one.open_terms or not one.open_terms else 0.2 for x in one.terms}
    return [
        (x, scale * (LETTER if isinstance(x, Variable) else 1.0)) for x, scale in scales.items()
    ]


def _score(one: Instance, weights: Weights, bonuses: dict[Fact, float]) -> float:
    bonus = bonuses.get(one.fact, 0.0)
    if one.fact.defined:
        if one.left not in weights:
            return 0.0
        if one.renames and not any(term in weights for term in one.renames):
            return RENAMING * weights[one.left]
        bonus += 2 * weights[one.left]
    weighed = [(weights.get(term), size) for term, size in _sizes(one)]
    shared = sum(sorted([weight * size for weight, size in weighed if weight is not None]))
    if one.unrolls:
        return (UNROLLED + bonus) * shared / len(one.terms)
    strange = sum(sorted([size for weight, size in weighed if weight is None]))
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
    return any(other.fact.on_event for other in group) and any(averages(o.says) for o in group)
