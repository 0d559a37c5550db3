"""Blocks while they are being built: which are open, and what closes each."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field

from lemmacheck.theory.documents.tree import Break, Kind, Node, Text

LEVELS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")


@dataclass(eq=False)
class Draft:
    kind: Kind
    name: str
    location: str
    key: int
    children: list[Draft | Node] = field(default_factory=list)
    title: tuple[Node, ...] = ()
    number: str = ""
    labels: list[str] = field(default_factory=list)
    appendix: bool = False
    walled: bool = False  # only the end of its environment closes it
    wrapper: bool = False  # an author's environment, which may hold the real one
    identity: str = ""  # the command that restates it
    named: tuple[Node, ...] = ()  # the word before its number, which may refer to another
    proves: tuple[int, ...] = ()
    restates: int | None = None


class Outline:
    def __init__(self) -> None:
        self.root = Draft("section", "document", "", 0, walled=True)
        self.stack = [self.root]
        self.appendix = False
        self._keys = 0
        self._words: list[str] = []
        self._words_at = ""

    def write(self, text: str, at: str) -> None:
        if self._words or text != " " or not self.at_paragraph_start():
            self._words_at = self._words_at if self._words else at
            self._words.append(text)

    def flush(self) -> None:
        if self._words:
            text = re.sub(" +", " ", "".join(self._words))
            self.stack[-1].children.append(Text(text, str(self._words_at)))
            self._words = []

    def at_paragraph_start(self) -> bool:
        last = self.stack[-1].children[-1] if self.stack[-1].children else Break()
        closed = isinstance(last, Draft) and last.kind not in ("footnote", "comment")
        return not self._words and (closed or isinstance(last, Break))

    def at_sentence_start(self) -> bool:
        written = "".join(self._words[-4:]).strip()
        return written.endswith((".", ":")) if written else True

    def add(self, node: Draft | Node) -> None:
        self.flush()
        self.stack[-1].children.append(node)

    def draft(self, kind: Kind, name: str, at: str, walled: bool = False) -> Draft:
        self._keys += 1
        return Draft(kind, name, str(at), self._keys, appendix=self.appendix, walled=walled)

    def open(self, kind: Kind, name: str, at: str, walled: bool = False) -> Draft:
        draft = self.draft(kind, name, at, walled)
        self.add(draft)
        if walled or len(self.stack) < 100:
            self.stack.append(draft)
        return draft

    def close(self, draft: Draft) -> None:
        self.flush()
        if draft in self.stack[1:]:
            del self.stack[self.stack.index(draft) :]

    def loose(self) -> list[Draft]:
        """The open blocks inside the innermost environment, the outermost first."""
        walls = [index for index, draft in enumerate(self.stack) if draft.walled]
        return self.stack[walls[-1] + 1 :]

    def close_first(self, *kinds: str, name: str | None = None) -> None:
        for draft in self.loose():
            if draft.kind in kinds and name in (None, draft.name):
                self.close(draft)
                return

    def close_for_heading(self, level: str) -> None:
        """A proof that began in the text goes on through the headings of paragraphs."""
        depth = LEVELS.index(level)
        for draft in self.loose():
            if draft.name in LEVELS:
                ends = LEVELS.index(draft.name) >= depth
            else:
                ends = draft.kind != "proof" or depth < LEVELS.index("paragraph")
            if ends:
                self.close(draft)
                return


class Numbers:
    """The numbers of sections, statements and equations, as the standard classes give them."""

    def __init__(self, equations_within: str) -> None:
        self._counts: Counter[str] = Counter()
        self._within = {"equation": equations_within}
        self._sections: dict[str, str] = {}
        self._appendix = False
        self.parent: str | None = None  # the number that a group of subequations shares

    def start_appendix(self) -> None:
        if not self._appendix:
            self._appendix = True
            self._counts["chapter" if "chapter" in self._sections else "section"] = 0

    def section(self, level: str) -> str:
        if level not in LEVELS[1:5]:
            return ""
        depth = LEVELS.index(level)
        self._counts[level] += 1
        for counter in list(self._counts):
            if counter in LEVELS[depth + 1 :] or self._within.get(counter) in LEVELS[depth:]:
                self._counts[counter] = 0
        above, count = self._sections.get(LEVELS[depth - 1]), self._counts[level]
        lettered = self._appendix and count < 27
        number = f"{above}.{count}" if above else chr(64 + count) if lettered else str(count)
        self._sections[level] = number
        if level == "chapter":
            self._within["equation"] = self._within["equation"] or "chapter"
        return number

    def step(self, counter: str, within: str = "") -> str:
        within = self._within[counter] = within or self._within.get(counter, "")
        self._counts[counter] += 1
        above = self._sections.get(within)
        return f"{above}.{self._counts[counter]}" if above else str(self._counts[counter])

    def equation(self) -> str:
        if self.parent is None:
            return self.step("equation")
        self._counts[f"({self.parent})"] += 1
        return self.parent + chr(97 + (self._counts[f"({self.parent})"] - 1) % 26)
