"""The facts that end because the prose has moved on, though no block has closed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from lemmacheck.proofs_checks.steps.facts import Fact
from lemmacheck.proofs_checks.steps.scopes import Scope
from lemmacheck.proofs_checks.steps.terms import root
from lemmacheck.proofs_checks.steps.wording import Wording
from lemmacheck.theory.documents.prose import cues
from lemmacheck.theory.documents.prose.roles import Phrase
from lemmacheck.theory.documents.prose.sentences import Sentence, Slot
from lemmacheck.theory.documents.prose.situations import is_plain


@dataclass
class Expiry:
    scope: Scope
    wording: Wording
    confined: set[Fact] = field(default_factory=set)  # to a situation that only words describe
    _witnesses: set[str] = field(default_factory=set)  # the letters after `for some`
    _has_shown: bool = False  # whether the latest sentence has a display
    _before_case: set[Fact] | None = None  # in force where a case in words began

    def before(self, sentence: Sentence, *, has_cases: bool) -> None:
        """End what does not hold in this sentence."""
        scope = self.scope
        self._leave_situation(sentence)
        for slot in (sentence.slots[number] for number in cues.renewed(sentence)):
            scope.forget(set() if slot.links else self._names(slot))
        if scope.likely and cues.leaves_event(sentence):
            scope.drop({fact for fact in scope.facts if fact.likely and fact.kind == "line"})
        if has_cases and cues.words_a_case(sentence):
            self._change_case()
        elif cues.is_on_event(sentence):
            self._before_case = set(scope.facts)

    def of_older_witnesses(self, found: Sequence[Phrase]) -> set[Fact]:
        """`For some c`, said again, may be of another c. These earlier lines end with it."""
        slots = (phrase.slot for phrase in found if phrase.use == "exists" and phrase.trailing)
        names = set[str]().union(*map(self._names, slots))
        again, self._witnesses = names & self._witnesses, names | self._witnesses
        lines = (fact for fact in self.scope.facts if fact.kind == "line") if again else ()
        return {fact for fact in lines if again & fact.fixed_names}

    def _names(self, slot: Slot) -> set[str]:
        return {root(term) or "" for term, _ in self.wording.subjects(slot)}

    def _leave_situation(self, sentence: Sentence) -> None:
        """What is confined ends with other words, unless they lead from display to display."""
        after_display, self._has_shown = self._has_shown, any(s.display for s in sentence.slots)
        if not self.confined or (after_display and self._has_shown):
            return
        if not (cues.explains(sentence) or is_plain(sentence.text)):
            self.scope.drop(self.confined)
            self.confined = set()

    def _change_case(self) -> None:
        """The lines of a case that only words describe end where the next such case begins."""
        before, scope = self._before_case, self.scope
        if before is not None:
            scope.drop({fact for fact in scope.facts if fact.kind == "line"} - before)
        self._before_case = set(scope.facts)
