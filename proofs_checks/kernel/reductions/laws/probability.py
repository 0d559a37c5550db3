"""Laws of expectations. Linearity and the tower property are part of the normal form."""

from lemmacheck.proofs_checks.kernel.errors import Rejected, require
from lemmacheck.proofs_checks.kernel.reductions.information import covers
from lemmacheck.proofs_checks.kernel.reductions.laws.law import Premises, law
from lemmacheck.proofs_checks.kernel.reductions.laws.vectors import (
    inner_product,
    length,
    norm_parts,
)
from lemmacheck.proofs_checks.kernel.reductions.scope import Scope
from lemmacheck.proofs_checks.kernel.reductions.standing import Standing
from lemmacheck.theory.language.shapes import shape_of
from lemmacheck.theory.language.tree import Apply, Expr, Predicate, Relation
from lemmacheck.theory.language.writing import NIL, call

Place = tuple[int, Expr, Expr]  # in a list of independent terms, and within a slice there


def integrable(term: Expr) -> Predicate:
    return Predicate("integrable", (term,))


def _place(scope: Scope, listed: tuple[Expr, ...], item: Expr) -> Place:
    for place, entry in enumerate(listed):
        match entry, item:
            case Apply("slice", (whole, low, high)), Apply("slice", (own, first, last)):
                ends = Relation("<=", low, first), Relation("<=", last, high)
                if whole == own and all(map(scope.shows, ends)):
                    return place, first, last
            case _, Apply("slice", _):
                continue
            case Apply("slice", _), Apply("index", (_, index)) if covers(scope, entry, item):
                return place, index, index
            case _ if covers(scope, entry, item):
                return place, NIL, NIL
    raise Rejected("a term is not among the independent ones")


def _are_apart(scope: Scope, first: Place, second: Place) -> bool:
    (a, low, high), (b, other_low, other_high) = first, second
    ways = [Relation("<", high, other_low), Relation("<", other_high, low)]
    ways += [Relation("!=", low, other_low)] if (low, other_low) == (high, other_high) else []
    return a != b or any(map(scope.shows, ways))


def _independent_pair(at: Standing, premises: Premises) -> tuple[Expr, Predicate]:
    """From `independent(...)`, `known(U | ...)` and `known(V | ...)` on parts that are apart."""
    listed, first, second = premises
    assert isinstance(listed, Predicate) and listed.head == "independent"
    assert isinstance(first, Predicate) and isinstance(second, Predicate)
    require(first.head == second.head == "known", "the terms' sources are not given")
    scope = at.scope.sure
    ours, theirs = ([_place(scope, listed.args, s) for s in p.args[1:]] for p in (first, second))
    require(all(_are_apart(scope, a, b) for a in ours for b in theirs), "the sources overlap")
    at.need([integrable(first.args[0])])
    return first.args[0], second


@law("independence")
def independent_product(at: Standing, premises: Premises) -> Relation:
    """The mean of a product of independent terms with finite means is the product of the means."""
    u, second = _independent_pair(at, premises)
    v = second.args[0]
    at.need([integrable(v)])
    if all(shape_of(term, at.scope.sorts).dimensions for term in (u, v)):
        whole, means = inner_product(at, u, v), inner_product(at, call("E", u), call("E", v))
    else:
        whole, means = call("*", u, v), call("*", call("E", u), call("E", v))
    return Relation("==", call("E", whole), means)


@law("independence")
def independent_mean(at: Standing, premises: Premises) -> Relation:
    """To know what a term is independent of does not change its mean."""
    u, second = _independent_pair(at, premises)
    return Relation("==", call("E", u, *second.args[1:]), call("E", u))


@law("domination")
def dominated(at: Standing, premises: Premises, term: Expr, bound: Expr) -> Predicate:
    """What is almost surely no larger than a term with a finite mean has one too."""
    require(not at.scope.branching, "a case holds at some outcomes only")
    at.need([integrable(bound), Relation("<=", length(at, term), bound)], premises)
    return integrable(term)


@law("Jensen's inequality")
def norm_of_mean(at: Standing, premises: Premises, norm: Expr) -> Relation:
    """A norm is convex."""
    head, mean, which = norm_parts(norm)
    assert isinstance(mean, Apply) and mean.head == "E"
    inside, *given = mean.args
    at.need([integrable(inside)])
    return Relation("<=", norm, call("E", call(head, inside, *which), *given))
