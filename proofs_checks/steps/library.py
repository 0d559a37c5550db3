"""A document's statements and labelled lines, and which of them a proof may use."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from lemmacheck.proofs_checks.steps.facts import Fact
from lemmacheck.proofs_checks.steps.scopes import Scope, is_recurrence
from lemmacheck.theory.documents.prose import cues
from lemmacheck.theory.documents.prose.sentences import words_of
from lemmacheck.theory.documents.tree import Block, Display, Document, Reference, plain, walk

MAX_LEMMAS = 300  # the latest; any other must be cited
_VAGUE_TITLES = {"a", "an", "the", "of", "function", "functions", "condition", "assumption"}
_OTHER_NOTION = ("not ", "without ", "individual ", "individually ", "strongly ")


@dataclass
class Stated:
    """A lemma or theorem."""

    block: Block
    outer: Scope  # what was in force before it
    scope: Scope  # that, with its hypotheses
    assumed: list[Fact] = field(default_factory=list)  # those alone
    conclusions: list[Fact] = field(default_factory=list)
    claims: list[Fact] = field(default_factory=list)  # the same, as they are written
    final: Scope | None = None  # at the end of its proof
    nested: bool = False  # it stands in a proof


class Library:
    def __init__(self, document: Document) -> None:
        self.statements: dict[int, Stated] = {}
        self._labelled: dict[str, list[Fact]] = {}
        self._under: dict[Fact, tuple[list[Fact], int | None]] = {}
        self._named: list[tuple[re.Pattern[str], list[Fact]]] = []
        self._assumptions: list[tuple[tuple[str, ...], list[Fact]]] = []
        self._order = _order_of_proving(document)
        self._goals: dict[str | None, list[tuple[Fact, list[Fact]]]] = {}
        self._rules: dict[str, list[Fact]] = {}
        self._simpler: dict[tuple[Fact, tuple[Fact, ...]], Fact] = {}

    def note_citations(self, labels: list[str], scope: Scope) -> None:
        """Remember the update rules in force where the running text first points to a label."""
        for label in (label for label in labels if label not in self._rules):
            self._rules[label] = [fact for fact in scope.facts if is_recurrence(fact)]

    def rules_at(self, labels: tuple[str, ...]) -> list[Fact]:
        """An appendix goes on from the place that sends the reader to it."""
        return next((self._rules[label] for label in labels if label in self._rules), [])

    def definitions(self, labels: list[str]) -> list[Fact]:
        """Those of the algorithms and displays of the running text that have these labels."""
        return [
            fact
            for label in labels
            for fact in self._labelled.get(label, ())
            if fact.defined and self._under.get(fact, ([], fact.owner))[1] is None
        ]

    def seen_from(self, facts: list[Fact], scope: Scope) -> list[Fact]:
        """Lemmas without the guards that only ask for a setting which is still in force."""
        asked = {guard.names for fact in facts if fact.kind == "lemma" for guard in fact.guards}
        held = [fact for fact in scope.facts if fact.names in asked]
        meanings = {f.says for f in held if f.defined or not (f.guards or f in scope.own)}
        standing = {fact for fact in held if fact not in scope.own}
        found = []
        for fact in facts:
            guards = tuple(
                guard
                for guard in fact.guards
                if (guard.says not in meanings and guard not in standing)
                or guard.fixed_names.intersection(fact.general)
            )
            if len(guards) < len(fact.guards) and fact.kind == "lemma":
                if (fact, guards) not in self._simpler:
                    self._simpler[fact, guards] = replace(fact, guards=guards)
                fact = self._simpler[fact, guards]
            found.append(fact)
        return found

    def label(self, labels: tuple[str, ...], facts: list[Fact]) -> None:
        for label in labels:
            self._labelled.setdefault(label, []).extend(facts)

    def label_line(self, label: str, fact: Fact, scope: Scope, within: int | None) -> None:
        """Outside its proof, a line holds under the hypotheses that it had."""
        self.label((label,), [fact])
        under = [
            old
            for old in scope.facts
            if (old.kind == "hypothesis" and fact.kind == "line" and old in scope.own)
            or (old.defined and old in scope.own and old.defined[0] in fact.names)
        ]
        self._under[fact] = ([old for old in under if old is not fact], within)

    def promise(self, label: str | None, fact: Fact, scope: Scope) -> None:
        """A goal that a proof sets itself."""
        held = [old for old in scope.own if old.kind == "hypothesis"]
        self._goals.setdefault(label, []).append((fact, held))

    def stated_at(self, labels: list[str]) -> list[Fact]:
        """All that has these labels, whether or not it may be used."""
        goals = [fact for label in labels for fact, _ in self._goals.get(label, ())]
        return goals + [fact for label in labels for fact in self._labelled.get(label, ())]

    def hypotheses_at(self, labels: list[str]) -> list[Fact]:
        """What the statements with these labels assume for all of their conclusions."""
        found = (one for one in self.statements.values() if set(labels) & set(one.block.labels))
        return [fact for one in found for fact in one.assumed]

    def promised(self, labels: list[str], scope: Scope) -> list[Fact]:
        """Such a goal is a fact only for a sentence that says that it uses it."""
        goals = (goal for label in labels for goal in self._goals.get(label, ()))
        return [fact for fact, held in goals if all(old in scope.facts for old in held)]

    def name(self, block: Block, facts: list[Fact]) -> None:
        """A definition's title is how later text calls on its conditions."""
        title = re.sub(r"\$[^$]*\$|\[[^\]]*\]|\([^)]*\)", " ", plain(block.title))
        words = [word for word in words_of(title) if word.isalpha() and word not in _VAGUE_TITLES]
        if words and facts:
            stems = [re.sub(r"(ness|ity|s)$", "", word) + r"\w*" for word in words]
            self._named.append((re.compile(" ".join(stems)), facts))

    def assume(self, block: Block, labels: tuple[str, ...], facts: list[Fact]) -> None:
        self._assumptions.append((labels, facts))
        self.label(block.labels, facts)

    def narrow_assumptions(self, scope: Scope, cited: list[str]) -> None:
        """A statement that names its assumptions has those, and any between them, alone."""
        places = [n for n, (labels, _) in enumerate(self._assumptions) if set(labels) & set(cited)]
        if not places and not cues.waives_assumption(scope.words):
            return
        ranged = places and re.search(r"# (to |through )?(\w+ )?#", scope.words)
        chosen = range(min(places), max(places) + 1) if ranged else places
        stated = (fact for _, facts in self._assumptions for fact in facts)
        every = {fact for fact in stated if not fact.defined or len(fact.names) == 1}
        scope.facts = [fact for fact in scope.facts if fact not in every]
        scope.facts += [f for n in chosen for f in self._assumptions[n][1] if f in every]

    def knows(self, label: str) -> bool:
        return bool(self._labelled.get(label))

    def cited(self, labels: list[str], scope: Scope, within: int | None) -> list[Fact]:
        """The facts with these labels, as they hold in this scope."""
        found = []
        for fact in (fact for label in labels for fact in self._labelled.get(label, ())):
            under, owner = self._under.get(fact, ([], fact.owner))
            if fact in scope.facts:
                found.append(fact)
            elif fact.defined and scope.is_defined(fact.defined):
                continue
            elif owner is None or self._precedes(owner, within):
                meanings = [old.says for old in scope.facts if old.defined]
                missing = [
                    old for old in under if old not in scope.facts and old.says not in meanings
                ]
                guards = (*fact.guards, *missing)
                found.append(replace(fact, guards=guards) if missing else fact)
        return found

    def called_on(self, words: str, within: int | None) -> list[Fact]:
        """The conditions that these words name, but for one that is being proved to hold."""
        stated = self.statements.get(within) if within is not None else None
        given, concluded = cues.sides_in_words(stated.scope.words if stated and self._named else "")
        return [
            fact
            for name, facts in self._named
            if _is_named(name, words) and (_is_named(name, given) or not _is_named(name, concluded))
            for fact in facts
        ]

    def lemmas(self, within: int | None) -> list[Fact]:
        """The conclusions that need no citation: all their hypotheses were read."""
        return [
            fact
            for key, stated in self.statements.items()
            if not (stated.nested or stated.scope.opaque_hypothesis) and self._precedes(key, within)
            for fact in stated.conclusions
        ][-MAX_LEMMAS:]

    def _precedes(self, key: int, within: int | None) -> bool:
        return within is None or self._order.get(key, key) < self._order.get(within, -1)


def _is_named(name: re.Pattern[str], words: str) -> bool:
    starts = (found.start() for found in name.finditer(words))
    return any(
        not (words[:start][-1:].isalnum() or words.endswith(_OTHER_NOTION, 0, start))
        for start in starts
    )


def _order_of_proving(document: Document) -> dict[int, int]:
    """Each statement comes after those that its proof cites, and else as the proofs end.

    A corollary also comes after those that it cites itself. A proof uses only statements that
    come before its own, so nothing rests on itself.
    """
    ends: dict[int, int] = {}
    owners: dict[str, int] = {}
    cites: dict[int, list[str]] = {}
    for position, (node, around) in enumerate(walk(document.children)):
        blocks = [*around, node] if isinstance(node, Block) else around
        stated = [b.restates or b.key for b in blocks if b.kind == "statement"]
        proved = [key for block in blocks for key in block.proves]
        for key in [*proved, *(key for key in stated if key not in ends)]:
            ends[key] = position
        labels = node.labels if isinstance(node, Block) else ()
        if isinstance(node, Display):
            labels = tuple(label for row in node.rows for label in row.labels)
        if stated:
            owners |= dict.fromkeys(labels, stated[-1])
        citing = proved or [b.restates or b.key for b in around if b.name == "corollary"]
        if isinstance(node, Reference) and citing:
            cites.setdefault(citing[-1], []).extend(node.labels)
    order: dict[int, int] = {}
    seen: set[int] = set()
    pending = [(key, False) for key in sorted(ends, key=lambda key: (-ends[key], key))]
    while pending:
        key, ready = pending.pop()
        if ready:
            order[key] = len(order)
        elif key not in seen:
            seen.add(key)
            pending.append((key, True))
            pending += [(owners[label], False) for label in cites.get(key, ()) if label in owners]
    return order
