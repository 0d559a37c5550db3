"""Unrolls a recurrence that adds something each round, between two entries that a goal has."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lemmacheck.proofs_checks.provers.statements.induction import stepped
from lemmacheck.proofs_checks.provers.statements.instances import general_lines, instances
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.sums import summed, written_sums
from lemmacheck.proofs_checks.provers.statements.terms import terms_at_hand
from lemmacheck.proofs_checks.provers.statements.unfolding import solved
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Binder,
    Expr,
    Over,
    Relation,
    Variable,
    children,
    free_variables,
    has_head,
    walk,
    with_children,
)
from lemmacheck.theory.language.writing import UNIT, call, literal, minus, plus


def _far_apart(frame: Frame, goal: Relation) -> Iterator[tuple[Apply, Apply]]:
    """Pairs of entries of a sequence with a recurrence, the later one first."""
    scope, recurrent = frame.scope, {x for line in general_lines(frame) for x in stepped(line.fact)}
    entries = [x for x in terms_at_hand(frame, "index") if x in walk(goal)] if recurrent else []
    for late, early in itertools.permutations(entries, 2):
        if late.args[0] == early.args[0] and free_variables(late.args[0]) & recurrent:
            steps = scope.term(minus(late.args[1], early.args[1]))
            if steps.value is None and scope.signs.shows(steps, ">="):
                yield late, early


def _unrolled(frame: Frame, late: Apply, early: Apply) -> Line | None:
    """The later entry as the earlier one plus the sum of the steps between them."""
    name = frame.scope.fresh("k")
    rounds = Binder("sum", late, name, early.args[1], minus(late.args[1], 1))
    inner, index = frame.entering(rounds)
    now, then = (call("index", late.args[0], x) for x in (index, plus(index, 1)))
    (unknown,) = inner.scope.within(inner.scope.value(then))
    for line in (x for own in general_lines(frame) for x in instances(inner, own, [then])):
        rule = solved(inner, line, unknown) if getattr(line.fact, "op", "") == "==" else None
        if rule:
            step = inner.scope.value(minus(rule.fact.right, now))
            if now not in (part.tree for part in inner.scope.within(step)):
                each = inner.evident(Relation("==", minus(then, now), inner.scope.tree(step)), rule)
                return each and _telescoped(frame, summed(frame, rounds, inner, each), late, early)
    return None


def _by_its_steps(frame: Frame, goal: Relation) -> Iterator[tuple[Expr, Line]]:
    """`a[n] - a[m]` as the sum of the steps between, where a goal has a sum over those steps."""
    scope = frame.scope
    ways = [x for x in terms_at_hand(frame, "-") if _are_entries(*x.args) and x in walk(goal)]
    for way, node in itertools.product(ways, written_sums(frame)):
        late, early = way.args
        whole, name = children(late)[0], scope.fresh("k")
        if not any(has_head(x, "-") and _are_entries(late, *children(x)) for x in walk(node.body)):
            continue
        now, then = (call("index", whole, x) for x in (Variable(name), plus(Variable(name), 1)))
        low, high = children(early)[1], minus(children(late)[1], 1)
        steps = Binder("sum", call("-", then, now), name, low, high)
        line = frame.law("telescope", steps)
        if line and (rule := frame.evident(Relation("==", steps, way), line)):
            yield way, rule


def _are_entries(*nodes: Expr) -> bool:
    """Whether some terms are entries of one sequence."""
    wholes = {x.args[0] if isinstance(x, Apply) and x.head == "index" else None for x in nodes}
    return len(wholes) == 1 and None not in wholes


def _telescoped(frame: Frame, line: Line, late: Apply, early: Apply) -> Line | None:
    steps = frame.law("telescope", line.fact.left)
    fact = Relation("==", late, call("+", early, line.fact.right))
    return steps and frame.derived("combine", fact, [line, steps], terms=(UNIT, literal(-1)))


def _outside_binders(node: Any, old: Expr, new: Expr) -> Any:
    """With one term in the place of another, except inside sums."""
    if node == old or isinstance(node, Binder | Over):
        return new if node == old else node
    return with_children(node, [_outside_binders(part, old, new) for part in children(node)])


def _is_about_the_steps(
    frame: Frame, goal: Relation, new: Relation, late: Expr, early: Expr
) -> bool:
    """Whether a goal has a sum for the steps to meet, or only the way between the two entries.

    A function's value at a sum of steps meets nothing.
    """
    left = (x for part in frame.scope.within(frame.scope.gap(new)) for x in walk(part.tree))
    values = (x for x in walk(goal) if isinstance(x, Apply) and x.head == "call")
    is_evaluated = any(late in value.args for value in values)
    return (
        any(isinstance(x, Binder) for x in walk(goal)) and not is_evaluated
    ) or early not in left


def by_unrolling(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    if not isinstance(goal, Relation) or search.inductions or frame.scope.branching:
        return None
    for late, early in itertools.islice(_far_apart(frame, goal), 2):
        if rule := _unrolled(frame, late, early):
            new = _outside_binders(goal, late, rule.fact.right)
            if new == goal or not _is_about_the_steps(frame, goal, new, late, early):
                continue
            if line := replace(search, inductions=1).prove(frame, new):
                return frame.derived("rewrite", goal, [line, rule])
    for way, rule in itertools.islice(_by_its_steps(frame, goal), 1):
        new = _outside_binders(goal, way, rule.fact.left)
        if line := replace(search, inductions=1).prove(frame, new):
            return frame.derived("rewrite", goal, [line, rule])
    return None
