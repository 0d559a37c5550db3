"""The search for a proof: every goal goes back to the same methods, the cheap ones first.

It is a limited-discrepancy search. Round r may spend r along each branch of the proof: on moves
that are marked as costly, and on passing over a move that looked right.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from flint import ctx

from lemmacheck.proofs_checks.kernel import CONVERGES, Goal, Rejected, Step, apply, with_notes
from lemmacheck.proofs_checks.provers.methods import (
    algebraic,
    bisection,
    both_sides,
    bounds,
    comparison,
    derivatives,
    forms,
    integers,
    integrals,
    rewriting,
    series,
    splitting,
    sums,
)
from lemmacheck.proofs_checks.provers.moves import Move, Task, candidate
from lemmacheck.proofs_checks.provers.samples import PRECISION, Samples, connected

DEPTH = 7  # of a proof in the first round
ROOT_SHARE, SUBGOAL_SHARE = 0.85, 0.4  # of what is left of a round, for any one method
LARGE = 30  # monomials; a move that leaves a goal of this size, and much grown, costs more
UNGUIDED = ("polynomial", "solver", "contradict", "rewrite")  # need no samples to steer them
ADD_FACTS = ("cases", "have", "define", "lemma", "table", "stirling", "angle-sum")
Method = Callable[[Task], Iterable[Move]]
# Each method, with how much a branch must have left to spend before the method is asked.
METHODS: list[tuple[Method, int]] = [
    (algebraic.by_cheap_certificate, 0),
    (rewriting.by_equations, 0),
    (splitting.weak_factors, 0),
    (forms.factor_by_factor, 0),
    (forms.without_slack, 0),
    (forms.known_angles, 0),
    (forms.related_logs, 0),
    (algebraic.by_certificate, 0),
    (splitting.no_point, 0),
    (integers.rounding, 0),
    (integers.name_quotient, 0),
    (splitting.relations, 0),
    (splitting.kinks, 0),
    (algebraic.by_solver, 0),
    (algebraic.by_squares, 0),
    (rewriting.by_radicals, 1),
    (sums.closed_form, 0),
    (series.from_table, 0),
    (series.partial_fractions, 0),
    (sums.recurrence, 0),
    (sums.align, 0),
    (series.against_known, 0),
    (bounds.by_facts, 0),
    (integrals.evaluate, 0),
    (series.complete_series, 0),
    (bounds.by_binomial_theorem, 1),
    (rewriting.expand_angles, 0),
    (integers.from_peak, 0),
    (both_sides.take_logs, 0),
    (both_sides.share_out, 0),
    (both_sides.exponentiate, 0),
    (both_sides.clear_root, 0),
    (integers.induct, 0),
    (bounds.by_stirling, 0),
    (rewriting.invert_lambert, 0),
    (derivatives.between_contacts, 0),
    (derivatives.from_anchor, 0),
    (bisection.evaluate, 0),
    (bisection.coarse, 0),
    (bisection.isolate, 0),
    (splitting.closed_ends, 0),
    (comparison.compare, 0),
    (comparison.first_terms, 0),
    (integrals.align, 0),
    (integrals.compare, 0),
    (derivatives.by_concavity, 0),
    (rewriting.change_variable, 0),
    (bounds.by_lemmas, 0),
    (integers.first_value, 0),
    (splitting.factor_signs, 0),
    (derivatives.split_first, 1),
    (splitting.contraposition, 1),
    (both_sides.in_facts, 1),
    (bisection.fine, 0),
    (splitting.halves, 0),
    (splitting.missing_conditions, 1),
]
FIRST_ROUND: dict[Method, int] = {bisection.fine: 2, algebraic.by_solver: 2}  # at any depth
CONVERGENCE_METHODS: list[tuple[Method, int]] = [(integrals.converge, 0), (series.converge, 0)]


@dataclass
class Node:
    """A proved goal."""

    goal: Goal
    step: Step
    children: list[Node]

    def certificate(self) -> Step:
        proofs = [child.certificate() for child in self.children]
        return {**with_notes(self.goal, self.step), "proofs": proofs}


@dataclass
class _State:
    """What is known of one goal. A method is asked once, and its moves are kept."""

    task: Task
    proof: Node | None = None
    tried: tuple[int, float] = (-1, -1)  # the round, and the most that was there to spend
    moves: dict[Method, tuple[list[Move], Iterator[Move]]] = field(default_factory=dict)


class OutOfTime(Exception):
    pass


class Portfolio:
    def __init__(self) -> None:
        self.round, self.deadline = 0, math.inf
        self._states: dict[object, _State | None] = {}
        self._path: list[Goal] = []
        self._samples: dict[object, Samples] = {}

    def run(self, goals: list[Goal], level: int, deadline: float) -> list[Node] | None:
        """One round on all the goals. Whatever it proves is remembered for the next."""
        self.round, self.deadline, self._path = level, deadline, []
        for state in filter(None, self._states.values()):
            state.tried = (-1, -1)
        try:
            with ctx.workprec(PRECISION):
                return self._prove_all(goals, Move({}), level)
        except (OutOfTime, Rejected):
            return None

    def hopeless(self, goals: list[Goal]) -> bool:
        """Whether some goal is seen to be false."""
        with ctx.workprec(PRECISION), candidate():
            return not all(map(self._state, goals))
        return True

    def _state(self, goal: Goal) -> _State | None:
        """None for a goal that fails at a sample point, or is otherwise seen to be false."""
        key = goal.context.key, goal.term, goal.relation
        if key not in self._states:
            where = goal.context.key, connected(goal.context, goal.term)
            if where not in self._samples:
                self._samples[where] = Samples(goal.context, where[1])
            samples = self._samples[where]
            new = _State(Task(goal, samples, self.deadline))
            likely = algebraic.decide_linear(goal, where[1])
            if isinstance(likely, Move):
                new.proof = Node(goal, likely.step, [])
            elif likely and goal.relation != CONVERGES:
                likely = samples.allow(goal.term, goal.relation)
            self._states[key] = new if likely else None
        state = self._states[key]
        return None if state and state.task.false else state

    def _prove_all(self, goals: list[Goal], move: Move, spare: int) -> list[Node] | None:
        proofs: list[Node] = []
        for goal in reversed(goals):  # the last is the likeliest to fail
            hint = move.aside if proofs else move.then
            proof = self._prove(goal, hint, spare)
            if proof is None:
                return None
            proofs.insert(0, proof)
        return proofs

    def _prove(self, goal: Goal, hint: Move | None, spare: int) -> Node | None:
        state = self._state(goal)
        if state is None or state.proof:
            return state.proof if state else None
        if state.tried >= (self.round, spare) or len(self._path) > DEPTH + 3 * self.round:
            return None
        state.tried = (self.round, spare)
        # A wrong turn is likeliest near the root, so little is left for below at first.
        for below in range(spare + 1):
            for move in self._choices(state, hint, spare - below):
                self._path.append(goal)
                children = self._prove_all(move.left or [], move, below)
                self._path.pop()
                if children is not None:
                    state.proof = Node(goal, move.step, children)
                    return state.proof
        return None

    def _choices(self, state: _State, hint: Move | None, spare: int) -> Iterator[Move]:
        """The viable moves that can be afforded."""
        task, passed = state.task, 0
        for move in self._moves(state, hint, spare):
            self._check_time()
            unguided = move.step["rule"] not in UNGUIDED and task.samples.empty
            cost = move.cost + unguided + min(passed, 1 + passed // 3)
            if cost > spare or not self._viable(task, move):
                continue
            circular = (self._is_open(goal, task.goal) for goal in move.left or [])
            if move.step["rule"] not in ADD_FACTS and any(circular):
                continue
            size = max((len(goal.term.num) for goal in move.left or []), default=0)
            if cost + size // max(LARGE, 3 * len(task.goal.term.num)) <= spare:
                yield move
                passed += 1
                if move.final or spare == 0:
                    return

    def _is_open(self, goal: Goal, parent: Goal) -> bool:
        """Whether a goal only restates one that it is meant to serve."""
        return any(
            (goal.term, goal.relation) == (above.term, above.relation)
            and set(goal.context.facts) >= set(above.context.facts)
            for above in (*self._path, parent)
        )

    def _viable(self, task: Task, move: Move) -> bool:
        """Whether the checker takes the step, and no goal that it leaves fails at a sample."""
        if move.left is None and not move.dead:
            move.dead = True
            with candidate():
                move.left = apply(task.goal, move.step)
                move.left = [_with_original(goal, task.goal) for goal in move.left]
                false = next((goal for goal in reversed(move.left) if not self._state(goal)), None)
                move.dead = false is not None
                if false and _is_side_condition(false, task.goal):
                    task.unmet.append(false)
        return not move.dead

    def _moves(self, state: _State, hint: Move | None, spare: int) -> Iterator[Move]:
        if hint:
            yield Move(hint.step, then=hint.then, aside=hint.aside)
        converges = state.task.goal.relation == CONVERGES
        for method, price in CONVERGENCE_METHODS if converges else METHODS:
            if state.task.false:
                return
            start = self._check_time()
            share = SUBGOAL_SHARE if self._path else ROOT_SHARE
            state.task.deadline = start + share * (self.deadline - start)
            if price <= spare and FIRST_ROUND.get(method, 0) <= self.round:
                seen, more = state.moves.setdefault(method, ([], _guarded(method, state.task)))
                yield from list(seen)
                for move in more:
                    seen.append(move)
                    yield move
                if not seen and time.monotonic() > state.task.deadline:
                    state.moves.pop(method)  # it stopped for lack of time; ask again later

    def _check_time(self) -> float:
        if (now := time.monotonic()) > self.deadline:
            raise OutOfTime
        return now


def _is_side_condition(goal: Goal, parent: Goal) -> bool:
    facts = parent.context.facts
    return goal.context.facts[: len(facts)] == facts


def _with_original(goal: Goal, parent: Goal) -> Goal:
    return replace(goal, original=parent.original) if goal.term == parent.term else goal


def _guarded(method: Method, task: Task) -> Iterator[Move]:
    with candidate():
        yield from method(task)
