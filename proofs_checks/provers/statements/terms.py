"""The terms that the facts and goals of a frame mention, as their author wrote them."""

from dataclasses import replace
from typing import Any

from lemmacheck.proofs_checks.provers.statements.lines import Frame
from lemmacheck.theory.language.tree import Apply, Relation, free_variables, walk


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


def aiming_at(frame: Frame, *goals: Any) -> Frame:
    """The frame with a goal's terms at hand."""
    new = tuple(goal for goal in goals if goal not in frame.goals)
    return replace(frame, goals=new + frame.goals, memo={}) if new else frame
