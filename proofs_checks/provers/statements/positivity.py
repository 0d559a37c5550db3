"""The signs of sums and products, from those of their terms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from lemmacheck.proofs_checks.kernel import Atom, Term, is_linear_binder, of
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.sums import (
    Ranged,
    inside,
    members_at_hand,
    summed,
    sums_in,
    written_sums,
)
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Binder,
    Expr,
    Over,
    Relation,
    children,
    free_variables,
    walk,
)
from lemmacheck.theory.language.writing import NIL, body_at, limits, range_of

LINEAR = ("+", "-", "neg", "E")


def bent_sums(node: Any, is_bent: bool = False) -> Iterator[Ranged]:
    """The products, and the sums that divide or stand inside a function."""
    if isinstance(node, Binder | Over):
        if is_bent or node.head == "prod":
            yield node
        yield from (x for x in bent_sums(node.body) if node.index not in free_variables(x))
    elif isinstance(node, Apply) and node.head == "/":
        yield from bent_sums(node.args[0], is_bent)
        yield from bent_sums(node.args[1], True)
    elif isinstance(node, Apply) and node.head == "abs":
        yield from (x for x in node.args if isinstance(x, Binder | Over) and x.head == "prod")
    elif not isinstance(node, Apply) or node.head in (*LINEAR, "*", "sqrt", "log", "^"):
        bends = isinstance(node, Apply) and node.head in ("sqrt", "log", "^")
        for part in children(node):
            yield from bent_sums(part, is_bent or bends)


def quickly(search: Search, frame: Frame, goal: Relation, effort: int = 0) -> Line | None:
    """A short search on one term, which leaves aside the sums that the term came from."""

    def work() -> Line | None:
        own = {x for x in walk(goal) if isinstance(x, Binder | Over)}
        lines = (x for x in frame.lines if own.issuperset(_sums(x.fact)))
        bare = replace(frame, lines=tuple(lines), goals=(), memo={})
        return replace(search, width=4, effort=effort, depth=max(search.depth, 4)).prove(bare, goal)

    gap = frame.scalar_gap(Line(goal))
    if gap is None or not search.may_hold(frame, gap):
        return None
    return frame.evident(goal) or frame.remembered(("quickly", goal, effort), work)


def _sums(fact: Assumption) -> list[Ranged]:
    return (
        [x for x in walk(fact) if isinstance(x, Binder | Over)]
        if isinstance(fact, Relation)
        else []
    )


def term_sign(search: Search, frame: Frame, node: Ranged, op: str) -> tuple[Frame, Line] | None:
    """That a term compares with 0, in the frame of one term."""
    inner, index = inside(frame, node)
    goal = Relation(op, body_at(node, index), NIL)
    line = quickly(search, inner, goal)
    return (inner, line) if line else None


def _is_evidently_positive(frame: Frame, node: Ranged) -> bool:
    inner, index = inside(frame, node)
    return inner.scope.shows(Relation(">", body_at(node, index), NIL))


def sign_of(search: Search, frame: Frame, node: Ranged, strict: bool) -> Line | None:
    """That a sum or a product is positive, or else not negative, unless that is evident."""
    scope, ends = frame.scope, limits(range_of(node))
    if node.head != "prod" and not is_linear_binder(node, scope):
        return None
    filled = node.head in ("prod", "mean") or bool(ends and scope.shows(Relation("<=", *ends)))
    for op in (">", ">=") if filled else (">=",):
        if not isinstance(scope.value(node), Term) or scope.shows(Relation(op, node, NIL)):
            return None
        if op == ">" and not strict and not _is_evidently_positive(frame, node):
            continue
        if found := term_sign(search, frame, node, op):
            if node.head != "prod":
                return summed(frame, node, *found)
            return frame.law("product-sign", node, premises=[frame.generalised(node, *found)])
    return None


def knowing_signs(search: Search, frame: Frame, *facts: Any, every: bool = False) -> Frame:
    """The frame that has learnt the signs on which the normal forms of some facts depend."""
    strict = every and facts[0].op != ">="
    for node in dict.fromkeys(x for fact in facts for x in bent_sums(fact, every)):
        with tentatively():
            closed = free_variables(node) <= frame.scope.sorts.keys()
            if closed and (line := sign_of(search, frame, node, strict)):
                frame = frame.learning(line)
    return frame


def for_goal(search: Search, frame: Frame, goal: Assumption) -> Frame:
    """A goal on the sign of one term needs those of all its sums."""
    if not isinstance(goal, Relation):
        return frame
    alone = goal.right == NIL and getattr(goal.left, "head", "") not in ("+", "-")
    return knowing_signs(search, frame, goal, every=alone and goal.op != "==")


def single_terms(search: Search, frame: Frame, atom: Atom) -> list[Line]:
    """A sum of terms that are not negative is at least each one that is at hand."""

    def bounds(node: Ranged, members: list[Expr]) -> list[Line]:
        if not (found := term_sign(search, frame, node, ">=")):
            return []
        each = frame.generalised(node, *found)
        whole = replace(node, index=each.fact.index, body=each.fact.body.left)
        return list(
            filter(None, (frame.law("one-term", whole, x, premises=[each]) for x in members))
        )

    def sums() -> list[tuple[Ranged, list[Expr]]]:
        nodes = (x for x in written_sums(frame) if x.head == "sum")
        return [(x, members) for x in nodes if (members := members_at_hand(frame, x))]

    names = frozenset().union(*(part.free for part in frame.scope.unknowns.within(atom)))
    lines: list[Line] = []
    for node, members in frame.remembered("sums with members", sums):
        if not isinstance(frame.scope.value(node), Term):  # of matrices, inside a quadratic form
            forms = sums_in(frame, of(atom))[:1] if free_variables(node) <= names else []
            lines += [line for form in forms for line in bounds(form, members)]
            continue
        parts = (node, *(body_at(node, x) for x in members))
        values = (frame.scope.value(x) for x in parts if names <= free_variables(x))
        if any(isinstance(value, Term) and atom in value.inner_atoms for value in values):
            lines += frame.remembered(("single terms", node), partial(bounds, node, members))
    return lines
