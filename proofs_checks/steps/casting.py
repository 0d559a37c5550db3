"""The role of a formula, from its words, its shape and what is known of its letters."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from lemmacheck.proofs_checks.steps.conditions import Context
from lemmacheck.proofs_checks.steps.facts import Fact, Kind, definiendum, unsquared
from lemmacheck.proofs_checks.steps.lines import Role
from lemmacheck.proofs_checks.steps.scopes import Scope, fixes_value, is_range
from lemmacheck.proofs_checks.steps.terms import arguments, root
from lemmacheck.proofs_checks.steps.wording import DEFINING
from lemmacheck.theory.documents.links import is_asked
from lemmacheck.theory.documents.prose import cues
from lemmacheck.theory.documents.prose.roles import CONDITIONS, Phrase, Use
from lemmacheck.theory.documents.tree import Link
from lemmacheck.theory.language.shapes import shape_of_sort
from lemmacheck.theory.language.sorts import Sequence as SequenceSort
from lemmacheck.theory.language.tree import Domain, Relation, Variable, free_variables, has_head

Place = Literal["text", "proof", "statement", "assumption", "definition", "algorithm"]
_ROLES: dict[Use, Role] = {"claim": "claim", "reason": "claim", "definition": "definition"}
_SO_THAT = re.compile(r"\b(so|such) that (<\d+> (, )?(and )?)*$")
_INPUTS = re.compile(r"\busing\b")
_SPACE = re.compile(r"\\mathbb\{[RCS]\}(\^|$)|(\\[a-z]+\{)?\\?arg")
_ROLES |= {"goal": "goal", "mention": "goal"}


class Cast(NamedTuple):
    role: Role
    otherwise: Role | None = None  # the role of a claim that is one only if it follows


def cast(
    facts: Sequence[Fact], link: Link | None, context: Context, scope: Scope, place: Place
) -> Cast:
    """`link` is None for an inline formula."""
    phrase = context.phrase
    role = _ROLES.get(phrase.use, "hypothesis")
    if link and is_asked(link):
        return Cast("goal")
    if any(one.relation in DEFINING for one in ([link] if link else phrase.slot.links)):
        return Cast("definition")
    if link and role != "goal" and _declares(link):
        return Cast("definition" if link.relation != r"\in" else "hypothesis")
    if link and link.chained:
        bounds = phrase.slot.links[0].relation not in ("=", *DEFINING)
        if role == "definition" and place == "statement" and bounds:
            return Cast("hypothesis")  # `where a is such that b <= a <= c`
        return _continued(link, role, place)
    if phrase.use == "exists" and link and place == "statement":
        role = "claim"
    if role == "claim" and place in ("assumption", "definition", "algorithm"):
        role = "hypothesis"
    if role == "claim" and place == "text" and cues.takes_for_granted(context.sentence):
        role = "hypothesis"
    if role == "claim" and place == "text" and not link and _is_count(facts, phrase):
        role = "hypothesis"
    if role == "claim" and place == "statement" and not link and _sets_the_scene(facts, context):
        role = "hypothesis"
    if phrase.use == "reason" and place == "statement" and _INPUTS.search(context.lead):
        role = "hypothesis"
    if role == "goal" or not facts or facts[0].doubt:
        return Cast(role)
    key = defined_key(facts[0], squares=role != "claim" or (place == "text" and _recurs(facts[0])))
    if key is None:
        if role == "definition":
            argued = place == "proof" or (place == "text" and link)
            return Cast("claim" if argued and not is_range(facts[0]) else "hypothesis")
        chosen = phrase.use == "hypothesis" and _SO_THAT.search(context.lead)
        tried = link and place == "proof" and (phrase.use == "exists" or chosen)
        return Cast("claim", "hypothesis") if tried else Cast(role)
    known = scope.is_defined(key, here=True)
    if link and known and (_evaluates(facts[0]) or cues.rewrites(context.lead)):
        return Cast("claim")
    if role == "claim" and place == "statement" and link and _is_subject(context):
        return Cast("definition")
    if role == "claim":
        solved = place == "proof" and context.lead.startswith("solving for")
        return Cast(role, None if known or solved else "definition")
    if phrase.use == "exists" or _is_outcome(facts[0]):
        return Cast("hypothesis")
    if role == "hypothesis" and place == "proof":
        particular = phrase.before.endswith("that") and not scope.pinned.isdisjoint(facts[0].names)
        if particular or cues.supposes(context.lead):
            return Cast(role)
    return Cast("definition")


def _recurs(fact: Fact) -> bool:
    key, says = defined_key(fact), fact.says
    return bool(
        key and key[1:] and isinstance(says, Relation) and key[0] in free_variables(says.right)
    )


def _is_count(facts: Sequence[Fact], phrase: Phrase) -> bool:
    floors = all(len(f.names) == 1 and getattr(f.says, "op", "") in (">", ">=") for f in facts)
    return bool(facts) and floors and is_range(facts[0]) and cues.counts_things(phrase.after)


def _sets_the_scene(facts: Sequence[Fact], context: Context) -> bool:
    """In `SGD, run at a step h <= 1, satisfies ...` the first formula is no conclusion."""
    slots = context.sentence.slots
    later = slots[slots.index(context.phrase.slot) + 1 :]
    named = re.search(r"\b(an?|the|any|each)( [a-z]+){1,3}$", context.phrase.before)
    if not all(isinstance(fact.says, Relation) and not fact.general for fact in facts):
        return False
    ranges = named and all(map(is_range, facts))
    scene = ranges or _is_subject(context) or any(slot.display for slot in later)
    return bool(scene) and not cues.asserts(context.lead)


def _is_subject(context: Context) -> bool:
    """Whether it is what its sentence speaks of, as in `the function $f(x) = x$ is convex`."""
    named = re.match(r"(the|an?)( [a-z]+){1,3} (<\d+> (, )?)?$", context.lead)
    return bool(named and re.match(r"(is|are|has|have|satisf\w+)\b", context.phrase.after))


def _declares(link: Link) -> bool:
    r"""`f : X \to Y`, `x \mapsto y`, `A \in R^{m \times n}` and `x \in argmin` claim nothing."""
    if link.relation == r"\in":
        return bool(_SPACE.match(link.right.text))
    return link.relation == r"\mapsto" or (link.relation == r"\to" and ":" in link.left.text)


def _continued(link: Link, role: Role, place: Place) -> Cast:
    """What is assumed or defined is often worked out further in the same chain."""
    if place in ("assumption", "algorithm") and role != "goal":
        return Cast("hypothesis")
    if role == "definition" or (role == "hypothesis" and link.relation == "="):
        return Cast("claim")
    return Cast("claim", role) if role == "hypothesis" and place == "proof" else Cast(role)


def kind_of(fact: Fact, given: Cast, context: Context, scope: Scope, place: Place) -> Kind:
    if given.role == "definition" and defined_key(fact):
        return "definition"
    if given.otherwise == "definition" and place == "text" and context.phrase.slot.display:
        key = defined_key(fact)
        recurs = key and isinstance(fact.sorts[str(key[0])], SequenceSort)
        derived = cues.infers(context.lead)
        if key and (
            not scope.is_defined(key) and (recurs or not derived) or recurs and not derived
        ):
            return "definition"
    if given.otherwise == "definition" and place == "text" and _is_new_name(fact, context, scope):
        return "definition"
    if given.role == "claim" and given.otherwise != "hypothesis":
        return "line"
    return "assumption" if place in ("assumption", "definition") else "hypothesis"


def _is_new_name(fact: Fact, context: Context, scope: Scope) -> bool:
    """`The condition number $k = L/m$ is large` defines it in passing."""
    key, phrase = defined_key(fact, squares=False), context.phrase
    named = re.search(r"\b(the|an?|its|our)( [a-z]+){1,3}$", phrase.before)
    named = named or re.search(r"\bwe (m(in|ax)imi[sz]e|optimi[sz]e)$", phrase.before)
    named = named or re.match(r"(is the|denotes?)\b", phrase.after)
    derived = cues.infers(context.lead) or phrase.before.endswith("gives")
    if not (key and named) or phrase.slot.display or derived:
        return False
    return len(fact.names) > 1 and not scope.speaks_of(str(key[0])) and not _is_outcome(fact)


def defined_key(fact: Fact, *, squares: bool = True) -> tuple[object, ...] | None:
    """What an equation would define. With `squares`, `s^2 = ...` defines `s`."""
    says = fact.says
    if not isinstance(says, Relation) or says.op != "==":
        return None
    return definiendum(unsquared(says.left) if squares else says.left)


def _evaluates(fact: Fact) -> bool:
    """Whether it gives a function's value at something, as `f(a[i]) = ...` does."""
    assert isinstance(fact.says, Relation)
    formal = all(isinstance(part, Variable) for part in arguments(fact.says.left))
    return has_head(fact.says.left, "call") and not formal


def _is_outcome(fact: Fact) -> bool:
    """`X = x` and `X = 0` speak of an event."""
    says = fact.says
    if not isinstance(says, Relation) or not isinstance(says.left, Variable):
        return False
    small = isinstance(says.right, Variable) and says.right.name == says.left.name.lower()
    return small or (fixes_value(fact) and shape_of_sort(fact.sorts[says.left.name]).random)


def oriented(facts: list[Fact], links: Sequence[Link], scope: Scope, *, names: bool) -> list[Fact]:
    """`a + b =: c` defines `c`. So does `:=`, and `=` where the words give something a name."""
    if len(facts) != len(links):
        return facts
    turned = []
    for fact, link in zip(facts, links, strict=True):
        says = fact.says
        if isinstance(says, Relation) and says.op == "==":
            other = replace(fact, says=Relation("==", says.right, says.left))
            new = (key := defined_key(other)) and not scope.speaks_of(str(key[0]))
            named = link.relation in DEFINING or (names and len(links) == 1)
            if link.relation == "=:" or (new and named and not defined_key(fact)):
                fact = other
        turned.append(fact)
    return turned


def recast_use(
    phrase: Phrase, previous: Phrase | None, facts: Sequence[Fact], scope: Scope, place: Place
) -> Use:
    """`with c = 2L` defines a letter, and in a proof `with a + b = 1` recalls something."""
    links = phrase.slot.links
    if phrase.use not in CONDITIONS or not links:
        return phrase.use
    narrows = previous and previous.use in (*CONDITIONS, "exists") and previous.use_word != "with"
    described = place == "assumption" or re.search(
        r"\b(parameter|constant|modulus)$", phrase.before
    )
    if place == "text" and _signs_a_constant(phrase, previous):
        return "hypothesis"
    if phrase.use_word == "with" and described and not narrows and links[0].relation != "=":
        return "hypothesis"
    if links[0].relation in DEFINING and phrase.use_word != "if":
        return "definition"
    if phrase.slot.display and phrase.use_word == "with" and place == "proof" and not narrows:
        return "definition" if facts and defined_key(facts[0]) else "reason"
    if not facts or links[0].relation != "=" or phrase.use_word not in ("with", "for"):
        return phrase.use
    key = defined_key(facts[0])
    free = phrase.use_word == "with" and not narrows and place in ("proof", "text")
    if key is None:
        equation = getattr(facts[0].says, "op", "") == "=="
        return "reason" if free and equation and place == "proof" else phrase.use
    says = facts[0].says
    assert isinstance(says, Relation)
    new = not scope.speaks_of(str(key[0])) or any(old.says == says for old in scope.facts)
    named = len(facts[0].names) > 1 or (phrase.trailing and place == "statement")
    built = named and root(says.right) is None
    counts = facts[0].sorts[str(key[0])] == Domain(True) or key[0] in tuple("ijkt")
    return "definition" if free or (new and built and not counts) else phrase.use


def _signs_a_constant(phrase: Phrase, previous: Phrase | None) -> bool:
    """As in `with a step h > 0` and `for all t, with G > 0`."""
    link = phrase.slot.links[0]
    ranged = previous and previous.use in CONDITIONS and previous.slot.tex
    is_new = not (ranged and link.left.text in ranged.text)
    is_sign = (link.relation, link.right.text) == (">", "0")
    return is_sign and is_new and bool(re.match(r"with an? |, with$", phrase.before))


def is_substitution(lead: str, facts: Sequence[Fact], scope: Scope) -> bool:
    """Whether `by Lemma 2 with A = B` speaks of the lemma's letter, and not of a constant here."""
    key = defined_key(facts[0]) if facts else None
    if key is None or len(key) > 1 or not cues.applies_with(lead):
        return False
    name = str(key[0])
    constant = facts[0].sorts[name] == Domain() and len(name.partition("_")[0]) > 1
    return not (constant and scope.speaks_of(name) and not scope.is_defined(key))


def harmless(facts: Sequence[Fact], spoken: Collection[str]) -> list[Fact]:
    """The substitutions for letters that do not also mean something in the sentence's claims."""
    return [fact for fact in facts if (key := defined_key(fact)) and key[0] not in spoken]
