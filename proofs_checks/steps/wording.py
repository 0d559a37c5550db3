"""The formulas and the words of one phrase, as facts."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lemmacheck.proofs_checks.steps.facts import Content, Fact, Kind, Property, names_in
from lemmacheck.proofs_checks.steps.terms import ZERO, root
from lemmacheck.theory.documents.notation import Notation, Reading, Unread
from lemmacheck.theory.documents.prose.sentences import Slot
from lemmacheck.theory.documents.prose.traits import Trait
from lemmacheck.theory.documents.tree import Link, Tex
from lemmacheck.theory.language.shapes import ShapeError, shape_of
from lemmacheck.theory.language.sorts import Function, Matrix, Sort, innermost
from lemmacheck.theory.language.tree import Apply, Domain, Expr, Predicate, Relation

DEFINING = (":=", "=:", r"\gets")
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<="}
_SIGNS |= {"nonzero": "!=", "natural": ">="}
_WHOLE = re.compile(r"\\mathbb\{[NZ]\}|\\dots|\\in\s*\[[^,]*\]|integer")
_OTHER_MEANING = re.compile(r"\s*(\?|!|d|D|\\math\w+\{[dD]\}|.*\b(iid|i\.i\.d|dist|law)\b.*)\s*")


@dataclass
class Said:
    """What a formula states, and what of it could not be read."""

    facts: list[Fact] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # the letters that it ranges or lists
    unread: set[str] = field(default_factory=set)
    doubted: set[str] = field(default_factory=set)  # letters of which words say more
    failed: bool = False

    def extend(self, other: Said) -> None:
        self.facts += other.facts
        self.names += other.names
        self.unread |= other.unread
        self.doubted |= other.doubted
        self.failed |= other.failed


def marked_otherwise(link: Link) -> str:
    """A mark such as `?` on a relation makes it something else than a claim."""
    for mark in link.marks:
        if mark.kind in ("over", "under") and _OTHER_MEANING.fullmatch(mark.text.strip("$")):
            return f'its relation is marked "{mark.text.strip("$ ")}"'
    return ""


class Wording:
    """Reads the parts of sentences in a document's notation."""

    def __init__(self, notation: Notation) -> None:
        self.notation = notation

    def link(self, link: Link, kind: Kind, sources: tuple[int, ...] = ()) -> Said:
        """A link with two readings is no fact."""
        if not (link.doubt or marked_otherwise(link)):
            with contextlib.suppress(Unread):
                first, *others = self.notation.read(link)
                if not others:
                    return Said([_fact(first.relation, kind, link.location, first, sources)])
        letters = self.notation.mentions(link.left) | self.notation.mentions(link.right)
        if link.right.text.strip() == r"\infty":  # this says nothing of a sign
            return Said(doubted=set(letters), failed=link.relation != "<")
        return Said(unread=set(letters), failed=True)

    def text(self, tex: Tex, kind: Kind, at: Link | str) -> Said:
        """A range, a list of letters, or a short chain."""
        with contextlib.suppress(Unread):
            reading, *others = self.notation.read_text(tex, at)
            if not others:
                return _ranges(reading, kind, at if isinstance(at, str) else at.location, tex)
        return Said(unread=set(self.notation.mentions(tex)), failed=True)

    def slot(self, slot: Slot, kind: Kind) -> Said:
        """An inline formula, or the chain of a display that is not checked."""
        if slot.doubt:
            return Said(failed=True)
        if slot.tex and not slot.links:
            said = self.text(slot.tex, kind, slot.location)
            return Said(said.facts, said.names)
        if slot.tex and not any(link.conditions or link.marks for link in slot.links):
            said = self.text(slot.tex, kind, slot.links[0])
            if not said.failed:
                return said
            if slot.links[0].relation == r"\to" and ":" in slot.links[0].left.text:
                return Said(names=[name for term, _ in self.subjects(slot) if (name := root(term))])
        said = Said()
        for link in slot.links:
            found = self.link(link, kind)
            if found.failed and link.relation == r"\in" and not link.doubt:
                found = self.text(Tex(rf"{link.left.text} \in {link.right.text}"), kind, link)
            said.extend(found)
        return said

    def trait(self, trait: Trait, slots: list[Slot], kind: Kind) -> Said:
        """What words such as `positive` or `convex` say, as far as a statement can hold it."""
        slot, said = slots[trait.subject], Said()
        others = [] if trait.parameter is None else self.subjects(slots[trait.parameter])
        for term, reading in self.subjects(slot):
            other, sorts = None, dict(reading.sorts)
            if others:
                other, sorts = others[0][0], sorts | dict(others[0][1].sorts)
            try:
                contents = list(_contents(trait.name, term, other, sorts))
            except ShapeError:
                contents = []
            if not contents:
                said.doubted |= {self.notation.letter(root(term) or "")} - {""}
            for content in contents:
                known = {name: sorts[name] for name in names_in(content)}
                said.facts.append(Fact(content, kind, slot.location, known))
        return said

    def letters(self, slot: Slot) -> set[str]:
        """Those of the symbols that words beside a formula describe."""
        return {self.notation.letter(root(term) or "") for term, _ in self.subjects(slot)} - {""}

    def subjects(self, slot: Slot) -> list[tuple[Expr, Reading]]:
        """The symbols that words beside a formula describe: `n` in `$n \\ge 1$ is an integer`."""
        tex = slot.links[0].left if slot.links else slot.tex
        if slot.links and re.fullmatch(r"[\d\s.-]*", tex.text if tex else ""):
            tex = slot.links[0].right
        if tex is None or slot.doubt or slot.display:
            return []
        written = re.split(r":|\\colon", tex.text)[0]
        listed = [written] if re.search(r"[({][^)}]*,", written) else written.split(",")
        found = []
        for text in listed[:10]:
            with contextlib.suppress(Unread):
                reading = self.notation.read_term(Tex(text.strip()), slot.location)
                found += [(reading.term, reading)] if reading.term else []
        return found


def _fact(
    says: Content, kind: Kind, location: str, reading: Reading, sources: tuple[int, ...] = ()
) -> Fact:
    names = names_in(says)
    sorts = {name: sort for name, sort in reading.sorts.items() if name in names}
    opaque = tuple(sorted(names & reading.opaque.keys()))
    caveats = tuple(reading.supposed)
    return Fact(says, kind, location, sorts, caveats=caveats, opaque=opaque, sources=sources)


def _ranges(reading: Reading, kind: Kind, location: str, tex: Tex) -> Said:
    contents: list[Content] = [*reading.relations]
    contents += [Property(name, "in", where) for name, where in reading.sets.items()]
    for name in reading.names:
        sort = reading.sorts.get(name)
        if isinstance(sort, Domain) and sort.integer and _WHOLE.search(tex.text):
            contents.append(Property(name, "integer"))
        elif isinstance(sort, Domain) and re.search(r"\\in\s*\\mathbb\{R\}\s*$", tex.text):
            contents.append(Property(name, "real"))
    return Said([_fact(says, kind, location, reading) for says in contents], [*reading.names])


def _contents(
    trait: str, term: Expr, other: Expr | None, sorts: dict[str, Sort]
) -> Iterator[Content]:
    name = root(term)
    sort = innermost(sorts[name]) if name else None
    if trait in _SIGNS and shape_of(term, sorts).scalar:
        yield Relation(_SIGNS[trait], term, ZERO)
    if name and trait in ("integer", "natural", "real") and isinstance(sorts[name], Domain):
        yield Property(name, "real" if trait == "real" else "integer")
    if name and trait in ("symmetric", "psd", "pd") and isinstance(sort, Matrix):
        yield Property(name, trait)
    if name and isinstance(sort, Function):
        if trait == "convex":
            yield Property(name, trait)
        elif trait in ("smooth", "strong") and other and _is_constant(other, sorts):
            yield Property(name, trait, other)
        elif trait == "minimiser" and other and sort.differentiable:
            yield Relation("==", Apply("grad", (term, other)), ZERO)
    if trait == "minimises" and other and _has_gradient(sorts.get(root(other) or "")):
        yield Relation("==", Apply("grad", (other, term)), ZERO)
    if trait == "independent" and other and shape_of(term, sorts).random:
        yield Predicate("independent", (term, other))
    if trait == "centred" and shape_of(term, sorts).random:
        yield Relation("==", Apply("E", (term,)), ZERO)


def _has_gradient(sort: Sort | None) -> bool:
    return isinstance(sort, Function) and sort.differentiable


def _is_constant(term: Expr, sorts: dict[str, Sort]) -> bool:
    names = names_in(Relation("==", term, ZERO))
    return all(isinstance(sorts.get(name), Domain) for name in names)
