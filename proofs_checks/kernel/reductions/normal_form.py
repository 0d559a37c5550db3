"""Terms of every sort in normal form. Two with one normal form are equal wherever the scope holds.

A law of the scalar functions is used only where the scope shows what it needs. Elsewhere the term
is an unknown of its own: `x/x` is 1 only once x is known not to be 0.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial, reduce

from flint import fmpq

from lemmacheck.proofs_checks.kernel.errors import Rejected, require
from lemmacheck.proofs_checks.kernel.normal_forms.normaliser import Normaliser
from lemmacheck.proofs_checks.kernel.reductions import means
from lemmacheck.proofs_checks.kernel.reductions.means import Amount, amount, is_finite_binder
from lemmacheck.proofs_checks.kernel.reductions.scope import Scope, Value
from lemmacheck.proofs_checks.kernel.reductions.tensors import Tensor
from lemmacheck.proofs_checks.kernel.reductions.unknowns import INTEGER, REAL, Unknown
from lemmacheck.proofs_checks.kernel.signs.context import NEGATION
from lemmacheck.proofs_checks.kernel.terms.intervals import NOT_NEGATIVE, POSITIVE, Interval
from lemmacheck.proofs_checks.kernel.terms.quotients import (
    ONE,
    ZERO,
    Atom,
    Term,
    number,
    of,
    product,
)
from lemmacheck.theory.language.shapes import shape_of
from lemmacheck.theory.language.sorts import (
    UNNAMED,
    Fixed,
    Function,
    Map,
    Matrix,
    Norm,
    Sequence,
    Sort,
    Tending,
    Vector,
)
from lemmacheck.theory.language.tree import (
    FUNCTIONS,
    Apply,
    Binder,
    Constant,
    Expr,
    Number,
    Over,
    Variable,
    free_variables,
)
from lemmacheck.theory.language.writing import call, minus

MAX_MATRIX_POWER = 8
ZERO_TO_ONE = Interval.closed(0, 1)


def new_scope(sorts: Mapping[str, Sort]) -> Scope:
    plain = {n: s.of if isinstance(s, Fixed | Tending) else s for n, s in sorts.items()}
    return Scope(plain, _normal_form)


def _normal_form(scope: Scope, node: Expr) -> Value:
    match node:
        case Number():
            return number(fmpq(node.value.numerator, node.value.denominator))
        case Variable():
            require(node.name in scope.sorts, "a name is not declared")
            return scope.of(scope.unknowns[node.name])
        case Constant():
            return Normaliser(scope.signs).apply(node.name)
        case Binder() if not is_finite_binder(scope, node):
            names = sorted(free_variables(node))
            values = [(scope.value(Variable(name)), Variable(name)) for name in names]
            return scope.unknown(repr(node), values, lambda *_: node)
        case Binder() | Over():
            return means.over_range(scope, node)
    head, args = node.head, node.args
    match head:
        case "+" | "-" | "neg" | "*" | "/" | "^":
            return _arithmetic(scope, node)
        case "E":
            return means.expectation(scope, args[0], args[1:])
        case "P":
            return scope.value(call("E", call("indicator", args[0]), *args[1:]))
        case "Var":
            square, mean = call("E", call("^", args[0], 2), *args[1:]), call("E", *args)
            return scope.value(minus(square, call("^", mean, 2)))
        case "indicator":
            return _indicator(scope, args[0])
        case "index" | "call" | "grad":
            return _entry(scope, node)
        case "dual":
            return _opaque(scope, node, Norm())
    if head in FUNCTIONS:
        return scalar_function(scope, head, *map(scope.term, args))
    return _linear_algebra(scope, node)


def _opaque(scope: Scope, node: Apply, sort: Sort = REAL, span: Interval | None = None) -> Value:
    args = [(scope.value(arg), arg) for arg in node.args]
    return scope.unknown(node.head, args, partial(call, node.head), sort, span=span)


def defined_value(scope: Scope, head: str, *args: Term) -> Term | None:
    """The scalar kernel's normal form, if the scope shows all that it needs."""
    normaliser = Normaliser(scope.signs)
    try:
        found = normaliser.apply(head, *args)
    except Rejected:
        return None
    return None if normaliser.goals or normaliser.context is not scope.signs else found


def scalar_function(scope: Scope, head: str, *args: Term) -> Term:
    found = defined_value(scope, head, *args)
    if found is not None:
        return found
    pairs = [(arg, scope.tree(arg)) for arg in args]
    span = NOT_NEGATIVE if head == "sqrt" else None
    return scope.unknown(head, pairs, partial(call, head), span=span)  # type: ignore[return-value]


def reciprocal(scope: Scope, term: Term) -> Term:
    """With 1/0 = 0, the reciprocal of a product is the product of the reciprocals."""
    if term == ZERO:
        return ZERO
    constant, factors = term.factors()
    parts = []
    for factor, power in factors:
        if power < 0 or _is_not_zero(scope, factor):
            parts.append(factor**-power)
            continue
        span = NOT_NEGATIVE if scope.always.shows(factor, ">=") else None
        own = scope.unknown("1/", [(factor, scope.tree(factor))], partial(call, "/", 1), span=span)
        parts.append(own**power)  # type: ignore[operator]
    return product(parts) / constant


def _is_not_zero(scope: Scope, term: Term) -> bool:
    inner = term.atom.args[0] if term.atom and term.atom.head == "abs" else term
    return scope.signs.shows(term, "!=") or (inner is not term and scope.signs.shows(inner, "!="))


def _arithmetic(scope: Scope, node: Apply) -> Value:
    left = amount(scope, node.args[0])
    if node.head == "neg":
        return left * -ONE
    right = amount(scope, node.args[1])
    if node.head in ("+", "-"):
        return means.add(left, right if node.head == "+" else right * -ONE)
    if node.head == "*":
        return multiply(scope, left, right)
    assert isinstance(right, Term)
    if node.head == "/":
        return left * reciprocal(scope, right)
    whole = int(right.value) if right.value is not None and right.value.q == 1 else None
    if isinstance(left, Tensor):
        if whole is None or not 0 <= whole <= MAX_MATRIX_POWER:
            return _opaque(scope, node, left.sort)
        return reduce(scope.words.product, [left] * whole, Tensor(left.size, {(): ONE}))
    if whole is not None and abs(whole) <= MAX_MATRIX_POWER:
        return (left if whole >= 0 else reciprocal(scope, left)) ** abs(whole)
    if right.value == fmpq(1, 2):
        return scalar_function(scope, "sqrt", left)
    return scalar_function(scope, "^", left, right)


def multiply(scope: Scope, left: Amount, right: Amount) -> Amount:
    if isinstance(right, Term):
        return left * right
    return right * left if isinstance(left, Term) else scope.words.product(left, right)


def _indicator(scope: Scope, event: Expr) -> Term:
    assert isinstance(event, Apply)
    head, (left, right) = event.head, event.args
    if head in ("and", "or"):
        a, b = _indicator(scope, left), _indicator(scope, right)
        return a * b if head == "and" else a + b - a * b
    if head == "in":
        args = [(scope.value(side), side) for side in event.args]
    else:
        size = scope.term(minus(left, right))
        if scope.signs.shows(size, head) or scope.signs.shows(size, NEGATION[head]):
            return ONE if scope.signs.shows(size, head) else ZERO
        if head in (">", "<", "!="):
            return 1 - _indicator(scope, call(NEGATION[head], left, right))
        lead = size.num.leading_coefficient()
        size /= lead if head == "==" else abs(lead) if head == ">=" else -abs(lead)
        head, args = head.replace("<", ">"), [(size, left), (ZERO, right)]
    build = lambda *sides: call("indicator", call(head, *sides))  # noqa: E731
    return scope.unknown(f"[{head}]", args, build, INTEGER, span=ZERO_TO_ONE)  # type: ignore[return-value]


def _entry(scope: Scope, node: Apply) -> Value:
    whole = scope.value(node.args[0])
    if isinstance(whole, Tensor):
        place, total = (scope.value(node.args[1]), node.args[1]), ZERO
        for word, c in whole.parts.items():
            args = [(scope.words.of(word), node.args[0]), place]
            total += c * scope.unknown("index", args, partial(call, "index"))
        return total
    assert isinstance(whole, Unknown)
    match whole.sort:
        case Sequence(inner) | Map(inner):
            return _opaque(scope, node, inner)
        case Function(dimension) if node.head == "grad" and dimension is not None:
            return _opaque(scope, node, Vector(dimension))
    return _opaque(scope, node)


def _linear_algebra(scope: Scope, node: Apply) -> Value:
    head, args, words = node.head, node.args, scope.words
    if head == "eye":
        (size, _) = shape_of(node, scope.sorts).dimensions if args else (UNNAMED, UNNAMED)
        return Tensor((size, size), {(): ONE})
    first = scope.tensor(args[0])
    match head:
        case "dot":
            return words.dot(first, scope.tensor(args[1]))
        case "outer":
            return words.product(first, words.transposed(scope.tensor(args[1])))
        case "transpose":
            return words.transposed(first)
        case "trace":
            return words.trace(first)
        case "norm" | "frobenius":
            return _norm(scope, node, first)
    kind = words.definiteness(first, scope.always)
    if head == "det" and first.parts == {(): ONE}:
        return ONE
    if head != "inv":
        return _opaque(scope, node, REAL, {"pd": POSITIVE, "psd": NOT_NEGATIVE}.get(kind))
    if list(first.parts) == [()]:
        return Tensor(first.size, {(): reciprocal(scope, first.parts[()])})
    if len(first.parts) == 1 and (scale := next(iter(first.parts.values()))) != ONE:
        (word,) = first.parts
        return scope.tensor(call("inv", words.word_tree(word))) * reciprocal(scope, scale)
    if not kind and words.transposed(first).key < first.key:
        return words.transposed(scope.tensor(call("inv", call("transpose", args[0]))))
    sort = first.sort
    assert isinstance(sort, Matrix)
    return _opaque(scope, node, replace(sort, kind=kind))  # type: ignore[arg-type]


def _is_product(scope: Scope, square: Term) -> bool:
    """Whether it is a product of squared lengths, as that of `outer(u, v)` is."""
    single = len(square.num) == 1 and square.den.is_one()
    return single and all(scope.always.shows(of(atom), ">=") for atom in square.atoms)


def _norm(scope: Scope, node: Apply, tensor: Tensor) -> Term:
    """Every norm is homogeneous. A Euclidean one is the root of an inner product."""
    scale, rest = tensor.content()
    if scale == ZERO:
        return ZERO
    scale, (_, *which) = scalar_function(scope, "abs", scale), node.args
    if node.head == "frobenius" or (tensor.size[1] is None and not which):
        square = scope.words.dot(rest, rest)
        if square.value is not None or square.atom is not None or _is_product(scope, square):
            return scale * scalar_function(scope, "sqrt", square)
        size = number(abs(square.factors()[0]))
        gens = [gen for c in rest.parts.values() for gen in c.gens]
        if size == ONE and all(atom.head == "var" and order == 1 for atom, order in gens):
            # Its coefficients are defined everywhere, so it is a square in every scope.
            scope.unknowns.squares.setdefault(square, call(node.head, scope.tree(rest)))
        root = of(Atom("root", square / size), fmpq(1, 2))
        return scale * scalar_function(scope, "sqrt", size) * root
    if which == [Constant("oo")]:
        build, label, which = (lambda v: call("norm", v, Constant("oo"))), "norm oo", []
    else:
        build, label = partial(call, "norm"), "norm"
    args = [(rest, node.args[0]), *((scope.value(p), p) for p in which)]
    return scale * scope.unknown(label, args, build, span=NOT_NEGATIVE)
