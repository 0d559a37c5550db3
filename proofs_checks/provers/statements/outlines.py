"""Follows an author's outline of a proof: facts to reach in turn, and theorems to use.

Each line is a small search of its own. It starts from the last few lines, and only then from all.
"""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from lemmacheck.proofs_checks.kernel import (
    Use,
    assumed,
    conditions_of,
    derive,
    goals_of,
    instance_of,
    stage_start,
    step_json,
    tree_json,
    use_json,
)
from lemmacheck.proofs_checks.provers.statements.attempt import ROUNDS, steps_to
from lemmacheck.proofs_checks.provers.statements.goals import ADDING, BRIEF, METHODS
from lemmacheck.proofs_checks.provers.statements.instances import is_background
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, tentatively
from lemmacheck.proofs_checks.provers.statements.screening import Screen
from lemmacheck.proofs_checks.provers.statements.search import Allowance, Methods, OutOfTime, Search
from lemmacheck.theory.language.printing import to_plain
from lemmacheck.theory.language.statement import Statement
from lemmacheck.theory.language.tree import Assumption, Predicate, Relation, body_of

LOOKS = ((ADDING, 0), (BRIEF, 0), (METHODS, 0), (METHODS, 1))  # with their efforts
RECENT = 3  # lines
Outline = Sequence[Assumption | Use]


class Stuck(Exception):
    """A line of an outline was not reached. The message names it."""


def follow(
    statement: Statement, outline: Outline, theorems: Mapping[str, Statement], timeout: float
) -> list[dict[str, Any]]:
    """The stages of a certificate. Raises Stuck."""
    proof = _Progress(statement, list(assumed(statement)), time.monotonic() + timeout)
    for line in outline:
        if isinstance(line, Use):
            needs, gives = instance_of(theorems[line.theorem], line, statement.sorts)
            for need in needs:
                proof.reach(need, f", which {line.theorem} needs,")
            proof.add(use_json(line), gives)
            proof.lines.append(gives)
        else:
            scope = stage_start(statement, (), ()).scope
            for fact in (*(fact for fact, _ in conditions_of(scope, line)), line):
                proof.reach(fact)
            proof.lines.append([line])
    for goal in goals_of(statement):
        proof.reach(goal)
    return proof.stages


@dataclass
class _Progress:
    statement: Statement
    facts: list[Assumption]
    deadline: float
    stages: list[dict[str, Any]] = field(default_factory=list)
    lines: list[list[Assumption]] = field(default_factory=list)

    def add(self, stage: dict[str, Any], facts: Sequence[Assumption]) -> None:
        self.stages.append(stage)
        self.facts += facts

    def reach(self, goal: Assumption, aside: str = "") -> None:
        if goal in self.facts:
            return None
        every = list(dict.fromkeys(self.facts))
        recent = {fact for line in self.lines[-RECENT:] for fact in line}
        near = [x for x in every if x in recent or is_background(body_of(x))]
        choices = dict.fromkeys(map(tuple, (near, every)))
        with suppress(OutOfTime):
            for (methods, effort), given in product(LOOKS, choices):
                with tentatively():
                    return self.add(self._stage(given, goal, methods, effort), [goal])
        raise Stuck(f"{_text(goal, self.statement)}{aside} was not reached")

    def _stage(
        self, given: Sequence[Assumption], goal: Assumption, methods: Methods, effort: int
    ) -> dict[str, Any]:
        """Raises Rejected unless a search finds steps that the kernel accepts."""
        frame = Frame(stage_start(self.statement, given, [goal]), tuple(map(Line, given)))
        links = (goal,) if isinstance(goal, Relation) else ()
        part = Statement(links, self.statement.sorts, tuple(filter(_can_be_assumed, given)))
        (width, gaps), screen = ROUNDS[effort], Screen(frame.scope.unknowns)
        search = Search(methods, screen, part, {}, self.deadline, Allowance(gaps), effort, width)
        steps = steps_to(search, frame, [goal], part, False) or []
        at = stage_start(self.statement, given, [goal]) if steps else frame.at
        derive(at, steps, set()).need([goal])
        return {
            "given": list(map(self.facts.index, given)),
            "steps": list(map(step_json, steps)),
            "shows": [tree_json(goal)],
        }


def _can_be_assumed(fact: Assumption) -> bool:
    inner = body_of(fact)
    return not (isinstance(inner, Predicate) and inner.head in ("defined", "integrable"))


def _text(fact: Assumption, statement: Statement) -> str:
    if _can_be_assumed(fact):
        return to_plain(fact, statement.sorts)
    inner = body_of(fact)
    wanted = "a value" if inner.head == "defined" else "a finite mean"
    return f"that {to_plain(inner.args[0], statement.sorts)} has {wanted}"
