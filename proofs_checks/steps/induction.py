"""An induction hypothesis that is given in words: `suppose that the claim holds for t`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from lemmacheck.proofs_checks.steps.facts import Fact, names_in
from lemmacheck.proofs_checks.steps.scopes import Scope
from lemmacheck.proofs_checks.steps.terms import index_letters, instance, shifted
from lemmacheck.proofs_checks.steps.wording import Wording
from lemmacheck.theory.documents.prose import cues
from lemmacheck.theory.documents.prose.sentences import Sentence, Slot
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import Domain, Expr, Relation, free_variables


def hear_induction(
    sentence: Sentence, conclusions: Sequence[Fact], scope: Scope, wording: Wording
) -> None:
    """The index of an induction stands for one value, at which the conclusions are assumed."""
    number = cues.induction_index(sentence)
    if number is not None and not any(slot.display for slot in sentence.slots[:number]):
        for term, _ in wording.subjects(sentence.slots[number]):
            scope.pinned |= free_variables(term)
    if (number := cues.assumed_at(sentence)) is None:
        return
    slot = sentence.slots[number]
    value = _value(slot, wording, bounded="some" not in sentence.gaps()[number])
    if value is None:
        return
    inducted = set(scope.pinned)
    scope.pinned |= free_variables(value)
    if "induct" not in scope.words:
        return
    for fact in conclusions:
        if not isinstance(fact.says, Relation) or fact.likely:
            continue
        whole = {name for name in fact.names if fact.sorts.get(name) == Domain(True)}
        letters = whole & inducted or whole & free_variables(value) or index_letters(fact.says)
        if len(letters) == 1 and free_variables(value):
            says = instance(fact.says, dict.fromkeys(letters, value))
            counts: dict[str, Sort] = dict.fromkeys(free_variables(value), Domain(True))
            sorts = {name: (dict(fact.sorts) | counts)[name] for name in names_in(says)}
            guards = tuple(guard for guard in fact.guards if not guard.names & letters)
            assumed = replace(fact, says=says, kind="hypothesis", sorts=sorts, guards=guards)
            scope.add(replace(assumed, location=slot.location, sources=(), general=()))


def _value(slot: Slot, wording: Wording, *, bounded: bool) -> Expr | None:
    """The last index at which it is assumed: `k` in `t = k` and `s <= k`, and `t` in `t >= 1`."""
    facts = wording.slot(slot, "hypothesis").facts
    for says in (fact.says for fact in facts if isinstance(fact.says, Relation)):
        ends = says.op == "==" or (bounded and says.op in ("<=", "<"))
        if ends and free_variables(says.left) and free_variables(says.right):
            return shifted(says.right, -(says.op == "<"))
    return next((term for term, _ in wording.subjects(slot)), None)
