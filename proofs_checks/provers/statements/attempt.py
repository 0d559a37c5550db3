"""Proving one statement, round by round. The kernel replays a proof before it is returned."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from lemmacheck.proofs_checks.counterexamples.models.probe import ModelProbe
from lemmacheck.proofs_checks.kernel import (
    FALSE,
    Inference,
    Rejected,
    assumed,
    is_rate,
    opening,
    read_step,
    replay_statement,
    start,
    statement_certificate,
)
from lemmacheck.proofs_checks.provers.attempt import Proof
from lemmacheck.proofs_checks.provers.statements.goals import METHODS
from lemmacheck.proofs_checks.provers.statements.lines import Frame, Line, ancestry, tentatively
from lemmacheck.proofs_checks.provers.statements.narration import every_step, method_name, narrate
from lemmacheck.proofs_checks.provers.statements.pruning import fewest, resting_on
from lemmacheck.proofs_checks.provers.statements.rates import prove_rate
from lemmacheck.proofs_checks.provers.statements.screening import Models, Screen
from lemmacheck.proofs_checks.provers.statements.search import Allowance, OutOfTime, Search
from lemmacheck.theory.language.statement import Statement
from lemmacheck.theory.language.tree import Forall
from lemmacheck.theory.language.writing import UNIT, literal

# For each effort: the gaps that one elimination may open, and that a whole goal may.
ROUNDS = ((12, 24), (30, 120), (90, 500), (270, 2000), (800, 8000))


def prove_statement(
    statement: Statement,
    *,
    timeout: float,
    effort: int = 4,
    least: int = 0,
    probe: ModelProbe | None = None,
) -> Proof | None:
    """A proof, if the rounds from `least` to `effort` find one in time. Round 0 is a quick look.

    `probe` has models of the statement's assumptions, if the caller has built some.
    """
    deadline = time.monotonic() + timeout
    if not is_rate(statement):
        return _attempt(statement, deadline, effort, vacuous=False, least=least, probe=probe)
    with tentatively():
        return prove_rate(statement, deadline, effort, partial(_attempt, vacuous=False))
    return None


def contradiction(statement: Statement, *, timeout: float, effort: int = 1) -> Proof | None:
    """A proof that the assumptions have no solution."""
    return _attempt(statement, time.monotonic() + timeout, effort, vacuous=True)


def _attempt(
    whole: Statement,
    deadline: float,
    effort: int,
    *,
    vacuous: bool,
    least: int = 0,
    probe: ModelProbe | None = None,
) -> Proof | None:
    with suppress(OutOfTime), tentatively():
        statement, goals = opening(whole, vacuous)
        facts = assumed(statement)
        first = Frame(start(statement, facts), tuple(map(Line, facts)))
        screen, built = Screen(first.scope.unknowns), dict[object, Models]()
        for level, (width, gaps) in enumerate(ROUNDS[least : effort + 1], least):
            search = Search(METHODS, screen, statement, built, deadline, Allowance(gaps))
            search = replace(search, effort=level, width=width, probe=probe)
            steps = steps_to(search, first, goals, whole, vacuous)
            if steps is not None and (proof := _replayed(whole, steps, goals, vacuous)):
                return proof
    return None


def steps_to(
    search: Search, frame: Frame, goals: Sequence[Any], statement: Statement, vacuous: bool
) -> list[Inference] | None:
    """Each goal in turn. What makes a link defined is learnt, for the sake of its normal form."""
    lines, gaps = [], search.allowance.left
    for goal in goals:
        if frame.at.holds(goal):
            continue
        search = replace(search, allowance=Allowance(gaps))
        if not (line := refute_facts(search, frame) if vacuous else search.prove(frame, goal)):
            return None
        lines.append(line)
        if goal not in statement.links:
            frame = frame.adding([line]) if isinstance(goal, Forall) else frame.learning(line)
    return [line.step for line in ancestry([*lines, *frame.learnt]) if line.step]


def refute_facts(search: Search, frame: Frame) -> Line | None:
    """0 > 0, from one fact at hand and a proof of its opposite from the others."""
    for line in frame.lines:
        gap = frame.scalar_gap(line)
        if gap is not None and line.fact.op != "!=" and not frame.scope.always.shows(gap, ">="):
            for side in (1, -1) if line.fact.op == "==" else (1,):
                others = replace(
                    frame, lines=tuple(x for x in frame.lines if x is not line), memo={}
                )
                relation = ">=" if line.fact.op in ("<", ">") else ">"
                if found := search.prove_gap(others, -gap * side, relation):
                    return frame.derived(
                        "combine", FALSE, [line, found], terms=(literal(side), UNIT)
                    )
    return None


def _trusts(statement: Statement, steps: Sequence[Inference], vacuous: bool) -> list[str] | None:
    try:
        return replay_statement(statement, statement_certificate(steps), vacuous=vacuous)
    except Rejected:
        return None


def _replayed(
    statement: Statement, found: Sequence[Inference], goals: Sequence[Any], vacuous: bool
) -> Proof | None:
    """The proof without the background that it learnt, if it stands so, and otherwise with it."""
    bare = resting_on(found, set(goals), lambda step: step.fact in goals)
    for steps in (
        (bare, found) if len(list(every_step(bare))) < len(list(every_step(found))) else (found,)
    ):
        if (trusts := _trusts(statement, steps, vacuous)) is not None:
            links = goals if vacuous else statement.links
            text = narrate(steps, links, statement)
            return Proof(method_name(steps), text, trusts, statement_certificate(steps))
    return None


def _needed_for_rate(statement: Statement, proof: Proof) -> Statement:
    def assuming(chosen: Sequence[Any]) -> Statement:
        return replace(
            statement, assumptions=tuple(x for x in statement.assumptions if x in chosen)
        )

    def suffices(chosen: Sequence[Any]) -> bool:
        with tentatively():
            return replay_statement(assuming(chosen), proof.certificate) == proof.trusts
        return False

    return assuming(fewest(statement.assumptions, suffices))


def needed(statement: Statement, proof: Proof) -> tuple[Statement, Proof]:
    """The statement with only the assumptions that a proof needs, and the proof of that."""
    if is_rate(statement):
        return _needed_for_rate(statement, proof), proof
    steps = [read_step(step) for step in proof.certificate["steps"]]
    statement, goals = opening(statement, False)
    learnt = list(dict.fromkeys(step.fact for step in every_step(steps) if step.learn))

    def pruned(kept: Sequence[Any]) -> tuple[Inference, ...]:
        return resting_on(steps, set(goals), lambda step: step.fact in kept)

    if learnt:
        learnt = fewest(learnt, lambda kept: _trusts(statement, pruned(kept), False) is not None)
    final = pruned(learnt)
    named = {premise for step in every_step(final) for premise in step.premises}

    def assuming(chosen: Sequence[Any]) -> Statement:
        kept = (x for x in statement.assumptions if x in named or x in chosen)
        return replace(statement, assumptions=tuple(kept))

    unnamed = [fact for fact in statement.assumptions if fact not in named]
    smaller = assuming(fewest(unnamed, lambda x: _trusts(assuming(x), final, False) is not None))
    trusts = _trusts(smaller, final, False)
    if trusts is None:
        return statement, proof
    return smaller, replace(proof, trusts=trusts, certificate=statement_certificate(final))
