"""Laws of sums, products and extremes over a range."""

from dataclasses import replace

from lemmacheck.proofs_checks.kernel.errors import Rejected, require
from lemmacheck.proofs_checks.kernel.reductions.information import MEANS
from lemmacheck.proofs_checks.kernel.reductions.laws.law import Premises, law
from lemmacheck.proofs_checks.kernel.reductions.laws.vectors import norm_parts
from lemmacheck.proofs_checks.kernel.reductions.means import is_finite_binder, is_linear_binder
from lemmacheck.proofs_checks.kernel.reductions.scope import membership
from lemmacheck.proofs_checks.kernel.reductions.standing import Standing, set_name
from lemmacheck.proofs_checks.kernel.reductions.unknowns import INTEGER
from lemmacheck.theory.language.shapes import shape_of, shape_of_sort
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Expr,
    Forall,
    Over,
    Predicate,
    Relation,
    Variable,
    free_variables,
    substitute,
    walk,
)
from lemmacheck.theory.language.writing import (
    NIL,
    body_at,
    call,
    limits,
    minus,
    plus,
    range_of,
)

NOT_SO = "the law does not apply to this term"


def _finite(at: Standing, node: Expr, *integers: Expr) -> Binder:
    assert isinstance(node, Binder)
    shapes = [shape_of(term, at.scope.sorts) for term in integers]
    require(is_finite_binder(at.scope, node), NOT_SO)
    require(all(shape.integer and not shape.random for shape in shapes), NOT_SO)
    return node


def linear_binder(at: Standing, node: Expr) -> Binder | Over:
    if not is_linear_binder(node, at.scope):
        raise Rejected(NOT_SO)
    return node


def _member(at: Standing, premises: Premises, node: Binder | Over, member: Expr) -> Expr:
    """The body at a member of the range."""
    span = range_of(node)
    shape, wanted = shape_of(member, at.scope.sorts), shape_of_sort(at.scope.member_sort(span))
    require((shape.dimensions, shape.sort) == (wanted.dimensions, wanted.sort), NOT_SO)
    require(shape.integer or not limits(span), NOT_SO)
    require(not shape.random or is_pointwise(node.body, node.index), NOT_SO)
    at.need(membership(member, span), premises)
    return body_at(node, member)


def is_pointwise(node: Expr, index: str) -> bool:
    """Whether no mean is taken of a part that has the index, which may then be random."""
    means = (part for part in walk(node) if isinstance(part, Apply) and part.head in MEANS)
    return not any(index in free_variables(part) for part in means)


@law("cutting the range")
def cut(at: Standing, premises: Premises, node: Expr, last: Expr) -> Relation:
    """The two parts make up the range, where low - 1 <= last <= high."""
    whole = _finite(at, node, last)
    at.need(membership(last, call("..", minus(whole.low, 1), whole.high)), premises)
    parts = replace(whole, high=last), replace(whole, low=plus(last, 1))
    return Relation("==", whole, call("+" if whole.head == "sum" else "*", *parts))


@law("shifting the index")
def shift(at: Standing, premises: Premises, node: Expr, step: Expr) -> Relation:
    """The same terms, counted from elsewhere."""
    whole = _finite(at, node, step)
    index = at.scope.fresh(whole.index)
    body = body_at(whole, call("+", Variable(index), step))
    ends = (call("-", end, step) for end in (whole.low, whole.high))
    return Relation("==", whole, Binder(whole.head, body, index, *ends))


@law("telescoping")
def telescope(at: Standing, premises: Premises, node: Expr) -> Relation:
    """Each term of sum(u(k + 1) - u(k)) cancels against the next, where high >= low - 1."""
    whole = _finite(at, node)
    assert isinstance(whole.body, Apply)
    after, state = whole.body.args
    require(whole.head == "sum" and whole.body.head == "-", NOT_SO)
    require(after == substitute(state, {whole.index: plus(Variable(whole.index), 1)}), NOT_SO)
    at.need([Relation("<=", minus(whole.low, 1), whole.high)], premises)
    ends = (substitute(state, {whole.index: end}) for end in (plus(whole.high, 1), whole.low))
    return Relation("==", whole, call("-", *ends))


@law("reversing the order")
def reverse(at: Standing, premises: Premises, node: Expr, total: Expr) -> Relation:
    """The same terms, from the last to the first."""
    whole = _finite(at, node, total)
    index = at.scope.fresh(whole.index)
    body = body_at(whole, call("-", total, Variable(index)))
    ends = (call("-", total, end) for end in (whole.high, whole.low))
    return Relation("==", whole, Binder(whole.head, body, index, *ends))


@law("exchanging two sums")
def exchange(at: Standing, premises: Premises, node: Expr) -> Relation:
    """Finite sums commute, where neither range depends on the other's index."""
    outer = linear_binder(at, node)
    inner = outer.body
    assert isinstance(inner, Binder | Over)
    apart = outer.index not in free_variables(range_of(inner)) | {inner.index}
    require(apart and inner.index not in free_variables(range_of(outer)), NOT_SO)
    linear_binder(at, replace(inner, body=NIL))
    return Relation("==", outer, replace(inner, body=replace(outer, body=inner.body)))


@law("exchanging two sums")
def triangular(at: Standing, premises: Premises, node: Expr) -> Relation:
    """The pairs with a <= t <= b and c <= k <= t + d are those with c <= k <= b + d and
    k - d <= t <= b, where c - d >= a."""
    outer = _finite(at, node)
    inner, t = outer.body, Variable(outer.index)
    assert isinstance(inner, Binder)
    require(outer.head == inner.head == "sum" and inner.index != outer.index, NOT_SO)
    require(outer.index not in free_variables(inner.low), NOT_SO)
    require(inner.index not in free_variables(range_of(outer)) | free_variables(inner.high), NOT_SO)
    lead = substitute(inner.high, {outer.index: NIL})
    _finite(at, replace(inner, body=NIL, high=lead), inner.low, lead)
    name = at.scope.fresh(outer.index, INTEGER)
    anywhere = at.scope.declare(name, INTEGER)
    high = substitute(minus(inner.high, t), {outer.index: Variable(name)})
    require(shape_of(high, anywhere.sorts).integer, NOT_SO)
    require(anywhere.term(high) == anywhere.term(lead), NOT_SO)
    at.need([Relation(">=", minus(inner.low, lead), outer.low)], premises)
    turned = replace(outer, body=inner.body, low=minus(Variable(inner.index), lead))
    return Relation("==", outer, replace(inner, body=turned, high=plus(outer.high, lead)))


@law("the geometric sum")
def geometric(at: Standing, premises: Premises, node: Expr) -> Relation:
    """(1 - q)*sum(q^k) telescopes, where 0 <= low <= high + 1. 0^0 is 1."""
    whole = _finite(at, node)
    assert isinstance(whole.body, Apply) and whole.body.head == "^"
    ratio, exponent = whole.body.args
    require(whole.head == "sum" and exponent == Variable(whole.index), NOT_SO)
    require(whole.index not in free_variables(ratio), NOT_SO)
    require(shape_of(ratio, at.scope.sorts).scalar, NOT_SO)
    at.need(membership(whole.low, call("..", 0, plus(whole.high, 1))), premises)
    ends = (call("^", ratio, end) for end in (whole.low, plus(whole.high, 1)))
    return Relation("==", call("*", minus(1, ratio), whole), call("-", *ends))


@law("one more factor")
def next_power(at: Standing, premises: Premises, power: Expr) -> Relation:
    """This is what a power is, for an integer exponent that is not negative. 0^0 is 1."""
    assert isinstance(power, Apply) and power.head == "^"
    base, exponent = power.args
    require(shape_of(exponent, at.scope.sorts).integer, NOT_SO)
    at.need([Relation(">=", exponent, NIL)], premises)
    return Relation("==", call("^", base, plus(exponent, 1)), call("*", base, power))


@law("one more factor")
def next_gamma(at: Standing, premises: Premises, value: Expr) -> Relation:
    """This is the functional equation. Where gamma(x) has a value, so has gamma(x + 1)."""
    assert isinstance(value, Apply) and value.head == "gamma"
    at.need([Predicate("defined", (value,))])
    (x,) = value.args
    return Relation("==", call("gamma", plus(x, 1)), call("*", x, value))


@law("one term of a sum")
def one_term(at: Standing, premises: Premises, node: Expr, member: Expr) -> Relation:
    """The other terms are not negative. A set that the statement does not sum over may be too
    large for a sum to have a value."""
    whole = linear_binder(at, node)
    require(isinstance(whole, Binder) or set_name(whole.range) in at.scope.unknowns.summed, NOT_SO)
    require(whole.head == "sum" and shape_of(whole, at.scope.sorts).scalar, NOT_SO)
    at.need([Forall(whole.index, range_of(whole), Relation(">=", whole.body, NIL))])
    return Relation("<=", _member(at, premises, whole, member), whole)


@law("the one term that counts")
def sift(at: Standing, premises: Premises, node: Expr, member: Expr) -> Relation:
    """In sum(indicator(k == m)*u(k)), with m fixed and in the range, every other term is 0."""
    whole = _finite(at, node, member)
    require(whole.head == "sum" and whole.index not in free_variables(member), NOT_SO)
    at.need(membership(member, range_of(whole)), premises)
    body = call("*", call("indicator", call("==", Variable(whole.index), member)), whole.body)
    return Relation("==", replace(whole, body=body), body_at(whole, member))


@law("the triangle inequality")
def norm_of_sum(at: Standing, premises: Premises, norm: Expr) -> Relation:
    """A norm is convex and homogeneous, and sums, means and integrals have positive weights."""
    head, inside, which = norm_parts(norm)
    whole = linear_binder(at, inside)
    index = at.scope.fresh(whole.index)
    body = call(head, body_at(whole, Variable(index)), *which)
    return Relation("<=", norm, replace(whole, body=body, index=index))


@law("the trace is linear")
def trace_of_sum(at: Standing, premises: Premises, node: Expr, factor: Expr) -> Relation:
    """A trace with a fixed factor is a sum of fixed multiples of a matrix's entries."""
    whole = linear_binder(at, node)
    index = at.scope.fresh(whole.index)
    body = call("trace", call("*", factor, body_at(whole, Variable(index))))
    return Relation(
        "==", call("trace", call("*", factor, whole)), replace(whole, body=body, index=index)
    )


@law("the inner product is linear")
def dot_of_sum(at: Standing, premises: Premises, node: Expr, vector: Expr) -> Relation:
    """The inner product with a fixed vector is a sum of fixed multiples of the coordinates."""
    whole = linear_binder(at, node)
    index = at.scope.fresh(whole.index)
    body = call("dot", vector, body_at(whole, Variable(index)))
    return Relation("==", call("dot", vector, whole), replace(whole, body=body, index=index))


def _product(at: Standing, node: Expr) -> Binder | Over:
    assert isinstance(node, Binder | Over)
    require(
        node.head == "prod" and (isinstance(node, Over) or is_finite_binder(at.scope, node)), NOT_SO
    )
    return node


def _each(premises: Premises, node: Binder | Over) -> Relation:
    """What the first premise says of each member of a binder's range, at the binder's index."""
    fact = premises[0]
    assert isinstance(fact, Forall)
    require(fact.range == range_of(node) and node.index not in free_variables(fact), NOT_SO)
    said = body_at(fact, Variable(node.index))
    assert isinstance(said, Relation)
    return said


@law("a product of factors with one sign")
def product_sign(at: Standing, premises: Premises, node: Expr) -> Relation:
    """A finite product of positive factors is positive, and so with 0 allowed. None give 1."""
    whole = _product(at, node)
    said = _each(premises, whole)
    require(said.op in (">", ">=") and (said.left, said.right) == (whole.body, NIL), NOT_SO)
    return Relation(said.op, whole, NIL)


@law("a product as the exponential of a sum")
def product_exponential(at: Standing, premises: Premises, node: Expr) -> Relation:
    """The logarithm of a finite product of positive factors is the sum of their logarithms."""
    whole = _product(at, node)
    require(_each(premises, whole) == Relation(">", whole.body, NIL), NOT_SO)
    return Relation(
        "==", whole, call("exp", replace(whole, head="sum", body=call("log", whole.body)))
    )


@law("factor by factor")
def product_order(at: Standing, premises: Premises, node: Expr) -> Relation:
    """A finite product of factors that are not negative grows with each of them."""
    whole = _product(at, node)
    said = _each(premises, whole)
    require(_each(premises[1:], whole) == Relation(">=", whole.body, NIL), NOT_SO)
    require(said.op == "<=" and said.left == whole.body, NOT_SO)
    return Relation("<=", whole, replace(whole, body=said.right))


@law("the arithmetic and geometric means")
def product_by_mean(at: Standing, premises: Premises, node: Expr) -> Relation:
    """The logarithm is concave, and a factor that is 0 leaves nothing to show."""
    whole = _finite(at, node)
    require(whole.head == "prod" and shape_of(whole, at.scope.sorts).scalar, NOT_SO)
    require(_each(premises, whole) == Relation(">=", whole.body, NIL), NOT_SO)
    at.need([Relation("<=", whole.low, whole.high)], premises)
    count = plus(minus(whole.high, whole.low), 1)
    return Relation("<=", whole, call("^", call("/", replace(whole, head="sum"), count), count))


@law("Cauchy-Schwarz")
def schwarz_sums(at: Standing, premises: Premises, node: Expr) -> Relation:
    """Each [[a, c], [c, b]] with a, b >= 0 and c^2 <= a*b is semidefinite, and so is their sum."""
    whole = linear_binder(at, node)
    said = _each(premises, whole)
    assert isinstance(said.right, Apply)
    require(said.op == "<=" and said.left == call("^", whole.body, 2), NOT_SO)
    require(said.right.head == "*" and shape_of(whole, at.scope.sorts).scalar, NOT_SO)
    totals = [replace(whole, body=factor) for factor in said.right.args]
    for place, total in enumerate(totals, 1):
        require(shape_of(total, at.scope.sorts).scalar, NOT_SO)
        require(_each(premises[place:], whole) == Relation(">=", total.body, NIL), NOT_SO)
    return Relation("<=", call("^", whole, 2), call("*", *totals))


def _extreme(at: Standing, node: Expr) -> tuple[Over, str]:
    """A finite extreme over a range that is not empty, and how each value compares with it."""
    assert isinstance(node, Over)
    at.need([Predicate("defined", (node,))])
    return node, {"sup": "<=", "max": "<=", "inf": ">=", "min": ">="}[node.head]


@law("a bound on each value")
def extreme_bound(at: Standing, premises: Premises, node: Expr, member: Expr) -> Relation:
    """A supremum is an upper bound, and an infimum a lower one."""
    whole, relation = _extreme(at, node)
    return Relation(relation, _member(at, premises, whole, member), whole)


@law("the least bound")
def extreme_least(at: Standing, premises: Premises, node: Expr, bound: Expr) -> Relation:
    """A supremum is at most any other upper bound, and so with an infimum."""
    whole, relation = _extreme(at, node)
    require(whole.index not in free_variables(bound), NOT_SO)
    at.need([Forall(whole.index, whole.range, Relation(relation, whole.body, bound))])
    return Relation(relation, whole, bound)
