"""Events that others settle, Markov's inequality, and the union bound over a range."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

from lemmacheck.proofs_checks.kernel import FALSE, NEGATION, ONE, Atom, Term, is_known, opposite
from lemmacheck.proofs_checks.provers.statements.elimination import combined
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.positivity import sign_of
from lemmacheck.proofs_checks.provers.statements.probability import (
    mean_of,
    slope,
    written_means,
)
from lemmacheck.proofs_checks.provers.statements.search import Allowance, Search
from lemmacheck.proofs_checks.provers.statements.sums import written_sums
from lemmacheck.proofs_checks.provers.statements.terms import replaced, terms_at_hand
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Binder,
    Expr,
    Forall,
    Over,
    Predicate,
    Relation,
    children,
    free_variables,
    walk,
)
from lemmacheck.theory.language.writing import (
    NIL,
    UNIT,
    body_at,
    call,
    minus,
    range_of,
    ranged,
    times,
)

_NEGATED = ("<", ">", "!=")  # the kernel splits on their opposites
MAX_EVENTS = 3  # that are joined by one union bound


def by_settled_event(search: Search, frame: Frame, whole: Term, relation: str) -> Line | None:
    """In a case, proves that another event happens or that it fails, and goes on with that."""
    scope = frame.scope
    for unknown in sorted(scope.within(whole), key=lambda x: x.key) if scope.branching else ():
        match unknown.tree:
            case Apply("indicator", (Apply(">=", (left, right)),)):
                size = scope.term(minus(left, right))
                for side, op in ((size, ">="), (-size, ">")):
                    line = search.may_hold(frame, side) and search.prove_gap(frame, side, op)
                    if line and (inner := frame.learning(line)).scope is not scope:
                        return search.prove(inner, Relation(relation, scope.tree(whole), NIL))
    return None


def _anything(frame: Frame, goal: Assumption, first: Line, second: Line) -> Line:
    """A goal, from two inequalities whose gaps add up to 0 > 0."""
    false = frame.derived("combine", FALSE, [first, second], terms=(UNIT, UNIT))
    return frame.derived("absurd", goal, [false])


def _split(frame: Frame, case: Relation) -> tuple[Relation, list[tuple[Frame, Line]]]:
    """A relation as the kernel's case, and the frames where it holds and where it fails."""
    negated, sides = case.op in _NEGATED, (case.left, case.right)
    is_order = case.op not in ("==", "!=")
    turned = is_order and (case.op[0] == ">") == negated
    own = Relation(">=" if is_order else "==", *(sides[::-1] if turned else sides))
    frames = [(frame.nested(frame.at.supposing(x)), Line(x)) for x in (own, opposite(own))]
    return own, frames[::-1] if negated else frames


def _joined(
    frame: Frame, goal: Assumption, case: Relation, parts: list[tuple[Frame, Line]]
) -> Line:
    """The goal, from its proofs where a relation holds and where it fails."""
    own, ordered = _split(frame, case)[0], parts[::-1] if case.op in _NEGATED else parts
    name = "equal" if own.op == "==" else "at_least"
    return frame.closed("cases", goal, ordered, terms=(own.left, own.right), name=name)


def by_implication(search: Search, frame: Frame, goal: Relation) -> Line | None:
    """One indicator against another. The second event happens where the first does, and for an
    equation it fails where that fails."""
    events = [children(side)[0] for side in children(goal)]
    if goal.op == "<" or not all(map(_is_comparison, events)):
        return None
    first, second = (Relation(x.head, *x.args) for x in events if isinstance(x, Apply))
    parts = []
    for (case, _), wanted in zip(_split(frame, first)[1], (second, opposite(second)), strict=True):
        if not case.at.holds(goal):
            if not (line := search.prove(case, wanted)):
                return None
            case = case.learning(line)
        if not (last := case.evident(goal)):
            return None
        parts.append((case, last))
    return _joined(frame, goal, first, parts)


def _none_happens(frame: Frame, count: Binder | Over, few: Line) -> Line | None:
    """That each event fails, where their count is below 1."""
    inner, index = frame.entering(count)
    (event,) = body_at(count, index).args
    happens = Relation(event.head, *event.args)
    goal = opposite(happens)
    if not (one := inner.law("one-term", count, index)):
        return None
    _, ((yes, _), (no, failing)) = _split(inner, happens)
    parts = [(yes, _anything(yes, goal, one, few)), (no, no.derived("evident", goal, [failing]))]
    return frame.generalised(count, inner, _joined(inner, goal, happens, parts))


def _fails(search: Search, frame: Frame, goal: Relation) -> Line | None:
    for node, bound in ((goal.left, goal.right), (goal.right, goal.left)):
        if isinstance(node, Over) and goal.op in ("<", ">"):
            line = frame.law(
                "extreme-attained", node, bound, prove=lambda x: search.prove(frame, x)
            )
            if line and (found := frame.evident(goal, line)):
                return found
    return search.prove(frame, goal)


def _covered(search: Search, frame: Frame, event: Apply, count: Binder | Over) -> Line | None:
    """That an event's indicator is at most the count of some others."""
    goal, some = Relation("<=", call("indicator", event), count), Relation(">=", count, UNIT)
    _, ((many, enough), (few, below)) = _split(frame, some)
    each = _none_happens(few, count, below)
    fails = each and _fails(search, few.adding([each]), opposite(Relation(event.head, *event.args)))
    if not fails:
        return None
    last = few.learning(fails)
    if not (zero := last.evident(goal, *filter(None, [sign_of(search, last, count, False)]))):
        return None
    parts = [(many, many.derived("combine", goal, [enough], terms=(UNIT,))), (last, zero)]
    return _joined(frame, goal, some, parts)


def _is_comparison(node: Expr) -> bool:
    return isinstance(node, Apply) and node.head in ("<", "<=", ">", ">=")


def _counts(frame: Frame, binder: Binder | Over) -> Iterator[Binder | Over]:
    """Sums of the indicators of events whose probabilities are summed, or bounded over a range."""
    general = [x.fact for x in frame.lines if isinstance(x.fact, Forall)]
    for node in (*written_sums(frame), *general):
        if range_of(node) == range_of(binder) and not isinstance(node.body, Forall | Predicate):
            for part in walk(node.body):
                match part:
                    case Apply("P", (event, *_)) if node.index in free_variables(event):
                        count = ranged("sum", call("indicator", event), node.index, range_of(node))
                        yield from [count] if getattr(event, "head", "") in NEGATION else []


def union_bounds(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """An event about a whole range happens only if one of the range's own events does."""
    for node in terms_at_hand(frame, "P") if not frame.scope.branching else ():
        event, binders = (
            node.args[0],
            [x for x in walk(node.args[0]) if isinstance(x, Binder | Over)],
        )
        if binders and _is_comparison(event) and atom in frame.scope.term(node).atoms:
            assert isinstance(event, Apply)
            for count in dict.fromkeys(_counts(frame, binders[0])):
                for side in (event, call(NEGATION[event.head], *event.args)):
                    line = _covered(search, frame, side, count)
                    if mean := line and mean_of(frame, line, node.args[1:], search):
                        yield mean
                        break


def _majorants(frame: Frame, node: Apply, large: Expr, level: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Functions of an event's random side, each with its value at the event's edge."""
    is_absolute = isinstance(large, Apply) and large.head == "abs"
    for body, given in written_means(frame):
        for side in (large, *(children(large) if is_absolute else ())):
            edge = replaced(body, side, level)
            if given == node.args[1:] and edge != body and getattr(body, "head", "") != "indicator":
                yield body, edge
    if is_absolute or getattr(large, "head", "") == "norm":
        yield call("^", large, 2), call("^", level, 2)


def tail_bounds(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """Markov's inequality for each mean at hand that grows with an event's random side."""
    scope = frame.scope
    for node in terms_at_hand(frame, "P") if search.effort and not scope.branching else ():
        event, given = node.args[0], node.args[1:]
        if not _is_comparison(event) or atom not in scope.term(node).atoms:
            continue
        assert isinstance(event, Apply)
        side, level = event.args if is_known(scope, event.args[1], given) else event.args[::-1]
        for body, edge in dict.fromkeys(_majorants(frame, node, side, level)):
            if is_known(scope, edge, given) and search.may_hold(frame, scope.term(body)):
                for hit in (event, call(NEGATION[event.head], *event.args)):
                    goal = Relation("<=", times(edge, call("indicator", hit)), body)
                    line = search.prove(frame, goal)
                    if mean := line and mean_of(frame, line, given, search):
                        yield mean
                        break


def by_chernoff(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """A tail below exp(y), by Markov's inequality for an exponential. If the bound is Chernoff's,
    then the rate at which y falls with the level is the factor in that exponential."""
    match goal:
        case Relation(
            "<=", Apply("P", (Apply(">=" | ">", (side, level)) as event,)), Apply("exp", (y,))
        ) if search.effort and not frame.scope.branching and not frame.scope.is_random(level):
            scope = frame.scope
        case _:
            return None
    height, exponent = scope.term(level), scope.term(y)
    for name in sorted(height.free - scope.term(side).free - free_variables(side)):
        rise = slope(frame, height, name)
        rate = -slope(frame, exponent, name) / rise if scope.signs.shows(rise, "!=") else -ONE
        if not scope.signs.shows(rate, ">="):
            continue
        edge, power = (call("exp", times(scope.tree(rate), x)) for x in (level, side))
        below = Relation("<=", times(edge, call("indicator", event)), power)
        small = Relation("<=", call("E", power), call("exp", scope.tree(exponent + rate * height)))
        plain = replace(frame, goals=(), memo={})
        afresh = replace(search, allowance=Allowance(search.allowance.left), depth=0)
        markov = (line := search.prove(plain, below)) and mean_of(frame, line, (), search)
        if markov and (bound := afresh.prove(plain, small)):
            weight = ONE / scope.term(edge)
            return combined(search, frame, goal, [(markov, weight), (bound, weight)])
    return None


def _likely_events(frame: Frame, atom: Atom) -> list[Term]:
    """The indicators, or their complements, whose means the facts bound from below."""
    found = []
    for line in frame.lines:
        size = frame.scalar_gap(line)
        if size is not None and line.fact.op != "!=" and atom not in size.atoms:
            hits = [(key, hit) for key in size.free if (hit := _indicator_under(frame, key))]
            for key, hit in hits if len(hits) == 1 else ():
                is_below = (slope(frame, size, key).value or 0) > 0
                found += [hit if is_below else 1 - hit] + [hit] * (line.fact.op == "==")
    return list(dict.fromkeys(found))[:MAX_EVENTS]


def _indicator_under(frame: Frame, key: str) -> Term | None:
    match frame.scope.unknowns[key].tree:
        case Apply("E", (Apply("indicator") as hit,)):
            return frame.scope.term(hit)
    return None


def implied_events(search: Search, frame: Frame, atom: Atom) -> Iterator[Line]:
    """An event that follows from some likely ones fails only where one of them does."""
    is_wanted = search.effort and atom.head == "var" and not frame.scope.branching
    if not (hit := _indicator_under(frame, atom.name) if is_wanted else None):
        return
    likely = _likely_events(frame, atom)
    groups = (x for size in range(len(likely)) for x in itertools.combinations(likely, size + 1))
    for group, side in itertools.product(groups, (hit, 1 - hit)):
        line = search.prove_gap(frame, sum((1 - x for x in group), side - 1))
        if mean := line and mean_of(frame, line, ()):
            yield mean
            return
