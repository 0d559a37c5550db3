r"""A document as it is printed: blocks inside blocks, with prose and formulas in reading order.

A location is `file:line`. All macros are expanded, and what TeX does not print is absent.
"""

from __future__ import annotations

import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Tex:
    """Mathematics in the normal vocabulary, which knows where each of its symbols was typed."""

    text: str
    places: tuple[tuple[int, str], ...] = ((0, ""),)  # the offsets at which the location changes

    def location(self, offset: int = 0) -> str:
        index = bisect.bisect_right(self.places, offset, key=lambda place: place[0])
        return self.places[max(index - 1, 0)][1]


@dataclass(frozen=True)
class Annotation:
    """A `% lemmacheck KEYWORD TEXT` comment."""

    keyword: str
    text: str
    location: str


@dataclass(frozen=True)
class Mark:
    r"""What is written on or beside a relation. Formulas in its text stand between dollars."""

    kind: Literal["over", "under", "tag", "comment"]
    text: str
    references: tuple[str, ...] = ()  # labels
    citations: tuple[str, ...] = ()
    formulas: tuple[Tex, ...] = ()


Joint = Literal["", "and", "or", "implies", "implied", "iff", "words"]


@dataclass(frozen=True)
class Link:
    """Two sides and the relation between them. A chain `a <= b = c` is two links."""

    left: Tex  # empty where a formula starts with its relation
    relation: str
    right: Tex
    location: str  # of the relation symbol
    row: int = 0  # the row of the display in which that symbol stands
    label: str | None = None  # of its row, or else of the next row with one, or else the last
    chained: bool = False  # its left side is the right side of the link before it
    joint: Joint = ""  # of a chain's first link: how it is joined to the chain before it
    lead: str = ""  # the words before its chain, as in `\text{where } c = 2`
    marks: tuple[Mark, ...] = ()
    conditions: tuple[Tex, ...] = ()  # ranges and conditions, as written, with their words
    doubt: str = ""  # why this link must not be given a verdict


@dataclass(frozen=True)
class Brace:
    r"""A part of a display, and what an `\underbrace` or `\overbrace` says of it.

    `link` relates the two. Its `lead` is "named" where the note is a name and nothing else.
    """

    part: Tex
    note: Tex
    link: Link | None = None


@dataclass(frozen=True)
class Text:
    """Plain prose. White space is single blanks, kept at both ends."""

    text: str
    location: str


@dataclass(frozen=True)
class Reference:
    """`text` is what is printed, as far as we know it: `3`, `(12)`, `Lemma 3`."""

    labels: tuple[str, ...]
    text: str
    location: str


@dataclass(frozen=True)
class Citation:
    keys: tuple[str, ...]
    note: str
    location: str


@dataclass(frozen=True)
class Break:
    """The end of a paragraph."""


@dataclass(frozen=True)
class Math:
    """An inline formula. It has no links if it has no relation."""

    tex: Tex
    links: tuple[Link, ...] = ()
    shown: str = ""  # for typesetting: macros expanded, sizes and spacing kept
    doubt: str = ""

    @property
    def location(self) -> str:
        return self.tex.location()


@dataclass(frozen=True)
class Row:
    shown: str  # for typesetting: macros expanded, sizes, spacing and `&` kept
    location: str
    number: str = ""  # the equation's number or tag, without its brackets
    labels: tuple[str, ...] = ()
    intertext: tuple[Node, ...] = ()  # prose that stands above this row


@dataclass(frozen=True)
class Display:
    location: str  # where it opens
    end: str  # where it closes
    tex: Tex  # all of it, with `&` and `\\`
    rows: tuple[Row, ...] = ()
    links: tuple[Link, ...] = ()
    terms: tuple[Tex, ...] = ()  # the parts that have no relation, and so are in no link
    annotations: tuple[Annotation, ...] = ()
    stop: bool = False  # it ends with a full stop
    doubt: str = ""  # why none of it may be given a verdict, or be used as a fact
    braces: tuple[Brace, ...] = ()

    @property
    def label(self) -> str | None:
        return next((label for row in self.rows for label in row.labels), None)


Kind = Literal[
    "section",  # name: part, chapter, section, subsection, subsubsection, paragraph, abstract
    "statement",  # name: theorem, lemma, proposition, corollary, claim, definition, remark, ...
    "assumption",  # name: assumption, condition, hypothesis
    "proof",  # name: proof for an environment, or the level of a heading, or text
    "algorithm",
    "loop",  # name: for, while, repeat; the title is its header
    "branch",  # name: if, elif, else; the title is its condition
    "step",  # name: state, input, output, return
    "list",  # name: itemize, enumerate, description
    "item",
    "case",  # a run-in heading in a proof: `Case 1: x > 0`, `Base case`. Name: case, subcase, step
    "float",  # name: figure, table
    "caption",
    "footnote",
    "comment",  # a remark beside a step of an algorithm, or a note in the margin
]


@dataclass(frozen=True)
class Block:
    kind: Kind
    name: str
    location: str
    key: int  # unique in the document, and rising in reading order
    children: tuple[Node, ...] = ()
    title: tuple[Node, ...] = ()
    number: str = ""
    labels: tuple[str, ...] = ()
    proves: tuple[int, ...] = ()  # of a proof: the keys of its statements, as first stated
    restates: int | None = None  # of a statement: the key of its first statement
    appendix: bool = False

    @property
    def label(self) -> str | None:
        return self.labels[0] if self.labels else None


Node = Text | Reference | Citation | Break | Math | Display | Block


@dataclass(frozen=True)
class Unread:
    """A part of the source that was not read."""

    location: str
    reason: str


@dataclass(frozen=True)
class Document:
    path: str  # of the main file, as locations spell it
    children: tuple[Node, ...]
    title: tuple[Node, ...] = ()
    unread: tuple[Unread, ...] = ()


def walk(nodes: tuple[Node, ...]) -> Iterator[tuple[Node, tuple[Block, ...]]]:
    """Every node in reading order, with the blocks around it, the outermost first."""
    pending: list[tuple[Node, tuple[Block, ...]]] = [(node, ()) for node in reversed(nodes)]
    while pending:
        node, around = pending.pop()
        yield node, around
        if isinstance(node, Block):
            inside = (*around, node)
            pending += [(child, inside) for child in reversed(node.title + node.children)]
        elif isinstance(node, Display):
            above = [child for row in node.rows for child in row.intertext]
            pending += [(child, around) for child in reversed(above)]


def plain(nodes: tuple[Node, ...]) -> str:
    """Prose as one line, with its formulas between dollars. Inner blocks are left out."""
    pieces = []
    for node in nodes:
        if isinstance(node, Text | Reference):
            pieces.append(node.text)
        elif isinstance(node, Math | Display):
            pieces.append(f"${node.tex.text}$")
        elif isinstance(node, Citation):
            pieces.append(f"[{', '.join(node.keys)}]")
        else:
            pieces.append(" ")
    return " ".join("".join(pieces).split())
