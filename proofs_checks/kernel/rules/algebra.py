"""The rules that take each atom as an unknown, and so leave a problem about polynomials.

What follows for all real values of the unknowns follows for the values of the atoms.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from flint import fmpq_mpoly

from lemmacheck.proofs_checks.kernel.errors import Rejected, require
from lemmacheck.proofs_checks.kernel.normal_forms.normaliser import Goal, Normaliser
from lemmacheck.proofs_checks.kernel.polynomials import positivstellensatz
from lemmacheck.proofs_checks.kernel.polynomials.arithmetic import SIGNS, Condition, Meter
from lemmacheck.proofs_checks.kernel.polynomials.real_algebra import z3_implies
from lemmacheck.proofs_checks.kernel.rules.logic import Step, item
from lemmacheck.proofs_checks.kernel.signs.context import Context, Fact
from lemmacheck.proofs_checks.kernel.terms.quotients import (
    ZERO,
    Atom,
    Generator,
    Term,
    common,
    lift,
    of,
    product,
    relation,
    ring,
)

SOLVER_SECONDS = 60


def polynomial_problem(
    goal: Goal, using: list[int]
) -> tuple[list[Condition], Condition, tuple[Generator, ...]]:
    """The goal with each atom as an unknown: these facts, the atoms' own laws and their ranges."""
    context = goal.context
    facts = [item(context.facts, index) for index in using]
    terms = [goal.term, *(fact.term for fact in facts)]
    seen: set[Atom] = set()
    for term in terms:  # the list grows by what the laws mention
        for atom, order in term.gens:
            if atom not in seen and (law := relation((atom, order))):
                terms.append(law[1])
            if atom not in seen and atom.head == "floor":
                facts += _floor_facts(context, atom)
                terms += [fact.term for fact in facts[-2:]]
            seen.add(atom)
    gens = common(terms)
    conditions = [(lift(term, gens)[0], op) for term, op in facts]
    for place, gen in enumerate(gens):
        unknown = ring(len(gens)).gen(place)
        if law := relation(gen):
            top, bottom = lift(law[1], gens)
            conditions.append((unknown ** law[0] * bottom - top, "=="))
        span = context.generator_range(*gen)
        for side, end in ((1, span.low), (-1, span.high)):
            if not end.infinite:
                conditions.append(((unknown - end.value) * side, ">" if end.nudge else ">="))
    return conditions, (lift(goal.term, gens)[0], goal.relation), gens


def _floor_facts(context: Context, floor: Atom) -> list[Fact]:
    rest = floor.args[0] - of(floor)
    return [context.simplify(rest, ">="), context.tightened(context.simplify(1 - rest, ">"))]


def polynomial(goal: Goal, step: Step) -> list[Goal]:
    """A polynomial certificate shows that the facts imply the goal, whatever the unknowns are.

    Sound because each condition on the unknowns holds at the atoms' values, and the certificate's
    identities are checked in exact arithmetic.
    """
    _settle(goal, step, partial(positivstellensatz.check, certificate=step["certificate"]))
    return []


def solver(goal: Goal, step: Step) -> list[Goal]:
    """z3 finds no real values of the unknowns that meet the facts and break the goal.

    Sound because each condition on the unknowns holds at the atoms' values, and z3 is asked at
    every replay. Only z3 itself is taken on trust.
    """
    _settle(goal, step, _ask_z3)
    return []


def _ask_z3(facts: list[Condition], goal: Condition) -> None:
    answer = z3_implies(facts, goal, time.monotonic() + SOLVER_SECONDS)
    require(answer is not None, f"z3 did not confirm a step within {SOLVER_SECONDS} seconds")
    require(answer, "z3 finds that a step which names it does not follow")


def _settle(goal: Goal, step: Step, check: Callable[[list[Condition], Condition], None]) -> None:
    """Checks the problem that the goal gives today, or else the one that the step has noted."""
    try:
        require(goal.term.den.is_one(), "the goal is not a polynomial")
        using = step.get("using", list(range(len(goal.context.facts))))
        check(*polynomial_problem(goal, using)[:2])
    except Rejected as today:
        with suppress(Rejected):
            if "problem" in step:
                return check(*_noted_problem(goal, **step["problem"]))
        raise today


def _noted_problem(
    goal: Goal, unknowns: list[Step], given: list[Step], shown: Step
) -> tuple[list[Condition], Condition]:
    """At the values of `unknowns`, each given condition must be evident, and `shown` the goal."""
    normaliser, meter = Normaliser(goal.context), Meter(ring(len(unknowns)))
    values = [normaliser.read(unknown) for unknown in unknowns]
    require(not normaliser.goals, "an unknown is not seen to be defined")
    context = goal.context
    for floor in (atom for value in values for atom in value.atoms if atom.head == "floor"):
        context = context.assume_all(_floor_facts(context, floor))
    *facts, target = conditions = [(meter.read(p), op) for p, op in [*given, shown]]
    require(all(op in SIGNS for _, op in conditions), "a condition has no relation")
    known = {context.simplify(*fact) for fact in context.facts}
    for term, op in ((_at(p, values), op) for p, op in facts):
        require(context.shows(term, op) or context.simplify(term, op) in known, "no such fact")
    noted = context.simplify(_at(target[0], values), target[1])
    require(noted == context.simplify(goal.term, goal.relation), "the note is of another goal")
    return facts, target


def _at(p: fmpq_mpoly, values: list[Term]) -> Term:
    total = ZERO
    for powers, c in p.terms():
        total += product(x ** int(k) for x, k in zip(values, powers, strict=True) if k) * c
    return total
