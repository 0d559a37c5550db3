"""The parts of a statement: what it gives to its own proof, and what to other proofs."""

from __future__ import annotations

import re
from dataclasses import replace

from lemmacheck.proofs_checks.steps.claiming import Claimed
from lemmacheck.proofs_checks.steps.conditions import is_running
from lemmacheck.proofs_checks.steps.facts import Fact, Property
from lemmacheck.proofs_checks.steps.generality import generalised, indices_of
from lemmacheck.proofs_checks.steps.library import Stated
from lemmacheck.proofs_checks.steps.listening import Listener
from lemmacheck.proofs_checks.steps.scopes import Scope, is_range
from lemmacheck.proofs_checks.steps.terms import ZERO
from lemmacheck.theory.documents.notation import Notation
from lemmacheck.theory.documents.prose.sentences import Passage, Sentence
from lemmacheck.theory.documents.tree import Block, Display, Reference, plain, walk
from lemmacheck.theory.language.tree import Relation, free_variables

_UNREAD_HYPOTHESES = "what {} assumes beyond the formulas that were read holds here"


def premises_of(parts: list[Passage]) -> list[Sentence]:
    """What a statement says before a sentence that begins with `then` is assumed."""
    sentences = [part for part in parts if isinstance(part, Sentence)]
    end = next((n for n, one in enumerate(sentences) if one.words[0] == "then"), 0)
    return [one for one in sentences[:end] if not re.search(r"\b(then|we have|holds?)\b", one.text)]


def closing_display(block: Block) -> Display | None:
    """A statement's last display, unless the words after it draw a conclusion."""
    places = [n for n, node in enumerate(block.children) if isinstance(node, Display)]
    after = block.children[places[-1] + 1 :] if places else ()
    if not places or any(isinstance(node, Block) for node in after):
        return None
    last = block.children[places[-1]]
    ended = not re.search(r"\b([Tt]hen|[Ww]e have|holds?|is|are)\b|\. \w", plain(after))
    return last if ended and isinstance(last, Display) else None


def references(block: Block) -> list[str]:
    cited = (node for node, _ in walk(block.children) if isinstance(node, Reference))
    return [label for node in cited for label in node.labels]


def leave_hypotheses(listener: Listener) -> None:
    """Leave in a statement's scope what its proof may assume, and none of what it claims."""
    scope = listener.scope
    scope.facts = [f for f in scope.facts if not (f in scope.own and f.kind == "line")]
    scope.likely = set()
    first, *others = listener.conditions or listener.worded or [[]]
    for fact in first:
        if all(any(fact.says == other.says for other in rest) for rest in others):
            scope.add(fact)
    concluded = [fact.says for claimed in listener.claimed for fact in claimed.facts]
    free = set().union(*(free_variables(s) for s in concluded if not isinstance(s, Property)))
    for place, fact in enumerate(scope.facts):
        # `If a[t] <= 1 then a[t+1] <= 1` speaks of one t.
        if fact in scope.own and fact.kind == "hypothesis" and not fact.guards:
            if isinstance(fact.says, Property) or fact.quantified or is_range(fact):
                continue
            if letters := indices_of(fact) & free:
                scope.facts[place] = replace(fact, general=())
                scope.own.add(scope.facts[place])
                scope.pinned |= letters


def as_lemma(fact: Fact, claimed: Claimed, block: Block, notation: Notation) -> Fact:
    """A conclusion as other proofs see it: under its hypotheses, and general in its letters."""
    scope = claimed.scope
    guards = [
        old
        for old in scope.facts
        if (old in scope.own and old.kind in ("hypothesis", "definition"))
        or (old.kind == "hypothesis" and old.names & fact.names)
        or (old.defined and old.defined[0] in fact.names)
    ]
    linked = fact.names.union(*(old.names for old in guards if len(old.names) > 1))
    needed = [
        old
        for old in guards
        if (old.defined[0] in linked if old.defined else old.names & linked or _matters(old))
    ]
    bounds = [old for old in guards if old.is_bound and is_range(old)]
    aside = [old for old in bounds if old in scope.own and old not in needed]
    soft = [*aside, *(old for old in bounds if old not in scope.own)]
    guards = [replace(old, soft=True) if old in soft else old for old in (*needed, *aside)]
    name = f"{block.name} {block.number}".strip().capitalize()
    caveats = [_UNREAD_HYPOTHESES.format(name)] * scope.opaque_hypothesis
    lemma = replace(fact, kind="lemma", guards=tuple(guards), owner=block.key)
    lemma = replace(lemma, caveats=(*fact.caveats, *caveats))
    unread = {n for n in fact.names if notation.letter(n) in scope.unread}
    defined = {old.defined[0] for old in guards if old.defined}
    ranged = (scope.introduced | claimed.ranged) - unread - defined
    defined_from = notation.defined_from
    return generalised(lemma, scope, defined_from, ranged=ranged, universal=claimed.universal)


def _matters(hypothesis: Fact) -> bool:
    """Whether a conclusion may need it without showing its letters, as a bound on a step size."""
    if not is_range(hypothesis):
        return True
    says = hypothesis.says
    constants = [name for name in hypothesis.names if not is_running(name, hypothesis.sorts)]
    return bool(constants) and isinstance(says, Relation) and ZERO not in (says.left, says.right)


def proof_scope(stated: Stated, around: Scope) -> Scope:
    """What held at the statement, and the notation that was brought in since."""
    scope = stated.scope.copy()
    spoken = {name for fact in scope.own for name in fact.names} | scope.introduced
    earlier = set(stated.outer.facts)
    for fact in around.facts:
        if fact in earlier or fact.owner == stated.block.key:
            continue
        if (
            fact.defined
            and not scope.is_defined(fact.defined)
            and fact.defined[0] not in spoken
            or fact.kind == "lemma"
        ):
            scope.facts.append(fact)
    return scope
