"""An instance of a theorem: what it needs, and what it then gives.

A theorem's proof leads from the facts that it assumes to its goals, whatever its variables are. So
it does with terms in their place, if each term has the sort of its variable.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lemmacheck.proofs_checks.kernel.errors import require
from lemmacheck.proofs_checks.kernel.reductions.conditions import conditions_of, goals_of
from lemmacheck.proofs_checks.kernel.reductions.information import MEANS
from lemmacheck.proofs_checks.kernel.reductions.laws.sums import is_pointwise
from lemmacheck.proofs_checks.kernel.reductions.normal_form import new_scope
from lemmacheck.proofs_checks.kernel.reductions.standing import assumed
from lemmacheck.theory.language import sorts as kinds
from lemmacheck.theory.language.shapes import check_assumption, index_sort, shape_of
from lemmacheck.theory.language.statement import Statement, dimension_names
from lemmacheck.theory.language.tree import (
    BINDERS,
    Apply,
    Assumption,
    Binder,
    Domain,
    Expr,
    Forall,
    Over,
    Predicate,
    Relation,
    Variable,
    children,
    free_variables,
    substitute,
    walk,
    with_children,
)
from lemmacheck.theory.language.writing import NIL, call, literal

ENTRIES = "entries"  # the head of a sequence that is given by its entry at INDEX
INDEX = Variable("@index")
Sorts = Mapping[str, kinds.Sort]


@dataclass(frozen=True)
class Use:
    """A term for each variable of a theorem, for all indices of some `ranges`, outermost first.

    The term for a sequence may be its entry at an index, which `indices` then names. Such entries
    are independent if each is a function of its own entry of the independent sequence `source`.
    """

    theorem: str
    values: Mapping[str, Expr]
    indices: Mapping[str, str]
    ranges: Sequence[tuple[str, Expr]] = ()
    source: Expr | None = None


def instance_of(
    theorem: Statement, use: Use, sorts: Sorts
) -> tuple[list[Assumption], list[Assumption]]:
    """The facts that the use needs, and those that it gives. Raises unless the terms fit."""
    inside = dict(sorts)
    for index, span in use.ranges:
        require(index not in inside, "a name is not fresh")
        inside[index] = index_sort(Forall(index, span, Relation("==", NIL, NIL)), inside)
    require(use.values.keys() == theorem.sorts.keys(), "each variable of a theorem needs a term")
    require(not any(map(_sums_over_set, _terms(theorem))), "a theorem takes a set to be finite")
    bounds = [fact for name in theorem.sorts for fact in _fitting(theorem, name, use, inside)]
    facts, goals = list(assumed(theorem)), goals_of(theorem)
    _require_substitutable(theorem, use, [*facts, *goals], inside)
    values = dict(use.values)
    for name, index in use.indices.items():
        values[name] = call(ENTRIES, substitute(values[name], {index: INDEX}))
    needs = [substitute(fact, values) for fact in facts]
    needs = [*bounds, *(part for fact in needs for part in _independence(fact, use, inside))]

    def general(fact: Assumption) -> Assumption:
        fact = _reduced(fact)
        check_fact(fact, inside)
        for index, span in reversed(use.ranges):
            fact = Forall(index, span, fact)
        return fact

    gives = [substitute(fact, values) for fact in goals]
    return list(map(general, needs)), list(map(general, gives))


def _require_substitutable(
    theorem: Statement, use: Use, facts: Sequence[Assumption], sorts: Sorts
) -> None:
    """Three places where a term would not mean what its variable did."""
    names = set().union(*map(free_variables, facts))
    require(names <= theorem.sorts.keys(), "a theorem speaks of the unnamed dimension")
    scope = new_scope({**sorts, **dict.fromkeys(use.indices.values(), Domain(True))})
    # That a series or an integral is defined says so of all its parts, which a term may not be.
    wholes = (x for fact in facts for x in _defined_terms(fact) if isinstance(x, Binder))
    for name in {name for x in wholes for name in free_variables(x)} & use.values.keys():
        conditions = (fact for fact, _ in conditions_of(scope, use.values[name]))
        shown = (isinstance(fact, Relation) and scope.shows(fact) for fact in conditions)
        require(all(shown), f"the term for {name} may be undefined, inside a series or an integral")
    # A random term may become an index, and a mean would not treat that as fixed.
    if _is_sure(theorem) and any(map(scope.is_random, use.values.values())):
        pointwise = (is_pointwise(use.values[name], index) for name, index in use.indices.items())
        require(all(pointwise), "an entry is a mean, and its index may be random")


def _defined_terms(fact: Assumption) -> Sequence[Expr]:
    if isinstance(fact, Forall):
        return _defined_terms(fact.body)
    return fact.args if isinstance(fact, Predicate) and fact.head == "defined" else ()


def check_fact(fact: Assumption, sorts: Sorts) -> None:
    """Raises unless an assumption, or a condition of being defined, makes sense."""
    if isinstance(fact, Forall):
        check_assumption(Forall(fact.index, fact.range, Relation("==", NIL, NIL)), sorts)
        check_fact(fact.body, {**sorts, fact.index: index_sort(fact, sorts)})
    elif isinstance(fact, Predicate) and fact.head in ("defined", "integrable", "in"):
        for term in fact.args:
            shape_of(term, sorts)
    else:
        check_assumption(fact, sorts)


def _fitting(theorem: Statement, name: str, use: Use, sorts: Sorts) -> list[Relation]:
    """What puts a term in its variable's domain. Only a scalar or a vector is more than a name."""
    sort, term, unfit = theorem.sorts[name], use.values[name], f"the term for {name} does not fit"
    require(all(use.values[own] == Variable(own) for own in kinds.parameters(sort)), unfit)
    if name not in use.indices and isinstance(term, Variable) and sorts.get(term.name) == sort:
        return []
    require(name not in dimension_names(theorem) or term == Variable(name), unfit)
    if name in use.indices:
        require(isinstance(sort, kinds.Sequence) and use.indices[name] not in sorts, unfit)
        sort, sorts = sort.of, {**sorts, use.indices[name]: Domain(True)}  # type: ignore[union-attr]
    shape, domain = shape_of(term, sorts), sort.of if isinstance(sort, kinds.Random) else sort
    require(not shape.random or sort != domain or _is_sure(theorem), f"{name} cannot be random")
    if isinstance(domain, kinds.Vector):
        require(shape.sort is None and shape.dimensions == (domain.dimension,), unfit)
        return []
    require(isinstance(domain, Domain) and shape.scalar, unfit)
    assert isinstance(domain, Domain)
    require(shape.integer or not domain.integer, f"the term for {name} is not an integer")
    ends = ((domain.low, ">", domain.low_open), (domain.high, "<", domain.high_open))
    bounds = [
        Relation(op + "=" * (not strict), term, literal(end))
        for end, op, strict in ends
        if end is not None
    ]
    if name not in use.indices:
        return bounds
    require(all(map(new_scope(sorts).shows, bounds)), f"an entry for {name} may leave its domain")
    return []


def _terms(theorem: Statement) -> Iterator[Expr]:
    return (term for part in (*theorem.links, *theorem.assumptions) for term in walk(part))


def _sums_over_set(term: Expr) -> bool:
    return isinstance(term, Over) and term.head in BINDERS


def _is_sure(theorem: Statement) -> bool:
    """Whether a theorem has no chance in it, and so holds at each outcome."""
    return not (
        any(isinstance(term, Apply) and term.head in MEANS for term in _terms(theorem))
        or any(map(_is_about_laws, theorem.assumptions))
        or any(map(_has_chance, theorem.sorts.values()))
    )


def _is_about_laws(fact: Assumption) -> bool:
    if isinstance(fact, Forall):
        return _is_about_laws(fact.body)
    return isinstance(fact, Predicate) and fact.head != "in"


def _has_chance(sort: kinds.Sort) -> bool:
    if isinstance(sort, kinds.Sequence | kinds.Set | kinds.Law):
        return _has_chance(sort.of)
    return _has_chance(sort.to) if isinstance(sort, kinds.Map) else isinstance(sort, kinds.Random)


def _independence(fact: Assumption, use: Use, sorts: Sorts) -> Iterator[Assumption]:
    """Functions of independent terms, one of each, are independent."""
    match fact:
        case Predicate("independent", (Apply("slice", (Apply(head) as entries, low, high)),)) if (
            head == ENTRIES and use.source is not None
        ):
            name = new_scope(sorts).fresh("k")
            own = (call("index", whole, Variable(name)) for whole in (entries, use.source))
            yield Predicate("independent", (call("slice", use.source, low, high),))
            yield Forall(name, call("..", low, high), Predicate("known", tuple(own)))
        case _:
            yield fact


def _reduced(node: Any) -> Any:
    """Reads each entry of a sequence that is given by its entries. No other use of one fits."""
    match node := with_children(node, [_reduced(part) for part in children(node)]):
        case Apply("index", (Apply(head, (entry,)), index)) if head == ENTRIES:
            return substitute(entry, {INDEX.name: index})
    return node
