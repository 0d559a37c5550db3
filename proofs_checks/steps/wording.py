"""The formulas and the words of one phrase, as facts."""

from __future__ import annotations

import contextlib
import re
from dataclasses import dataclass, field, replace

from lemmacheck.proofs_checks.steps.descriptions import described
from lemmacheck.proofs_checks.steps.distributions import NORMAL, normal_moments
from lemmacheck.proofs_checks.steps.facts import Content, Fact, Kind, Property, names_in
from lemmacheck.proofs_checks.steps.terms import ZERO, root
from lemmacheck.theory.documents.links import marked_otherwise
from lemmacheck.theory.documents.notation import Notation, Reading, Unread
from lemmacheck.theory.documents.prose.sentences import Slot
from lemmacheck.theory.documents.prose.traits import Trait
from lemmacheck.theory.documents.tree import Link, Tex
from lemmacheck.theory.language.shapes import ShapeError, check_assumption
from lemmacheck.theory.language.tree import Domain, Expr, free_variables, has_head
from lemmacheck.theory.language.writing import literal

DEFINING = (":=", "=:", r"\gets")
_GRADIENT = re.compile(r"\\nabla ?([^_(].*?)(\((\\cdot|.)\))?")
_FAMILY = re.compile(r"(?:\\\{|\()(.+?)(?:\\\}|\))(?:[_^](?:\{[^{}]*\}|\\?\w+)){0,2}")
_LISTED = re.compile(r"([^,_]+)_[01],(?:\1_\d,)*\\dots(?:,\1_(?:\w|\{[^{}]+\}))?")
_POINT = re.compile(r"(?P<letter>\\?[A-Za-z]+)(_\{?(?P<round>[a-hj-z])\}?)?")
_SIMPLEX = re.compile(r"\\Delta[_^]\{?([A-Za-z])(?:-1)?\}?")
_INTERVAL = re.compile(r"[\[(](?P<at_least>-?\d{1,9}),(?:(?P<at_most>\d{1,9})|\+?\\infty)[\])]")
_WHOLE = re.compile(r"\\mathbb\{[NZ]\}|\\dots|\\in\s*\[[^,]*\]|integer")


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


def only_subscripts(slot: Slot) -> set[str]:
    """The usual indices that an inline formula has nowhere else, and so gives no range."""
    if slot.tex is None:
        return set()
    return set("ijkt").difference(re.sub(r"_(\w|\{[\w,+-]*\})|\\[A-Za-z]+", "", slot.tex.text))


class Wording:
    """Reads the parts of sentences in a document's notation."""

    def __init__(self, notation: Notation) -> None:
        self.notation = notation

    def link(self, link: Link, kind: Kind, sources: tuple[int, ...] = ()) -> Said:
        """A displayed line with two readings keeps its doubt. Nothing else with two is a fact."""
        doubtful: list[Fact] = []
        if not (link.doubt or marked_otherwise(link)):
            with contextlib.suppress(Unread):
                first, *others = self.notation.read(link)
                fact = _fact(first.relation, kind, link.location, first, sources)
                if not others:
                    return Said([fact])
                if sources and first.doubt:
                    doubtful = [replace(fact, doubt=first.doubt)]
        letters = self.notation.mentions(link.left) | self.notation.mentions(link.right)
        if link.relation == r"\sim" and not link.doubt:
            return Said(self._moments(link, kind), unread=set(letters), failed=True)
        if link.right.text.strip() == r"\infty":  # this says nothing of a sign
            return Said(doubted=set(letters), failed=link.relation != "<")
        return Said(doubtful, unread=set(letters), failed=True)

    def _moments(self, link: Link, kind: Kind) -> list[Fact]:
        if not (law := NORMAL.fullmatch(link.right.text)):
            return []
        with contextlib.suppress(Unread, ShapeError):
            texts = (link.left.text, law["mean"], law["spread"])
            read = [self.notation.read_term(text, link) for text in texts]
            term, mean, spread = (reading.term or ZERO for reading in read)
            whole = replace(read[0], sorts=Notation.merged(*(reading.sorts for reading in read)))
            contents = list(normal_moments(term, mean, spread, whole.sorts))
            for says in contents:
                if not isinstance(says, Property):
                    check_assumption(says, whole.sorts)
            return [_fact(says, kind, link.location, whole) for says in contents]
        return []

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
        if slot.tex and len(slot.links) == 1 and (entry := _entry(slot.links[0].left.text)):
            link = slot.links[0]
            said = self.text(Tex(f"{entry} {link.relation} {link.right.text}"), kind, link)
            if not said.failed and "i" not in self.notation.mentions(link.right):
                return Said([_for_each_entry(fact) for fact in said.facts])
        if slot.tex and not slot.links:
            said = self.text(slot.tex, kind, slot.location)
            return Said(said.facts, said.names)
        if slot.tex and not any(link.conditions or link.marks for link in slot.links):
            said = self.text(slot.tex, kind, slot.links[0])
            if not said.failed:
                said.facts += self._simplex(slot.links[-1], kind)
                return said
            if slot.links[0].relation == r"\to" and ":" in slot.links[0].left.text:
                return self._mapping(slot, kind)
        said = Said()
        for link in slot.links:
            found = self.link(link, kind)
            if found.failed and link.relation == r"\in" and not link.doubt:
                found = self.text(Tex(rf"{link.left.text} \in {link.right.text}"), kind, link)
            said.extend(found)
        return said

    def _simplex(self, link: Link, kind: Kind) -> list[Fact]:
        """The entries of a point of a simplex are weights."""
        point, where = _POINT.fullmatch(link.left.text), _SIMPLEX.fullmatch(link.right.text)
        if link.relation != r"\in" or not point or not where:
            return []
        entry = f"{point['letter']}_{{{point['round'] + ',' if point['round'] else ''}i}}"
        signs = self.text(Tex(rf"{entry}\ge 0"), kind, link).facts
        total = self.text(Tex(rf"\sum_{{i=1}}^{{{where[1]}}}{entry}=1"), kind, link).facts
        caveat = f"{where[0]} is the simplex of {where[1]} weights"
        facts = (*map(_for_each_entry, signs), *total)
        return [replace(fact, caveats=(*fact.caveats, caveat)) for fact in facts]

    def _mapping(self, slot: Slot, kind: Kind) -> Said:
        r"""`f : X \to [0, 1]` names a function, and bounds its values."""
        said = Said(names=[name for term, _ in self.subjects(slot) if (name := root(term))])
        letter, _, domain = slot.links[0].left.text.partition(":")
        codomain = slot.links[0].right.text.replace(r"\mathbb{R}_{+}", r"[0,\infty)")
        if ends := _INTERVAL.fullmatch(codomain):
            places = ",".join([r"\cdot"] * (1 + re.sub(r"\{[^{}]*\}", "", domain).count(r"\times")))
            with contextlib.suppress(Unread):
                reading = self.notation.read_term(f"{letter}({places})", slot.location)
                function = root(reading.term or ZERO)
                for trait, end in ends.groupdict().items():
                    if function and end is not None:
                        says = Property(function, trait, literal(int(end)))
                        said.facts.append(_fact(says, kind, slot.location, reading))
        return said

    def trait(self, trait: Trait, slots: list[Slot], kind: Kind) -> Said:
        """What words such as `positive` or `convex` say, as far as a statement can hold it."""
        slot, said = slots[trait.subject], Said()
        if trait.name == "lipschitz" and slot.tex and (of := _GRADIENT.fullmatch(slot.tex.text)):
            slot = replace(slot, tex=replace(slot.tex, text=of[1]))
            trait = trait._replace(name="smooth")
        if trait.name.startswith(("minimis", "optimal")):
            departures = self.notation.departures(slot.location)
            unsure = trait.name == "optimal" and "objective" in departures
            if unsure or "constraints" in departures or any(map(_is_restricted, slots)):
                return Said(doubted=self.letters(slot))
        if trait.name == "steady":
            return self._steady(slot)
        others = [] if trait.parameter is None else self.subjects(slots[trait.parameter])
        for term, reading in self.subjects(slot):
            other, sorts = None, dict(reading.sorts)
            if others:
                other, sorts = others[0][0], sorts | dict(others[0][1].sorts)
            try:
                facts = described(trait.name, term, other, sorts)
            except ShapeError:
                facts = []
            if not facts:
                lost = [root(term) or "", *(free_variables(other) if other else ())]
                said.doubted |= set(map(self.notation.letter, lost)) - {""}
            text = slot.tex.text if slot.tex else ""
            every = has_head(term, "index") and bool(_FAMILY.fullmatch(text) or _entry(text))
            for fact in facts:
                quantified = every or fact.quantified
                said.facts += [
                    replace(fact, kind=kind, location=slot.location, quantified=quantified)
                ]
        return said

    def _steady(self, slot: Slot) -> Said:
        """A fixed step size is the step size of every round."""
        tex = slot.links[0].left if slot.links else slot.tex
        if not tex or not re.fullmatch(r"\\?[A-Za-z]+", tex.text):
            return Said()
        said = self.text(Tex(f"{tex.text}_i = {tex.text}"), "definition", slot.location)
        return Said([_for_each_entry(fact) for fact in said.facts])

    def letters(self, slot: Slot) -> set[str]:
        """Those of the symbols that words beside a formula describe."""
        return {self.notation.letter(root(term) or "") for term, _ in self.subjects(slot)} - {""}

    def counters(self, slot: Slot) -> set[str]:
        """The numbers in those symbols: `t` in `let $t - 1$ be a round of communication`."""
        sorts = (pair for _, reading in self.subjects(slot) for pair in reading.sorts.items())
        entries = any(has_head(term, "index", "call") for term, _ in self.subjects(slot))
        return set() if entries else {name for name, sort in sorts if isinstance(sort, Domain)}

    def subjects(self, slot: Slot) -> list[tuple[Expr, Reading]]:
        """The symbols that words beside a formula describe: `n` in `$n \\ge 1$ is an integer`."""
        tex = slot.links[0].left if slot.links else slot.tex
        if slot.links and re.fullmatch(r"[\d\s.-]*", tex.text if tex else ""):
            tex = slot.links[0].right
        if tex is None or slot.doubt or slot.display:
            return []
        written = re.split(r":|\\colon", tex.text)[0]
        written = _entry(written) or written
        if (family := _FAMILY.fullmatch(written)) and re.fullmatch(r"[^,()+-]+_[^,()]+", family[1]):
            written = family[1]  # a whole sequence stands for its entries
        listed = [written] if re.search(r"[({][^)}]*,", written) else written.split(",")
        found = []
        for text in listed[:10]:
            with contextlib.suppress(Unread):
                reading = self.notation.read_term(Tex(text.strip()), slot.location)
                found += [(reading.term, reading)] if reading.term else []
        return found


def _entry(listed: str) -> str:
    r"""`a_i`, of `a_1, \dots, a_n` and of `C_1, C_2, \dots`."""
    found = _LISTED.fullmatch(listed)
    return f"{found[1]}_i" if found else ""


def _for_each_entry(fact: Fact) -> Fact:
    return replace(fact, general=("i",), quantified=True) if "i" in fact.names else fact


def _is_restricted(slot: Slot) -> bool:
    """Whether it puts a point in something less than the whole space."""
    sets = (link.right.text for link in slot.links if link.relation == r"\in")
    return any(not text.startswith(r"\mathbb{R}^") for text in sets)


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
    for name, where in reading.sets.items():
        if name not in reading.names:
            every = f"every entry of {name} is in {where}"
            reading = replace(reading, supposed=(*reading.supposed, every))
    return Said([_fact(says, kind, location, reading) for says in contents], [*reading.names])
