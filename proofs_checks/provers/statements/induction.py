"""Induction over the rounds. The invariant is the goal at round n, or that less a potential."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import Any

from lemmacheck.proofs_checks.kernel import (
    ONE,
    ZERO,
    Term,
    conditions_of,
    induction_starts,
    variable,
)
from lemmacheck.proofs_checks.provers.statements.advancing import advanced
from lemmacheck.proofs_checks.provers.statements.elimination import combined
from lemmacheck.proofs_checks.provers.statements.instances import (
    general_lines,
    instance,
    prepared,
    slots,
)
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.proofs_checks.provers.statements.potentials import potentials
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.terms import aiming_at
from lemmacheck.theory.language.tree import (
    Assumption,
    Binder,
    Expr,
    Forall,
    Relation,
    Variable,
    free_variables,
    substitute,
    walk,
)
from lemmacheck.theory.language.writing import NIL, body_at, call, limits, minus

ROUND = "round"  # the stem of an induction's variable, where the goal has n already


@lru_cache(maxsize=1024)
def stepped(fact: Any) -> frozenset[str]:
    """The sequences of which a `forall` fact relates different entries: it is a recurrence."""
    if not (isinstance(fact, Forall) and limits(fact.range)):
        return frozenset()
    places = [slot for slot, arg in slots(fact.body) if _is_index(arg, fact)]
    found = frozenset(slot[0] for slot in places if places.count(slot) > 1)
    return found | stepped(fact.body)


def _is_index(arg: Expr, fact: Forall) -> bool:
    bound = {fact.index, *(x.index for x in walk(fact) if isinstance(x, Binder))}
    return bool(bound & free_variables(arg)) and not slots(arg)


def _horizons(search: Search, frame: Frame, goal: Relation) -> list[str]:
    """The integers that count rounds in a goal, if an induction on them is promising."""
    if not search.effort or search.depth > 2 + search.effort or search.inductions > 1:
        return []
    scope = frame.scope
    recurrent = frame.remembered(
        "recurrent", lambda: {name for x in general_lines(frame) for name in stepped(x.fact)}
    )
    binders = [x for x in walk(goal) if isinstance(x, Binder)]
    entries = [(slot, arg) for slot, arg in slots(goal) if slot[0] in recurrent and not slots(arg)]
    ends = [x.high for x in binders if x.head == "prod" or _is_running(x)]
    if len(entries) > 1 or (entries and not search.inductions):
        ends += [arg for _, arg in entries] + [x.high for x in binders]
    if search.inductions:  # only the sign of one entry or product is worth a second induction
        ends = ends if len(scope.term(minus(goal.left, goal.right)).num) == 1 else []
    elif search.effort > 1:
        ends += [x.high for x in binders]
    names = dict.fromkeys(name for end in ends for name in sorted(free_variables(end)))
    return [x for x in names if x in scope.sorts and _is_counter(frame, x)]


def _is_running(node: Binder) -> bool:
    """Whether a sum's terms hold another sum that runs up to its index."""
    inner = (x for x in walk(node.body) if isinstance(x, Binder))
    return any(node.index in free_variables(call("..", x.low, x.high)) for x in inner)


def _is_counter(frame: Frame, name: str) -> bool:
    scope = frame.scope
    return scope.signs.is_integer(variable(name)) and not scope.unknowns[name].random


def _starts(frame: Frame, name: str) -> list[Expr]:
    """Where an induction up to an integer may start: at its lower bounds, or a round earlier."""
    scope, last = frame.scope, variable(name)
    found = []
    for gap, relation in scope.signs.facts:
        if relation in (">", ">=") and name in gap.free - (last - gap).free:
            found.append(last - gap + (relation == ">"))
    found = [low for low in found if low.value is None and scope.signs.is_integer(low)]
    if not (low := scope.signs.range(last).low).infinite:
        first = ONE * (low.value.floor() + 1 if low.nudge > 0 else low.value.ceil())
        found += [first, first - 1]
    return [scope.tree(low) for low in dict.fromkeys(found)]


def _with_signs(search: Search, frame: Frame, *facts: Relation) -> Frame:
    """The frame that has learnt what makes some relations defined, and the signs of products."""
    frame, quick = prepared(frame, *facts), replace(search, width=6)
    wanted = [need for fact in facts for need, _ in conditions_of(frame.scope, fact)]
    for node in dict.fromkeys(x for fact in facts for x in walk(fact)):
        if isinstance(node, Binder) and node.head == "prod":
            if free_variables(node) <= frame.scope.sorts.keys():
                wanted.append(Relation(">=", node, NIL))
    for need in dict.fromkeys(x for x in wanted if isinstance(x, Relation) and x not in facts):
        for op in (">", ">=") if need.op in ("!=", ">=") else (need.op,):
            if not isinstance(frame.scope.gap(need), Term) or frame.scope.shows(need):
                break
            if line := quick.prove(frame, replace(need, op=op)):
                frame = frame.learning(line)
    return frame


def _first_round(search: Search, frame: Frame, goal: Relation) -> Line | None:
    """The goal as it was written, or with its short sums written out."""
    frame = _with_signs(search, frame, goal)
    written = goal
    for node in dict.fromkeys(x for x in walk(goal) if isinstance(x, Binder)):
        if free_variables(node) <= frame.scope.sorts.keys():
            frame = aiming_at(prepared(frame, term := body_at(node, node.high)), term)
    if isinstance(gap := frame.scope.gap(goal), Term) and goal.op != "!=":
        written = Relation(goal.op.replace("<", ">"), frame.scope.tree(gap), NIL)
    line = search.prove(aiming_at(frame, goal), written)
    return line and frame.derived("evident", goal, [line])


def _next_round(search: Search, frame: Frame, now: Relation, goal: Relation) -> Line | None:
    later, used = advanced(frame, now, frame.indices[-1])
    frame = aiming_at(_with_signs(search, frame, now, later), now)
    line = search.prove(frame, later)
    return line and frame.derived("rewrite", goal, [line, *used])


def for_all_rounds(search: Search, frame: Frame, claim: Relation, name: str) -> Line | None:
    """A relation, from the same one at each value up to that of an integer in it."""
    scope = frame.scope
    search = replace(search, depth=1, inductions=search.inductions + 1)
    taken = {x.index for x in walk(claim) if isinstance(x, Binder)} | scope.unknowns.sorts.keys()
    index = frame.remembered(("round", name), lambda: scope.fresh("n", avoid=taken))
    now = substitute(claim, {name: Variable(index)})
    for low in _starts(frame, name):
        fact = Forall(index, call("..", low, Variable(name)), now)
        (at, base), (later, goal) = induction_starts(frame.at, fact, index)
        first = replace(frame.nested(at), supposed=frame.supposed)
        if not (start := _first_round(search, first, base)):
            continue
        inner = frame.nested(later, index)
        if step := _next_round(search, inner, now, goal):
            whole = frame.closed("induction", fact, [(first, start), (inner, step)], name=index)
            line = instance(frame, whole, Variable(name))
            return line and frame.derived("evident", claim, [line])
        break
    return None


def by_induction(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """With the goal itself as the invariant, as it was written."""
    if not isinstance(goal, Relation) or goal.op == "!=":
        return None
    found = (for_all_rounds(search, frame, goal, name) for name in _horizons(search, frame, goal))
    return next(filter(None, found), None)


def by_invariant(search: Search, frame: Frame, gap: Term, relation: str) -> Line | None:
    """For what elimination has left: that is the invariant, or it is so less a potential."""
    scope = frame.scope
    if not search.effort or search.inductions or relation == "==":
        return None
    goal = Relation(relation, scope.tree(gap), NIL)
    for name in _horizons(search, frame, goal):
        tried = any(frame.scalar_gap(Line(x)) == gap for x in frame.goals[:1])
        for scale, potential in [(ONE, ZERO), *potentials(search, frame, gap, name)][tried:]:
            with tentatively():
                rest = gap / scale - potential
                if search.is_false(frame, rest) or search.is_false(frame, potential):
                    continue
                if not (sign := search.prove_gap(frame, potential)):
                    continue
                claim = Relation(relation, scope.tree(rest), NIL)
                if line := for_all_rounds(search, frame, claim, name):
                    return combined(search, frame, goal, [(line, scale), (sign, scale)])
    return None
