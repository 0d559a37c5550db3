"""Terms as their author wrote them: those that a frame mentions, and plain changes to them."""

from dataclasses import replace
from typing import Any

from lemmacheck.proofs_checks.provers.statements.lines import Frame
from lemmacheck.theory.language.likeness import as_product, factors
from lemmacheck.theory.language.tree import (
    Apply,
    Expr,
    Relation,
    children,
    free_variables,
    walk,
    with_children,
)


def terms_at_hand(frame: Frame, *heads: str) -> list[Apply]:
    """Those with some heads and no bound index, the goal's first."""

    def every() -> list[Apply]:
        facts = [
            *frame.goals,
            *(x.fact for x in frame.lines + frame.definitions if isinstance(x.fact, Relation)),
        ]
        return list(dict.fromkeys(x for fact in facts for x in walk(fact) if isinstance(x, Apply)))

    def work() -> list[Apply]:
        found = (node for node in frame.remembered("terms", every) if node.head in heads)
        return [node for node in found if free_variables(node) <= frame.scope.sorts.keys()]

    return frame.remembered(("terms", heads), work)


def replaced(node: Any, old: Expr, new: Expr) -> Any:
    """With one term in the place of another, wherever it is written."""
    if node == old:
        return new
    return with_children(node, [replaced(part, old, new) for part in children(node)])


def rising(relation: Relation) -> Relation:
    """An inequality with its smaller side on the left."""
    if relation.op in (">", ">="):
        return Relation(relation.op.replace(">", "<"), relation.right, relation.left)
    return relation


def multiplicands(node: Expr) -> list[Expr]:
    """The factors of a product, with its reciprocal for each divisor."""
    return [as_product([factor]) for factor in factors(node)]


def aiming_at(frame: Frame, *goals: Any) -> Frame:
    """The frame with a goal's terms at hand."""
    new = tuple(goal for goal in goals if goal not in frame.goals)
    return replace(frame, goals=new + frame.goals, memo={}) if new else frame
