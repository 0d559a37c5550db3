"""The Cauchy-Schwarz inequality, between the sums at hand over one range."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from lemmacheck.proofs_checks.kernel import (
    Atom,
    is_linear_binder,
)
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.proofs_checks.provers.statements.lowering import stock_lemma
from lemmacheck.proofs_checks.provers.statements.positivity import (
    bent_sums,
    quickly,
)
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.sums import (
    Ranged,
    inside,
    same_range,
    total,
    written_sums,
)
from lemmacheck.proofs_checks.provers.statements.terms import multiplicands, terms_at_hand
from lemmacheck.theory.language.shapes import shape_of
from lemmacheck.theory.language.tree import (
    Apply,
    Binder,
    Expr,
    Over,
    Relation,
)
from lemmacheck.theory.language.writing import (
    NIL,
    UNIT,
    body_at,
    call,
)

MAX_BODIES, MAX_FOUND = 6, 4


def _is_bent(frame: Frame) -> bool:
    """Whether a goal has a sum under a root or a power, or multiplies two."""

    def has_sum(node: Expr) -> bool:
        return any(isinstance(x, Binder | Over) for x in multiplicands(node))

    products = (x for x in terms_at_hand(frame, "*") if all(map(has_sum, x.args)))
    return any(any(bent_sums(goal)) for goal in frame.goals) or any(products) or _has_total(frame)


def _has_total(frame: Frame) -> bool:
    """Whether the terms of a sum whose value is given are squared in another."""
    sums = written_sums(frame)
    sides = (x.fact.left for x in frame.lines if getattr(x.fact, "op", "") == "==")
    squares = {call("^", x.body, 2) for x in sides if x in sums}
    return any(node.body in squares for node in sums)


def _roots(body: Expr) -> Iterator[Expr]:
    """The squares that a term is the geometric mean of, as it was written."""
    if isinstance(body, Apply) and body.head == "dot":
        yield from (call("dot", x, x) for x in body.args)
    elif isinstance(body, Apply) and body.head == "*":
        yield from (call("^", x, 2) for x in body.args)
    else:
        yield call("^", body, 2)


def _over_one_range(search: Search, frame: Frame, nodes: list[Ranged]) -> Iterator[Line]:
    node = nodes[0]
    inner, index = inside(frame, node)
    written = [UNIT, *(body_at(x, index) for x in nodes)]
    extra = [x for body in written for x in _roots(body)] if search.effort else []
    bodies = list({inner.scope.term(x): x for x in (*written, *extra)[::-1]}.items())[::-1]
    bodies.sort(key=lambda pair: pair[1] not in written)
    signs = {}
    for value, body in bodies[:MAX_BODIES]:
        if search.may_hold(inner, value) and (
            line := quickly(search, inner, Relation(">=", body, NIL))
        ):
            signs[value] = line
    for middle in written:
        c = inner.scope.term(middle)
        for a, b in itertools.combinations(signs, 2):
            if c in (a, b) or not search.may_hold(inner, a * b - c * c):
                continue
            sides = [signs[x].fact.left for x in (a, b)]
            each = quickly(
                search,
                inner,
                Relation("<=", call("^", middle, 2), call("*", *sides)),
                search.effort,
            )
            if each:
                lines = [frame.generalised(node, inner, x) for x in (each, signs[a], signs[b])]
                yield from filter(
                    None, [frame.law("schwarz-sums", total(node, index, middle), premises=lines)]
                )


def rooted(frame: Frame, line: Line) -> Iterator[Line | None]:
    """From c^2 <= a*b, that c and -c are at most sqrt(a)*sqrt(b)."""
    c, (a, b) = line.fact.left.args[0], line.fact.right.args
    if all(frame.scope.shows(Relation(">=", x, NIL)) for x in (a, b)):
        for side in (c, call("neg", c), call("abs", c)):
            values, needs = {"a": a, "b": b, "c": side}, ["a >= 0", "b >= 0", "c^2 <= a*b"]
            yield stock_lemma(frame, "c <= sqrt(a)*sqrt(b)", needs, values, [line])


def schwarz_facts(search: Search, frame: Frame, atom: Atom) -> list[Line]:
    def work() -> list[Line]:
        scope, found = frame.scope, list[Line]()
        nodes = (
            [x for x in written_sums(frame) if is_linear_binder(x, scope)]
            if _is_bent(frame)
            else []
        )
        nodes = [x for x in nodes if shape_of(x, scope.sorts).scalar]
        while nodes:
            group = [x for x in nodes if same_range(frame, x, nodes[0])]
            nodes = [x for x in nodes if x not in group]
            with tentatively():
                for line in itertools.islice(_over_one_range(search, frame, group), MAX_FOUND):
                    roots = rooted(frame, line) if terms_at_hand(frame, "sqrt") else ()
                    found += [line, *filter(None, roots)]
        return found

    return frame.remembered(("schwarz", search.effort > 0), work)
