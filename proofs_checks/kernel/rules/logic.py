"""The rules of logic and algebra. Each takes a goal and a step, and returns the goals left."""

from collections.abc import Sequence
from typing import Any, TypeVar

from lemmacheck.proofs_checks.kernel.errors import Rejected, require
from lemmacheck.proofs_checks.kernel.normal_forms.normaliser import CONVERGES, Goal, Normaliser
from lemmacheck.proofs_checks.kernel.signs.context import NEGATION, Context, Fact
from lemmacheck.proofs_checks.kernel.terms.formulas import from_term
from lemmacheck.proofs_checks.kernel.terms.quotients import (
    Atom,
    Term,
    of,
)

T = TypeVar("T")
Step = dict[str, Any]


def item(items: Sequence[T], index: object) -> T:
    if type(index) is not int or not 0 <= index < len(items):
        raise Rejected("a step names a fact or a binder that is not there")
    return items[index]


def reread(goal: Goal, context: Context, values: dict[Atom, Term] | None = None) -> list[Goal]:
    """The goal and the facts in the normal form that a stronger context, or an equation, gives."""
    if context.absurd:
        return []
    renewed = context.emptied()
    for fact in context.facts:
        if values or any(atom.head != "var" for atom in fact.term.atoms):
            normaliser = Normaliser(context, values)
            term = normaliser.read(fact.term)
            fact = Fact(term, fact.relation) if normaliser.exact else fact
        renewed = renewed.assume(*fact)
    normaliser = Normaliser(renewed, values)
    term = normaliser.read(goal.term)  # which asks for the convergence of each binder in it
    return normaliser.goals if goal.relation == CONVERGES else normaliser.goal(term, goal.relation)


def cases(goal: Goal, step: Step) -> list[Goal]:
    """The goal holds where a relation does, and where it does not.

    Sound because the term is first shown to be defined, so each point falls in one of the two
    cases.
    """
    normaliser = Normaliser(goal.context)
    term = normaliser.read(step["on"])
    yes, no = (normaliser.context.assume(term, op) for op in (step["is"], NEGATION[step["is"]]))
    return normaliser.goals + reread(goal, yes) + reread(goal, no)


def have(goal: Goal, step: Step) -> list[Goal]:
    """A relation is proved first, and then used as one more fact.

    Sound because a fact that holds at every point of the context excludes none of them.
    """
    normaliser = Normaliser(goal.context)
    normaliser.need(normaliser.read(step["that"]), step["is"])
    return normaliser.goals + reread(goal, normaliser.context)


def contradict(goal: Goal, step: Step) -> list[Goal]:
    """The other facts imply that one fact is false, so no point is left.

    Sound because a point that met all the facts would meet that fact and its negation.
    """
    facts = goal.context.facts
    noted = [fact for fact in facts if [from_term(fact.term), fact.relation] == step.get("denies")]
    denied = noted[0] if noted else item(facts, step["fact"])
    others = (fact for fact in goal.context.facts if fact is not denied)
    normaliser = Normaliser(goal.context.emptied().assume_all(others))
    return normaliser.goal(normaliser.read(denied.term), NEGATION[denied.relation])


def rewrite(goal: Goal, step: Step) -> list[Goal]:
    """Replaces an atom, in the goal and in the facts, by a term that is shown to equal it.

    Sound because equals may replace equals, and the result is read anew, with its own conditions.
    """
    normaliser = Normaliser(goal.context)
    old, new = normaliser.read(step["atom"]), normaliser.read(step["as"])
    require(old.atom, "only an atom is rewritten")
    normaliser.need(old - new, "==")
    return normaliser.goals + reread(goal, normaliser.context, {old.atoms[0]: new})


def define(goal: Goal, step: Step) -> list[Goal]:
    """Gives a fresh name to a term.

    Sound because the name occurs nowhere else, so each point extends to one at which it has that
    value.
    """
    normaliser = Normaliser(goal.context)
    value = normaliser.read(step["as"])
    context = normaliser.context.declare(step["name"], normaliser.context.is_integer(value))
    context = context.assume(of(Atom("var", name=step["name"])) - value, "==")
    return [*normaliser.goals, Goal(context, goal.term, goal.relation)]


def lemma(goal: Goal, step: Step) -> list[Goal]:
    """Proves a statement about variables of its own, and then uses it at some values.

    Sound because the statement is proved from its conditions alone, for all real values, and those
    conditions are then proved at the values.
    """
    general, particular = Normaliser(Context(step["at"])), Normaliser(goal.context)
    values = {Atom("var", name=name): particular.read(value) for name, value in step["at"].items()}
    require(all(name.isidentifier() for name in step["at"]), "a variable is not a name")
    instance = Normaliser(particular.context, values)
    for condition, op in step["if"]:
        term = general.read(condition)
        general.context = general.context.assume(term, op)
        instance.need(instance.read(condition), op)
    statement = general.goal(general.read(step["that"]), step["is"])
    term = instance.read(step["that"])
    rest = Goal.of(instance.context.assume(term, step["is"]), goal.term, goal.relation)
    return [*statement, *particular.goals, *instance.goals, rest]


def summands(goal: Goal, step: Step) -> list[Goal]:
    """The term is `first` plus a rest. A strict goal needs one of the two to be strict.

    Sound because a sum of terms that are not negative is not negative, is positive if one of them
    is, and is 0 if both are.
    """
    require(goal.relation != "!=", "this rule proves an inequality or an equation")
    normaliser = Normaliser(goal.context)
    first = normaliser.read(step["first"])
    relations = [goal.relation, goal.relation]
    if goal.relation == ">":
        relations[bool(step.get("strict"))] = ">="
    rest = Goal.of(normaliser.context, goal.term - first, relations[1])
    return [*normaliser.goal(first, relations[0]), rest]


def factors(goal: Goal, step: Step) -> list[Goal]:
    """The term is a product of two that each have its sign.

    Sound because the product is checked exactly, and both signs are kept under multiplication.
    """
    require(goal.relation in (">", ">="), "this rule proves an inequality")
    normaliser = Normaliser(goal.context)
    first, second = normaliser.read(step["first"]), normaliser.read(step["second"])
    require(first * second == goal.term, "the factors do not multiply to the term")
    return normaliser.goal(first, goal.relation) + [
        Goal.of(normaliser.context, second, goal.relation)
    ]


def both_sides(goal: Goal, step: Step) -> list[Goal]:
    """With the goal as left - right, applies log, exp or a positive integer power to both.

    Sound because exp, log on positive sides and a power on sides that are not negative all rise
    strictly. In an inequality a negative right side is below the left one anyway.
    """
    normaliser, function = Normaliser(goal.context), step["apply"]
    scale, left = normaliser.read(step["over"]), normaliser.read(step["left"])
    normaliser.need(scale, ">")
    right = left - goal.term / scale
    if function in ("log", "exp"):
        gap = normaliser.apply(function, left) - normaliser.apply(function, right)
        return normaliser.goal(gap, goal.relation)
    require(type(function) is int and function > 0, "this cannot be applied to both sides")
    normaliser.need(left, ">=")
    if goal.relation not in (">", ">="):
        normaliser.need(right, ">=")
    return normaliser.goal(left**function - right**function, goal.relation)
