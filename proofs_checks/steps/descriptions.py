"""What words such as `positive`, `convex` or `a minimiser of` say of a term."""

from collections.abc import Iterator
from dataclasses import replace

from lemmacheck.proofs_checks.steps.facts import Content, Fact, Property, names_in
from lemmacheck.proofs_checks.steps.terms import ZERO, instance, root, shifted
from lemmacheck.theory.documents.prose.traits import KINDS
from lemmacheck.theory.language.shapes import check_assumption, shape_of
from lemmacheck.theory.language.sorts import Function, Matrix, Sort, Vector, innermost
from lemmacheck.theory.language.tree import (
    Apply,
    Domain,
    Expr,
    Predicate,
    Relation,
    Variable,
    children,
    free_variables,
    has_head,
)

POINT, OTHER = Variable("any_point"), Variable("any_other_point")
_ONE = shifted(ZERO, 1)
_BOUNDS: dict[str, list[tuple[str, Expr]]] = {
    "positive": [(">", ZERO)],
    "negative": [("<", ZERO)],
    "nonnegative": [(">=", ZERO)],
    "nonpositive": [("<=", ZERO)],
    "nonzero": [("!=", ZERO)],
    "natural": [(">=", ZERO)],
    "count": [(">=", _ONE)],
    "ratio": [(">=", _ONE)],
    "probability": [(">=", ZERO), ("<=", _ONE)],
}
_TRENDS = {"increasing": "<=", "decreasing": ">="}


def described(trait: str, term: Expr, other: Expr | None, sorts: dict[str, Sort]) -> list[Fact]:
    """Hypotheses with no place yet. `other` is the trait's constant or object.

    Raises ShapeError if the words do not fit the term.
    """
    if trait == "minimises" and other:
        trait, term, other = "minimiser", other, term
    facts = [_fact(says, sorts) for says in _contents(trait, term, other, sorts)]
    function = innermost(sorts[name]) if (name := root(term)) else None
    if isinstance(function, Function) and not has_head(term, "call"):
        point: Sort = Domain() if function.dimension is None else Vector(function.dimension)
        sorts = sorts | {POINT.name: point, OTHER.name: point}
        for says, guards in _laws(trait, term, other, function):
            check_assumption(says, sorts)
            general = tuple(sorted(free_variables(says) & {POINT.name, OTHER.name}))
            conditions = tuple(_fact(guard, sorts) for guard in guards)
            facts.append(
                replace(_fact(says, sorts), general=general, quantified=True, guards=conditions)
            )
    return facts


def _fact(says: Content, sorts: dict[str, Sort]) -> Fact:
    return Fact(says, "hypothesis", "", {name: sorts[name] for name in names_in(says)})


def _contents(
    trait: str, term: Expr, other: Expr | None, sorts: dict[str, Sort]
) -> Iterator[Content]:
    name = root(term)
    sort = innermost(sorts[name]) if name else None
    if trait in _BOUNDS and shape_of(term, sorts).scalar and (name or trait != "probability"):
        yield from (Relation(op, term, end) for op, end in _BOUNDS[trait])
    if (
        name
        and trait in ("integer", "natural", "count", "real")
        and isinstance(sorts[name], Domain)
    ):
        yield Property(name, "real" if trait == "real" else "integer")
    if has_head(term, "index") and not free_variables(children(term)[1]):
        name = None  # a class is that of a whole sequence, and this is one entry
    if name and trait in ("symmetric", "psd", "pd") and isinstance(sort, Matrix):
        yield Property(name, trait)
    if name and isinstance(sort, Function):
        if trait == "convex":
            yield Property(name, trait)
        elif trait in ("smooth", "strong") and other and _is_constant(other, sorts):
            yield Property(name, trait, other)
        elif trait == "minimiser" and other and sort.differentiable:
            yield Relation("==", Apply("grad", (term, other)), ZERO)
    if trait == "optimal" and isinstance(term, Variable) and isinstance(sort, Vector):
        yield Property(term.name, trait)
    if trait in KINDS and isinstance(term, Variable):
        yield Property(term.name, "called", trait)
    if trait == "unit" and isinstance(sort, Vector):
        yield Relation("==", Apply("norm", (term,)), _ONE)
    if trait in _TRENDS and has_head(term, "index") and shape_of(term, sorts).scalar:
        index = children(term)[1]
        if isinstance(index, Variable):
            yield Relation(_TRENDS[trait], term, instance(term, {index.name: shifted(index, 1)}))
    if trait == "independent" and other and shape_of(term, sorts).random:
        yield Predicate("independent", (term, other))
    if trait == "centred" and shape_of(term, sorts).random:
        yield Relation("==", Apply("E", (term,)), ZERO)


def _laws(
    trait: str, function: Expr, other: Expr | None, sort: Function
) -> Iterator[tuple[Relation, list[Relation]]]:
    """What holds at every point, each with its conditions."""
    here, there = (Apply("call", (function, point)) for point in (POINT, OTHER))
    if trait == "minimiser" and other:
        yield Relation(">=", here, Apply("call", (function, other))), []
    elif trait == "floor" and other:
        yield Relation(">=", here, other), []
    elif trait == "lipschitz" and other:
        distance = Apply("abs" if sort.dimension is None else "norm", (Apply("-", (POINT, OTHER)),))
        change = Apply("abs", (Apply("-", (here, there)),))
        yield Relation("<=", change, Apply("*", (other, distance))), []
        if sort.differentiable and sort.dimension is not None:
            yield Relation("<=", Apply("norm", (Apply("grad", (function, POINT)),)), other), []
    elif trait in _TRENDS and sort.dimension is None:
        yield Relation(_TRENDS[trait], here, there), [Relation("<=", POINT, OTHER)]


def _is_constant(term: Expr, sorts: dict[str, Sort]) -> bool:
    return all(isinstance(sorts.get(name), Domain) for name in free_variables(term))
