"""Sums of logarithms and logarithms of sums, against the tangents of the logarithm."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from lemmacheck.proofs_checks.kernel import (
    Atom,
    Term,
    is_linear_binder,
)
from lemmacheck.proofs_checks.provers.statements.elimination import combined
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.proofs_checks.provers.statements.lowering import stock_lemma
from lemmacheck.proofs_checks.provers.statements.positivity import (
    bent_sums,
)
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.sums import (
    Ranged,
    inside,
    summed,
    total,
    weighted,
    written_sums,
)
from lemmacheck.proofs_checks.provers.statements.terms import multiplicands, terms_at_hand
from lemmacheck.theory.language.tree import (
    Apply,
    Expr,
    Relation,
    has_head,
    walk,
)
from lemmacheck.theory.language.writing import (
    NIL,
    UNIT,
    body_at,
    call,
    times,
)

TANGENTS = ("log(y) <= log(m) + y/m - 1", "log(y) >= log(m) + 1 - m/y")
PINSKER = "p*log(p/q) - p + q >= m*abs(p - q) - m^2*(p + 2*q)/6"
MAX_PLACES = 5


def _is_positive(frame: Frame, node: Expr) -> bool:
    return frame.scope.shows(Relation(">", node, NIL))


def _tangents(frame: Frame, y: Expr, places: list[Expr]) -> Iterator[Line]:
    for m, text in itertools.product(places, TANGENTS) if _is_positive(frame, y) else ():
        if frame.scope.term(m) != frame.scope.term(y):
            yield from filter(
                None, [stock_lemma(frame, text, ["y > 0", "m > 0"], {"y": y, "m": m}, [])]
            )


def _places(frame: Frame) -> list[Expr]:
    """Where to draw a tangent: at 1, and at the arguments of the logarithms at hand."""
    args = [x.args[0] for x in terms_at_hand(frame, "log") if _is_positive(frame, x.args[0])]
    return [UNIT, *args, *(call("/", 1, x) for x in args)]


def _summed_tangents(search: Search, frame: Frame, node: Ranged) -> Iterator[Line]:
    inner, index = inside(frame, node)
    parts = multiplicands(body_at(node, index))
    logs = [x for x in parts if isinstance(x, Apply) and x.head == "log"]
    if len(logs) != 1:
        return
    weight, y = times(*(x for x in parts if x is not logs[0])), logs[0].args[0]
    if not inner.scope.shows(Relation(">=", weight, NIL)):
        weight = call("neg", weight)
    if not inner.scope.shows(Relation(">=", weight, NIL)):
        return
    places = [x for x in _places(inner) if y not in walk(x)][: MAX_PLACES if search.effort else 1]
    for tangent in _tangents(inner, y, places):
        yield summed(frame, node, inner, weighted(inner, tangent, weight))
    if isinstance(y, Apply) and y.head == "/" and all(_is_positive(inner, x) for x in y.args):
        p, q = y.args
        distance = total(node, index, call("abs", call("-", p, q)))
        at_hand = {frame.scope.value(x).key for x in written_sums(frame)}
        if frame.scope.value(distance).key in at_hand:
            m = frame.scope.tree(frame.scope.term(distance))
            if line := stock_lemma(
                inner, PINSKER, ["p > 0", "q > 0"], {"p": p, "q": q, "m": m}, []
            ):
                yield summed(frame, node, inner, line)


def logarithm_facts(search: Search, frame: Frame, atom: Atom) -> list[Line]:
    def work() -> list[Line]:
        found = list[Line]()
        for node in written_sums(frame):
            has_log = any(has_head(x, "log") for x in multiplicands(node.body))
            if has_log and is_linear_binder(node, frame.scope):
                with tentatively():
                    found += _summed_tangents(search, frame, node)
        for log in terms_at_hand(frame, "log"):
            if any(bent_sums(log)):
                found += _tangents(frame, log.args[0], [UNIT])
        return found

    return frame.remembered(("logarithms", search.effort > 0), work)


def by_exponentials(search: Search, frame: Frame, whole: Term, relation: str) -> Line | None:
    """Compares the sum inside a gap's only logarithm of a sum with the exponential of the rest."""
    scope = frame.scope
    logs = [
        a
        for a in whole.atoms
        if a.head == "log" and any(x.height for x in scope.unknowns.within(a))
    ]
    line = whole.linear_in(logs[0]) if len(logs) == 1 and relation == ">=" else None
    if not line:
        return None
    factor, argument = line[0] / whole.denominator, scope.tree(logs[0].args[0])
    bound = scope.tree(-line[1] / line[0])
    if search.effort < 2 and any(is_linear_binder(x, scope) for x in walk(bound)):
        return None  # a tangent of the logarithm lets those sums meet its own
    for op, size in ((">=", factor), ("<=", -factor)):
        if scope.signs.shows(size, ">") and _is_positive(frame, argument):
            if not (order := search.prove(frame, Relation(op, argument, call("exp", bound)))):
                return None
            needs, values = ["y > 0", f"y {op} exp(b)"], {"y": argument, "b": bound}
            found = stock_lemma(frame, f"log(y) {op} b", needs, values, [order])
            goal = Relation(">=", scope.tree(whole), NIL)
            return found and combined(search, frame, goal, [(found, size)])
    return None
