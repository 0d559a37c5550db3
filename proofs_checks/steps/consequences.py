"""What every reader takes from some facts, though the text does not spell it out."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from lemmacheck.proofs_checks.steps.descriptions import POINT, described
from lemmacheck.proofs_checks.steps.facts import Content, Fact, Goal, Property, names_in
from lemmacheck.proofs_checks.steps.instances import merged
from lemmacheck.proofs_checks.steps.samples import at_samples
from lemmacheck.proofs_checks.steps.terms import ZERO, for_each, match, placed_terms, root
from lemmacheck.theory.language.shapes import ShapeError, check_assumption
from lemmacheck.theory.language.sorts import Function, Sort, Vector, innermost
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Domain,
    Expr,
    Over,
    Predicate,
    Relation,
    Variable,
    children,
    free_variables,
    has_head,
    walk,
)
from lemmacheck.theory.language.writing import UNIT, literal

CLASSES = ("convex", "smooth", "strong")
_PROJECTION = re.compile(r"(Pi|[Pp]roj)(_.*)?")
_F, _X, _Y, _L = map(Variable, "fxyL")
_CHANGE = Apply("norm", (Apply("-", (Apply("grad", (_F, _X)), Apply("grad", (_F, _Y)))),))
_LIPSCHITZ = Apply("", (_CHANGE, Apply("*", (_L, Apply("norm", (Apply("-", (_X, _Y)),))))))
_ONTO_CONVEX = "a projection is Euclidean, and onto a convex set"


def consequences(facts: Sequence[Fact], goal: Goal, departures: Collection[str]) -> list[Fact]:
    """Each stands at the place of a fact from which it comes.

    `departures` are the usual settings that the text says it leaves.
    """
    plain = [fact for fact in facts if not (fact.guards or fact.on_event)]
    stated = {fact.says for fact in plain}
    found = [*_smoothness(plain)]
    for derive in (_inherited, _minimisers, _composite_floors):
        found += derive([*plain, *found])
    plain += found
    found += [*_constants(plain), *_least_values(plain, goal), *_values(plain, goal)]
    found += _memberships(plain, goal)
    found += [*_gradient_bounds([*plain, *found], constrained="constraints" in departures)]
    found += () if "projections" in departures else _projections(facts)
    found += () if "samples" in departures else at_samples(facts, goal)
    return [fact for fact in found if fact.says not in stated and _is_well_formed(fact)]


def _from(source: Fact, says: Content, sorts: Mapping[str, Sort], caveat: str = "") -> Fact:
    known, names = merged(source.sorts, sorts), names_in(says)
    return replace(
        source,
        says=says,
        kind="assumption",
        sorts={name: known[name] for name in names},
        general=tuple(name for name in (*source.general, POINT.name) if name in names),
        caveats=(*source.caveats, *filter(None, [caveat])),
    )


def _is_well_formed(fact: Fact) -> bool:
    with contextlib.suppress(ShapeError):
        if not isinstance(fact.says, Property):
            check_assumption(fact.says, fact.sorts)
        return True
    return False


def _classes(facts: Sequence[Fact], *traits: str) -> Iterator[tuple[Fact, Property]]:
    for fact in facts:
        if isinstance(fact.says, Property) and fact.says.trait in traits:
            yield fact, fact.says


def _constant(said: Property) -> Expr:
    assert said.parameter is not None and not isinstance(said.parameter, str)
    return said.parameter


def _constants(facts: Sequence[Fact]) -> Iterator[Fact]:
    """The curvature of a function lies between its two constants."""
    smooth, strong = (list(_classes(facts, trait)) for trait in ("smooth", "strong"))
    for fact, said in [*smooth, *strong]:
        if all(other.says != Relation(">", _constant(said), ZERO) for other in facts):
            yield _from(fact, Relation(">=", _constant(said), ZERO), {})
    for (fact, low), (other, high) in itertools.product(strong, smooth):
        if low.name == high.name:
            yield _from(fact, Relation("<=", _constant(low), _constant(high)), other.sorts)


def _smoothness(facts: Sequence[Fact]) -> Iterator[Fact]:
    """A function is smooth if its gradient is Lipschitz between any two points."""
    for fact in facts:
        says = fact.says
        if len(fact.general) < 2 or not isinstance(says, Relation) or says.op != "<=":
            continue
        found = match(_LIPSCHITZ, Apply("", (says.left, says.right)), "fxyL", {}) or {}
        points = {Variable(name) for name in fact.general}
        if found and len({found["x"], found["y"]} & points) == 2:
            name, constant = root(found["f"]), found["L"]
            everyone = free_variables(found["f"]) - {name} <= set(fact.general)
            if name and everyone and isinstance(constant, Variable) and constant not in points:
                yield _from(fact, Property(name, "smooth", constant), {})


def _inherited(facts: Sequence[Fact]) -> Iterator[Fact]:
    """An average of functions is as convex and as smooth as each of them is."""
    for fact, said in _classes(facts, *CLASSES):
        for definition in facts if said.name in fact.sorts else ():
            if definition.defined and said.name in definition.names:
                name = str(definition.defined[0])
                is_function = isinstance(definition.sorts[name], Function)
                if is_function and _averaged(definition, facts) == said.name:
                    yield _from(definition, replace(said, name=name), fact.sorts)


def _averaged(definition: Fact, facts: Sequence[Fact]) -> str | None:
    """The `g` of `f(x) = 1/n*sum(g[i](x), i, 1, n)`, or of a sum with weights that add up to 1."""
    assert isinstance(definition.says, Relation)
    left, total = definition.says.left, definition.says.right
    share, total = children(total) if has_head(total, "*") else (None, total)
    if not isinstance(total, Binder) or total.head != "sum" or total.low != UNIT:
        return None
    weight, term = children(total.body) if has_head(total.body, "*") else (None, total.body)
    if not has_head(term, "call") or children(term)[1:] != children(left)[1:]:
        return None
    if weight is None:
        return root(term) if share == Apply("/", (UNIT, total.high)) else None
    said = [fact.says for fact in facts]
    add_up = Relation("==", replace(total, body=weight), UNIT) in said
    return root(term) if add_up and not share and Relation(">=", weight, ZERO) in said else None


def _minimisers(facts: Sequence[Fact]) -> Iterator[Fact]:
    """A point that is just called optimal minimises the one function that has a class."""
    classes = {said.name: fact for fact, said in _classes(facts, *CLASSES)}
    single = [fact for name, fact in classes.items() if isinstance(fact.sorts[name], Function)]
    for fact, said in _classes(facts, "optimal") if len(single) == 1 else ():
        (name,) = (name for name in classes if classes[name] is single[0])
        sorts = merged(fact.sorts, single[0].sorts)
        if isinstance(function := sorts[name], Function):
            sorts[name] = replace(function, differentiable=True)
            with contextlib.suppress(ShapeError):
                for found in described("minimiser", Variable(name), Variable(said.name), sorts):
                    yield _from(fact, found.says, found.sorts, f"{said.name} minimises {name}")


def _composite_floors(facts: Sequence[Fact]) -> Iterator[Fact]:
    """Where several functions have a class, such a point minimises the one that they add up to."""
    parts = {said.name for _, said in _classes(facts, *CLASSES)}
    sums = [f for f in facts if f.defined and has_head(_right(f), "+") and parts <= f.names]
    for fact, said in _classes(facts, "optimal") if len(parts) > 1 and len(sums) == 1 else ():
        name, sorts = str((sums[0].defined or "")[0]), merged(fact.sorts, sums[0].sorts)
        with contextlib.suppress(ShapeError):
            for found in described("minimiser", Variable(name), Variable(said.name), sorts):
                if found.general:
                    yield _from(fact, found.says, found.sorts, f"{said.name} minimises {name}")


def _floors(facts: Sequence[Fact]) -> Iterator[tuple[Fact, Expr, Expr]]:
    """Each function that is bounded below everywhere, with the bound."""
    for fact in facts:
        says = fact.says
        if POINT.name in fact.general and isinstance(says, Relation) and says.op in ("<=", ">="):
            value, floor = (says.left, says.right)[:: 1 if says.op == ">=" else -1]
            if has_head(value, "call") and children(value)[1:] == (POINT,):
                yield fact, children(value)[0], floor


def _least_values(facts: Sequence[Fact], goal: Goal) -> Iterator[Fact]:
    """`f^*` is the value of `f` at its minimiser, unless the text makes it something else."""
    meant = {str(f.defined[0]) for f in facts if f.defined and root(_right(f)) is not None}
    for fact, function, floor in _floors(facts):
        letter = (root(function) or "").partition("_")[0]
        name = f"{letter}_star"
        is_open = isinstance(goal.sorts.get(name), Domain) and name not in meant
        if is_open and has_head(floor, "call") and children(floor)[0] == function:
            says = Relation("==", Variable(name), floor)
            yield _from(fact, says, goal.sorts, f"{name} is the least value of {root(function)}")


def _right(definition: Fact) -> Expr:
    assert isinstance(definition.says, Relation)
    return definition.says.right


def _gradient_bounds(facts: Sequence[Fact], *, constrained: bool) -> Iterator[Fact]:
    """A step against the gradient cannot take a smooth function below its lower bound.

    So its gradient vanishes at a minimiser, though the text may never write one.
    """
    two = literal(2)
    for (other, said), (fact, function, floor) in itertools.product(
        list(_classes(facts, "smooth")), list(_floors(facts))
    ):
        sorts = merged(other.sorts, fact.sorts)
        sort = sorts[said.name]
        if function != Variable(said.name) or not isinstance(sort, Function):
            continue
        fact = replace(fact, sorts=sorts | {said.name: replace(sort, differentiable=True)})
        if not has_head(floor, "call"):
            slope = Apply("^", (Apply("norm", (Apply("grad", (function, POINT)),)), two))
            gap = Apply("-", (Apply("call", (function, POINT)), floor))
            bound = Apply("*", (Apply("*", (two, _constant(said))), gap))
            yield _from(fact, Relation("<=", slope, bound), {})
        elif children(floor)[0] == function and not (sort.differentiable or constrained):
            yield _from(fact, Relation("==", Apply("grad", children(floor)), ZERO), {})


def _values(facts: Sequence[Fact], goal: Goal) -> Iterator[Fact]:
    """The ends of a function's codomain, at each of its values in the link."""
    for fact, said in _classes(facts, "at_least", "at_most"):
        for term, ranges in dict.fromkeys(placed_terms(goal.relation)):
            if has_head(term, "call") and root(term) == said.name:
                bound = Relation(">=" if said.trait == "at_least" else "<=", term, _constant(said))
                yield _from(fact, for_each(bound, ranges), goal.sorts)


def _memberships(facts: Sequence[Fact], goal: Goal) -> Iterator[Fact]:
    """A point of a set is one of those over which the link takes an extreme."""
    overs = (part for part in walk(goal.relation) if isinstance(part, Over))
    spans = dict.fromkeys(x.range for x in overs if x.head != "sum")
    points = dict.fromkeys(x for x, ranges in placed_terms(goal.relation) if not ranges)
    for span, (fact, said) in itertools.product(spans, list(_classes(facts, "in"))):
        where = Variable(str(said.parameter))
        is_listed = has_head(span, "call") and (root(span) or "").startswith("members")
        if span == where or (is_listed and children(span)[1:] == (where,)):
            members = (x for x in points if root(x) == said.name and not has_head(x, "call"))
            yield from (_from(fact, Predicate("in", (x, span)), goal.sorts) for x in members)


def projected(fact: Fact) -> Expr | None:
    """The point whose projection a fact defines. It need not lie in the set."""
    right = _right(fact) if fact.defined else ZERO
    is_projection = has_head(right, "call") and _PROJECTION.fullmatch(root(right) or "")
    return children(right)[-1] if is_projection else None


def _projections(facts: Sequence[Fact]) -> Iterator[Fact]:
    """A projection brings a point no further from any point of the set."""
    for fact in facts:
        if projected(fact) is None:
            continue
        right = _right(fact)
        assert fact.defined and isinstance(fact.says, Relation)
        sort, (_, *parts) = innermost(fact.sorts[str(fact.defined[0])]), children(right)
        if len(parts) == 2 and isinstance(parts[0], Variable) and isinstance(sort, Vector):
            sides = (Apply("norm", (Apply("-", (x, POINT)),)) for x in (fact.says.left, parts[1]))
            inside = _from(fact, Property(POINT.name, "in", parts[0].name), {POINT.name: sort})
            found = _from(fact, Relation("<=", *sides), inside.sorts, _ONTO_CONVEX)
            inside = replace(inside, general=(), guards=())
            yield replace(found, guards=(*fact.guards, inside), quantified=True)
