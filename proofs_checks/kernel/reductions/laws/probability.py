"""Laws of expectations. Linearity and the tower property are part of the normal form."""

import itertools

from lemmacheck.proofs_checks.kernel.errors import Rejected, require
from lemmacheck.proofs_checks.kernel.reductions.information import covers
from lemmacheck.proofs_checks.kernel.reductions.laws.law import Premises, law
from lemmacheck.proofs_checks.kernel.reductions.laws.vectors import (
    inner_product,
    length,
    norm_parts,
)
from lemmacheck.proofs_checks.kernel.reductions.means import is_finite_binder
from lemmacheck.proofs_checks.kernel.reductions.scope import Scope
from lemmacheck.proofs_checks.kernel.reductions.standing import Standing
from lemmacheck.theory.language.shapes import shape_of
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Expr,
    Forall,
    Over,
    Predicate,
    Relation,
    Variable,
    children,
    free_variables,
)
from lemmacheck.theory.language.writing import (
    NIL,
    call,
    limits,
    minus,
    plus,
    range_of,
    times,
)

IN_A_CASE = "a case holds at some outcomes only"
NOT_SO = "the law does not apply to this term"
Place = tuple[int, Expr, Expr]  # in a list of independent terms, and within a slice there


def integrable(term: Expr) -> Predicate:
    return Predicate("integrable", (term,))


def _mean_parts(at: Standing, node: Expr) -> tuple[Expr, list[Expr]]:
    """The scalar of which a term is the mean, and what is given."""
    require(not at.scope.branching, IN_A_CASE)
    assert isinstance(node, Apply) and node.head == "E"
    require(shape_of(node, at.scope.sorts).scalar, NOT_SO)
    return node.args[0], list(node.args[1:])


def _finite_binder(at: Standing, node: Expr, head: str) -> Binder:
    assert isinstance(node, Binder) and node.head == head
    require(is_finite_binder(at.scope, node), NOT_SO)
    require(not any(map(at.scope.is_random, (node.low, node.high))), NOT_SO)
    return node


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
    require(not at.scope.branching, IN_A_CASE)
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


@law("a finite sum")
def finite_sum(at: Standing, premises: Premises, node: Expr) -> Predicate:
    """Finitely many terms with finite means add up to one."""
    whole = _finite_binder(at, node, "sum")
    require(not at.scope.branching, IN_A_CASE)
    at.need([Forall(whole.index, range_of(whole), integrable(whole.body))])
    return integrable(whole)


@law("Cauchy-Schwarz")
def schwarz_means(at: Standing, premises: Premises, mean: Expr, a: Expr, b: Expr) -> Relation:
    """[[a, c], [c, b]] with a, b >= 0 and c^2 <= a*b is semidefinite, and so is its mean, which is
    finite since abs(c) <= (a + b)/2."""
    c, given = _mean_parts(at, mean)
    require(all(shape_of(x, at.scope.sorts).scalar for x in (a, b)), NOT_SO)
    at.need([Relation("<=", call("^", c, 2), call("*", a, b))], premises)
    at.need(
        [Relation(">=", a, NIL), Relation(">=", b, NIL), integrable(a), integrable(b)], premises
    )
    return Relation("<=", call("^", mean, 2), call("*", call("E", a, *given), call("E", b, *given)))


@law("Hoeffding's lemma", trusted=True)
def hoeffding(
    at: Standing, premises: Premises, mean: Expr, slope: Expr, x: Expr, low: Expr, high: Expr
) -> Relation:
    """Given what is known, the exponent lies in an interval of length abs(slope)*(high - low)."""
    power, given = _mean_parts(at, mean)
    assert isinstance(power, Apply) and power.head == "exp"
    require(all(shape_of(t, at.scope.sorts).scalar for t in (slope, x, low, high)), NOT_SO)
    (y,), width = power.args, times(slope, minus(high, low))
    rest = at.scope.tree(at.scope.value(call("-", y, call("*", slope, x))))
    at.need(Predicate("known", (term, *given)) for term in (slope, low, high, rest))
    at.need([Relation("<=", low, x), Relation("<=", x, high)], premises)
    at.need([integrable(y), integrable(power)])
    spread = call("/", call("^", width, 2), 8)
    return Relation("<=", mean, call("exp", plus(call("E", y, *given), spread)))


@law("independence")
def independent_factors(at: Standing, premises: Premises, mean: Expr, entries: Expr) -> Relation:
    """Each factor is a function of its own entry of an independent sequence, and has a finite mean.

    The mean is that of a product, or of the exponential of a sum.
    """
    inside, given = _mean_parts(at, mean)
    listed = premises[0]
    assert isinstance(listed, Predicate) and listed.head == "independent"
    is_power = isinstance(inside, Apply) and inside.head == "exp"
    node = inside.args[0] if isinstance(inside, Apply) and is_power else inside
    whole = _finite_binder(at, node, "sum" if is_power else "prod")
    require(not given and whole.index not in free_variables(entries), NOT_SO)
    _place(at.scope, listed.args, call("slice", entries, whole.low, whole.high))
    factor = call("exp", whole.body) if is_power else whole.body
    own = Predicate("known", (factor, call("index", entries, Variable(whole.index))))
    at.need(Forall(whole.index, range_of(whole), fact) for fact in (own, integrable(factor)))
    means = Binder("prod", call("E", factor), whole.index, whole.low, whole.high)
    return Relation("==", mean, means)


@law("one of the terms is the extreme")
def extreme_attained(at: Standing, premises: Premises, node: Expr, bound: Expr) -> Relation:
    """The largest of finitely many values is one of them, so it is below what they all are."""
    assert isinstance(node, Over)
    relation = {"sup": "<", "max": "<", "inf": ">", "min": ">"}[node.head]
    require(limits(node.range) and node.index not in free_variables(bound), NOT_SO)
    at.need([Predicate("defined", (node,))])
    at.need([Forall(node.index, node.range, Relation(relation, node.body, bound))])
    return Relation(relation, node, bound)


@law("a filtration")
def filtration(at: Standing, premises: Premises, early: Expr, late: Expr) -> Predicate:
    """If each entry is a function of the next, it is a function of every later one."""
    fact = premises[0]
    assert isinstance(fact, Forall) and isinstance(fact.body, Predicate)
    ends, index, whole = limits(fact.range), Variable(fact.index), children(fact.body.args[0])[0]
    step = Predicate("known", (call("index", whole, index), call("index", whole, plus(index, 1))))
    assert ends and fact.body == step and fact.index not in free_variables(whole)
    shapes = [shape_of(term, at.scope.sorts) for term in (early, late)]
    require(all(shape.integer and not shape.random for shape in shapes), NOT_SO)
    order = (ends[0], early, late, plus(ends[1], 1))
    at.need(Relation("<=", *pair) for pair in itertools.pairwise(order))
    return Predicate("known", (call("index", whole, early), call("index", whole, late)))


@law("the trace is linear")
def trace_of_mean(at: Standing, premises: Premises, mean: Expr, *factors: Expr) -> Relation:
    """A trace with known factors is a sum of known multiples of a matrix's entries."""
    assert isinstance(mean, Apply) and mean.head == "E"
    inside, *given = mean.args
    at.need(Predicate("known", (factor, *given)) for factor in factors)
    outer, inner = (call("trace", times(*factors, x)) for x in (mean, inside))
    return Relation("==", outer, call("E", inner, *given))
