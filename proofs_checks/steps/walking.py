"""A walk through a document's blocks, which gives each displayed link its role and its facts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from lemmacheck.proofs_checks.inputs.documents import Paper, bare, displays
from lemmacheck.proofs_checks.steps.casting import Place
from lemmacheck.proofs_checks.steps.claiming import Claimed
from lemmacheck.proofs_checks.steps.facts import Content, Fact, Property, names_in
from lemmacheck.proofs_checks.steps.lasting import outlives_section, setup_of
from lemmacheck.proofs_checks.steps.library import Library, Stated
from lemmacheck.proofs_checks.steps.lines import Line
from lemmacheck.proofs_checks.steps.listening import Listener
from lemmacheck.proofs_checks.steps.scopes import Scope, is_recurrence
from lemmacheck.proofs_checks.steps.statements import (
    as_lemma,
    closing_display,
    leave_hypotheses,
    premises_of,
    proof_scope,
    references,
)
from lemmacheck.proofs_checks.steps.stepping import make_step
from lemmacheck.proofs_checks.steps.terms import shifted
from lemmacheck.proofs_checks.steps.wording import Wording
from lemmacheck.theory.documents.prose.roles import Use, closing_use
from lemmacheck.theory.documents.prose.sentences import Sentence, passages
from lemmacheck.theory.documents.tree import Block, Math, Node, Tex, plain, walk
from lemmacheck.theory.language.tree import Domain, Number, Relation, Variable

MAX_LINKS = 10_000
_PAST_LIMIT = f"the document has more links than the limit of {MAX_LINKS:,}"
_SPACE = re.compile(r"\\mathbb\{R\}\^(d|\{d\}|\{(.\\times )?d(\\times .)?\})")
_SQUARE = re.compile(r"\^\{([^{}]+)\\times ?\1\}")
_ASIDES = ("remark", "example", "exercise", "problem", "question", "conjecture", "note", "solution")
_DEFINITIONS = ("definition", "notation", "convention", "setting")


def _standing(paper: Paper) -> Iterator[Fact]:
    """What the notation file says is in force everywhere."""
    setting, contents = paper.setting, list[Content](paper.setting.assumptions)
    for name, sort in setting.sorts.items():
        if isinstance(sort, Domain) and name not in setting.undeclared:
            contents.append(Property(name, "integer" if sort.integer else "real"))
            ends = [(sort.low, ">", sort.low_open), (sort.high, "<", sort.high_open)]
            contents += [
                Relation(op + "=" * (not strict), Variable(name), shifted(Number(end)))
                for end, op, strict in ends
                if end is not None
            ]
    for says in contents:
        sorts = {name: bare(setting.sorts[name]) for name in names_in(says)}
        yield Fact(says, "assumption", paper.setting_path, sorts)


def _dimension(paper: Paper) -> list[Fact]:
    """A `d` that counts the coordinates of a space is whole, and at least 1.

    Where no square matrix has another size, it is the trace of the identity.
    """
    formulas = [node for node, _ in walk(paper.document.children) if isinstance(node, Math)]
    sizes = {size for one in formulas for size in _SQUARE.findall(one.tex.text)}
    first = next((one for one in formulas if _SPACE.search(one.tex.text)), None)
    if first is None:
        return []
    texts = [r"d\in\{1,2,\dots\}", *[r"\mathrm{tr}(I)=d"] * (sizes == {"d"})]
    said = (Wording(paper.notation).text(Tex(text), "assumption", first.location) for text in texts)
    return [fact for one in said for fact in one.facts]


class Walk:
    """`lines` has every displayed link in reading order, by its `id`."""

    def __init__(self, paper: Paper) -> None:
        document, notation = paper.document, paper.notation
        self.paper, self.notation = paper, notation
        self.wording, self.library = Wording(notation), Library(document)
        links = [(shown, link) for shown in displays(document) for link in shown.links]
        self.lines = {id(link): Line(n, shown, link) for n, (shown, link) in enumerate(links)}
        self.proofs: list[tuple[Block, Scope]] | None = []  # waiting until all is stated
        self.seen: set[str] = set()  # the names of which something has been said
        self.conclusions: list[tuple[Stated, Claimed]] = []
        self._ready: list[Line] = []

    def run(self) -> Iterator[Line]:
        """Each line that has a step, once the running text or its proof has been read."""
        scope = Scope(facts=[*_standing(self.paper), *_dimension(self.paper)])
        self._read(self.paper.document.children, self._listener(scope, "text", None))
        waiting, self.proofs = self.proofs or [], None
        for block, around in waiting:
            yield from self._taken()
            self._proof(block, around, None)
        for stated, claimed in self.conclusions:
            self._conclude(stated, claimed)
        yield from self._taken()

    def _step(self, claimed: Claimed, within: int | None) -> None:
        make_step(claimed, within, self.library, self.notation)
        self._ready += [claimed.line] if claimed.line and claimed.line.step else []

    def _taken(self) -> list[Line]:
        ready, self._ready = self._ready, []
        return ready

    def _listener(self, scope: Scope, place: Place, within: int | None) -> Listener:
        return Listener(self.wording, self.library, self.lines, scope, place, within)

    def _read(self, nodes: tuple[Node, ...], listener: Listener, opening: Use = "claim") -> None:
        lead: Sentence | None = None
        parts = list(passages(nodes))
        premises = premises_of(parts) if listener.place == "statement" else []
        for passage in parts:
            if isinstance(passage, Sentence):
                shown = [link for slot in passage.slots if slot.display for link in slot.links]
                if shown and self.lines[id(shown[-1])].number >= MAX_LINKS:
                    for link in shown:
                        self.lines[id(link)].reason = _PAST_LIMIT
                    continue
                listener.hear(passage, "hypothesis" if passage in premises else opening)
                self._settle(listener)
                self.seen.update(*(fact.names for fact in listener.scope.facts[-20:]))
                lead = passage
                continue
            if not isinstance(passage, Block) or passage.kind not in ("footnote", "comment"):
                listener.end_paragraph()
                self._settle(listener)
            if isinstance(passage, Block):
                listed = passage.kind == "list" and opening == "claim"
                self._block(passage, listener, closing_use(lead) if listed and lead else opening)
        listener.stop_explaining()
        self._settle(listener)

    def _settle(self, listener: Listener) -> None:
        """A statement's claims wait for its proof."""
        for claimed in listener.closed() if listener.place != "statement" else ():
            self._step(claimed, listener.within)

    def _block(self, block: Block, listener: Listener, opening: Use) -> None:
        scope, kind = listener.scope, block.kind
        if kind == "proof" and self.proofs is not None:
            self.proofs.append((block, scope.copy()))
        elif kind == "proof":
            self._proof(block, scope, listener)
        elif kind == "statement" and block.restates is not None:
            return
        elif kind == "statement" and block.name not in (*_ASIDES, *_DEFINITIONS):
            self._statement(block, listener)
        elif kind == "assumption" or (kind == "statement" and block.name in _DEFINITIONS):
            self._postulate(block, listener)
        elif kind == "algorithm":
            self._algorithm(block, listener)
        elif kind == "section" and listener.place == "text":
            self._section(block, listener)
        elif kind == "step" and block.name == "input":
            listener.sets_up = "preliminaries"
            self._read(block.title + block.children, listener, opening)
            listener.sets_up = ""
        elif kind in ("list", "section", "step", "loop") or block.name == "step":
            self._read(block.title + block.children, listener, opening)
        elif kind == "item" and opening != "mention":
            self._item(block, listener, opening)
        else:
            self._aside(block, listener, opening if kind == "item" else "claim")

    def _section(self, block: Block, listener: Listener) -> None:
        """New notation outlives its section, and so does the setting of the whole document."""
        older = set(self.seen)
        inner = self._listener(listener.scope.inner(), "text", listener.within)
        first = not self.library.statements
        title = plain(block.title).lower()
        inner.sets_up = setup_of(title, listener.sets_up)
        self._recall_rules(block, inner.scope)
        self._read(block.title, inner)
        self._read(block.children, inner)
        lasting = [fact for fact in inner.lasting if outlives_section(fact, older, title)]
        if inner.sets_up and not first:  # it sets up one part of the document
            local = [
                fact for fact in lasting if fact.kind != "definition" and fact in inner.scope.own
            ]
            lasting = [fact for fact in lasting if fact not in local]
            for fact in local if block.name != "section" else ():
                listener.scope.reinstate(fact)
        self._export(lasting, listener)

    def _recall_rules(self, block: Block, scope: Scope) -> None:
        for rule in self.library.rules_at(block.labels) if block.appendix else ():
            scope.reinstate(rule)

    def _aside(self, block: Block, listener: Listener, opening: Use) -> None:
        """A case, an option, a figure, a footnote or an example: nothing in it outlives it."""
        place = "text" if listener.place == "statement" else listener.place
        inner = self._listener(listener.scope.copy(), place, listener.within)
        inner.conclusions = listener.conclusions
        self._read(block.title, inner, "hypothesis" if block.kind == "case" else "claim")
        self._read(block.children, inner, opening)
        if block.kind == "float":  # a figure may hold an algorithm
            self._export_updates(block, inner, listener)
        elif block.kind == "branch":
            listener.varied |= inner.varied | {fact.defined for fact in inner.lasting}

    def _item(self, block: Block, listener: Listener, opening: Use) -> None:
        """An item that assumes and then claims keeps its hypotheses to itself."""
        before, claims = set(listener.scope.facts), len(listener.conditions)
        self._read(block.title + block.children, listener, opening)
        new = [fact for fact in listener.scope.facts if fact not in before]
        self.library.label(block.labels, new if listener.place != "statement" else [])
        if len(listener.conditions) > claims:
            listener.scope.retract(lambda fact: fact in new and not fact.defined, guard=True)
        listener.end_paragraph()

    def _export(self, facts: list[Fact], listener: Listener) -> None:
        for fact in facts:
            listener.scope.add(fact)
            listener.scope.own.discard(fact)
        listener.lasting += facts

    def _postulate(self, block: Block, listener: Listener) -> None:
        """An assumption stands from here on. A definition's conditions wait to be named."""
        place: Place = "assumption" if block.kind == "assumption" else "definition"
        inner = self._listener(listener.scope.inner(), place, listener.within)
        self._read(block.children, inner)
        facts = [fact for fact in inner.scope.facts if fact in inner.scope.own]
        if place == "assumption":
            nodes = [node for node, _ in walk((block,))]
            labels = [label for node in nodes if isinstance(node, Block) for label in node.labels]
            self.library.assume(block, tuple(labels), facts)
            listener.scope.doubts |= inner.scope.doubts
            listener.scope.unread |= inner.scope.unread
        else:
            self.library.label(block.labels, facts)
            self.library.name(block, [fact for fact in facts if not fact.defined])
            facts = [fact for fact in facts if fact in inner.lasting and fact.defined]
        self._export(facts, listener)

    def _algorithm(self, block: Block, listener: Listener) -> None:
        """Its updates of sequences last. Any other assignment may be made many times."""
        inner = self._listener(listener.scope.inner(), "algorithm", listener.within)
        self._read(block.children, inner, "definition")
        self._export_updates(block, inner, listener)

    def _export_updates(self, block: Block, inner: Listener, listener: Listener) -> None:
        entries = [fact for fact in inner.lasting if fact.defined and len(fact.defined) > 1]
        counts = Counter(key for key, _ in {(fact.defined, fact.says) for fact in entries})
        updates = [
            fact
            for fact in entries
            if counts[fact.defined] == 1 and fact.defined not in inner.varied
            if block.kind == "algorithm" or is_recurrence(fact)
        ]
        self.library.label(block.labels, updates)
        self._export(updates, listener)
        if block.kind == "algorithm":
            self._export([fact for fact in inner.lasting if fact.kind == "hypothesis"], listener)

    def _statement(self, block: Block, listener: Listener) -> None:
        outer = listener.scope
        inner = self._listener(replace(outer.inner(), introduced=set()), "statement", block.key)
        scope = inner.scope
        scope.words, scope.cited, scope.opaque_hypothesis = "", [], False
        if listener.place == "text":
            scope.doubts.pop("", None)
            scope.likely, scope.pinned = set(), set()
        older = set(self.seen)
        inner.closing = closing_display(block)
        self._recall_rules(block, scope)
        for definition in self.library.definitions(references(block)):
            scope.reinstate(definition)
        self._read(block.children, inner)
        self.library.narrow_assumptions(scope, scope.cited)
        stated = Stated(block, outer.copy(), scope, nested=listener.place == "proof")
        for claimed in inner.claimed:
            self.library.narrow_assumptions(claimed.scope, scope.cited)
            claimed.scope.words, claimed.scope.cited = scope.words, [*scope.cited]
            facts = [as_lemma(fact, claimed, block, self.notation) for fact in claimed.facts]
            stated.conclusions += facts
            stated.claims += claimed.facts
            label = claimed.line.link.label if claimed.line else None
            self.library.label((*block.labels, *filter(None, [label])), facts)
            self.conclusions.append((stated, claimed))
        stated.assumed = [f for f in scope.facts if f in scope.own and f.kind != "line"]
        leave_hypotheses(inner)
        self.library.statements[block.key] = stated
        for fact in stated.conclusions if stated.nested else ():
            outer.add(fact)
        if not stated.nested:
            new = [f for f in inner.lasting if f.defined and not outer.is_defined(f.defined)]
            lasting = [
                replace(fact, emphatic=True)
                for fact in new
                if fact.defined
                if len(fact.defined) > 1 or (fact.emphatic and fact.defined[0] not in older)
            ]
            self._export(lasting, listener)

    def _proof(self, block: Block, around: Scope, outer: Listener | None) -> None:
        known = self.library.statements
        stated = known.get(block.proves[0]) if len(block.proves) == 1 else None
        within = min(block.proves, default=outer.within if outer else None)
        if outer and outer.place == "proof" and within == outer.within:
            self._read(block.children, outer)
            return
        if stated:
            scope = proof_scope(stated, around)
            for definition in self.library.definitions(references(stated.block)):
                if all(old.defined != definition.defined for old in scope.own):
                    scope.reinstate(definition)
        else:
            scope = replace(around.inner(), words="", cited=[])
            scope.facts = [fact for fact in scope.facts if fact.owner not in block.proves]
        before = set(scope.facts)
        listener = self._listener(scope, "proof", within)
        listener.conclusions = stated.claims if stated else ()
        self._read(block.children, listener)
        if stated:
            given = {name for fact in stated.scope.own for name in fact.names}
            spoken = given.union(*(fact.names for fact in stated.conclusions))

            def narrows(fact: Fact) -> bool:
                """Whether the proof assumed it of something that the statement speaks of."""
                if fact.defined:
                    return fact.defined[0] in given and fact not in before
                return fact.kind == "hypothesis" and fact not in before and fact.names <= spoken

            scope.retract(narrows, guard=True)
            stated.final = scope

    def _conclude(self, stated: Stated, claimed: Claimed) -> None:
        """A conclusion should follow from the last lines of its proof."""
        scope = claimed.scope
        own = [fact for fact in scope.facts if fact in scope.own and fact not in stated.scope.facts]
        scope.facts = [*(stated.final or stated.scope).facts]
        if stated.final:
            scope.own |= stated.final.own
            scope.doubts |= stated.final.doubts
            scope.unread |= stated.final.unread
            scope.cited += stated.final.cited
        scope.facts[:0] = own
        self._step(claimed, stated.block.key)
