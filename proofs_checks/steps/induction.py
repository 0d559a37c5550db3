"""An induction hypothesis that is given in words: `suppose that the claim holds for t`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lemmacheck.proofs_checks.steps.facts import Fact, names_in
from lemmacheck.proofs_checks.steps.generality import indices_of
from lemmacheck.proofs_checks.steps.scopes import Scope
from lemmacheck.proofs_checks.steps.terms import instance, shifted
from lemmacheck.proofs_checks.steps.wording import Wording
from lemmacheck.theory.documents.prose import cues
from lemmacheck.theory.documents.prose.sentences import Sentence, Slot
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import Domain, Expr, Relation, Variable, free_variables


def hear_induction(
    sentence: Sentence, claims: Sequence[Fact], scope: Scope, wording: Wording
) -> None:
    """The index of an induction stands for one value, up to which the claims are assumed."""
    number = cues.induction_index(sentence)
    if number is not None and not any(slot.display for slot in sentence.slots[:number]):
        for term, _ in wording.subjects(sentence.slots[number]):
            scope.pinned |= free_variables(term)
    if (number := cues.assumed_at(sentence)) is None:
        return
    slot, inducted = sentence.slots[number], set(scope.pinned)
    last = _last(slot, wording, bounded="some" not in sentence.gaps()[number])
    if last is None or not free_variables(last[0]):
        return
    scope.pinned |= free_variables(last[0])
    for claim in claims if "induct" in scope.words else ():
        whole = {name for name in claim.names if claim.sorts.get(name) == Domain(True)}
        letters = whole & inducted or whole & free_variables(last[0]) or indices_of(claim)
        if len(letters) == 1 and isinstance(claim.says, Relation) and not claim.likely:
            for fact in _assumed(claim, letters.pop(), *last):
                scope.add(replace(fact, kind="hypothesis", location=slot.location, sources=()))


def _assumed(claim: Fact, letter: str, value: Expr, earlier: Sequence[Fact]) -> Iterator[Fact]:
    """The claim at the last index, and at all in the range of the `earlier` ones."""
    says = instance(claim.says, {letter: value})
    counts: dict[str, Sort] = dict.fromkeys(free_variables(value), Domain(True))
    sorts = {name: (dict(claim.sorts) | counts)[name] for name in names_in(says)}
    guards = tuple(g for g in claim.guards if letter not in g.names and claim.kind != "lemma")
    plain = replace(claim, guards=guards, general=(), owner=None)
    yield replace(plain, says=says, sorts=sorts)
    if earlier and letter not in counts and all(letter in fact.names for fact in earlier):
        yield replace(plain, general=(letter,), quantified=True, guards=(*guards, *earlier))


def _last(slot: Slot, wording: Wording, *, bounded: bool) -> tuple[Expr, list[Fact]] | None:
    """`k` in `t = k` and in `t <= k`, where the range comes with it; `t` in `t >= 1`."""
    facts = wording.slot(slot, "hypothesis").facts
    for says in (fact.says for fact in facts if isinstance(fact.says, Relation)):
        ends = says.op == "==" or (bounded and says.op in ("<=", "<"))
        if ends and isinstance(says.left, Variable) and free_variables(says.right):
            return shifted(says.right, -(says.op == "<")), facts * (says.op != "==")
    return next(((term, []) for term, _ in wording.subjects(slot)), None)
