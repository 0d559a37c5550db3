"""The instances of a general fact at the terms of a link."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from lemmacheck.proofs_checks.steps.facts import Fact, Property, unsquared
from lemmacheck.proofs_checks.steps.gradients import gradient
from lemmacheck.proofs_checks.steps.terms import (
    AVERAGES,
    Binding,
    Placed,
    Ranges,
    averages,
    instance,
    match,
    offset,
    open_terms,
    placed_terms,
    root,
    shifted,
    terms,
)
from lemmacheck.theory.language.shapes import ShapeError, check_assumption, index_sort, shape_of
from lemmacheck.theory.language.sorts import Sort, Vector, innermost
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Domain,
    Expr,
    Forall,
    Predicate,
    Relation,
    Variable,
    children,
    free_variables,
    has_head,
    substitute,
    walk,
)

MAX_BINDINGS = 8  # of one fact at one link


@dataclass(frozen=True, eq=False)
class Instance:
    """A fact with values for its general letters, for each value of the indices in `ranges`."""

    fact: Fact
    binding: Mapping[str, Expr]
    ranges: Ranges = ()
    unrolls: bool = False  # it is a recurrence between two entries that the link has
    derived: Relation | None = None  # what follows from a definition, and stands in for it
    around: Mapping[str, Sort] = field(default_factory=dict)  # of the formula that it matched

    @cached_property
    def body(self) -> Assumption:
        """What it says for one value of each index."""
        assert not isinstance(self.fact.says, Property)
        return instance(self.derived or self.fact.says, self.binding)

    @cached_property
    def says(self) -> Assumption:
        says = self.body
        for index, span in reversed(self.ranges):
            says = Forall(index, span, says)
        return says

    @cached_property
    def terms(self) -> frozenset[Expr]:
        """What is unrolled or telescoped has the terms at the two ends of its range too."""
        found = terms(self.says)
        for index, span in self.ranges if self.unrolls else ():
            ends = [terms(instance(self.body, {index: end})) for end in children(span)]
            found = found.union(*ends)
        return found

    @cached_property
    def open_terms(self) -> frozenset[Expr]:
        return self.terms if self.unrolls else open_terms(self.says)

    @cached_property
    def renames(self) -> frozenset[Expr]:
        """The right side of a definition, if that is one term of which nothing is known."""
        right = children(self.body)[1]
        right = children(right)[0] if has_head(right, "abs") else right
        bound = {index: Variable("") for index, _ in self.ranges}
        return frozenset([substitute(right, bound)] if has_head(right, "call") else [])

    @cached_property
    def left(self) -> Expr:
        """The left side of a relation, spelt as `terms` spells it."""
        side = children(self.body)[0]
        return substitute(unsquared(side), {index: Variable("") for index, _ in self.ranges})

    def sorts(self, outer: Mapping[str, Sort]) -> dict[str, Sort]:
        """Those around it, with its own and those of its bound indices."""
        asked = (guard.sorts for guard in self.fact.guards)
        sorts = merged(outer, *asked, self.own_sorts)
        for index, span in self.ranges:
            sorts[index] = index_sort(Forall(index, span, self.says), sorts)
        return sorts

    @cached_property
    def own_sorts(self) -> dict[str, Sort]:
        """Those of its fact, and of the letters that its values and ranges bring in."""
        values = [*self.binding.values(), *(span for _, span in self.ranges)]
        names = set().union(*map(free_variables, values)).difference(dict(self.ranges))
        return merged(self.fact.sorts, {n: sort for n, sort in self.around.items() if n in names})

    def fits(self, outer: Mapping[str, Sort]) -> bool:
        """Whether each value has the sort of its letter."""
        fact = self.fact
        assert not isinstance(fact.says, Property)
        try:
            sorts = self.sorts(outer)
            for name, value in self.binding.items():
                wanted, found = shape_of(Variable(name), fact.sorts), shape_of(value, sorts)
                if (wanted.dimensions, wanted.sort) != (found.dimensions, found.sort):
                    return False
                if wanted.integer > found.integer:
                    return False
            check_assumption(self.says, merged(outer, self.own_sorts))
        except ShapeError:
            return False
        return True

    def held_constant(self, outer: Mapping[str, Sort]) -> list[Predicate] | None:
        """What must be known under its means, which take its letters to be constant.

        None if a random value goes under a mean that is conditional on nothing.
        """
        assert not isinstance(self.fact.says, Property)
        if not (self.binding and averages(self.fact.says)):
            return []
        sorts = self.sorts(outer)
        random = [
            term
            for name, value in self.binding.items()
            if not shape_of(Variable(name), self.fact.sorts).random
            for term, _ in placed_terms(value)
            if not has_head(term, "call", "grad") and shape_of(term, sorts).random
        ]
        means = [part for part in walk(self.fact.says) if has_head(part, *AVERAGES)]
        if random and any(len(children(mean)) < 2 for mean in means):
            return None
        times = (instance(children(mean)[1], self.binding) for mean in means if random)
        return [Predicate("known", (term, given)) for given in times for term in random]


def merged(*mappings: Mapping[str, Sort]) -> dict[str, Sort]:
    """A name has one sort in a document, except that a number may also be known to be whole."""
    sorts: dict[str, Sort] = {}
    for name, sort in (pair for mapping in mappings for pair in mapping.items()):
        if name not in sorts or (isinstance(inner := innermost(sort), Domain) and inner.integer):
            sorts[name] = sort
    return sorts


def instances(fact: Fact, targets: list[Placed]) -> Iterator[Instance]:
    """The fact as it stands, at each place where it matches, summed, and unrolled."""
    says = fact.says
    assert not isinstance(says, Property)
    if not fact.general:
        yield Instance(fact, {})
        return
    whole = says.left if fact.defined and isinstance(says, Relation) else says
    patterns = _patterns(whole, fact.general)
    if fact.defined:
        patterns = patterns[:1]
        yield from _differentiated(fact, targets)
    yield from _over_ranges(fact, targets)
    seen: set[tuple[object, Ranges]] = set()
    for binding, ranges in itertools.islice(_bindings(patterns, targets, fact), 8 * MAX_BINDINGS):
        used = set().union(*map(free_variables, binding.values()))
        for index, span in reversed(ranges):
            used |= free_variables(span) if index in used else set()
        bound = tuple((index, span) for index, span in ranges if index in used)
        key = (frozenset(binding.items()), bound)
        captured = {index for index, _ in bound} & (fact.names - binding.keys())
        if key not in seen and not captured and len(seen) < MAX_BINDINGS:
            seen.add(key)
            yield Instance(fact, binding, bound)
    if not seen and not fact.defined:
        yield Instance(fact, {})


def as_whole_link(fact: Fact, link: Relation) -> Iterator[Instance]:
    """A lemma or an assumption of which the link is an instance, side for side."""
    says = fact.says
    if not (fact.general and fact.kind in ("lemma", "assumption") and isinstance(says, Relation)):
        return
    for sides in (children(link), children(link)[::-1]):
        binding = match(Apply("", children(says)), Apply("", sides), fact.general, {})
        if binding is not None:
            yield Instance(fact, binding)


def definitions_at(facts: list[Fact], targets: list[Placed]) -> list[Apply]:
    """The two sides of each definition, wherever it matches."""
    found = (one for fact in facts if fact.defined for one in instances(fact, targets))
    return [Apply("", children(one.body)) for one in found if not one.ranges]


def where_defined(fact: Fact, definitions: Callable[[], list[Apply]]) -> Iterator[Instance]:
    """A lemma that defines letters of its own, at the terms that are defined in the same way."""
    own = [x.says for x in fact.guards if x.defined and x.defined[0] in fact.general]
    if fact.kind != "lemma" or not own:
        return
    stated = definitions()
    patterns = [Apply("", children(says)) for says in own if isinstance(says, Relation)]
    for first, says in itertools.product(patterns, stated):
        if not (binding := match(first, says, fact.general, {})):
            continue
        for pattern, other in itertools.product(patterns, stated):
            binding = match(pattern, other, fact.general, binding) or binding
        if (letters := fact.names.intersection(fact.general)) <= binding.keys():
            yield Instance(fact, {name: binding[name] for name in sorted(letters)})


def _differentiated(fact: Fact, targets: list[Placed]) -> Iterator[Instance]:
    """A function's definition, at each point where its gradient is taken."""
    assert isinstance(fact.says, Relation)
    left, right = fact.says.left, fact.says.right
    function, *points = children(left) if has_head(left, "call") else (left,)
    if not any(points == [Variable(name)] for name in fact.general):
        return
    pattern = Apply("grad", (function, *points))
    bindings = [match(pattern, term, fact.general, {}) for term, ranges in targets if not ranges]
    if any(bindings) and (slope := gradient(right, str(root(points[0])))):
        derived = Relation("==", pattern, slope)
        yield from (Instance(fact, found, derived=derived) for found in bindings if found)


@lru_cache(maxsize=1024)
def _patterns(node: Expr | Assumption, general: tuple[str, ...]) -> list[Expr]:
    """The terms that hold a general letter, the largest first."""
    found: list[Expr] = [
        term
        for term, ranges in placed_terms(node)
        if not ranges and not isinstance(term, Variable) and free_variables(term) & set(general)
    ]
    return sorted(dict.fromkeys(found), key=lambda term: -sum(1 for _ in walk(term)))[:12]


def _bindings(
    patterns: list[Expr], targets: list[Placed], fact: Fact
) -> Iterator[tuple[Binding, Ranges]]:
    for pattern, (target, ranges) in itertools.product(patterns, targets):
        if (first := match(pattern, target, fact.general, {})) is None:
            continue
        partial = [(first, ranges)]
        for other in patterns:
            if free_variables(other) & set(fact.general) <= partial[0][0].keys():
                continue
            extended = [
                (more, max(inner, around, key=len))
                for binding, around in partial
                for term, inner in targets
                if term != target and inner[: len(around)] == around[: len(inner)]
                if (more := match(other, term, fact.general, binding)) is not None
            ]
            partial = extended[:4] or partial
        for binding, around in partial:
            yield from ((whole, around) for whole in _completed(binding, targets, fact))


def _completed(binding: Binding, targets: list[Placed], fact: Fact) -> list[Binding]:
    """A point that no term fixes, such as the second of two, may be any of the link's points."""
    left = [n for n in fact.general if n not in binding and n in fact.sorts]
    points = [name for name in left if isinstance(innermost(fact.sorts[name]), Vector)]
    if len(points) != 1:
        return [binding]
    inside = [
        term
        for whole, ranges in targets
        if has_head(whole, "norm", "dot") and not ranges
        for term, _ in placed_terms(whole)
        if (isinstance(term, Variable) or has_head(term, "index")) and term not in binding.values()
    ]
    return [{**binding, points[0]: term} for term in list(dict.fromkeys(inside))[:2]] or [binding]


def _over_ranges(fact: Fact, targets: list[Placed]) -> Iterator[Instance]:
    """A fact in one index, over the range of a sum or between two entries of its sequence."""
    says = fact.says
    assert not isinstance(says, Property)
    if len(fact.general) != 1:
        return
    (letter,) = fact.general
    steps: dict[str | None, list[int]] = {}
    for part in walk(says):
        if has_head(part, "index") and offset(children(part)[1])[0] == Variable(letter):
            steps.setdefault(root(part), []).append(int(offset(children(part)[1])[1]))
    summed_over = [
        ranges[0][1]
        for term, ranges in targets
        if ranges and has_head(ranges[0][1], "..") and has_head(term, "index")
        if root(term) in steps and ranges[0][0] in free_variables(children(term)[1])
    ]
    spans: list[Expr] = []
    for name, shifts in steps.items():
        entries = [
            t for t, ranges in targets if has_head(t, "index") and root(t) == name and not ranges
        ]
        at = list(dict.fromkeys(children(entry)[1] for entry in entries))
        if min(shifts) == max(shifts):
            continue
        for first, last in itertools.permutations(at[:4], 2):
            if offset(first)[0] is None and offset(last)[0] is not None:
                spans.append(
                    Apply("..", (shifted(first, -min(shifts)), shifted(last, -max(shifts))))
                )
        spans += summed_over if at else []
    for span in list(dict.fromkeys(spans))[:2]:
        index = letter
        while index in free_variables(span) or index in fact.names - {letter}:
            index += "_"
        yield Instance(fact, {letter: Variable(index)}, ((index, span),), unrolls=True)
