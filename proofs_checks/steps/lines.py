"""A link of a display with its role, and the facts near enough to be worth a look."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from lemmacheck.proofs_checks.steps.facts import Fact, Step
from lemmacheck.theory.documents.tree import Display, Link

Role = Literal["claim", "definition", "hypothesis", "goal"]
RECENT = 10  # lines of the same proof, whatever they speak of
RELATED = 24  # other facts, by the names that they share
DEFINITIONS = 16
BOUNDS = 30
CITED = 40


@dataclass(eq=False)
class Line:
    """A displayed link. It has a `step` if it is a claim that was read, and else a `reason`."""

    number: int
    display: Display
    link: Link
    role: Role = "claim"
    step: Step | None = None
    reason: str = "the sentence around it was not understood"
    within: int | None = None  # the key of the statement in which, or in whose proof, it stands
    concludes: bool = False  # it stands in that statement itself
    otherwise: Role | None = None  # the role of a claim that is one only if it follows


def near(
    names: frozenset[str], facts: Sequence[Fact], recent: Sequence[Fact], cited: Sequence[Fact]
) -> list[Fact]:
    """The facts that may bear on a link with these names, in their order."""
    cited = cited[-CITED:]
    chosen, latest_first = {*recent, *cited}, facts[::-1]
    definitions = [fact for fact in latest_first if fact.defined]
    small = [fact for fact in latest_first if fact.is_small]

    def unfolded(wanted: frozenset[str], rounds: int) -> frozenset[str]:
        for _ in range(rounds):
            found = [f for f in definitions if f.defined and f.defined[0] in wanted][:DEFINITIONS]
            chosen.update(found)
            wanted = wanted.union(*(fact.fixed_names for fact in found))
        return wanted

    behind = unfolded(names, 1)
    wanted = unfolded(behind.union(*(fact.names for fact in [*recent[:2], *cited[:8]])), 2)
    others = [f for f in latest_first if f not in chosen and not f.is_small]
    chosen.update(_most_related(others, names, behind))
    asked = {guard.fixed_names for fact in chosen for guard in fact.guards if guard.fixed_names}
    settling = [f for f in others if f.kind != "lemma" and f.fixed_names in asked]
    chosen.update(settling[:DEFINITIONS])
    wanted = wanted.union(*asked)
    wanted = wanted.union(*(fact.names for fact in small if fact.names & wanted))
    bounds = list({f.says: f for f in small[::-1] if f.names & wanted}.values())[::-1]
    chosen.update(
        sorted(bounds, key=lambda f: (not f.names <= names, not f.names & names))[:BOUNDS]
    )
    chosen.update([fact for fact in small if getattr(fact.says, "trait", "") == "optimal"][:1])
    return [fact for fact in dict.fromkeys([*facts, *cited]) if fact in chosen]


def _most_related(facts: list[Fact], names: frozenset[str], behind: frozenset[str]) -> list[Fact]:
    """Rare names count most, and those that only stand `behind` a definition count half."""
    sharing = [fact for fact in facts if fact.fixed_names & behind or not fact.fixed_names]
    counts = Counter(name for fact in sharing for name in fact.names & behind)
    weights = {name: (1 if name in names else 0.5) / count**0.5 for name, count in counts.items()}

    def relevance(fact: Fact) -> float:
        shared = sum(weights[name] for name in sorted(fact.names & behind))
        return shared / (2 + len(fact.fixed_names - behind))

    return sorted(sharing, key=relevance, reverse=True)[:RELATED]
