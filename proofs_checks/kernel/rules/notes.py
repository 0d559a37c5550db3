"""The notes of format 2: what a step was about when it was written.

A sign test that sees more drops factors from a goal, leaves out facts, and narrows ranges. With
its notes, a step is still applied to what it was made for. A note is checked, and never believed.
"""

from typing import Any

from flint import fmpq

from lemmacheck.proofs_checks.kernel.normal_forms.normaliser import CONVERGES, Goal, Normaliser
from lemmacheck.proofs_checks.kernel.polynomials.arithmetic import Condition
from lemmacheck.proofs_checks.kernel.rules.algebra import polynomial_problem
from lemmacheck.proofs_checks.kernel.rules.analysis import Enclosure
from lemmacheck.proofs_checks.kernel.rules.logic import Step
from lemmacheck.proofs_checks.kernel.terms.formulas import from_term
from lemmacheck.proofs_checks.kernel.terms.quotients import of


def with_notes(goal: Goal, step: Step) -> Step:
    """A step that proves a goal, as a certificate keeps it."""
    if goal.relation == CONVERGES:
        return step
    if step["rule"] in ("polynomial", "solver"):
        facts, target, gens = polynomial_problem(goal, step["using"])
        unknowns = [from_term(of(atom, fmpq(1, order))) for atom, order in gens]
        given = list(map(_written, facts))
        return step | {"problem": {"unknowns": unknowns, "given": given, "shown": _written(target)}}
    notes: Step = {"proves": [from_term(goal.term), goal.relation]}
    if step["rule"] == "contradict":
        denied = goal.context.facts[step["fact"]]
        notes["denies"] = [from_term(denied.term), denied.relation]
    if step["rule"] == "boxes":
        notes["box"] = {x: list(map(str, ends)) for x, ends in Enclosure(goal).whole_box().items()}
    return step | notes


def _written(condition: Condition) -> list[Any]:
    p, relation = condition
    return [{" ".join(map(str, powers)): str(c) for powers, c in p.terms()}, relation]


def as_noted(goal: Goal, step: Step) -> Goal:
    """The goal as the step noted it, if that says the same here. Otherwise the goal as it is."""
    if "proves" not in step or step["proves"] == [from_term(goal.term), goal.relation]:
        return goal
    normaliser, (formula, relation) = Normaliser(goal.context), step["proves"]
    if goal.relation == CONVERGES or relation not in (">", ">=", "==", "!="):
        return goal
    term, simplify = normaliser.read(formula), goal.context.simplify
    same = not normaliser.goals and simplify(term, relation) == simplify(goal.term, goal.relation)
    return Goal(goal.context, term, relation) if same else goal
