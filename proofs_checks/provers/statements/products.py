"""Products over a range: factor by factor, and as exponentials of sums."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from lemmacheck.proofs_checks.kernel import (
    Atom,
)
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.positivity import (
    quickly,
    term_sign,
)
from lemmacheck.proofs_checks.provers.statements.probability import is_mean
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.sums import (
    Ranged,
    inside,
    same_range,
    sums_in,
    total,
    written_sums,
)
from lemmacheck.proofs_checks.provers.statements.terms import terms_at_hand
from lemmacheck.theory.language.tree import (
    Assumption,
    Binder,
    Expr,
    Over,
    Relation,
    Variable,
    children,
    walk,
    with_children,
)
from lemmacheck.theory.language.writing import (
    NIL,
    UNIT,
    body_at,
    call,
    limits,
    literal_value,
    minus,
    plus,
    range_of,
    times,
)


def _is_product(node: Expr) -> bool:
    return isinstance(node, Binder | Over) and node.head == "prod"


def _exponential(search: Search, frame: Frame, node: Ranged) -> Line | None:
    found = term_sign(search, frame, node, ">")
    each = found and frame.generalised(node, *found)
    return each and frame.law("product-exponential", node, premises=[each])


def by_logarithms(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """Writes each product of positive factors as the exponential of a sum."""
    used: list[Line] = []

    def rewritten(node: Any) -> Any:
        if _is_product(node) and (line := _exponential(search, frame, node)):
            used.append(line)
            return line.fact.right
        if isinstance(node, Binder | Over):
            return node
        return with_children(node, [rewritten(part) for part in children(node)])

    if not isinstance(goal, Relation) or not any(map(_is_product, walk(goal))):
        return None
    new = rewritten(goal)
    line = search.prove(frame, new) if used else None
    return line and frame.derived("rewrite", goal, [line, *used])


def _shares(frame: Frame, node: Ranged, index: Variable) -> Iterator[Expr]:
    """For a product of means, one factor's part of each exponential at hand that is not random."""
    scope, ends = frame.scope, limits(range_of(node))
    if not ends or not any(map(is_mean, walk(node.body))):
        return
    count = scope.term(plus(minus(ends[1], ends[0]), 1))
    for power in (x for x in terms_at_hand(frame, "exp") if not scope.is_random(x)):
        parts = []
        exponent = scope.term(power.args[0])
        for c, monomial in exponent.monomials():
            part = monomial * c / exponent.denominator
            own = [x for x in sums_in(frame, monomial) if range_of(x) == range_of(node)]
            scale = scope.tree(part / monomial)
            parts.append(times(scale, body_at(own[0], index)) if own else scope.tree(part / count))
        yield call("exp", plus(*parts))


def _bounds(frame: Frame, node: Ranged, index: Variable) -> Iterator[Expr]:
    """What a factor may be compared with: that of another product, a base, or an exponential."""
    for other in written_sums(frame):
        if other != node and same_range(frame, node, other):
            yield body_at(other, index)
    yield from _shares(frame, node, index)
    yield UNIT
    yield from (x.args[0] for x in terms_at_hand(frame, "^") if literal_value(x.args[1]) is None)
    if terms_at_hand(frame, "exp"):
        yield call("exp", minus(body_at(node, index), 1))


def _ordered(search: Search, frame: Frame, node: Ranged) -> Iterator[Line | None]:
    inner, index = inside(frame, node)
    own = body_at(node, index)
    for bound in _bounds(frame, node, index):
        for low, high in ((own, bound), (bound, own)):
            facts = Relation("<=", low, high), Relation(">=", low, NIL)
            is_capped = any(map(is_mean, walk(low))) and not any(map(is_mean, walk(high)))
            prove = search.prove if is_capped else partial(quickly, search)
            order = prove(inner, facts[0])
            if order and (sign := prove(inner, facts[1])):
                lines = [frame.generalised(node, inner, x) for x in (order, sign)]
                line = frame.law("product-order", total(node, index, low), premises=lines)
                other = total(node, index, bound)
                value = (
                    _exponential(search, frame, other) if other not in written_sums(frame) else None
                )
                yield line
                if line and value:
                    sides = [value.fact.right if x == other else x for x in children(line.fact)]
                    yield frame.derived("rewrite", Relation("<=", *sides), [line, value])


def _by_mean(search: Search, frame: Frame, node: Ranged) -> Line | None:
    """A product against the mean of its factors, if their sum is at hand."""
    scope = frame.scope
    sums = {scope.value(x).key for x in written_sums(frame) if x.head == "sum"}
    if scope.value(replace(node, head="sum")).key not in sums:
        return None
    found = term_sign(search, frame, node, ">=")
    each = found and frame.generalised(node, *found)
    return each and frame.law("product-by-mean", node, premises=[each])


def compared_products(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    node = frame.scope.unknowns[atom.name].tree if atom.head == "var" else NIL
    if isinstance(node, Binder | Over) and node.head == "prod":
        mean = _by_mean(search, frame, node)
        others = _ordered(search, frame, node) if search.effort or not mean else ()
        yield from filter(None, [mean, *others])
