"""A link of a display with its role, and the facts near enough to be worth a look."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from lemmacheck.proofs_checks.steps.facts import Fact, Property, Step
from lemmacheck.theory.documents.tree import Display, Link

Role = Literal["claim", "definition", "hypothesis", "goal"]
RECENT = 10  # lines of the same proof, whatever they speak of
RELATED = 24  # other facts, by the names that they share
DEFINITIONS = 16
BOUNDS = 24


@dataclass(eq=False)
class Line:
    """A displayed link. It has a `step` if it is a claim that was read, and else a `reason`."""

    number: int
    display: Display
    link: Link
    role: Role = "claim"
    step: Step | None = None
    reason: str = ""
    within: int | None = None  # the key of the statement in which, or in whose proof, it stands
    concludes: bool = False  # it stands in that statement itself
    otherwise: Role | None = None  # the role of a claim that is one only if it follows
    _whole: Link | None = None

    @property
    def whole(self) -> Link:
        """Its link, with a left side if it goes on from the display before it."""
        return self._whole or self.link

    def continue_from(self, before: Link) -> None:
        if not self.link.left.text and not before.doubt:
            self._whole = replace(self.link, left=before.right)


def near(
    names: frozenset[str], facts: Sequence[Fact], recent: Sequence[Fact], cited: Sequence[Fact]
) -> list[Fact]:
    """The facts that may bear on a link with these names, in their order."""
    chosen = {*recent, *cited}
    wanted = names.union(*(fact.names for fact in [*recent[:2], *cited[:8]]))
    for _ in range(2):
        defining = [f for f in reversed(facts) if f.defined and f.defined[0] in wanted]
        chosen.update(defining[:DEFINITIONS])
        wanted = wanted.union(*(fact.names - set(fact.general) for fact in defining[:DEFINITIONS]))
    small = [
        fact
        for fact in reversed(facts)
        if (fact.is_bound or isinstance(fact.says, Property)) and not fact.defined
    ]
    wanted = wanted.union(*(guard.names for fact in chosen for guard in fact.guards))
    wanted = wanted.union(*(fact.names for fact in small if fact.names & wanted))
    bounds = [fact for fact in small if fact.names & wanted]
    chosen.update(sorted(bounds, key=lambda fact: not fact.names <= names)[:BOUNDS])
    sharing = [
        fact
        for fact in reversed(facts)
        if fact not in chosen and (fact.names & names or fact.names <= set(fact.general))
    ]
    counts = Counter(name for fact in sharing for name in fact.names & names)

    def relevance(fact: Fact) -> float:
        shared = sum(counts[name] ** -0.5 for name in sorted(fact.names & names))
        return shared / (2 + len(fact.names - names - set(fact.general)))

    chosen.update(sorted(sharing, key=relevance, reverse=True)[:RELATED])
    return [fact for fact in dict.fromkeys([*facts, *cited]) if fact in chosen]
