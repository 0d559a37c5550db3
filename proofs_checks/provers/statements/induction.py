"""Induction over the rounds. The invariant is the goal at round n, or that less a potential."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from lemmacheck.proofs_checks.kernel import (
    INTEGER,
    ONE,
    ZERO,
    Atom,
    Term,
    conditions_of,
    induction_starts,
    of,
    variable,
)
from lemmacheck.proofs_checks.provers.statements.advancing import advanced
from lemmacheck.proofs_checks.provers.statements.elimination import (
    combined,
    is_safe,
    multipliers,
)
from lemmacheck.proofs_checks.provers.statements.instances import (
    general_lines,
    instance,
    instances,
    prepared,
    slots,
)
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.proofs_checks.provers.statements.positivity import knowing_signs
from lemmacheck.proofs_checks.provers.statements.potentials import first_indices, potentials
from lemmacheck.proofs_checks.provers.statements.probability import mean_of
from lemmacheck.proofs_checks.provers.statements.search import Allowance, Search
from lemmacheck.proofs_checks.provers.statements.terms import aiming_at, replaced
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Binder,
    Expr,
    Forall,
    Over,
    Relation,
    Variable,
    body_of,
    children,
    free_variables,
    has_head,
    substitute,
    walk,
)
from lemmacheck.theory.language.writing import NIL, body_at, call, gap_relation, limits
from lemmacheck.theory.language.writing import gap as gap_of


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
    if search.depth > 2 + search.effort or search.inductions > min(search.effort, 1):
        return []
    recurrences = frame.remembered(
        "recurrences", lambda: [x.fact for x in general_lines(frame) if stepped(x.fact)]
    )
    if not search.effort:  # only a rate, from the first of some iterates
        if not any(has_head(x, "^") and free_variables(children(x)[1]) for x in walk(goal)):
            recurrences = [x for x in recurrences if getattr(body_of(x), "op", "") == "=="]
        if not (recurrences and first_indices(goal)):
            return []
    calls = (x for x in walk(goal) if isinstance(x, Apply) and x.head in ("call", "P"))
    if any(isinstance(x, Binder) for own in calls for x in walk(own)):
        return []  # a value at an average, or the tail of a sum, has no next round
    recurrent = {name for fact in recurrences for name in stepped(fact)}
    binders = [x for x in walk(goal) if isinstance(x, Binder)]
    entries = [arg for slot, arg in slots(goal) if slot[0] in recurrent and not slots(arg)]
    ends = [x.high for x in binders if x.head == "prod" or _is_running(x)]
    ends += entries + [x.high for x in binders if entries or search.effort > 1]
    if search.inductions and len(_scalar_gap(frame, goal)[0].num) != 1:
        return []  # only the sign of one entry is worth a second induction
    names = dict.fromkeys(name for end in ends for name in sorted(free_variables(end)))
    return [x for x in names if x in frame.scope.sorts and _is_counter(frame, x)]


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
    """The frame that has learnt what makes some relations defined."""
    frame = knowing_signs(search, prepared(frame, *facts), *facts)
    wanted = (need for fact in facts for need, _ in conditions_of(frame.scope, fact))
    for need in dict.fromkeys(x for x in wanted if isinstance(x, Relation) and x not in facts):
        for op in (">", need.op) if need.op == "!=" else (need.op,):
            if frame.scalar_gap(Line(need)) is None or frame.scope.shows(need):
                break
            if line := replace(search, width=6).prove(frame, replace(need, op=op)):
                frame = frame.learning(line)
    return frame


def _one_round(search: Search, frame: Frame, goal: Relation, gap: Term) -> Line | None:
    """`gap >= 0` from a recurrence at one of the goal's rounds, or its mean, if that takes away
    every entry."""
    is_averaged = any(has_head(part, "E") for part in walk(goal))
    for general in (x for x in general_lines(frame) if stepped(x.fact)):
        for line in instances(frame, general, [goal]):
            if isinstance(line.fact, Relation) and line.fact.op in ("<=", ">="):
                with tentatively():
                    line = _folded(frame, line, goal)
                    own = mean_of(frame, line, ()) if is_averaged else line
                    if not own or (known := frame.scalar_gap(own)) is None:
                        continue
                    if known == gap:
                        return own
                    if not slots(frame.scope.tree(rest := gap - known)):
                        last = search.prove_gap(frame, rest)
                        whole = Relation(">=", frame.scope.tree(gap), NIL)
                        return last and combined(search, frame, whole, [(own, ONE), (last, ONE)])
    return None


def _folded(frame: Frame, line: Line, goal: Relation) -> Line:
    """A fact with the goal's letter in the place of each formula that a letter stands for."""
    for other in frame.lines:
        match other.fact:
            case Relation("==", Variable() as letter, Apply() as formula) if letter in walk(goal):
                if (fact := replaced(line.fact, formula, letter)) != line.fact:
                    line = frame.derived("rewrite", fact, [line, other])
    return line


def _first_round(search: Search, frame: Frame, goal: Relation) -> Line | None:
    """The goal as it was written, or with its short sums written out."""
    frame = _with_signs(search, frame, goal)
    own = _one_round(search, frame, goal, _scalar_gap(frame, goal)[0])
    if own and (found := frame.evident(goal, own)):
        return found
    written = goal
    for node in dict.fromkeys(x for x in walk(goal) if isinstance(x, Binder)):
        if free_variables(node) <= frame.scope.sorts.keys():
            frame = aiming_at(prepared(frame, term := body_at(node, node.high)), term)
    if isinstance(gap := frame.scope.gap(goal), Term) and goal.op != "!=":
        written = Relation(goal.op.replace("<", ">"), frame.scope.tree(gap), NIL)
    line = search.prove(aiming_at(frame, goal), written)
    return line and frame.derived("evident", goal, [line])


def _by_difference(search: Search, frame: Frame, now: Line, later: Relation) -> Line | None:
    """The next round's gap is at least a multiple of this round's. A model can refute that."""
    scope, known = frame.scope, frame.scalar_gap(now)
    if known is None or later.op in ("<", ">"):
        return None
    gap, relation = scope.term(gap_of(later)), gap_relation(later)
    past = {atom for atom in known.numerator.atoms if _is_past(frame, atom, frame.indices[-1])}
    options = (m for m in (ONE, *multipliers(frame, gap, known)) if is_safe(frame, m))
    signed = (m for m in dict.fromkeys(options) if relation == "==" or search.may_hold(frame, m))
    left = {m: len(past.intersection((gap - known * m).numerator.atoms)) for m in signed}
    fewest = min([*left.values(), max(len(past) - 1, 0)])
    cancelling = [m for m, count in left.items() if count == fewest]
    without = replace(frame, lines=tuple(x for x in frame.lines if x is not now), memo={})
    for multiplier in cancelling[:2]:
        rest = gap - known * multiplier
        own = without if first_indices(scope.tree(rest)) else _without_the_start(without)
        line = _one_round(search, frame, later, rest) if relation == ">=" else None
        if line := line or search.prove_gap(own, rest, relation):
            return combined(search, frame, later, [(now, multiplier), (line, ONE)])
    return None


def _without_the_start(frame: Frame) -> Frame:
    """For a step in which the first round's entries have cancelled, and are only in the way."""

    def later(node: Any) -> Iterator[Any]:
        if not first_indices(node):
            yield node
        elif not isinstance(node, Binder | Over):
            yield from (x for part in children(node) for x in later(part))

    goals = tuple(x for goal in frame.goals for x in later(goal) if children(x))
    lines = (x for x in frame.lines if isinstance(x.fact, Forall) or not first_indices(x.fact))
    return replace(frame, goals=goals, lines=tuple(lines), memo={})


def _is_past(frame: Frame, atom: Atom, name: str) -> bool:
    """Whether an atom is a sum over the rounds so far, or an entry of the first round."""
    tree = frame.scope.tree(of(atom))
    return (
        isinstance(tree, Binder) and name in free_variables(tree.high) or bool(first_indices(tree))
    )


def _next_round(
    search: Search, frame: Frame, now: Relation, goal: Relation, freely: bool
) -> Line | None:
    """Only `freely` is the last round's relation one more fact for any use."""
    later, used = advanced(frame, now, frame.indices[-1])
    frame = aiming_at(_with_signs(search, frame, now, later), later, now)
    if freely:
        line = search.prove(frame, later)
    else:
        known = next((x for x in frame.lines if x.fact == now), Line(now))
        line = _by_difference(search, frame, known, later)
    return line and frame.derived("rewrite", goal, [line, *used])


def for_all_rounds(
    search: Search, frame: Frame, claim: Relation, name: str, freely: bool
) -> Line | None:
    """A relation, from the same one at each value up to that of an integer in it."""
    scope = frame.scope
    if search.effort and search.depth <= 1:  # the step is the whole work, and gets its share back
        search = replace(search, allowance=Allowance(search.allowance.left * 3 // 2))
    search = replace(search, depth=1, inductions=search.inductions + 1)
    taken = {x.index for x in walk(claim) if isinstance(x, Binder)}
    index = scope.fresh("n", INTEGER, avoid=taken)
    now = substitute(claim, {name: Variable(index)})
    for low in _starts(frame, name):
        fact = Forall(index, call("..", low, Variable(name)), now)
        (at, base), (later, goal) = induction_starts(frame.at, fact, index)
        assert isinstance(base, Relation) and isinstance(goal, Relation)
        first = replace(frame.nested(at), supposed=frame.supposed)
        if search.is_false(first, *_scalar_gap(first, base)):
            continue
        inner = frame.nested(later, index)
        own = inner.supposed[len(frame.supposed) :]
        so_far = [x for x in own if isinstance(x, Forall)]
        unused = so_far if not (freely and search.effort > 1) else []
        inner = replace(
            inner,
            lines=tuple(x for x in inner.lines if x.fact not in unused),
            supposed=tuple(x for x in inner.supposed if x != now and x not in so_far),
        )
        if step := _next_round(search, inner, now, goal, freely):
            if not (start := _first_round(search, first, base)):
                continue
            whole = frame.closed("induction", fact, [(first, start), (inner, step)], name=index)
            line = instance(frame, whole, Variable(name))
            return line and frame.derived("evident", claim, [line])
        break
    return None


def _scalar_gap(frame: Frame, fact: Relation) -> tuple[Term, str]:
    return frame.scalar_gap(Line(fact)) or ZERO, gap_relation(fact)


def _with_potential(
    search: Search, frame: Frame, goal: Relation, name: str, freely: bool
) -> Line | None:
    scope, (gap, relation) = frame.scope, _scalar_gap(frame, goal)
    for scale, potential in potentials(frame, gap, name) if relation != "==" else ():
        with tentatively():
            rest = gap / scale - scope.term(potential)
            if search.is_false(frame, rest) or search.is_false(frame, gap / scale - rest):
                continue
            claim = Relation(relation, scope.tree(rest + scope.term(potential)), potential)
            line = for_all_rounds(search, frame, claim, name, freely)
            if line and (sign := search.prove(frame, Relation(">=", potential, NIL))):
                return combined(search, frame, goal, [(line, scale), (sign, scale)])
    return None


def by_induction(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    """The invariant is the goal as it was written, or the goal less a potential."""
    if not isinstance(goal, Relation) or goal.op == "!=":
        return None
    for name in _horizons(search, frame, goal):
        ways = [(for_all_rounds, False), (_with_potential, False)][: 2 - bool(search.inductions)]
        if search.effort > _has_vectors(goal):
            ways.append((for_all_rounds, True))
        if search.effort > 1 and not search.inductions:
            ways.append((_with_potential, True))
        for way, freely in ways:
            with tentatively():
                if line := way(search, frame, goal, name, freely):
                    return line
    return None


def _has_vectors(goal: Relation) -> bool:
    return any(isinstance(x, Apply) and x.head in ("call", "grad", "dot") for x in walk(goal))


def by_invariant(search: Search, frame: Frame, gap: Term, relation: str) -> Line | None:
    """Induction on what elimination has left, as when a bound has taken the place of an entry."""
    if not search.effort or search.inductions or search.depth > 1:
        return None
    if any(frame.scalar_gap(Line(x)) == gap for x in frame.goals[:1]):
        return None
    goal = Relation(relation, frame.scope.tree(gap), NIL)
    return by_induction(search, frame, goal)
