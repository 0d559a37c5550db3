"""Bounds a value at an average, or an extreme, by an average of values before anything else.

That is how a guarantee for the average or the best iterate starts. What is left is a bound on a
sum, and is taken up as a goal of its own.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from lemmacheck.proofs_checks.kernel import ONE, Atom, Term, of
from lemmacheck.proofs_checks.provers.statements.elimination import combined, is_safe
from lemmacheck.proofs_checks.provers.statements.extremes import averaged_extremes
from lemmacheck.proofs_checks.provers.statements.jensen import jensen_facts
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.search import Search
from lemmacheck.proofs_checks.provers.statements.terms import replaced
from lemmacheck.theory.language.tree import (
    Apply,
    Assumption,
    Binder,
    Expr,
    Over,
    Relation,
    free_variables,
    walk,
)
from lemmacheck.theory.language.writing import gap_relation


def _summaries(frame: Frame, goal: Relation) -> Iterator[tuple[Expr, Atom]]:
    """The extremes in a goal, and the values of functions at sums."""
    for node in dict.fromkeys(walk(goal)):
        is_call = isinstance(node, Apply) and node.head == "call"
        if isinstance(node, Over) or (is_call and any(isinstance(x, Binder) for x in walk(node))):
            value = (
                frame.scope.value(node)
                if free_variables(node) <= frame.scope.sorts.keys()
                else None
            )
            if isinstance(value, Term) and value.atom:
                yield node, value.atom


def by_averages(search: Search, frame: Frame, goal: Assumption) -> Line | None:
    gap = frame.scalar_gap(Line(goal))
    if gap is None or not isinstance(goal, Relation) or search.depth > 1:
        return None
    scope = frame.scope
    for node, atom in _summaries(frame, goal) if gap_relation(goal) in (">", ">=") else ():
        source = averaged_extremes if isinstance(node, Over) else jensen_facts
        for line in source(search, frame, atom):
            known = frame.scalar_gap(line)
            ours, theirs = gap.linear_in(atom), known and known.linear_in(atom)
            if not (known and ours and theirs):
                continue
            slope = theirs[0] / known.denominator
            multiplier = ours[0] / gap.denominator / slope
            if not (is_safe(frame, ONE / slope) and scope.signs.shows(multiplier, ">=")):
                continue
            bound = scope.tree(of(atom) - known / slope)
            rest = Relation(goal.op, *(replaced(x, node, bound) for x in (goal.left, goal.right)))
            afresh = replace(search, depth=0)
            if last := afresh.prove(replace(frame, goals=(), memo={}), rest):
                return combined(search, frame, goal, [(line, multiplier), (last, ONE)])
    return None
