"""Prose cut into sentences, in which each formula stands as a numbered slot such as `<2>`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from lemmacheck.theory.documents.tree import (
    Block,
    Break,
    Citation,
    Display,
    Link,
    Math,
    Node,
    Reference,
    Tex,
    Text,
)

MAX_SLOTS = 200  # a longer sentence is cut in two
SLOT = re.compile(r"<(\d+)>")
_ABBREVIATION = re.compile(
    r"\b(i\.e|e\.g|eqs?|eqn|cf|s\.t|w\.r\.t|w\.l\.o\.g|i\.i\.d|w\.h\.p|w\.p|resp|al|fig|sec|thm|"
    r"lem|prop|def|alg|vs|r\.v|[a-z]\.[a-z]\.[a-z])\.|\ba\.[se](?=\.)(\.(?! (?-i:[A-Z])))?",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?|[.,;:!?()]")
_JOINTS = {"implies": "hence", "implied": "which is implied by", "iff": "iff", "or": "or"}


@dataclass(frozen=True, eq=False)
class Slot:
    """An inline formula, or one chain of a display."""

    links: tuple[Link, ...]
    tex: Tex | None = None  # all of an inline formula that has one chain at most
    display: Display | None = None
    doubt: str = ""

    @property
    def location(self) -> str:
        return self.links[0].location if self.links or not self.tex else self.tex.location()


@dataclass(eq=False)
class Sentence:
    """`words` are in lower case, with `<n>` for a slot, `#` for a reference, `@` for a citation."""

    words: list[str] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    resumes: bool = False  # it stands inside the display that the sentence before it began

    @cached_property
    def text(self) -> str:
        return " ".join(self.words)

    def gaps(self) -> list[str]:
        """The words before each slot, and then those after the last."""
        return [gap.strip() for gap in SLOT.split(self.text)[::2]]


Passage = Sentence | Break | Block


def passages(nodes: tuple[Node, ...]) -> Iterator[Passage]:
    """The sentences of some prose, its paragraph breaks, and the blocks inside it."""
    cutter = _Cutter()
    solid = [node for node in nodes if not isinstance(node, Text) or node.text.strip()]
    for before, node, after in zip([None, *solid], solid, [*solid[1:], None], strict=False):
        if not (isinstance(node, Break) and _runs_on(before, after)):
            cutter.take(node)
    cutter.close()
    return iter(cutter.found)


def _runs_on(before: Node | None, after: Node | None) -> bool:
    """Authors leave blank lines around a display, in the middle of a sentence too."""
    if isinstance(before, Display) and isinstance(after, Text):
        return not before.stop and after.text.lstrip()[0].islower()
    if isinstance(before, Text) and isinstance(after, Display):
        return before.text.rstrip()[-1] not in ".!?"
    return isinstance(before, Math | Reference) and isinstance(after, Display)


def words_of(text: str) -> list[str]:
    """Lower-case words and punctuation. `Non-negative` is one word, and `step-size` two."""
    if "." in text:
        text = _ABBREVIATION.sub(lambda found: found[0].replace(".", ""), text)
    return _WORD.findall(re.sub(r"\bnon[- ]", "non", text.lower()))


def chains(links: tuple[Link, ...]) -> list[tuple[Link, ...]]:
    runs: list[list[Link]] = []
    for link in links:
        if runs and link.chained:
            runs[-1].append(link)
        else:
            runs.append([link])
    return [tuple(run) for run in runs]


class _Cutter:
    def __init__(self) -> None:
        self.found: list[Passage] = []
        self._open = Sentence()
        self._notes: list[Block] = []  # footnotes wait for the end of their sentence
        self._after_display = self._in_display = False

    def close(self) -> None:
        if self._open.words:
            self.found.append(self._open)
        self.found += self._notes
        self._open, self._notes = Sentence(resumes=self._in_display), []

    def take(self, node: Node) -> None:
        match node:
            case Text():
                self._text(node.text)
            case Reference():
                self._open.references += node.labels
                self._open.words += [*words_of(node.text)[:1][: node.text[:1].isalpha()], "#"]
            case Citation():
                self._open.words.append("@")
            case Math():
                self._inline(node)
            case Display():
                self._display(node)
            case Block(kind="footnote" | "comment" | "float"):
                self._notes.append(node)
            case Break() if self._open.words[-1:] == [":"]:
                pass
            case _:
                self.close()
                self.found.append(node)

    def _text(self, text: str) -> None:
        if self._after_display and text.strip():
            self._after_display = False
            if text.lstrip()[0].isupper():
                self.close()
        for word in words_of(text):
            self._open.words.append(word)
            if word in ".!?":
                self.close()

    def _slot(self, slot: Slot) -> None:
        if len(self._open.slots) >= MAX_SLOTS:
            self.close()
        self._open.words.append(f"<{len(self._open.slots)}>")
        self._open.slots.append(slot)
        for link in slot.links:
            self._open.references += [label for mark in link.marks for label in mark.references]

    def _join(self, link: Link, *, first: bool) -> None:
        lead = [word for word in words_of(re.sub(r"\$[^$]*\$", " ", link.lead)) if word != "."]
        joint = _JOINTS.get(link.joint, "" if first or lead else "and")
        self._open.words += [*joint.split(), *lead]

    def _inline(self, math: Math) -> None:
        self._after_display = False
        runs = chains(math.links)
        if len(runs) <= 1:
            self._slot(Slot(math.links, math.tex, doubt=math.doubt))
        else:
            for number, run in enumerate(runs):
                if number == 0 and any(later[0].joint == "implies" for later in runs):
                    self._open.words.append("if")
                self._join(run[0], first=number == 0)
                self._slot(Slot(run, doubt=math.doubt))
        if math.tex.text.rstrip().endswith("."):
            self.close()

    def _display(self, display: Display) -> None:
        """A chain is cut where prose stands between its rows."""
        row, run = -1, list[Link]()
        for number, link in enumerate(display.links):
            between = [n for r in display.rows[row + 1 : link.row + 1] for n in r.intertext]
            row = max(row, link.row)
            if run and (between or not link.chained):
                self._slot(Slot(tuple(run), display=display, doubt=display.doubt))
                run = []
            if between:
                self._in_display = self._after_display = number > 0
                for node in between:
                    if not isinstance(node, Break):
                        self.take(node)
            if not run:
                self._join(link, first=number == 0 or bool(between))
            run.append(link)
        self._slot(Slot(tuple(run), None if run else display.tex, display, display.doubt))
        self._in_display, self._after_display = False, True
        if display.stop:
            self.close()
