"""A typeset formula as a row of symbols, each in its normal spelling and as it is shown."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lemmacheck.theory.documents.tex.tokens import NOTE, Group, Item, spelling
from lemmacheck.theory.documents.tree import Mark, Tex
from lemmacheck.theory.documents.vocabulary import CLOSING, OPENING

_ENDS_IN_WORD = re.compile(r"\\[A-Za-z@]+$")


class Symbol(NamedTuple):
    """With no text it is only for show, or holds a `note` such as a label."""

    text: str
    shown: str
    at: str
    marks: tuple[Mark, ...] = ()
    note: tuple[str, Sequence[Item]] | None = None
    parts: tuple[Symbol, ...] = ()  # of a `\text`: its words, and the symbols of its formulas
    row: int = 0

    @property
    def words(self) -> str | None:
        return self.text[6:-1] if self.text.startswith("\\text{") else None


def symbol(text: str, at: str) -> Symbol:
    return Symbol(text, text, at)


def solid(symbols: Iterable[Symbol]) -> list[Symbol]:
    return [each for each in symbols if each.text]


def texts(symbols: Iterable[Symbol]) -> list[str]:
    return [each.text for each in symbols if each.text]


def _spaced(pieces: Iterable[str]) -> Iterator[str]:
    """A blank parts a command from a letter or a digit."""
    before = ""
    for piece in pieces:
        yield " " + piece if piece[:1].isalnum() and _ENDS_IN_WORD.search(before) else piece
        before = piece or before


def to_tex(symbols: Iterable[Symbol], at: str = "") -> Tex:
    kept, length = solid(symbols), 0
    places: list[tuple[int, str]] = []
    pieces = list(_spaced(each.text for each in kept))
    for each, piece in zip(kept, pieces, strict=True):
        if not places or places[-1][1] != each.at:
            places.append((length, str(each.at)))
        length += len(piece)
    return Tex("".join(pieces), tuple(places) or ((0, str(at)),))


def to_shown(symbols: Iterable[Symbol]) -> str:
    return "".join(_spaced(each.shown for each in symbols)).strip()


def partners(symbols: Sequence[Symbol]) -> dict[int, int]:
    """Where each bracket, brace and environment closes. A bracket that never does is left out."""
    found: dict[int, int] = {}
    levels: list[list[int]] = [[]]  # the open brackets within each pair of braces
    for index, each in enumerate(symbols):
        text = each.text
        if text == "{" or text.startswith("\\begin{"):
            levels.append([index])
        elif text == "}" or text.startswith("\\end{"):
            if len(levels) > 1:
                found[levels.pop()[0]] = index
        elif text in OPENING:
            levels[-1].append(index)
        elif text in CLOSING and len(levels[-1]) > (len(levels) > 1):
            found[levels[-1].pop()] = index
    return found


def outermost(symbols: Sequence[Symbol]) -> list[list[Symbol]]:
    """Each symbol alone, but a bracket together with all up to its partner."""
    closing, index, found = partners(symbols), 0, []
    while index < len(symbols):
        end = closing.get(index, index) + 1
        found.append(list(symbols[index:end]))
        index = end
    return found


class Cursor:
    """Items, one at a time, and the arguments that follow a command."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.rest = list(reversed(items))
        self.depth = 0  # of arguments without braces, one within another

    def take(self) -> Item:
        """The next item, with a run of letters taken apart."""
        item = self.rest.pop()
        if not isinstance(item, Group) and len(item[0]) > 1 and item[0][0].isalpha():
            self.rest += [(letter, item[1]) for letter in item[0][:0:-1]]
            return item[0][0], item[1]
        return item

    def peek(self) -> str:
        """The next text after any blanks, which are dropped. Of a group, its name."""
        while self.rest and not isinstance(self.rest[-1], Group) and self.rest[-1][0] == " ":
            self.rest.pop()
        if not self.rest:
            return ""
        return self.rest[-1].name if isinstance(self.rest[-1], Group) else self.rest[-1][0]

    def argument(self) -> list[Item]:
        if not self.peek():
            return []
        item = self.take()
        return item.items if isinstance(item, Group) and item.name == "{" else [item]

    def name(self) -> str:
        return spelling(self.argument())

    def optional(self) -> list[Item] | None:
        """What stands in square brackets, if they come next."""
        if self.peek() != "[":
            return None
        depth = 0
        for index in range(len(self.rest) - 1, max(len(self.rest) - 500, -1), -1):
            item = self.rest[index]
            depth += 0 if isinstance(item, Group) else (item[0] == "[") - (item[0] == "]")
            if not depth:
                inside = self.rest[index + 1 : -1][::-1]
                del self.rest[index:]
                return inside
        return None


def tokens_in(items: Sequence[Item]) -> Iterator[tuple[str, str]]:
    """Every token, and for each group an empty one at its place."""
    for item in items:
        if isinstance(item, Group):
            yield "", item.location
            yield from tokens_in(item.items)
        else:
            yield item


def is_annotation(item: Item) -> bool:
    return not isinstance(item, Group) and item[0][:1] == NOTE
