"""One sentence after another changes the facts in force, and leaves its claims to be checked."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Literal

from lemmacheck.proofs_checks.steps.facts import Fact, Kind, Property, definiendum
from lemmacheck.proofs_checks.steps.generality import bearing_on, generalised
from lemmacheck.proofs_checks.steps.library import Library
from lemmacheck.proofs_checks.steps.lines import Line, Role
from lemmacheck.proofs_checks.steps.scopes import Scope, fixes_value, is_range
from lemmacheck.proofs_checks.steps.terms import arguments, averages, has_head, index_letters, terms
from lemmacheck.proofs_checks.steps.wording import Said, Wording, marked_otherwise
from lemmacheck.theory.documents.prose import cues
from lemmacheck.theory.documents.prose.roles import CONDITIONS, Phrase, Use, phrases
from lemmacheck.theory.documents.prose.sentences import Sentence, words_of
from lemmacheck.theory.documents.prose.traits import Trait, traits
from lemmacheck.theory.documents.tree import Link
from lemmacheck.theory.language.sorts import Sequence
from lemmacheck.theory.language.tree import Relation, Variable

Place = Literal["text", "proof", "statement", "assumption", "definition", "algorithm"]
_DEFINING = (":=", "=:", r"\gets")
_ROLES: dict[Use, Role] = {"claim": "claim", "reason": "claim", "definition": "definition"}
_ROLES |= {"goal": "goal", "mention": "goal"}
_NOT_READ = "the text says something of {} that was not read"
_UNREAD_CONDITION = "a condition of a line that it uses, which was not read, holds here"


@dataclass(eq=False)
class Claimed:
    """A link that is claimed. The words after it may still add to its scope."""

    line: Line | None  # None for an inline formula
    facts: list[Fact]  # what it states
    scope: Scope
    stated: list[Fact]  # by its own sentence
    references: list[str]
    words: str
    ranged: set[str]
    universal: set[str]
    hedge: str = ""
    may_define: bool = False
    unusable: bool = False
    likely: bool = False


@dataclass
class Listener:
    """Follows the prose of one block."""

    wording: Wording
    library: Library
    lines: dict[int, Line]  # by the `id` of their links
    scope: Scope
    place: Place
    within: int | None = None
    claimed: list[Claimed] = field(default_factory=list)
    lasting: list[Fact] = field(default_factory=list)  # in force after the block too
    conditions: list[list[Fact]] = field(default_factory=list)  # those of each claim
    varied: set[object] = field(default_factory=set)  # what an algorithm assigns again and again
    _open: list[Claimed] = field(default_factory=list)
    _lingering: list[tuple[Use, Said]] = field(default_factory=list)
    _supposed: set[Fact] = field(default_factory=set)  # hypotheses that may be those of a case

    def end_paragraph(self) -> None:
        self._open, self._lingering = [], []
        if self.place in ("text", "proof"):
            self.scope.retract(lambda fact: fixes_value(fact) and fact in self._supposed)

    def hear(self, sentence: Sentence, opening: Use = "claim") -> None:
        self._begin(sentence)
        found = phrases(sentence, opening, defining=self.place == "definition")
        described: dict[int, list[Trait]] = defaultdict(list)
        for trait in traits(sentence):
            described[trait.subject].append(trait)
        said = {p: self._read(p, sentence, described[n]) for n, p in enumerate(found)}
        stated: list[Fact] = []
        for phrase in found:
            if phrase.use not in CONDITIONS and not phrase.trailing:
                self._take(phrase, sentence, said, stated)
        self._linger(sentence, found, said)

    def _begin(self, sentence: Sentence) -> None:
        scope = self.scope
        if not cues.explains(sentence):
            self._open = []
        for claimed in self._open:
            claimed.references += sentence.references
            claimed.words += f" {sentence.text}"
        if self.place != "text":
            scope.cited += sentence.references
            scope.words = f"{scope.words[-5000:]} {sentence.text}"
        if cues.starts_case(sentence) and self.place in ("text", "proof"):
            scope.retract(self._supposed.__contains__)
            self._lingering = []
        if not cues.carries_on(sentence):
            self._lingering = [pair for pair in self._lingering if pair[0] == "for"]
        if hidden := cues.hidden_hypothesis(sentence):
            scope.doubt([""], hidden)
        scope.opaque_hypothesis |= self.place == "statement" and cues.assumes_in_words(sentence)
        cited = self.library.cited(sentence.references, scope, self.within)
        if self.place != "text" and (cues.is_likely(sentence.text) or any(f.likely for f in cited)):
            scope.likely.add("")

    def _read(self, phrase: Phrase, sentence: Sentence, described: list[Trait]) -> Said:
        asserted = phrase.use in ("claim", "reason", "goal", "mention")
        kind: Kind = "line" if asserted else "hypothesis"
        silent = phrase.slot.display or (asserted and not phrase.slot.links)
        said = Said() if silent else self.wording.slot(phrase.slot, kind)
        if phrase.slot.display and phrase.use in CONDITIONS:
            said = self.wording.slot(phrase.slot, kind)
            for link in phrase.slot.links:
                self.lines[id(link)].role = "hypothesis"
        # `Then SGD with an L-smooth f` assumes, while `then f is convex` concludes.
        for trait in described:
            if trait.name == "unknown":
                letters = self.wording.letters(phrase.slot)
                self.scope.doubt(letters, f'"{trait.words:.60}" in the text was not read')
                said.names = [name for name in said.names if phrase.universal]
                self.scope.opaque_hypothesis |= not asserted and phrase.use != "definition"
            else:
                found = self.wording.trait(trait, sentence.slots, kind)
                classes = [fact.says for fact in found.facts if isinstance(fact.says, Property)]
                said.extend(replace(found, names=[says.name for says in classes]))
        if re.search(r"\bthe( \w+){0,2}$", phrase.before) or re.match(r"\w+ the\b", phrase.after):
            said.names = []
        if self.place != "text" or phrase.use == "hypothesis":
            self.scope.note_unread(said.unread)
        self.scope.doubt(said.unread | said.doubted, _NOT_READ)
        if said.failed and not asserted and phrase.use != "definition":
            self.scope.opaque_hypothesis = True
        return said

    def _take(
        self, phrase: Phrase, sentence: Sentence, said: dict[Phrase, Said], stated: list[Fact]
    ) -> None:
        own = said[phrase]
        conditions = [(other.use, said[other]) for other in phrase.conditions]
        fresh = {name for _, other in conditions for name in other.names}
        for use, old in self._lingering:
            if fresh.isdisjoint(old.names) and (use == "for" or use not in dict(conditions)):
                conditions.append((use, old))
        universal = {n for other in phrase.conditions if other.universal for n in said[other].names}
        if phrase.use == "exists" or (phrase.use == "hypothesis" and self._is_arbitrary(phrase)):
            self._introduce(own.names, pinned=phrase.use == "exists")
        context = _Context(phrase, sentence, conditions, universal, stated)
        if not phrase.slot.display:
            self._state(own.facts, None, context)
        chain: list[Fact] = []
        for link in phrase.slot.links if phrase.slot.display else ():
            line = self.lines[id(link)]
            read = self.wording.link(link, "line", (line.number,))
            if read.failed and phrase.use not in ("claim", "reason"):
                read = self.wording.slot(replace(phrase.slot, links=(link,)), "line")
            if self.place != "text" or phrase.use == "hypothesis":
                self.scope.note_unread(read.unread)
            self.scope.doubt(read.unread | read.doubted, _NOT_READ)
            if read.failed and phrase.use == "hypothesis":
                self.scope.opaque_hypothesis = True
            made = self._state(read.facts, line, self._with_conditions(context, link))
            chain = [*chain, *made] if len(made) == 1 else []
        if len(chain) > 1 and (ends := _end_to_end(chain)):
            ends = self._general(ends, self._with_conditions(context, phrase.slot.links[-1]))
            self._keep(ends, phrase.slot.links[-1].label, sentence)

    def _is_arbitrary(self, phrase: Phrase) -> bool:
        """`Let x be a point` brings in a letter, while `suppose x > 0` speaks of an old one."""
        return bool(re.search(r"\b(let|fix|consider|given)\b|^(and|,|, and)$", phrase.before))

    def _introduce(self, names: list[str], *, pinned: bool) -> None:
        scope = self.scope
        here = {name for fact in scope.own for name in fact.names}
        if pinned:
            scope.pinned.update(names)
        elif self.place == "statement":
            scope.forget(set(names) - here)
            scope.introduced.update(names)

    def _with_conditions(self, context: _Context, link: Link) -> _Context:
        """The ranges that a display ends with."""
        for tex in link.conditions:
            words = " ".join(words_of(tex.text))
            if cues.is_likely(words):
                context = replace(context, likely=True)
            elif not re.fullmatch(r"(text|mathrm) (as|ae|almost surely)( \.)?", words):
                said = self.wording.text(tex, "hypothesis", link)
                use: Use = "exists" if re.search(r"\b(some|exists)\b", words) else "for"
                every = said.names if re.search(r"\b(forall|all|any|every)\b", words) else ()
                conditions = [*context.conditions, (use, said)]
                context = replace(context, conditions=conditions)
                context.universal = context.universal | set(every)
        return context

    def _state(self, facts: list[Fact], line: Line | None, context: _Context) -> list[Fact]:
        """Give a link its role, note it if it is a claim, and let its facts be in force."""
        phrase, link = context.phrase, line.link if line else None
        defines = any(one.relation in _DEFINING for one in ([link] if link else phrase.slot.links))
        continued = bool(link and link.chained and not defines)
        role = "definition" if defines else _ROLES.get(phrase.use, "hypothesis")
        if (
            link
            and continued
            and (role == "definition" or (role == "hypothesis" and link.relation == "="))
        ):
            role = "claim"
        if phrase.use == "exists" and (line or self.place == "statement") and not defines:
            role = "claim" if self.place == "statement" and line else role
        if role == "claim" and self.place in ("assumption", "definition", "algorithm"):
            role = "claim" if continued and self.place == "definition" else "hypothesis"
        if link and marked_otherwise(link).endswith(('"?"', '"!"')):
            role = "goal"
        if link and link.relation == "=:":
            facts = [_reversed(fact) for fact in facts]
        shaped = bool(facts) and not continued and _is_definition(facts[0])
        if shaped and not defines and line and self._is_instance(facts[0]):
            role = "claim" if role in ("definition", "hypothesis") else role
        if role == "definition" and not (shaped or defines) and facts:
            argued = self.place == "proof" or (self.place == "text" and line)
            role = "claim" if argued and not is_range(facts[0]) else "hypothesis"
        elif role == "hypothesis" and shaped and phrase.use != "exists":
            role = "definition"
        if line:
            line.role, line.within = role, self.within
            line.concludes = self.place == "statement"
        if role == "goal":
            return []
        for use, said in context.conditions:
            self.scope.pinned.update(said.names if use == "exists" else ())
        may_define = role == "claim" and shaped and self._is_undefined(facts[0])
        made = [self._qualified(fact, role, may_define, context) for fact in facts]
        if role == "claim" and (line or (facts and self.place == "statement")):
            self._claim(line, made, context, may_define)
        if not line and self._is_passing(made, context):
            return []
        for fact in made:
            kept = self._general(fact, context)
            self._keep(kept, link.label if link else None, context.sentence)
            if fact.kind != "line" or phrase.use == "reason":
                self._explain(kept)
            if not line:
                context.stated.append(kept)
            if role != "claim" and self._may_be_case(fact, context.sentence):
                self._supposed.add(kept)
        return made

    def _is_passing(self, facts: list[Fact], context: _Context) -> bool:
        """Whether a value is only spoken of: in a figure, or as in `the stage with k = 2`."""
        concluded = context.phrase.use != "claim" or cues.concludes(context.phrase.before)
        valued = any(map(fixes_value, facts))
        return (cues.is_illustration(context.sentence) and (valued or self.place == "text")) or (
            valued and not concluded
        )

    def _is_instance(self, fact: Fact) -> bool:
        """Whether it evaluates a function that was defined here, as `f(a[i]) = ...` does."""
        assert isinstance(fact.says, Relation)
        formal = all(isinstance(part, Variable) for part in arguments(fact.says.left))
        return has_head(fact.says.left, "call") and not formal and not self._is_undefined(fact)

    def _is_undefined(self, fact: Fact) -> bool:
        assert isinstance(fact.says, Relation)
        return not self.scope.is_defined(definiendum(fact.says.left), here=True)

    def _qualified(self, fact: Fact, role: Role, may_define: bool, context: _Context) -> Fact:
        """A fact of the right kind, under the conditions of its sentence."""
        kind: Kind = "line" if role == "claim" else "hypothesis"
        if role == "definition" and _is_definition(fact):
            kind = "definition"
        elif may_define and self.place == "text" and isinstance(fact.says, Relation):
            key = definiendum(fact.says.left)
            recurs = key and isinstance(fact.sorts[str(key[0])], Sequence)
            if context.phrase.slot.display and (recurs or not self.scope.is_defined(key)):
                kind = "definition"
        elif kind == "hypothesis" and self.place in ("assumption", "definition"):
            kind = "assumption"
        guards = [g for use, said in context.conditions if use != "exists" for g in said.facts]
        unread = any(said.failed for _, said in context.conditions)
        likely = context.likely or cues.is_likely(context.sentence.text)
        if kind == "line" and not isinstance(fact.says, Property) and not averages(fact.says):
            likely = likely or bool(self.scope.likely & {"", *fact.names})
        if likely and kind != "definition":
            self.scope.likely |= fact.names
        return replace(
            fact,
            kind=kind,
            emphatic=self.place != "text" or context.calls_it_a_definition,
            guards=bearing_on(fact, [guard for guard in guards if guard.says != fact.says]),
            caveats=(*fact.caveats, *[_UNREAD_CONDITION] * unread),
            likely=likely and kind != "definition",
        )

    def _general(self, fact: Fact, context: _Context) -> Fact:
        """What a proof supposes of one index, as an induction does, is not said of every index."""
        if fact.kind == "hypothesis" and self.place == "proof" and not context.ranged:
            if not isinstance(fact.says, Property) and context.phrase.use != "definition":
                self.scope.pinned |= index_letters(fact.says)
            return fact
        return generalised(
            fact,
            self.scope,
            self.wording.notation.defined_from,
            ranged=context.ranged,
            universal=context.universal,
        )

    def _keep(self, fact: Fact, label: str | None, sentence: Sentence) -> None:
        repeated = self.place in ("text", "algorithm") and cues.is_repeated(sentence)
        if fact.defined and (repeated or _is_update(fact)):
            self.varied.add(fact.defined)
            self.scope.facts = [old for old in self.scope.facts if old.defined != fact.defined]
            return
        self.scope.add(fact)
        if label and self.place != "statement":
            self.library.label_line(label, fact, self.scope, self.within)
        standing = fact.kind == "hypothesis" and cues.is_standing(sentence)
        if standing or fact.kind == "assumption" or (fact.defined and not fixes_value(fact)):
            self.lasting.append(fact)

    def _explain(self, fact: Fact) -> None:
        """`where c = 2` and `since a < b` bear on the claims before them in their sentence."""
        for claimed in self._open:
            if all(fact.says != own.says for own in claimed.facts):
                claimed.scope.add(fact)
                claimed.stated.append(fact)

    def _may_be_case(self, fact: Fact, sentence: Sentence) -> bool:
        supposes = re.search(r"\b(suppose|assume|assuming|case|consider)\b", sentence.text)
        return fixes_value(fact) or bool(supposes and self.place == "proof" and not fact.defined)

    def _claim(
        self, line: Line | None, facts: list[Fact], context: _Context, may_define: bool
    ) -> None:
        scope, sentence = self.scope.copy(), context.sentence
        ranged = [n for _, said in context.conditions if said.facts for n in said.names]
        ranged += [
            fact.says.name
            for _, said in context.conditions
            for fact in said.facts
            if isinstance(fact.says, Property)
        ]
        scope.forget(context.universal & set(ranged))
        own = [fact for _, said in context.conditions for fact in said.facts]
        for fact in own:
            if all(fact.says != claimed.says for claimed in facts):
                scope.add(fact)
        if any(said.failed for _, said in context.conditions):
            scope.doubt([""], "one of its conditions was not read")
        self.conditions.append(own)
        marks = line.link.marks if line else ()
        remarks = [
            word for mark in marks for word in (*words_of(mark.text), *"@" * len(mark.citations))
        ]
        exists = context.phrase.use == "exists" or "exists" in dict(context.conditions)
        claimed = Claimed(
            line,
            facts,
            scope,
            [*context.stated, *own],
            [*sentence.references],
            " ".join([sentence.text, *remarks]),
            context.ranged,
            context.universal,
            hedge="it is claimed for some value only" if exists else cues.hedge(context.lead),
            may_define=may_define,
            likely=any(fact.likely for fact in facts),
        )
        for tex in (tex for mark in marks for tex in mark.formulas):
            for fact in self.wording.text(tex, "line", context.phrase.slot.links[0]).facts:
                if all(fact.says != claim.says for claim in facts):
                    scope.add(fact)
                    claimed.stated.append(fact)
        self.claimed.append(claimed)
        self._open.append(claimed)

    def _linger(self, sentence: Sentence, found: list[Phrase], said: dict[Phrase, Said]) -> None:
        """A leading `for` lasts through its paragraph, unless it is one of several cases."""
        leading = [p for p in found if p.use in CONDITIONS and not p.trailing]
        governs = any(p.conditions and p.use not in ("definition", "hypothesis") for p in found)
        if self.place == "statement" and not governs and not cues.is_illustration(sentence):
            for phrase in (p for p in leading if p.use == "for" or not p.before.endswith("if")):
                if not any(phrase in p.conditions and phrase.universal for p in found):
                    self._introduce(said[phrase].names, pinned=False)
                    for fact in said[phrase].facts:
                        self.scope.add(fact)
            return
        for phrase in leading:
            new = said[phrase]
            rivals = [old for _, old in self._lingering if set(old.names) & set(new.names)]
            self._lingering = [pair for pair in self._lingering if pair[1] not in rivals]
            if phrase.use == "if":
                self._lingering = [pair for pair in self._lingering if pair[0] == "for"]
            one_case = rivals or any(map(fixes_value, new.facts))
            if governs and not (one_case and not sentence.resumes) or cues.carries_on(sentence):
                self._lingering.append((phrase.use if not one_case else "if", new))
        for phrase in leading:
            if not governs and not phrase.slot.links and phrase.use == "if":
                for fact in said[phrase].facts:
                    self.scope.add(fact)


@dataclass
class _Context:
    """What surrounds a formula in its sentence."""

    phrase: Phrase
    sentence: Sentence
    conditions: list[tuple[Use, Said]]
    universal: set[str]
    stated: list[Fact]
    likely: bool = False

    @property
    def ranged(self) -> set[str]:
        return {name for use, said in self.conditions if use == "for" for name in said.names}

    @property
    def calls_it_a_definition(self) -> bool:
        signs = any(link.relation in _DEFINING for link in self.phrase.slot.links)
        return signs or bool(re.search(r"\b(defin|denot)", self.sentence.text))

    @property
    def lead(self) -> str:
        place = self.sentence.slots.index(self.phrase.slot)
        return self.sentence.text.partition(f"<{place}>")[0]


def _is_definition(fact: Fact) -> bool:
    says = fact.says
    return isinstance(says, Relation) and says.op == "==" and definiendum(says.left) is not None


def _is_update(fact: Fact) -> bool:
    """`x = x - g` is an assignment, and no equation."""
    says = fact.says
    return bool(fact.defined) and isinstance(says, Relation) and says.left in terms(says.right)


def _reversed(fact: Fact) -> Fact:
    says = fact.says
    return (
        replace(fact, says=Relation("==", says.right, says.left))
        if isinstance(says, Relation)
        else fact
    )


def _end_to_end(chain: list[Fact]) -> Fact | None:
    """What a chain says of its first side and its last."""
    links = [fact.says for fact in chain if isinstance(fact.says, Relation)]
    ops = {link.op for link in links} - {"=="}
    if len(links) < len(chain) or not (ops <= {"<", "<="} or ops <= {">", ">="}):
        return None
    says = Relation(min(ops, key=len, default="=="), links[0].left, links[-1].right)
    sorts = dict(chain[0].sorts) | dict(chain[-1].sorts)
    return replace(
        chain[-1],
        says=says,
        kind="line",
        sorts=sorts,
        opaque=tuple(sorted({*chain[0].opaque, *chain[-1].opaque})),
        likely=any(fact.likely for fact in chain),
        sources=tuple(number for fact in chain for number in fact.sources),
    )
