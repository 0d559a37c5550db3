"""What its sentence adds to a formula: conditions, a chance of failing, and generality."""

from __future__ import annotations

import re
from dataclasses import replace

from lemmacheck.proofs_checks.steps import casting
from lemmacheck.proofs_checks.steps.casting import Cast, Place
from lemmacheck.proofs_checks.steps.conditions import Context, guards_of
from lemmacheck.proofs_checks.steps.facts import Fact, Property
from lemmacheck.proofs_checks.steps.generality import (
    bearing_on,
    generalised,
    indices_of,
    law_letters,
)
from lemmacheck.proofs_checks.steps.scopes import Scope, fixes_value
from lemmacheck.proofs_checks.steps.terms import averages
from lemmacheck.proofs_checks.steps.wording import DEFINING
from lemmacheck.theory.documents.notation import Notation
from lemmacheck.theory.documents.prose import cues
from lemmacheck.theory.documents.prose.sentences import SLOT
from lemmacheck.theory.language.tree import Number, Relation

_UNREAD_CONDITION = "a condition of a line that it uses, which was not read, holds here"
_CONFINED = 'what the text says with "{:.80}" holds here'


def qualified(
    fact: Fact, given: Cast, context: Context, scope: Scope, place: Place, notation: Notation
) -> Fact:
    """A fact of the right kind, under the conditions of its sentence."""
    fact = replace(fact, kind=casting.kind_of(fact, given, context, scope, place))
    kept = []
    if context.conditions:
        hidden = map(notation.defined_from, fact.names)
        depends = fact.names if fact.defined else scope.behind(fact.names).union(*hidden)
        kept = context.kept_by(fact, depends)
    guards = [*fact.guards, *guards_of(fact, kept, in_proof=place == "proof")]
    unread = any(one.said.failed for one in kept)
    likely = context.likely or cues.is_likely(context.sentence.text)
    if fact.kind == "line" and not isinstance(fact.says, Property) and not averages(fact.says):
        likely = likely or (place == "proof" and cues.holds_at_times(context.sentence))
        likely = likely or bool(scope.likely & {"", *fact.names})
    constant = len(fact.names) == 1 and context.phrase.use in ("definition", "exists")
    likely = likely and not (fact.defined or constant)
    if likely:
        scope.likely |= fact.names
    caveats = [_UNREAD_CONDITION] * unread
    if words := confinement(fact, context, place):
        caveats.append(_CONFINED.format(SLOT.sub("...", words)))
    return replace(
        fact,
        emphatic=calls_it_a_definition(context) or place in ("algorithm", "definition"),
        guards=bearing_on(fact, guards),
        caveats=(*fact.caveats, *caveats),
        likely=likely,
        setting=place == "text" and not words and _describes_setting(fact, context),
    )


def _describes_setting(fact: Fact, context: Context) -> bool:
    """A class, a range or an equation that is said in passing, and announces no result."""
    says = fact.says
    if fact.kind != "line" or context.phrase.slot.display or cues.is_of_results(context.sentence):
        return False
    if not isinstance(says, Relation):
        return True
    is_member = [link.relation for link in context.phrase.slot.links] == [r"\in"]
    return is_member or (says.op == "==" and not fixes_value(fact))


def confinement(fact: Fact, context: Context, place: Place) -> str:
    """The words that keep a fact to some situation. Naming a thing or giving a range has none."""
    if place in ("statement", "algorithm") or isinstance(fact.says, Property):
        return ""
    is_apposed = re.fullmatch("[^<]* , where ", context.lead)  # `without noise, where s = 0`
    is_stated = context.phrase.use in ("claim", "reason", "hypothesis") or is_apposed
    if not is_stated or calls_it_a_definition(context):
        return ""
    is_bound = fact.kind == "line" and getattr(fact.says, "op", "==") != "=="
    if place == "text" and is_bound and "@" in context.lead:
        return "a citation"
    return "" if cues.is_likely(context.sentence.text) else context.situation


def widened(
    fact: Fact,
    context: Context,
    scope: Scope,
    place: Place,
    notation: Notation,
    *,
    defines: bool = False,
) -> Fact:
    """What a proof supposes of one index, as an induction does, is not said of every index."""
    if isinstance(fact.says, Property):
        return fact
    described = defines or context.phrase.use == "definition"
    supposed = fact.kind == "hypothesis" and not (context.quantified or described)
    supposed &= not fact.quantified
    if place == "proof" and not fact.defined:
        if cues.uses_induction(context.sentence) or context.phrase.use == "exists" and supposed:
            scope.pinned |= indices_of(fact)
        if supposed or cues.holds_at_times(context.sentence):
            return fact
    if fact.kind == "line" and confinement(fact, context, place):
        return fact
    cases = [one.said.unread for one in context.conditions if one.use == "if"]
    law = law_letters(fact) if cues.names_a_law(context.phrase.before) else set()
    return generalised(
        fact,
        scope,
        notation.defined_from,
        ranged=context.ranged | law,
        universal=context.universal,
        fixed=set().union(*cases),
        standing=defines or (place == "text" and cues.takes_for_granted(context.sentence)),
    )


def calls_it_a_definition(context: Context) -> bool:
    signs = any(link.relation in DEFINING for link in context.phrase.slot.links)
    return signs or bool(re.search(r"\b(defin|denot)", context.sentence.text))


def is_special_value(fact: Fact) -> bool:
    """`h(q) = 0` under a condition that was not read may hold at one point only."""
    says = fact.says
    constant = isinstance(says, Relation) and isinstance(says.right, Number) and says.op == "=="
    return constant and _UNREAD_CONDITION in fact.caveats


def is_passing(facts: list[Fact], context: Context, place: Place) -> bool:
    """Whether a value is only spoken of: in a figure, or as in `the maximum is in x = b`."""
    concluded = context.phrase.use != "claim" or cues.concludes(context.phrase.before)
    valued = any(map(fixes_value, facts))
    located = context.phrase.use == "claim" and re.search(
        r"\b(is|are) (in|on)$", context.phrase.before
    )
    if located:
        return True
    return (cues.is_illustration(context.sentence) and (valued or place == "text")) or (
        valued and not concluded
    )
