"""A condition may have a quantifier of its own: `if a[t] <= 1 for all t, then ...`."""

from __future__ import annotations

import re
from dataclasses import replace

from lemmacheck.proofs_checks.steps.generality import generalised, indices_of
from lemmacheck.proofs_checks.steps.scopes import Scope, is_range
from lemmacheck.proofs_checks.steps.wording import Said, Wording
from lemmacheck.theory.documents.prose.roles import CONDITIONS, Phrase

_AFTER = re.compile(r"(holds? |is satisfied )?(, )?for( (all|any|every|each))?( [a-z]+){0,2}")


def quantify(
    found: list[Phrase], said: dict[Phrase, Said], scope: Scope, wording: Wording, *, stated: bool
) -> list[Phrase]:
    """Make such conditions general. Returns the phrases without the ranges that they took.

    Where something is `stated`, an index that its conclusion lacks needs no `for all`.
    """
    taken: list[Phrase] = []
    for place, phrase in enumerate(found):
        own = said[phrase]
        if phrase.use not in CONDITIONS or phrase in taken or all(map(is_range, own.facts)):
            continue
        names = frozenset[str]().union(*(fact.names for fact in own.facts))
        ranges = [one for one in _beside(found, place) if names.intersection(said[one].names)]
        limits = [said[one] for one in ranges]
        for link in phrase.slot.links[-1:]:
            limits += [wording.text(tex, "hypothesis", link) for tex in link.conditions]
        letters = {name for one in limits for name in one.names}
        if not letters and not (stated and _is_hidden(phrase, found, said, wording)):
            continue
        guards = tuple(fact for one in limits for fact in one.facts)
        facts = [
            generalised(
                replace(fact, guards=guards),
                scope,
                wording.notation.defined_from,
                ranged=letters,
                universal=letters,
            )
            for fact in own.facts
        ]
        general = {name for fact in facts for name in fact.general}
        if general >= letters & names:
            facts = [replace(fact, quantified=True) for fact in facts]
            rest = [name for name in own.names if name not in general]
            failed = own.failed or any(one.failed for one in limits)
            said[phrase] = replace(own, facts=facts, names=rest, failed=failed)
            taken += ranges
    for phrase in found:
        phrase.conditions = [one for one in phrase.conditions if one not in taken]
    return [phrase for phrase in found if phrase not in taken]


def _beside(found: list[Phrase], place: int) -> list[Phrase]:
    """The ranges that come straight after a condition, or between `if` and it."""
    after: list[Phrase] = []
    for one in found[place + 1 :]:
        goes_on = after and one.before in (",", "and", ", and")
        if one.use != "for" or not (goes_on or _AFTER.fullmatch(one.before)):
            break
        after.append(one)
    if after and after[0].before.startswith(",") and re.match(r"[,:]", after[-1].after):
        after = []  # `if a, for all t, b`
    before = found[place - 1] if place else None
    inside = before and before.use == "for" and re.search(r"\bif( ,)? for\b", before.before)
    return [*filter(None, [before if inside else None]), *after]


def _is_hidden(
    condition: Phrase, found: list[Phrase], said: dict[Phrase, Said], wording: Wording
) -> bool:
    """Whether it has indices, and nothing else in its sentence speaks of them."""
    letters = set().union(*map(indices_of, said[condition].facts))
    governed = [wording.slot(one.slot, "line") for one in found if condition in one.conditions]
    others = [said[one] for one in found if one.use == "for" and one is not condition]
    spoken = {name for one in governed for fact in one.facts for name in fact.names}
    spoken.update(name for one in others for name in one.names)
    return (
        bool(letters and governed) and not any(g.failed for g in governed) and not letters & spoken
    )
