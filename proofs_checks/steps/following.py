"""Whether a link follows: alone, from a few facts, from more, and last by the long search."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lemmacheck.proofs_checks.counterexamples.models.probe import ModelProbe
from lemmacheck.proofs_checks.kernel import Rejected, proved, replay_statement
from lemmacheck.proofs_checks.provers.attempt import Proof
from lemmacheck.proofs_checks.provers.statements import contradiction, prove_statement
from lemmacheck.proofs_checks.steps.choosing import choose, is_short_bound, is_total
from lemmacheck.proofs_checks.steps.facts import (
    Content,
    Goal,
    Property,
    Step,
    content_text,
    names_in,
)
from lemmacheck.proofs_checks.steps.guards import Guards
from lemmacheck.proofs_checks.steps.instances import merged
from lemmacheck.proofs_checks.steps.premises import Premise, statement_of, with_support
from lemmacheck.proofs_checks.steps.searches import Searches
from lemmacheck.proofs_checks.steps.suppositions import (
    definedness,
    exponential_series,
    forward_ranges,
    on_chance,
    ordered_matrices,
    positive_letters,
    square_roots,
)
from lemmacheck.proofs_checks.steps.terms import ZERO, terms
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.printing import claim_fields, to_plain
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.statement import Statement, as_claim
from lemmacheck.theory.language.tree import Relation, free_variables

Fields = dict[str, Any]
FEW = 3
# Times the limit: for all tries, for one alone and one from facts, and for a mere glance.
LONGEST, ALONE, FROM_FACTS, GLANCE = 1.3, 0.6, 0.9, 0.3
GROWING = (1, 2, FEW, 5, 7)
MODELS = 4
QUICK_SECONDS = 0.5  # a limit that the cheap methods seldom come near
_EVENT = "the event on which a line that it uses holds has occurred"


@dataclass
class Trial:
    """One reading of a link, with the facts that were chosen for it, the likeliest first."""

    step: Step
    goal: Goal
    seed: int = 0
    searches: Searches = field(default_factory=Searches)
    plausible: bool = False  # it held in every model of its facts, so time may have been short
    contradictory: bool = False  # it followed only from facts that contradict one another
    _chosen: list[Premise] | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        self.guards = Guards(self.step, self.goal)
        self._premises: dict[tuple[int, Relation], list[Premise]] = {}
        self._probes: dict[tuple[Premise, ...], ModelProbe] = {}

    @property
    def chosen(self) -> list[Premise]:
        if self._chosen is None:
            found = choose(self.step, self.goal, self.guards.admit)
            self._chosen = [self.guards.premises[one] for one in found]
        return self._chosen

    def premises(self, count: int | None = None, link: Relation | None = None) -> list[Premise]:
        """The first few facts, the bounds on their terms, and what may be supposed.

        `link` stands in for the link itself, as a repair does.
        """
        link = link or self.goal.relation
        facts = [] if count == 0 else self.chosen[:count]
        if (key := (len(facts), link)) not in self._premises:
            self._premises[key] = self._around(link, facts)
        return list(self._premises[key])

    def _around(self, link: Relation, facts: list[Premise]) -> list[Premise]:
        in_play = terms(link).union(*(terms(one.says) for one in facts))
        later = self.chosen[len(facts) :] if facts else []
        facts = facts + [x for x in later if is_short_bound(x.says) and terms(x.says) <= in_play]
        facts += [x for x in later if is_total(x.says, link)]
        said = [one.says for one in facts if not isinstance(one.says, Property)]
        names = set(free_variables(link)).union(*map(names_in, said))
        known = merged(self.goal.sorts, *(one.sorts for one in facts))
        found = [*facts, *(one for one in self.guards.ambient(names) if _agrees(one, known))]
        sorts = merged(self.goal.sorts, *(one.sorts for one in found))
        supposed = positive_letters(self.step, link, said, sorts)
        supposed += on_chance(self.step, [link, *said], sorts, self.goal.guessed)
        supposed += self.goal.laws
        supposed += forward_ranges([link]) + square_roots([link, *said], sorts)
        supposed += exponential_series([link, *said])
        kinds = [Premise(kind) for kind in ordered_matrices(self.step, [link, *said], sorts)]
        found += [one for one in dict.fromkeys(kinds) if one.says not in {x.says for x in found}]
        supposed += definedness(statement_of(link, sorts, found))
        stated = {one.says for one in found} | {link}
        return [*found, *(Premise(says) for says in dict.fromkeys(supposed) if says not in stated)]

    def statement(self, premises: Sequence[Premise], link: Relation | None = None) -> Statement:
        return statement_of(link or self.goal.relation, self.goal.sorts, premises)

    def search(self, seconds: float) -> Fields | None:
        """Alone, and then from as few of its facts as leave no model in which it fails."""
        end = time.monotonic() + LONGEST * seconds

        def attempt(premises: list[Premise], share: float) -> Fields | None:
            """Where no model supports the link, a long search has next to no chance."""
            share = share if self.probe(premises).test(self.goal.relation).holds else GLANCE
            left, effort = min(seconds * share, end - time.monotonic()), int(share > GLANCE)
            return self.attempt(premises, None, left, effort=effort) if left > 0 else None

        alone = self.premises(0)
        if self._may_follow(alone) and (found := attempt(alone, ALONE)):
            return found
        if not self.chosen or not self._may_follow(every := self.premises()):
            return None
        counts = (count for count in GROWING if count < len(self.chosen))
        fewest = next(filter(self._may_follow, map(self.premises, counts)), every)
        start = time.monotonic()
        if (found := attempt(fewest, FROM_FACTS)) or fewest == every:
            return found
        is_slow = time.monotonic() - start >= GLANCE * seconds  # and more facts make it slower
        return attempt(every, GLANCE) if self.plausible or not is_slow else None

    def probe(self, premises: list[Premise]) -> ModelProbe:
        """Models of some premises. They are kept, since the search for a slip needs them again."""
        if (key := tuple(premises)) not in self._probes:
            self._probes[key] = ModelProbe(self.statement(premises), seed=self.seed, models=MODELS)
        return self._probes[key]

    def _may_follow(self, premises: list[Premise]) -> bool:
        probe, link = self.probe(premises), self.goal.relation
        tested = probe.test(link)
        if tested.holds and probe.can_fail(link):
            return False
        self.plausible |= tested.holds
        return not tested.fails

    def attempt(
        self, premises: list[Premise], link: Relation | None, seconds: float, *, effort: int
    ) -> Fields | None:
        statement = self.statement(premises, link)
        probe = self._probes.get(tuple(premises))
        if probe and probe.models:  # a search draws more of their values, the longer it runs
            del self._probes[tuple(premises)]
        found = self.searches.prove(statement, seconds, effort, probe)
        if found is None:
            return None
        smaller, proof = found
        used = self._used(premises, link, smaller, proof)
        defining = self._defining(used)
        bounds = self.guards.ambient(set().union(*(names_in(x.says) for x in (*used, *defining))))
        around = self.statement([*with_support(used), *bounds, *defining], link)
        if around.assumptions and (self._is_absurd(around) or self._is_void(used, smaller)):
            self.contradictory = True
            return None
        return self._evidence(used, link, proof)

    def _used(
        self, premises: list[Premise], link: Relation | None, statement: Statement, proof: Proof
    ) -> list[Premise]:
        """Only what the certificate needs. A class in words is needed if it fails without it."""
        kept = statement.assumptions
        used = [one for one in premises if isinstance(one.says, Property) or one.says in kept]
        for one in [one for one in used if isinstance(one.says, Property)]:
            rest = [other for other in used if other is not one]
            try:
                if (smaller := self.statement(rest, link)) != self.statement(used, link):
                    replay_statement(smaller, proof.certificate)
                used = rest
            except (Rejected, InputError):
                continue
        return used

    def _defining(self, used: list[Premise]) -> list[Premise]:
        """The definitions of the letters of which something is supposed."""
        names = set().union(*(names_in(one.says) for one in used if one.place is None))
        plain = [fact for fact in self.guards.plain if fact.is_bound and not fact.general]
        return [self.guards.premise(f) for f in plain if f.defined and f.defined[0] in names]

    def _is_absurd(self, statement: Statement) -> bool:
        if ModelProbe(statement, seed=self.seed, models=1).models:
            return False
        return contradiction(statement, timeout=QUICK_SECONDS) is not None

    def _is_void(self, used: list[Premise], statement: Statement) -> bool:
        """Whether two equations give this one only by making it 0, as `u = v` and `u = 7v` do."""
        (link,) = statement.links
        facts = [self.step.facts[one.place] for one in used if one.place is not None]
        equations = [fact for fact in facts if getattr(fact.says, "op", "") == "=="]
        if link.op != "==" or len(equations) < 2 or not any(fact.sources for fact in equations):
            return False
        if ZERO in (link.left, link.right) or ZERO in (
            getattr(f.says, "right", None) for f in equations
        ):
            return False
        void = replace(statement, links=(Relation("==", link.left, ZERO),))
        return prove_statement(void, timeout=QUICK_SECONDS, effort=0) is not None

    def _evidence(self, used: list[Premise], link: Relation | None, proof: Proof) -> Fields | None:
        statement = self.statement(used, link)
        claim = as_claim(statement) or statement
        try:
            fields = proved(claim, proof.certificate, None, method=proof.method, steps=proof.steps)
        except Rejected:
            return None
        everything = with_support(used)
        given = [
            {"fact": one.place, "statement": content_text(one.says, one.sorts)}
            for one in everything
            if one.place is not None
        ]
        provided = [*self.goal.supposed, *(text for one in everything for text in one.caveats)]
        provided += [
            _supposed(one.says, statement.sorts) for one in everything if one.place is None
        ]
        likely = any(self.step.facts[one.place].likely for one in used if one.place is not None)
        provided += [_EVENT] * (likely and not self.step.likely)
        return (
            fields | claim_fields(claim) | {"given": given, "provided": [*dict.fromkeys(provided)]}
        )


def _supposed(says: Content, sorts: Mapping[str, Sort]) -> str:
    """The kernel asks that a term has a value by equating it with itself."""
    if isinstance(says, Relation) and says.op == "==" and says.left == says.right:
        return f"{to_plain(says.left, sorts)} is defined"
    return content_text(says, sorts)


def _agrees(premise: Premise, sorts: Mapping[str, Sort]) -> bool:
    """Whether its letters are the same kind of thing here. One may be a number elsewhere."""
    shared = (name for name in premise.sorts if name in sorts)
    return all(type(premise.sorts[name]) is type(sorts[name]) for name in shared)


def follow(
    step: Step, seconds: float, seed: int, searches: Searches | None = None
) -> tuple[Fields | None, list[Trial]]:
    """The keywords of a proved result or None, and a trial for each reading."""
    trials = [Trial(step, goal, seed, searches or Searches()) for goal in step.goals]
    for trial in trials:
        if not trial.goal.strained and (found := trial.search(seconds)):
            if len(trials) > 1:
                found["note"] = "it can be bracketed in several ways, and follows as shown"
            return found, trials
    return None, trials
