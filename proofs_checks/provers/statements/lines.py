"""A proof as it is being found: lines that rest on other lines, in nested frames."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from lemmacheck.proofs_checks.kernel import (
    FALSE,
    FAULTS,
    LAWS,
    Inference,
    Rejected,
    Scope,
    Standing,
    Term,
    Unmet,
)
from lemmacheck.theory.language.shapes import ShapeError
from lemmacheck.theory.language.tree import (
    Assumption,
    Binder,
    Expr,
    Forall,
    Over,
    Relation,
    Variable,
    free_variables,
)
from lemmacheck.theory.language.writing import NIL, UNIT, body_at, call, range_of

_SERIALS = itertools.count()


@contextmanager
def tentatively() -> Iterator[None]:
    """Gives up on a move that the kernel refuses, or that grows too large."""
    try:
        yield
    except (Rejected, ShapeError, ZeroDivisionError, RecursionError):
        return


@dataclass(eq=False)
class Line:
    """A fact with the step that gives it, if it needs one. `level` is the depth of its frame."""

    fact: Any
    step: Inference | None = None
    needs: tuple[Line, ...] = ()
    level: int = 0
    serial: int = field(default_factory=_SERIALS.__next__)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(free_variables(self.fact))


def ancestry(lines: Iterable[Line]) -> list[Line]:
    """Some lines and all that they rest on, in the order in which they were found."""
    seen: set[Line] = set()
    waiting = list(lines)
    while waiting:
        line = waiting.pop()
        if line not in seen:
            seen.add(line)
            waiting += line.needs
    return sorted(seen, key=lambda line: line.serial)


@dataclass(eq=False)
class Frame:
    """The facts at hand at one place in a proof. Only its `memo` changes.

    `learnt` is the last line that the scope uses without naming it. Each new line rests on that
    one, and so on all before it.
    """

    at: Standing
    lines: tuple[Line, ...]
    level: int = 0
    learnt: tuple[Line, ...] = ()
    indices: tuple[str, ...] = ()  # the names that the frames around it have brought in
    supposed: tuple[Assumption, ...] = ()  # by those frames
    ranges: tuple[Forall, ...] | None = ()  # of its indices, if nothing else is supposed of them
    goals: tuple[Any, ...] = ()  # as they were written, since they suggest which laws to try
    unfolding: Callable[[Line], Line] | None = None  # puts a new fact in the terms of these lines
    definitions: tuple[Line, ...] = ()  # the equations that it has taken the place of
    memo: dict[Any, Any] = field(default_factory=dict)

    @property
    def scope(self) -> Scope:
        return self.at.scope

    @property
    def setting(self) -> object:
        """Frames with one setting have the same models."""
        return self.supposed, len(self.scope.sorts)

    def remembered(self, key: Any, work: Callable[[], Any]) -> Any:
        if key not in self.memo:
            self.memo[key] = work()
        return self.memo[key]

    def scalar_gap(self, line: Line) -> Term | None:
        def work() -> Term | None:
            with tentatively():
                gap = self.scope.gap(line.fact) if isinstance(line.fact, Relation) else None
                return gap if isinstance(gap, Term) else None
            return None

        return self.remembered(line, work)

    # New frames

    def adding(self, lines: Sequence[Line]) -> Frame:
        known = self.remembered("facts", lambda: {line.fact for line in self.lines})
        new = tuple({line.fact: line for line in lines if line.fact not in known}.values())
        return replace(self, lines=self.lines + new, memo={}) if new else self

    def learning(self, line: Line) -> Frame:
        at = self.at.adding(line.fact, learn=True)
        if at.scope is self.scope or line.fact in self.scope.predicates:
            return self.adding([line])
        learnt = self.derived("evident", line.fact, [line], learn=True)
        return replace(self.adding([line]), at=at, learnt=(learnt,), memo={})

    def nested(self, at: Standing, name: str = "") -> Frame:
        """The frame of a part of a rule, which stands where the kernel says."""
        level, new = self.level + 1, sorted(at.facts - self.at.facts, key=repr)
        lines = self.lines + self.definitions + tuple(Line(fact, level=level) for fact in new)
        supposed = (*self.supposed, *new)
        indices = self.indices + (name,) * bool(name)
        return Frame(at, lines, level, self.learnt, indices, supposed, None)

    def entering(self, node: Binder | Over | Forall) -> tuple[Frame, Variable]:
        """A frame with a fresh member of a binder's range."""
        span = range_of(node)

        def work() -> tuple[Frame, Variable]:
            name = self.scope.fresh(node.index, self.scope.member_sort(span))
            inner = self.nested(self.at.entering(node, name), name)
            if self.ranges is not None:
                inner = replace(inner, ranges=(*self.ranges, Forall(name, span, FALSE)))
            return inner, Variable(name)

        return self.remembered(("entering", span), work)

    # New lines

    def derived(
        self, rule: str, fact: Assumption, premises: Sequence[Line] = (), **fields: Any
    ) -> Line:
        if rule == "evident" and isinstance(fact, Relation) and self.scope.unknowns.squares:
            premises = [*premises, *self.squares_in(self.scope.gap(fact))]
        step = Inference(rule, fact, tuple(line.fact for line in premises), **fields)
        return Line(fact, step, (*premises, *self.learnt), self.level)

    def equation(self, old: Expr, new: Expr, used: Sequence[Line]) -> Line:
        """That a term equals what some equations turn it into."""
        same = self.derived("evident", Relation("==", old, old))
        return self.derived("rewrite", Relation("==", old, new), [same, *used])

    def chained(self, goal: Relation, lines: Sequence[Line]) -> Line:
        """A goal as the sum of some relations, whose equations run from its left to its right."""
        against = call("neg", UNIT) if goal.op != "==" else UNIT
        terms = tuple(against if line.fact.op == "==" else UNIT for line in lines)
        return self.derived("combine", goal, lines, terms=terms)

    def squares_in(self, *values: Any) -> list[Line]:
        """The kernel knows a factor to be the square of a norm only once it has met that norm."""
        squares, terms = self.scope.unknowns.squares, (x for x in values if isinstance(x, Term))
        factors = (f for term in terms if len(term.num) > 2 for f, _ in term.factors()[1])
        norms = (squares.get(factor) or squares.get(-factor) for factor in factors)
        return [Line(Relation(">=", norm, NIL)) for norm in norms if norm]

    def evident(self, fact: Assumption, *premises: Line) -> Line | None:
        if fact in self.at.facts:
            return next((line for line in self.lines if line.fact == fact), Line(fact))
        holds = self.at.holds(fact, [line.fact for line in premises])
        return self.derived("evident", fact, premises) if holds else None

    def closed(
        self,
        rule: str,
        fact: Assumption,
        parts: Sequence[tuple[Frame, Line]],
        **fields: Any,
    ) -> Line:
        """A line whose rule has parts, each with its last frame and its last line."""
        inside, outside = [], []
        for frame, last in parts:
            lines = ancestry([last, *frame.learnt])
            inside.append(tuple(x.step for x in lines if x.step and x.level > self.level))
            outside += [line for line in lines if line.level <= self.level]
        step = Inference(rule, fact, parts=tuple(inside), **fields)
        return Line(fact, step, (*outside, *self.learnt), self.level)

    def generalised(self, node: Binder | Over | Forall, inner: Frame, last: Line) -> Line:
        """A line of the frame from `entering`, for every member of the range."""
        name = inner.indices[-1]
        fact = Forall(name, range_of(node), last.fact)
        if isinstance(node, Forall) and body_at(node, Variable(name)) == last.fact:
            fact = node
        return self.closed("generalise", fact, [(inner, last)], name=name)

    def law(
        self,
        name: str,
        *terms: Expr,
        premises: Sequence[Line] = (),
        prove: Callable[[Assumption], Line | None] | None = None,
    ) -> Line | None:
        """An instance of a law, if it applies. `prove` is asked for what it needs beyond that."""
        used = list(premises)
        with tentatively():
            for _ in range(4):
                facts = [line.fact for line in used]
                try:
                    fact = LAWS[name].gives(
                        Standing(self.scope, self.at.facts | set(facts)), facts, *terms
                    )
                    return self.derived(name, fact, used, terms=terms)
                except Unmet as unmet:
                    if not (prove and (line := prove(unmet.fact))):
                        return None
                    used.append(line)
                except FAULTS:
                    return None
        return None
