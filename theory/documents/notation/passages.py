"""A document's formulas and sentences, each with its place."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lemmacheck.theory.documents.tree import (
    Block,
    Display,
    Document,
    Link,
    Math,
    Node,
    Reference,
    Text,
    walk,
)

_SECTIONS = ("part", "chapter", "section")
_SENTENCE_END = re.compile(r"(?<!\bi\.e)(?<!\be\.g)(?<!i\.i\.d)(?<!w\.r\.t)(?<!\ba\.s)[.?!] ")
SLOT = re.compile(r"§(\d+)§")  # stands for a formula in a sentence


class Place(NamedTuple):
    """The keys of the section and of the statement. A proof has the key of what it proves."""

    section: int = -1
    block: int = -1


class Sentence(NamedTuple):
    text: str
    place: Place


@dataclass
class Passages:
    formulas: list[tuple[Math | Display, Place]] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)

    def links(self) -> Iterator[tuple[Link, Place]]:
        for formula, place in self.formulas:
            yield from ((link, place) for link in formula.links)

    def texts(self) -> Iterator[tuple[str, Place]]:
        """Each side of a link once, and each formula that has no link."""
        for formula, place in self.formulas:
            for link in formula.links:
                yield from [(link.left.text, place)] * (not link.chained)
                yield link.right.text, place
            if isinstance(formula, Display):
                yield from ((term.text, place) for term in formula.terms)
            elif not formula.links:
                yield formula.tex.text, place

    def spelt_out(self, sentence: Sentence) -> str:
        """A sentence with its formulas between dollars."""
        return SLOT.sub(lambda slot: f"${self.formulas[int(slot[1])][0].tex.text}$", sentence.text)


def passages_of(document: Document) -> Passages:
    passages, last = Passages(), Place()
    pieces: list[str] = []
    for node, around in walk(document.children):
        place = _place(around)
        if pieces and (place != last or not isinstance(node, Text | Reference | Math | Display)):
            passages.sentences += _sentences(pieces, last)
            pieces = []
        last = place
        pieces.append(_piece(node, len(passages.formulas)))
        pieces += [". "] if around and around[-1].title and node is around[-1].title[-1] else []
        if isinstance(node, Math | Display):
            passages.formulas.append((node, place))
        for brace in node.braces if isinstance(node, Display) else ():
            passages.formulas += [(Math(brace.part, (brace.link,)), place)] if brace.link else []
    passages.sentences += _sentences(pieces, last)
    return passages


def _piece(node: Node, number: int) -> str:
    if isinstance(node, Display):
        return f" §{number}§{'.' if node.stop else ''} "
    if isinstance(node, Math):
        return f"§{number}§"
    return node.text.replace("§", "") if isinstance(node, Text | Reference) else " "


def _sentences(pieces: list[str], place: Place) -> list[Sentence]:
    texts = _SENTENCE_END.split(" ".join("".join(pieces).split()))
    return [Sentence(text, place) for text in texts if text]


def _place(around: tuple[Block, ...]) -> Place:
    section = block = -1
    for outer in around:
        if outer.kind in ("section", "proof") and outer.name in _SECTIONS:
            section = block = outer.key
        elif outer.kind in ("section", "statement", "assumption", "proof", "algorithm"):
            block = outer.key
        block = outer.proves[0] if outer.proves else block
    return Place(section, block)
