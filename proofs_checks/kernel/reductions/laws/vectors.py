"""Laws of inner products and norms. `which` is empty for the Euclidean norm."""

import itertools
from fractions import Fraction

from lemmacheck.proofs_checks.kernel.errors import require
from lemmacheck.proofs_checks.kernel.reductions.laws.law import Premises, law
from lemmacheck.proofs_checks.kernel.reductions.standing import Standing
from lemmacheck.theory.language.shapes import shape_of
from lemmacheck.theory.language.tree import Apply, Binder, Constant, Expr, Relation, Variable
from lemmacheck.theory.language.writing import (
    NIL,
    UNIT,
    call,
    gap,
    gap_relation,
    literal,
    minus,
    plus,
    times,
)

INFINITY = Constant("oo")


def inner_product(at: Standing, u: Expr, v: Expr) -> Expr:
    """That of two numbers, two vectors, or the entries of two matrices."""
    rank = len(shape_of(u, at.scope.sorts).dimensions)
    require(rank == len(shape_of(v, at.scope.sorts).dimensions), "two shapes differ")
    if rank == 2:
        return call("trace", call("*", call("transpose", u), v))
    return call("dot" if rank else "*", u, v)


def length(at: Standing, u: Expr) -> Expr:
    return call(("abs", "norm", "frobenius")[len(shape_of(u, at.scope.sorts).dimensions)], u)


def norm_parts(node: Expr) -> tuple[str, Expr, tuple[Expr, ...]]:
    """The head, the argument and the choice of a norm or an absolute value."""
    assert isinstance(node, Apply) and node.head in ("abs", "norm", "frobenius")
    return node.head, node.args[0], node.args[1:]


def dual_of(which: Expr) -> Expr:
    if isinstance(which, Apply) and which.head == "dual":
        return which.args[0]
    return INFINITY if which == UNIT else UNIT if which == INFINITY else call("dual", which)


@law("a square")
def square(at: Standing, premises: Premises, u: Expr) -> Relation:
    """An inner product is positive semidefinite."""
    return Relation(">=", inner_product(at, u, u), NIL)


@law("a vector of length 0")
def vanishing(at: Standing, premises: Premises, u: Expr, v: Expr) -> Relation:
    """An inner product is definite."""
    at.need([Relation("<=", inner_product(at, minus(u, v), minus(u, v)), NIL)], premises)
    return Relation("==", u, v)


@law("both inequalities")
def antisymmetry(at: Standing, premises: Premises, a: Expr, b: Expr) -> Relation:
    """Two numbers that are each at most the other are equal."""
    require(shape_of(minus(a, b), at.scope.sorts).scalar, "only numbers are ordered so")
    at.need([Relation("<=", a, b), Relation(">=", a, b)], premises)
    return Relation("==", a, b)


@law("Cauchy-Schwarz")
def cauchy_schwarz(at: Standing, premises: Premises, u: Expr, v: Expr) -> Relation:
    """The Gram matrix of two vectors has a determinant that is not negative."""
    return Relation("<=", inner_product(at, u, v), times(length(at, u), length(at, v)))


@law("a Gram determinant")
def gram(at: Standing, premises: Premises, *vectors: Expr) -> Relation:
    """The inner products of two or three vectors make a semidefinite matrix."""
    require(len(vectors) in (2, 3), "only small determinants are written out")
    parts = []
    for order in itertools.permutations(range(len(vectors))):
        swaps = sum(a > b for a, b in itertools.combinations(order, 2))
        factors = (inner_product(at, u, vectors[k]) for u, k in zip(vectors, order, strict=True))
        parts.append(times((-1) ** swaps, *factors))
    return Relation(">=", plus(*parts), NIL)


@law("Hölder's inequality")
def holder(at: Standing, premises: Premises, norm: Expr, v: Expr) -> Relation:
    """This is what a dual norm is. The 1- and oo-norms are dual, and duality is mutual."""
    _, u, (which,) = norm_parts(norm)
    return Relation("<=", call("dot", u, v), times(norm, call("norm", v, dual_of(which))))


@law("the triangle inequality")
def triangle(at: Standing, premises: Premises, norm: Expr, v: Expr) -> Relation:
    """Every norm is subadditive."""
    head, u, which = norm_parts(norm)
    return Relation(
        "<=", norm, call("+", call(head, v, *which), call(head, call("-", u, v), *which))
    )


def _dimension(at: Standing, vector: Expr) -> Expr:
    (size,) = shape_of(vector, at.scope.sorts).dimensions
    return at.scope.tree(at.scope.words.dimension(size))


def _reciprocal_order(which: tuple[Expr, ...]) -> Fraction:
    """1/p for the p-norm."""
    return {(): Fraction(1, 2), (UNIT,): Fraction(1), (INFINITY,): Fraction(0)}[which]


@law("the comparison of norms")
def norm_comparison(at: Standing, premises: Premises, first: Expr, second: Expr) -> Relation:
    """The p-norm falls as p grows, and by Hölder's inequality no faster than d^(1/p) does."""
    (head, u, ours), (other, v, theirs) = norm_parts(first), norm_parts(second)
    require(u == v and head == other == "norm", "these are not two norms of one vector")
    power = max(Fraction(0), _reciprocal_order(ours) - _reciprocal_order(theirs))
    return Relation("<=", first, times(call("^", _dimension(at, u), literal(power)), second))


@law("one coordinate")
def coordinate(at: Standing, premises: Premises, norm: Expr, place: Expr) -> Relation:
    """No coordinate is above a p-norm. One that is out of range counts as 0."""
    _, u, which = norm_parts(norm)
    require(which in ((), (UNIT,), (INFINITY,)), "this is no p-norm")
    return Relation("<=", call("index", u, place), norm)


@law("coordinates")
def by_coordinates(at: Standing, premises: Premises, node: Expr) -> Relation:
    """This is how the inner product and the 1-norm are defined."""
    assert isinstance(node, Apply)
    (u, v), index = node.args, at.scope.fresh("i")
    require(node.head == "dot" or (node.head, v) == ("norm", UNIT), "this is no such sum")
    entry = call("index", u, Variable(index))
    body = (
        times(entry, call("index", v, Variable(index)))
        if node.head == "dot"
        else call("abs", entry)
    )
    return Relation("==", node, Binder("sum", body, index, UNIT, _dimension(at, u)))


@law("the semidefinite order")
def form(at: Standing, premises: Premises, v: Expr) -> Relation:
    """A <= B says that B - A has a quadratic form that is not negative."""
    order = premises[0]
    assert isinstance(order, Relation) and gap_relation(order) in (">", ">=")
    require(len(shape_of(gap(order), at.scope.sorts).dimensions) == 2, "this is no matrix")
    return Relation(">=", call("dot", v, call("*", gap(order), v)), NIL)
