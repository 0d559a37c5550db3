"""The conditions that a sentence puts on its formulas, and which of them a fact must keep."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from lemmacheck.proofs_checks.steps.facts import Fact, Property
from lemmacheck.proofs_checks.steps.scopes import Scope, fixes_value
from lemmacheck.proofs_checks.steps.terms import root
from lemmacheck.proofs_checks.steps.wording import Said, Wording
from lemmacheck.theory.documents.prose import cues
from lemmacheck.theory.documents.prose.roles import Phrase, Use
from lemmacheck.theory.documents.prose.sentences import Sentence, words_of
from lemmacheck.theory.documents.prose.situations import situation
from lemmacheck.theory.documents.tree import Link
from lemmacheck.theory.language.sorts import Sort
from lemmacheck.theory.language.tree import Domain, Number, Relation, Variable

_RUNNING = re.compile(r"([a-z]|omega|ell)(_(?!m(in|ax)).*)?")
_CLASSES = ("convex", "smooth", "strong", "symmetric", "psd", "pd")
_SURELY = re.compile(r"(text|mathrm) (as|ae|almost surely)( \.)?")


@dataclass(frozen=True, eq=False)
class Condition:
    """`for`, `if` or `exists`; or `reason`, for the values at which a cited result is applied."""

    use: Use
    said: Said
    universal: bool = False  # `for all`: its letters are new ones
    leading: bool = False  # it comes before what it governs
    lingers: bool = False  # it is that of an earlier sentence


@dataclass(frozen=True)
class Context:
    """What surrounds a formula in its sentence."""

    phrase: Phrase
    sentence: Sentence
    conditions: tuple[Condition, ...]
    stated: list[Fact] = field(default_factory=list)  # by the sentence so far
    likely: bool = False

    @property
    def ranged(self) -> set[str]:
        return {name for one in self.conditions if one.use == "for" for name in one.said.names}

    @property
    def universal(self) -> set[str]:
        return {name for one in self.conditions if one.universal for name in one.said.names}

    @property
    def quantified(self) -> bool:
        """Whether a range is part of what is supposed: not so in `for t > 1, suppose that ...`."""
        inside = not re.search(r"\b(suppose|assume|let)\b", self.phrase.before)
        ranges = [one for one in self.conditions if one.use == "for" and not one.lingers]
        return any(one.said.names and (inside or not one.leading) for one in ranges)

    @property
    def lead(self) -> str:
        """The words of the sentence before the formula."""
        place = self.sentence.slots.index(self.phrase.slot)
        return self.sentence.text.partition(f"<{place}>")[0]

    @property
    def situation(self) -> str:
        """The words that confine the formula, or nothing."""
        return situation(self.sentence, self.sentence.slots.index(self.phrase.slot))

    def at(self, link: Link, wording: Wording) -> Context:
        """With the ranges that a display ends with. Its `where` is a link of its own."""
        context = self
        for tex in link.conditions:
            words = " ".join(words_of(tex.text))
            if cues.is_likely(words):
                context = replace(context, likely=True)
            elif not (_SURELY.fullmatch(words) or _defines(words, tex.text)):
                said = wording.text(tex, "hypothesis", link)
                use: Use = "exists" if re.search(r"\b(some|exists)\b", words) else "for"
                universal = bool(re.search(r"\b(forall|all|any|every)\b", words))
                new = Condition(use, said, universal)
                context = replace(context, conditions=(*context.conditions, new))
        return context

    def kept_by(self, fact: Fact, depends: frozenset[str]) -> list[Condition]:
        """All but the ranges of letters on which a fact does not depend.

        A line may depend on a constant that it does not show, as iterates do on the step size.
        """
        kept = [one for one in self.conditions if one.use in ("for", "if")]
        if fact.kind == "definition":
            kept = [one for one in kept if not (one.lingers and _only_ranges(one, fact))]
        idle = [
            one
            for one in kept
            if (one.use == "for" and (fact.kind == "definition" or _runs(one.said)))
            or _picks_value(one)
        ]
        needed = set(depends)
        while more := [one for one in idle if _subjects(one.said) & needed]:
            idle = [one for one in idle if one not in more]
            needed.update(*(guard.names for one in more for guard in one.said.facts))
        gone = set().union(*(_subjects(one.said) for one in idle)) - needed
        return [one for one in kept if one not in idle and not _narrows(one, gone)]


def _defines(words: str, text: str) -> bool:
    stated = re.match(r"\W*text \W*(where|with)\b", words) and "=" in text
    return bool(stated) and r"\dots" not in text


def _subjects(said: Said) -> set[str]:
    return {*said.names, *said.unread}


def _runs(said: Said) -> bool:
    """Whether it gives a range to indices, points or members of a set, and to nothing else."""
    sorts = {name: sort for fact in said.facts for name, sort in fact.sorts.items()}
    members = {
        f.says.name for f in said.facts if isinstance(f.says, Property) and f.says.trait == "in"
    }
    if any(isinstance(f.says, Relation) and f.says.op == "==" for f in said.facts):
        return False
    if any(isinstance(f.says, Property) and f.says.trait in _CLASSES for f in said.facts):
        return False
    return bool(_subjects(said)) and all(
        name in members or is_running(name, sorts) for name in _subjects(said)
    )


def _picks_value(one: Condition) -> bool:
    """`at k = K` only says which instance of an earlier line is meant."""
    facts, letters = one.said.facts, "gijkstuvwxyz" if one.use == "for" else "ijkst"
    picked = [f.says.left for f in facts if isinstance(f.says, Relation) and f.says.op == "=="]
    return len(facts) == len(picked) == 1 and any(picked[0] == Variable(x) for x in letters)


def is_running(name: str, sorts: Mapping[str, Sort]) -> bool:
    """Whether it is an index, or a letter such as `x` that is seldom a constant."""
    return sorts.get(name) == Domain(True) or bool(_RUNNING.fullmatch(name))


def _only_ranges(one: Condition, definition: Fact) -> bool:
    """A definition takes no range from an earlier sentence, except that of one of its indices."""
    sorts = definition.sorts
    return one.use == "for" and all(sorts.get(name) != Domain(True) for name in one.said.names)


def _narrows(one: Condition, letters: set[str]) -> bool:
    """Whether it only says more of such letters, as `with |x| < 1` does after `for all x`."""
    return bool(one.said.facts) and all(fact.names & letters for fact in one.said.facts)


def guards_of(fact: Fact, kept: Sequence[Condition], *, in_proof: bool) -> list[Fact]:
    """A range is `soft` if it is the domain of a definition, or if a proof set it itself."""
    guards = []
    for one in kept:
        domain = fact.kind == "definition" and (one.leading or one.universal)
        soft = one.use == "for" and (domain or (in_proof and fact.kind != "definition"))
        guards += [
            replace(guard, soft=True) if soft else guard
            for guard in one.said.facts
            if guard.says != fact.says
            if not (domain and soft and fact.defined and fact.defined[0] in guard.names)
        ]
    return guards


def subjects_only(said: Said, scope: Scope) -> Said:
    """`t >= s` and `1 <= i <= n` give no range to `s` or `n`, while `0 < a < b` brings in both."""
    pairs = [
        (fact.says.left, fact.says.right)
        for fact in said.facts
        if isinstance(fact.says, Relation) and fact.says.op != "!="
    ]
    lefts, rights = ({pair[side] for pair in pairs} for side in (0, 1))
    ends = {b for a, b in pairs if isinstance(a, Variable) and b not in lefts}
    ends |= {a for a, b in pairs if isinstance(b, Variable) and b in lefts and a not in rights}
    sorts = {name: sort for fact in said.facts for name, sort in fact.sorts.items()}
    reals = all(sort == Domain() for sort in sorts.values())
    limits = {
        end.name
        for end in ends
        if isinstance(end, Variable)
        if not (reals and re.fullmatch("[abcs-z]", end.name)) or scope.speaks_of(end.name)
    }
    return replace(said, names=[name for name in said.names if name not in limits] or said.names)


def _is_involved(fact: Fact) -> bool:
    """Whether it says more than where a letter, or an entry of a sequence, lies."""
    says = fact.says
    if not isinstance(says, Relation) or fact.is_bound or root(says.left):
        return False
    return not (isinstance(says.left, Number) and root(says.right))


class Lingering:
    """A leading `for` lasts through its paragraph, and an `if` while sentences say `then`."""

    def __init__(self) -> None:
        self._held: list[Condition] = []

    def __bool__(self) -> bool:
        return bool(self._held)

    def end(self, *, ranges: bool = True) -> None:
        self._held = [one for one in self._held if one.use == "for" and not ranges]

    def beside(self, own: Sequence[Condition]) -> tuple[Condition, ...]:
        """A formula's own conditions, and those of earlier sentences that they leave in force."""
        fresh = {name for one in own for name in one.said.names}
        uses = {one.use for one in own} - {"for"}
        older = [o for o in self._held if fresh.isdisjoint(o.said.names) and o.use not in uses]
        return (*own, *older)

    def take(self, new: Condition, sentence: Sentence, *, governs: bool) -> None:
        """One of several cases lasts only as an `if` does."""
        rivals = [old for old in self._held if set(old.said.names) & set(new.said.names)]
        self._held = [old for old in self._held if old not in rivals]
        if new.use == "if":
            self.end(ranges=False)
        one_case = bool(rivals) or any(fixes_value(f) or _is_involved(f) for f in new.said.facts)
        if (governs and (sentence.resumes or not one_case)) or cues.carries_on(sentence):
            use = "if" if one_case else new.use
            self._held.append(Condition(use, new.said, leading=True, lingers=True))
