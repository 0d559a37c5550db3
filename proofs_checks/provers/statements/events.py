"""Cases that cannot happen, and the union bound over a range."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from lemmacheck.proofs_checks.kernel import FALSE, NEGATION, Atom, opposite
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.probability import mean_of
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.sums import written_sums
from lemmacheck.proofs_checks.provers.statements.terms import terms_at_hand
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Binder,
    Expr,
    Forall,
    Over,
    Predicate,
    Relation,
    free_variables,
    walk,
)
from lemmacheck.theory.language.writing import UNIT, body_at, call, range_of, ranged


def by_impossible_event(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """Where the last case on a random term contradicts the other facts, anything holds."""
    case = frame.supposed[-1] if frame.scope.branching and frame.supposed else None
    if not isinstance(goal, Relation) or not isinstance(case, Relation):
        return None
    if not (gap := frame.scalar_gap(Line(goal))) or gap.value is None:
        return None
    cases = [x for x in frame.lines if x.fact in frame.supposed and isinstance(x.fact, Relation)]
    for line in (x for x in cases[::-1][:3] if x.fact.op not in ("==", "!=")):
        lines = tuple(x for x in frame.lines if x is not line)
        others = replace(frame, lines=lines, supposed=(*frame.supposed, FALSE), memo={})
        if found := search.prove(others, opposite(line.fact)):
            return _anything(frame, goal, line, found)
    return None


def _anything(frame: Frame, goal: Assumption, first: Line, second: Line) -> Line:
    """A goal, from two inequalities whose gaps add up to 0 > 0."""
    false = frame.derived("combine", FALSE, [first, second], terms=(UNIT, UNIT))
    return frame.derived("absurd", goal, [false])


def _split(frame: Frame, case: Relation) -> tuple[Relation, list[tuple[Frame, Line]]]:
    """An inequality as the kernel's case, and the frames where it holds and where it fails."""
    strict, sides = case.op in "<>", (case.left, case.right)
    own = Relation(">=", *(sides if (case.op[0] == ">") != strict else sides[::-1]))
    frames = [(frame.nested(frame.at.supposing(x)), Line(x)) for x in (own, opposite(own))]
    return own, frames[::-1] if strict else frames


def _joined(
    frame: Frame, goal: Assumption, case: Relation, parts: list[tuple[Frame, Line]]
) -> Line:
    """The goal, from its proofs where an inequality holds and where it fails."""
    own, ordered = _split(frame, case)[0], parts[::-1] if case.op in "<>" else parts
    return frame.closed("cases", goal, ordered, terms=(own.left, own.right), name="at_least")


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
        if isinstance(node, Over) and goal.op in "<>":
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
    if not (zero := last.evident(goal)):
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
                        yield from [count] if _is_comparison(event) else []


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
