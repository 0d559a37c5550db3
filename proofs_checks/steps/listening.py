"""One sentence after another changes the facts in force, and leaves its claims to be checked."""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lemmacheck.proofs_checks.steps import casting
from lemmacheck.proofs_checks.steps.casting import Cast, Place
from lemmacheck.proofs_checks.steps.chaining import brace_facts, summaries
from lemmacheck.proofs_checks.steps.claiming import Claimed, claim
from lemmacheck.proofs_checks.steps.conditions import (
    Condition,
    Context,
    Lingering,
    subjects_only,
)
from lemmacheck.proofs_checks.steps.expiry import Expiry
from lemmacheck.proofs_checks.steps.facts import LOOSE_EQUATIONS, Fact, Kind, Property
from lemmacheck.proofs_checks.steps.induction import hear_induction
from lemmacheck.proofs_checks.steps.lasting import (
    Setup,
    is_choice,
    is_only_capped,
    is_update,
    outlives_block,
    picks_a_point,
)
from lemmacheck.proofs_checks.steps.library import Library
from lemmacheck.proofs_checks.steps.lines import Line
from lemmacheck.proofs_checks.steps.optima import objective, optimality, subgradient
from lemmacheck.proofs_checks.steps.qualifying import (
    calls_it_a_definition,
    confinement,
    is_passing,
    is_special_value,
    qualified,
    widened,
)
from lemmacheck.proofs_checks.steps.quantifiers import quantify
from lemmacheck.proofs_checks.steps.scopes import Scope, fixes_value
from lemmacheck.proofs_checks.steps.wording import Said, Wording, only_subscripts
from lemmacheck.theory.documents.prose import cues, hedges
from lemmacheck.theory.documents.prose.roles import CONDITIONS, Phrase, Use, phrases
from lemmacheck.theory.documents.prose.sentences import Sentence
from lemmacheck.theory.documents.prose.traits import Trait, traits
from lemmacheck.theory.documents.tree import Display, Link

_SUPPOSING = re.compile(r"\b(suppose|assume|assuming|case|consider)\b")
_IF = re.compile(r"\bif( ,)?( moreover| in addition| further\w*| also)?( ,)?$")
_NOT_READ = "the text says something of {} that was not read"


@dataclass
class Listener:
    """Follows the prose of one block."""

    wording: Wording
    library: Library
    lines: dict[int, Line]  # by the `id` of their links
    scope: Scope
    place: Place
    within: int | None = None
    conclusions: Sequence[Fact] = ()  # of the statement that is being proved
    sets_up: Setup = ""
    closing: Display | None = None  # that with which a statement ends
    claimed: list[Claimed] = field(default_factory=list)
    lasting: list[Fact] = field(default_factory=list)  # in force after the block too
    conditions: list[list[Fact]] = field(default_factory=list)  # those of each claim
    worded: list[list[Fact]] = field(default_factory=list)  # and of each that is in words alone
    varied: set[object] = field(default_factory=set)  # what an algorithm assigns again and again
    _open: list[Claimed] = field(default_factory=list)  # those that later words may explain
    _lingering: Lingering = field(default_factory=Lingering)
    _supposed: set[Fact] = field(default_factory=set)  # hypotheses that may be those of a case
    _display: Display | None = None  # the latest

    def __post_init__(self) -> None:
        self._expiry = Expiry(self.scope, self.wording)

    def end_paragraph(self) -> None:
        """A whole value may be that of a base case, while `c = 1/2` is chosen for the proof."""
        self.stop_explaining()
        self._lingering.end()
        if self.place in ("text", "proof"):
            self.scope.retract(
                lambda fact: (
                    fact in self._supposed
                    and (self.place == "text" or (fixes_value(fact) and not is_choice(fact)))
                )
            )

    def stop_explaining(self) -> None:
        self._open = []

    def closed(self) -> list[Claimed]:
        """Hand over the claims to which no later words can add."""
        count = len(self.claimed) - len(self._open)
        done, self.claimed = self.claimed[:count], self.claimed[count:]
        return done

    def hear(self, sentence: Sentence, opening: Use = "claim") -> None:
        self._begin(sentence)
        defining, stating = self.place == "definition", self.place == "statement"
        found = phrases(sentence, opening, defining=defining, stating=stating)
        applied = self._recast(found, sentence)
        found = [phrase for phrase in found if phrase.use != "mention" or phrase not in applied]
        described: dict[int, list[Trait]] = defaultdict(list)
        for trait in traits(sentence):
            described[id(sentence.slots[trait.subject])].append(trait)
        said = {p: self._read(p, sentence, described[id(p.slot)]) for p in found}
        found = quantify(found, said, self.scope, self.wording, stated=self.place == "statement")
        local = self._substitutions(applied, found)
        stated: list[Fact] = []
        stale = self._expiry.of_older_witnesses(found)
        for phrase in found:
            if phrase.use not in CONDITIONS and not phrase.trailing:
                own = [_condition(one, said[one]) for one in phrase.conditions]
                conditions = (*self._lingering.beside(own), *local)
                self._take(said[phrase], Context(phrase, sentence, conditions, stated))
        self.scope.drop(stale)
        self._linger(sentence, found, said)
        if self.place == "proof" and cues.ends_in_absurdity(sentence):
            self._give_up_last()

    def _give_up_last(self) -> None:
        """What led to a contradiction ends, with the lines since then."""
        last = [fact for fact in self.scope.facts if fact in self._supposed][-1:]
        self.scope.retract(last.__contains__)

    def _begin(self, sentence: Sentence) -> None:
        scope = self.scope
        if not cues.explains(sentence):
            self.stop_explaining()
        for claimed in self._open:
            claimed.references += sentence.references
            claimed.words += f" {sentence.text}"
        if self.place != "text":
            scope.cited += [] if cues.waives_assumption(sentence.text) else sentence.references
            scope.words = f"{scope.words[-5000:]} {sentence.text}"
        else:
            self.library.note_citations(sentence.references, scope)
        has_cases = self.place in ("text", "proof")
        if has_cases and (self._supposed or self._lingering) and cues.starts_case(sentence):
            scope.retract(self._supposed.__contains__)
            self._lingering.end()
        self._expiry.before(sentence, has_cases=has_cases)
        if not cues.carries_on(sentence):
            self._lingering.end(ranges=False)
        if "" not in scope.doubts and (hidden := hedges.hidden_hypothesis(sentence)):
            scope.doubt([""], hidden)
        if hedges.loosens_equations(sentence.text):
            scope.doubt(["="], LOOSE_EQUATIONS)
        scope.opaque_hypothesis |= self.place == "statement" and hedges.assumes_in_words(sentence)
        cited = self.library.cited(sentence.references, scope, self.within)
        likely = cues.is_on_event(sentence) or any(fact.likely for fact in cited)
        if self.place != "text" and (likely or cues.is_likely(sentence.text)):
            scope.likely.add("")
        if self.place == "statement" and cues.borrows_hypotheses(sentence.text):
            for fact in self.library.hypotheses_at(sentence.references[:1]):
                scope.add(fact)
        if self.place == "proof":
            labels = sentence.references
            claims = self.library.stated_at(labels) if labels else self.conclusions
            hear_induction(sentence, claims, scope, self.wording)

    def _recast(self, found: list[Phrase], sentence: Sentence) -> list[Phrase]:
        """Find the conditions that are none. Returns the values at which a result is applied."""
        applied = []
        for previous, phrase in zip([None, *found], found, strict=False):
            if phrase.use not in (*CONDITIONS, "definition") or not phrase.slot.links:
                continue
            facts = self.wording.slot(phrase.slot, "hypothesis").facts
            use = casting.recast_use(phrase, previous, facts, self.scope, self.place)
            lead = Context(phrase, sentence, ()).lead
            if self.place == "proof" and casting.is_substitution(lead, facts, self.scope):
                use = "mention" if not phrase.slot.display else use
                applied += [phrase] * (not phrase.slot.display)
            if use != phrase.use:
                phrase.use, phrase.trailing = use, False
                for other in found:
                    other.conditions = [one for one in other.conditions if one is not phrase]
        return applied

    def _substitutions(self, applied: list[Phrase], found: list[Phrase]) -> list[Condition]:
        if not applied:
            return []
        facts = [f for one in applied for f in self.wording.slot(one.slot, "hypothesis").facts]
        claims = [self.wording.slot(one.slot, "line") for one in found if one.slot.display]
        spoken = {name for one in claims for fact in one.facts for name in fact.names}
        return [Condition("reason", Said(casting.harmless(facts, spoken)))]

    def _read(self, phrase: Phrase, sentence: Sentence, described: list[Trait]) -> Said:
        asserted = phrase.use in ("claim", "reason", "goal", "mention")
        kind: Kind = "line" if asserted else "hypothesis"
        silent = phrase.slot.display or (asserted and not phrase.slot.links)
        said = Said() if silent else self.wording.slot(phrase.slot, kind)
        if phrase.slot.display and phrase.use in CONDITIONS:
            said = self.wording.slot(phrase.slot, kind)
            for link in phrase.slot.links:
                self.lines[id(link)].role = "hypothesis"
        said = subjects_only(said, self.scope)
        if phrase.withheld:
            said = Said(
                names=said.names, doubted=set(self.wording.letters(phrase.slot)), failed=True
            )
        if not asserted and phrase.slot.links and hedges.says_more(phrase.after):
            said.doubted |= self.wording.letters(phrase.slot)
        if self.place == "proof" and cues.names_one(phrase.before):
            self.scope.pinned |= self.wording.counters(phrase.slot)
        # `Then SGD with an L-smooth f` assumes, while `then f is convex` concludes.
        for trait in described if not hedges.withholds(phrase.before, "") else ():
            if trait.name == "unknown":
                letters = self.wording.letters(phrase.slot)
                self.scope.doubt(letters, f'"{trait.words:.60}" in the text was not read')
                if cues.has_either_sign(trait.words) or cues.lies_outside(trait.words):
                    self.scope.unread |= letters
                some = hedges.picks_some(trait.words)
                if phrase.use != "exists":
                    said.names = [name for name in said.names if phrase.universal and not some]
                if self.place != "text" and not asserted and phrase.use != "definition":
                    self.scope.pinned |= self.wording.counters(phrase.slot)
                self.scope.opaque_hypothesis |= not asserted and phrase.use != "definition"
            else:
                found = self.wording.trait(trait, sentence.slots, kind)
                classes = [fact.says for fact in found.facts if isinstance(fact.says, Property)]
                said.extend(replace(found, names=[says.name for says in classes]))
        if re.search(r"\bthe( \w+){0,2}$", phrase.before) or re.match(r"\w+ the\b", phrase.after):
            said.names = []
        self._note_unread(said, phrase)
        if said.failed and not asserted and phrase.use != "definition":
            self.scope.opaque_hypothesis = True
        return said

    def _note_unread(self, said: Said, phrase: Phrase) -> None:
        if self.place != "text" or phrase.use == "hypothesis":
            self.scope.note_unread(said.unread, only_subscripts(phrase.slot))
        self.scope.doubt(said.unread | said.doubted, _NOT_READ)

    def _take(self, own: Said, context: Context) -> None:
        phrase = context.phrase
        if phrase.use == "exists" or (phrase.use == "hypothesis" and _is_arbitrary(phrase)):
            self._introduce(own, pinned=phrase.use == "exists")
        display = phrase.slot.display
        if self.place == "statement" and phrase.use == "claim" and not phrase.slot.links:
            self.worded.append([fact for one in context.conditions for fact in one.said.facts])
        if not display:
            self._state(own.facts, None, context)
            return
        before, self._display = self._display, display
        if before is not display and phrase.use not in ("goal", "mention"):
            for fact in brace_facts(display, self.wording, self.scope):
                cast = Cast("definition" if fact.defined else "claim")
                self._hold(self._qualified(fact, cast, context), None, context)
        lines = [self.lines[id(link)] for link in phrase.slot.links]
        if (inside := objective(display)) is not None:
            for fact in self.wording.link(inside, "line").facts:
                fact = self._qualified(fact, Cast("definition"), context)
                self._hold(replace(fact, emphatic=True), None, context, defines=True)
            for line in lines:
                line.role = "definition"
            return
        # In `a <= b := c`, the first link needs the definition that the second gives.
        for line in sorted(lines, key=lambda x: not (x.link.chained and x.link.relation == ":=")):
            self._take_link(line, context.at(line.link, self.wording))
        if all(line.role != "goal" for line in lines):
            for link, fact in reversed(list(summaries(lines, self.wording))):
                at = context.at(link, self.wording)
                fact = self._general(self._qualified(fact, Cast("claim"), at), at)
                self._keep(fact, link.label, at)
                if phrase.use == "reason":
                    self._explain(fact, phrase)

    def _take_link(self, line: Line, context: Context) -> None:
        phrase, link = context.phrase, line.link
        read = self.wording.link(link, "line", (line.number,))
        self._note_unread(read, phrase)
        if read.failed and not link.doubt and link.relation == r"\in":
            read = self.wording.slot(replace(phrase.slot, links=(link,)), "line")
        if read.failed and phrase.use == "hypothesis":
            self.scope.opaque_hypothesis = True
        self._state(read.facts, line, context)

    def _introduce(self, said: Said, *, pinned: bool) -> None:
        scope, names = self.scope, said.names
        if self.place == "statement":
            signs = [fact for fact in scope.facts if is_only_capped(fact, said)]
            scope.forget(set(names).difference(*(fact.names for fact in scope.own)))
            scope.facts += [fact for fact in signs if fact not in scope.facts]
        if pinned:
            scope.pinned.update(names)
        elif self.place == "statement":
            scope.introduced.update(names)

    def _state(self, facts: list[Fact], line: Line | None, context: Context) -> None:
        """Give a link its role, note it if it is a claim, and let its facts be in force."""
        phrase, link = context.phrase, line.link if line else None
        links = [link] if link else phrase.slot.links
        names = phrase.use == "definition" and not (link and link.chained)
        facts = casting.oriented(facts, links, self.scope, names=names)
        given = casting.cast(facts, link, context, self.scope, self.place)
        if link and phrase.slot.display is self.closing and self._concludes(given, context):
            given = Cast("claim")
        if given.role != "claim" or given.otherwise:
            facts = [fact for fact in facts if not fact.doubt]
        if line:
            line.role, line.within = given.role, self.within
            line.concludes = self.place == "statement"
        if given.role == "goal":
            for fact in facts if phrase.use == "goal" else ():
                self.scope.reopen(fact, self._supposed)
            for fact in facts if link and link.label and phrase.use == "goal" else ():
                fact = self._general(self._qualified(fact, Cast("claim"), context), context)
                self.library.promise(link.label if link else None, fact, self.scope)
            if link and phrase.use == "goal" and "induct" in context.sentence.text:
                self.conclusions = [*(self.conclusions if link.chained else ()), *facts]
            return
        for one in context.conditions:
            self.scope.pinned.update(one.said.names if one.use == "exists" else ())
        made = [self._qualified(fact, given, context) for fact in facts]
        if given.role == "claim" and (line or (facts and self.place == "statement")):
            self._claim(line, made, given, context)
        defines = given.role == "definition"
        if line or not is_passing(made, context, self.place):
            for fact in itertools.filterfalse(is_special_value, made):
                self._hold(fact, link, context, defines=defines)
        if not links or phrase.withheld:
            return
        best = optimality(links[0], self.wording, defines=defines)
        for fact in [*best, *subgradient(links[0], self.wording)]:
            fact = self._qualified(fact, Cast("hypothesis"), context)
            self._hold(replace(fact, emphatic=True), link, context, defines=True)

    def _concludes(self, given: Cast, context: Context) -> bool:
        """A statement that has claimed nothing else does not end with a hypothesis."""
        others = any(claimed.phrase.slot.display is not self.closing for claimed in self.claimed)
        said = re.search(r"(satisf\w+|holds?|have)( that)?( :)?$", context.phrase.before)
        return given.role == "hypothesis" and bool(said) and not others

    def _hold(
        self, fact: Fact, link: Link | None, context: Context, *, defines: bool = False
    ) -> None:
        kept = self._general(fact, context, defines=defines)
        self._keep(kept, link.label if link else None, context, defines=defines)
        if fact.kind != "line" or context.phrase.use in ("reason", "definition"):
            self._explain(kept, context.phrase)
        if not link:
            context.stated.append(kept)
        supposed = self.place == "proof" and not fact.defined and _SUPPOSING.search(context.lead)
        picked = self.place == "text" and fact.defined and picks_a_point(fact, context)
        if fact.kind != "line" and (fixes_value(fact) or supposed or picked):
            self._supposed.add(kept)

    def _qualified(self, fact: Fact, given: Cast, context: Context) -> Fact:
        return qualified(fact, given, context, self.scope, self.place, self.wording.notation)

    def _general(self, fact: Fact, context: Context, *, defines: bool = False) -> Fact:
        notation = self.wording.notation
        return widened(fact, context, self.scope, self.place, notation, defines=defines)

    def _keep(
        self, fact: Fact, label: str | None, context: Context, *, defines: bool = False
    ) -> None:
        sentence = context.sentence
        repeated = self.place in ("text", "algorithm") and cues.is_repeated(sentence)
        if fact.defined and (repeated or is_update(fact)):
            self.varied.add(fact.defined)
            self.scope.facts = [old for old in self.scope.facts if old.defined != fact.defined]
            return
        describes = context.phrase.use == "definition" and self.place == "text"
        describes = describes and (self._has_defined() or calls_it_a_definition(context))
        lasts = outlives_block(fact, context, self.sets_up, defines=defines, describes=describes)
        if lasts and not fact.defined and self.place == "text" and not fact.is_bound:
            fact = replace(fact, kind="assumption")
        if self.place in ("text", "proof") and confinement(fact, context, self.place):
            lasts = lasts and fact.kind != "line" and cues.is_standing(sentence)
            self._expiry.confined |= set() if lasts else {fact}
        self.scope.add(fact)
        if label and self.place != "statement":
            self.library.label_line(label, fact, self.scope, self.within)
        self.lasting += [fact] * lasts

    def _has_defined(self) -> bool:
        """Whether the latest display is a definition that lasts."""
        links = self._display.links if self._display else ()
        numbers = {self.lines[id(link)].number for link in links}
        latest = self.lasting[-len(links) - 5 :]
        stated = self._display is not None and objective(self._display) is not None
        return stated or any(numbers.intersection(fact.sources) for fact in latest)

    def _explain(self, fact: Fact, phrase: Phrase) -> None:
        """`where c = 2` and `since a < b` bear on the claims before them in their sentence."""
        for claimed in self._open:
            if claimed.phrase is not phrase:
                claimed.rests_on(fact)

    def _claim(self, line: Line | None, facts: list[Fact], given: Cast, context: Context) -> None:
        claimed = claim(line, facts, given, context, self.scope, self.wording)
        for fact in self.library.promised(cues.used_labels(context.sentence), self.scope):
            claimed.rests_on(fact)
        if context.phrase.use in ("reason", "definition"):  # it must not rest on what it explains
            others = [old.line for old in self._open if old.phrase is not context.phrase]
            explained = {old.number for old in others if old}
            claimed.scope.facts = [
                f for f in claimed.scope.facts if explained.isdisjoint(f.sources)
            ]
        self.conditions.append(claimed.conditions)
        self.claimed.append(claimed)
        self._open.append(claimed)

    def _linger(self, sentence: Sentence, found: list[Phrase], said: dict[Phrase, Said]) -> None:
        """In a statement, conditions that govern no claim of their sentence are hypotheses."""
        leading = [p for p in found if p.use in CONDITIONS and not p.trailing]
        governs = any(p.conditions and p.use not in ("definition", "hypothesis") for p in found)
        if self.place == "statement" and not governs and not cues.is_illustration(sentence):
            for phrase in (p for p in leading if p.use == "for" or not _IF.search(p.before)):
                if not any(phrase in p.conditions and phrase.universal for p in found):
                    self._introduce(said[phrase], pinned=False)
                    for fact in said[phrase].facts:
                        self.scope.add(fact)
            return
        for phrase in leading:
            self._lingering.take(_condition(phrase, said[phrase]), sentence, governs=governs)
            is_case = phrase.use == "if" and self.place != "text"
            if is_case and not governs and not phrase.slot.links:
                for fact in said[phrase].facts:
                    self.scope.add(fact)


def _condition(phrase: Phrase, said: Said) -> Condition:
    return Condition(phrase.use, said, phrase.universal, leading=not phrase.trailing)


def _is_arbitrary(phrase: Phrase) -> bool:
    """`Let x be a point` brings in a letter, while `suppose x > 0` speaks of an old one."""
    return bool(re.search(r"\b(let|fix|consider|given)\b|^(and|,|, and)$", phrase.before))
