"""What a method of proof is given: a way to prove subgoals, and limits on the effort."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from lemmacheck.proofs_checks.counterexamples.models.probe import ModelProbe
from lemmacheck.proofs_checks.kernel import Atom, Term
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line
from lemmacheck.proofs_checks.provers.statements.lowering import facts_around, scalar_lemma
from lemmacheck.proofs_checks.provers.statements.screening import Models, Points, Screen
from lemmacheck.theory.language.statement import Statement
from lemmacheck.theory.language.tree import Assumption, Relation
from lemmacheck.theory.language.writing import NIL, gap_relation

MAX_DEPTH, MAX_EFFORT = 6, 100
SUBGOAL_COST = 2  # in gaps opened


class OutOfTime(Exception):
    pass


@dataclass
class Allowance:
    """How many more gaps may be opened. A subgoal gets a share of what its goal has left."""

    left: int
    whole: Allowance | None = None

    def spend(self, count: int = 1) -> bool:
        self.left -= count
        return (self.whole is None or self.whole.spend(count)) and self.left >= 0


@dataclass(frozen=True)
class Search:
    """`width` is how many goals one elimination may open; a subgoal gets fewer.

    `effort` is 0 for the first try, and grows with each round.
    """

    methods: Methods
    screen: Screen
    statement: Statement
    built: dict[object, Models]
    deadline: float
    allowance: Allowance
    effort: int = 0
    width: int = 6
    depth: int = 0
    inductions: int = 0  # that the goal is inside
    equating: bool = False  # the gap is to be 0, so that only equations are of use
    probe: ModelProbe | None = None  # models of the statement's assumptions, from the caller

    def tick(self) -> None:
        if time.monotonic() >= self.deadline:
            raise OutOfTime

    def prove(self, frame: Frame, goal: Assumption) -> Line | None:
        """A line of this frame whose fact is exactly the goal."""
        self.tick()
        if self.depth >= MAX_DEPTH or self.allowance.left <= 0:
            return frame.evident(goal)
        share = Allowance(self.allowance.left * (3 if self.depth < 1 else 2) // 3, self.allowance)
        width_left = max(4, self.width * 2 // 3)
        inner = replace(
            self, allowance=share, width=width_left, depth=self.depth + 1, equating=False
        )
        found, width = frame.memo.get(("goal", goal), (None, (0, 0)))
        if found is None and width < (self.effort, self.width):
            frame.memo["goal", goal] = None, (self.effort, self.width)
            gap = frame.scalar_gap(Line(goal)) if self.depth else None
            if gap is not None and self.is_false(frame, gap, gap_relation(goal)):  # type: ignore[arg-type]
                frame.memo["goal", goal] = None, (MAX_EFFORT, 0)
                return None
            share.spend(SUBGOAL_COST * bool(self.depth))
            found = self.methods.prove(inner, frame, goal)
            frame.memo["goal", goal] = found, (self.effort, self.width)
        return found

    def prove_gap(self, frame: Frame, gap: Term, relation: str = ">=") -> Line | None:
        return self.prove(frame, Relation(relation, frame.scope.tree(gap), NIL))

    def may_hold(self, frame: Frame, gap: Term) -> bool:
        """Whether `gap >= 0` holds at the sample points that meet the facts on its unknowns."""
        if gap.value is not None:
            return gap.value >= 0

        def points() -> Points:
            return self.screen.meeting(fact[:2] for fact in facts_around(frame, gap))

        return not (
            self.screen.negative(gap) & frame.remembered(("points", gap.free), points)
        ).any()

    def models(self, frame: Frame) -> Models:
        """Those of the statement's assumptions and of what the frame supposes besides."""
        if not self._is_given(frame):
            sorts = dict(frame.scope.sorts)
            del sorts[frame.scope.unknowns.unnamed]
            assumptions = (*self.statement.assumptions, *frame.supposed)
            whole = Statement(self.statement.links, sorts, assumptions)
            self.built[frame.setting] = Models.of(frame.scope.unknowns, whole)
        return self.built[frame.setting]

    def has_models(self, frame: Frame) -> bool:
        """The first round builds none, but uses those that it was given."""
        return bool(self.effort) or self._is_given(frame)

    def _is_given(self, frame: Frame) -> bool:
        """Whether there are models without building any. Those given serve inside sums too."""
        if frame.setting not in self.built and self.probe and frame.ranges is not None:
            models = Models(frame.scope.unknowns, self.probe, frame.ranges)
            if len(models.ones) or not frame.ranges:
                self.built[frame.setting] = models
        return frame.setting in self.built

    def is_false(self, frame: Frame, gap: Term, relation: str = ">=") -> bool:
        """Whether `gap relation 0` fails in a model."""
        if not self.has_models(frame):
            return False
        models = self.models(frame)
        sides = {"==": (gap, -gap), "!=": ()}.get(relation, (gap,))
        return any(models.negative(side).any() for side in sides)

    def fails(self, frame: Frame, goal: Relation) -> bool:
        """Whether a relation fails in a model, as it is written."""
        if not self.has_models(frame):
            return False
        return frame.remembered(("fails", goal), lambda: self.models(frame).fails(goal))

    def compare(self, frame: Frame, goal: Relation) -> Line | None:
        """Proves an equation, or an inequality with its smaller side on the left, part by part."""
        return self.methods.compare(self, frame, goal)

    def by_scalars(self, frame: Frame, gap: Term, relation: str = ">=") -> Line | None:
        """`gap relation 0`, if it is evident, or follows with each unknown as a mere number."""
        if frame.scope.signs.shows(gap, relation):
            return frame.derived("evident", Relation(relation, frame.scope.tree(gap), NIL))
        sides = {"==": (gap, -gap), "!=": ()}.get(relation, (gap,))
        if gap.value is not None or not all(self.may_hold(frame, side) for side in sides):
            return None
        self.tick()
        facts = facts_around(frame, gap)
        return scalar_lemma(frame, gap, relation, facts, self.effort, self.deadline)


# Facts in which an atom occurs, to eliminate it with.
Source = Callable[[Search, Frame, Atom], Iterable[Line]]
# Equations that are always worth using on a gap, each with the atom that it removes.
Simplifier = Callable[[Search, Frame, Term], Iterable[tuple[Line, Atom]]]
# A line that says `gap relation 0` or implies it by `combine`, for what elimination has left.
Finisher = Callable[[Search, Frame, Term, str], Line | None]
# A line whose fact is exactly the goal.
Tactic = Callable[[Search, Frame, Assumption], Line | None]


@dataclass(frozen=True)
class Methods:
    prove: Tactic
    compare: Callable[[Search, Frame, Relation], Line | None]
    sources: Sequence[Source]
    bounds: Sequence[Source]  # sources that give inequalities only
    simplifiers: Sequence[Simplifier]
    finishers: Sequence[Finisher]
    subgoal_finishers: Sequence[Finisher]  # slower, so tried on the first few gaps alone
