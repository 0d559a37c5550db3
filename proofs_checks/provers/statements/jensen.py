"""Jensen's inequality for a convex term with a sum inside: its tangent there, summed."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from lemmacheck.proofs_checks.kernel import (
    ONE,
    ZERO,
    Atom,
    Unknown,
    is_linear_binder,
)
from lemmacheck.proofs_checks.provers.statements.elimination import as_multiple, combined, is_safe
from lemmacheck.proofs_checks.provers.statements.instances import prepared
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.proofs_checks.provers.statements.lowering import stock_lemma
from lemmacheck.proofs_checks.provers.statements.positivity import (
    quickly,
)
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.sums import (
    Ranged,
    inside,
    same_range,
    summed,
    total,
    weighted,
    written_sums,
)
from lemmacheck.proofs_checks.provers.statements.terms import multiplicands, terms_at_hand
from lemmacheck.theory.language.shapes import shape_of
from lemmacheck.theory.language.sorts import Function
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Binder,
    Expr,
    Over,
    Relation,
    Variable,
    free_variables,
    has_head,
    substitute,
    walk,
)
from lemmacheck.theory.language.writing import (
    NIL,
    UNIT,
    body_at,
    call,
    gap,
    literal,
    literal_value,
    minus,
    times,
)

HOLE = Variable("?")
MAX_TERMS = 4
# A tangent at m, how the function at m compares with its mean, and what y and m must meet.
TANGENTS = {
    "exp": ("exp(y) >= exp(m)*(1 + y - m)", "<=", []),
    "log": ("log(y) <= log(m) + (y - m)/m", ">=", [">", ">"]),
    "sqrt": ("sqrt(y) <= (y + m)/(2*sqrt(m))", ">=", [">=", ">"]),
    "/": ("1/y >= 2/m - y/m^2", "<=", [">", ">"]),
}


@dataclass(frozen=True)
class Average:
    """A term as a sum of weights times points. The weights add up to 1, by the line `unit`."""

    node: Ranged
    inner: Frame
    index: Variable
    weight: Expr
    point: Expr
    rest: Expr | None  # what the term has outside its sums
    sign: Line
    unit: Line


def _sums_of(frame: Frame, node: Expr) -> Iterator[Ranged]:
    """The sums in which a term is linear."""
    if is_linear_binder(node, frame.scope):
        yield node
    elif isinstance(node, Apply) and node.head in ("+", "-", "neg", "*", "/"):
        for part in node.args[:1] if node.head == "/" else node.args[::-1]:
            yield from _sums_of(frame, part)


def _regrouped(
    frame: Frame, node: Expr, like: Ranged, index: Variable
) -> tuple[Expr | None, Expr | None]:
    """One term of what a linear term has in sums over a range, and what it has besides."""
    if not any(same_range(frame, x, like) for x in _sums_of(frame, node)):
        return None, node
    if isinstance(node, Binder | Over):
        return body_at(node, index), None
    assert isinstance(node, Apply)
    parts = [_regrouped(frame, part, like, index) for part in node.args]
    if node.head in ("+", "-"):
        return tuple(_joined(node.head, a, b) for a, b in zip(*parts, strict=True))  # type: ignore[return-value]
    place = int(node.head == "*" and parts[1][0] is not None)
    before, after = node.args[:place], node.args[place + 1 :]
    return tuple(x and call(node.head, *before, x, *after) for x in parts[place])  # type: ignore[return-value]


def _joined(head: str, left: Expr | None, right: Expr | None) -> Expr | None:
    if left and right:
        return call(head, left, right)
    return call("neg", right) if right and head == "-" else left or right


def _weighings(inner: Frame, body: Expr, index: Variable) -> Iterator[tuple[Expr, Expr]]:
    """The ways to write one term as a weight times a point."""
    parts = multiplicands(body)
    scalars = [x for x in parts if shape_of(x, inner.scope.sorts).scalar]
    moving = [x for x in scalars if index.name in free_variables(x)]
    options = [moving] if len(scalars) < len(parts) else [[x] for x in moving[:2] if moving[1:]]
    for chosen in filter(None, options):
        rest = list(parts)
        for factor in chosen:
            rest.remove(factor)
        yield times(*chosen), times(*rest)
    yield UNIT, body


def _averages(search: Search, frame: Frame, term: Expr) -> Iterator[Average]:
    node = next(_sums_of(frame, term))
    inner, index = inside(frame, node)
    body, rest = _regrouped(frame, term, node, index)
    assert body
    if has_head(body, "log"):  # of a power, as when a product became a sum
        body = inner.scope.tree(inner.scope.term(body))
    for weight, point in _weighings(inner, body, index):
        if not (sign := quickly(search, inner, Relation(">=", weight, NIL))):
            continue
        mass: Expr = total(node, index, weight)
        unit = _listed(frame, Relation("==", mass, UNIT))
        if not unit:
            mass = frame.scope.tree(frame.scope.term(mass))
            if not frame.scope.shows(Relation(">", mass, NIL)):
                continue
            weight, point = (
                call("/", weight, mass),
                inner.scope.tree(inner.scope.value(times(mass, point))),
            )
            unit = frame.evident(Relation("==", total(node, index, weight), UNIT))
            sign = quickly(search, inner, Relation(">=", weight, NIL))
        if unit and sign:
            point = call("+", point, rest) if rest else point
            yield Average(node, inner, index, weight, point, rest, sign, unit)


def _listed(frame: Frame, fact: Relation) -> Line | None:
    """An equation that is evident, or is one of the frame's in another form."""
    equations = (x for x in frame.lines + frame.definitions if getattr(x.fact, "op", "") == "==")
    found = (frame.evident(fact, x) for x in equations if frame.scalar_gap(x) is not None)
    return frame.evident(fact) or next(filter(None, found), None)


def _convex_terms(frame: Frame) -> Iterator[tuple[Apply, Expr]]:
    """Each convex or concave term at hand with HOLE for its argument, and that argument."""
    squared = set()
    for node in terms_at_hand(frame, "^", "call", "norm", "frobenius", "abs", *TANGENTS):
        place, (first, *_) = int(node.head in ("call", "/")), node.args
        if node.head == "^" and getattr(first, "head", "") in ("norm", "frobenius"):
            if node.args[1] == literal(2) and len(first.args) == 1:  # type: ignore[union-attr]
                squared.add(first)
                yield call("^", call(first.head, HOLE), 2), first.args[0]  # type: ignore[union-attr]
        elif node.head == "/":
            yield call("/", 1, HOLE), node.args[1]
        elif node.head == "sqrt" and not _sums_roots(frame):
            continue
        elif node not in squared and len(node.args) > place:
            args = (*node.args[:place], HOLE, *node.args[place + 1 :])
            yield Apply(node.head, args), node.args[place]


def _sums_roots(frame: Frame) -> bool:
    """Without a sum of roots at hand, Jensen's inequality for a root would meet nothing."""
    parts = (x for node in written_sums(frame) for x in walk(node.body))
    return any(isinstance(x, Apply) and x.head in ("sqrt", "norm", "abs") for x in parts)


def _tangent(
    search: Search, inner: Frame, shape: Apply, y: Expr, m: Expr
) -> tuple[Line | None, str]:
    """The inequality at y of the tangent at m, and how the function compares with its mean."""
    power = literal_value(shape.args[1]) if shape.head == "^" else None
    if power == 2:
        return inner.law("square", call("-", y, m)), "<="
    if shape.head == "call":
        f = inner.scope.value(shape.args[0])
        convex = isinstance(f, Unknown) and isinstance(f.sort, Function) and f.sort.convex
        return inner.law("below", shape.args[0], y, m) if convex else None, "<="
    if shape.head == "^":
        if power is None or not 0 < power <= 8 or power == 1:
            return None, ""
        op, k = "<=" if power > 1 else ">=", f"({power})"
        text = f"m^{k} + {k}*m^({power - 1})*(y - m) {op} y^{k}"
        needs = [">=", ">=" if power > 1 else ">"] if power % 2 else []
    else:
        text, op, needs = TANGENTS[shape.head]
    signs = [quickly(search, inner, Relation(*x, NIL)) for x in zip(needs, (y, m), strict=False)]
    assume = [f"{name} {need} 0" for name, need in zip("ym", needs, strict=False)]
    if not all(inner.scope.shows(x.fact) if x else False for x in signs):
        return None, ""
    return stock_lemma(inner, text, assume, {"y": y, "m": m}, []), op


def _by_tangent(
    search: Search, frame: Frame, shape: Apply, term: Expr, mean: Average
) -> Line | None:
    inner, scope = prepared(mean.inner, mean.point), frame.scope
    line, op = _tangent(search, inner, shape, mean.point, term)
    if not line:
        return None
    each = summed(frame, mean.node, inner, weighted(inner, line, mean.weight, mean.sign))
    value = times(mean.weight, substitute(shape, {HOLE.name: mean.point}))
    fact = Relation(op, substitute(shape, {HOLE.name: term}), total(mean.node, mean.index, value))
    left, excess = (scope.term(x) for x in (minus(gap(fact), gap(each.fact)), gap(mean.unit.fact)))
    moves = [(each, ONE)]
    if excess != ZERO and is_safe(frame, left / excess):
        moves.append((mean.unit, left / excess))
    elif not scope.signs.shows(left, ">="):
        return None
    return combined(search, frame, fact, moves)


def _by_triangle(frame: Frame, shape: Apply, term: Expr, mean: Average) -> Line | None:
    whole = total(mean.node, mean.index, times(mean.weight, mean.point))
    line = frame.law("norm-of-sum", substitute(shape, {HOLE.name: whole}))
    if line and mean.rest:
        for mass in (mean.unit.fact.left, UNIT):
            arg = call("+", call("-", term, mean.rest), call("*", mass, mean.rest))
            fact = Relation("<=", substitute(shape, {HOLE.name: arg}), line.fact.right)
            line = (
                frame.derived("rewrite", fact, [line, mean.unit])
                if mass == UNIT
                else frame.evident(fact, line)
            )
            if not line:
                return None
    return line


def by_jensen(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """The squared norm of an average against the average of the squares."""
    match goal:
        case Relation("<=", Apply("^", (Apply(head, (term,)), two)), Binder() | Over()):
            if head in ("norm", "frobenius") and two == literal(2) and any(_sums_of(frame, term)):
                for mean in _averages(search, frame, term):
                    line = _by_tangent(search, frame, call("^", call(head, HOLE), 2), term, mean)
                    if found := line and as_multiple(search, frame, goal, line):
                        return found
    return None


def jensen_facts(search: Search, frame: Frame, atom: Atom) -> list[Line]:
    def work() -> list[Line]:
        terms = (x for x in _convex_terms(frame) if any(_sums_of(frame, x[1])))
        found = []
        for shape, term in itertools.islice(dict.fromkeys(terms), MAX_TERMS):
            with tentatively():
                for mean in _averages(search, frame, term):
                    if shape.head in ("norm", "frobenius", "abs"):
                        found.append(_by_triangle(frame, shape, term, mean))
                    else:
                        found.append(_by_tangent(search, frame, shape, term, mean))
        return list(filter(None, found))

    return frame.remembered("jensen", work)
