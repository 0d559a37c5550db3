r"""Lines of source as tokens, each with the `file:line` where it was typed.

A token's text is a command with its backslash, one character, or a run of prose that starts with
a letter. A run stands for its characters, and is taken apart where one character is wanted.
"""

from __future__ import annotations

import difflib
import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

Token = tuple[str, str]  # text and location

KEYWORDS = ("var", "assume", "expect", "check", "skip")
NOTE = "\0"  # starts the text of an annotation's token; no text file has this character
VERBATIM = ("verbatim", "Verbatim", "lstlisting", "minted", "alltt", "filecontents", "comment")

_ANNOTATION = re.compile(r"%+\s*lemmacheck\b:?\s*([A-Za-z]*):?([^%]*)", re.IGNORECASE)
_BLANKS = " \t\f\xa0\u2009\u202f\u3000"
_INVISIBLE = str.maketrans(dict.fromkeys(_BLANKS, " ") | dict.fromkeys("\u200b\ufeff\xad", ""))


class Doubted(str):
    """The location of a token that TeX may not typeset, or may typeset otherwise."""

    reason: str


def doubted(location: str, reason: str) -> Doubted:
    marked = Doubted(location)
    marked.reason = reason
    return marked


def doubt_of(tokens: Iterable[Token]) -> str:
    return next((at.reason for _, at in tokens if isinstance(at, Doubted)), "")


@dataclass
class Group:
    """What was typeset between braces, in a formula, or in an environment of this name."""

    name: str  # `{`, `$`, `$$`, or an environment's
    location: str
    items: list[Item] = field(default_factory=list)
    end: str = ""  # where it was closed; empty if it never was
    defined: bool = False  # an environment that a macro stands behind


Item = Token | Group


def spelling(items: Iterable[Item]) -> str:
    """Tokens as the characters of a name, a label or a file's path."""
    texts = (spelling(item.items) if isinstance(item, Group) else item[0] for item in items)
    return "".join(text for text in texts if text[:1] != NOTE).strip()


@functools.cache
def _pattern(letters: str, comments: bool) -> re.Pattern[str]:
    return re.compile(
        rf"""(?P<run>[A-Za-z]+(?:[,.]?\ [A-Za-z]+)*)
        |(?P<blank>\ +)
        |(?P<verb>\\(?:verb\*?|lstinline)(?P<fence>[^A-Za-z\s*{{\[}}]).{{0,300}}?(?P=fence)
            |\\(?:lstinline|mintinline\{{\w+\}}|path|nolinkurl)\{{[^{{}}%]{{0,300}}%[^{{}}]{{0,300}}\}})
        |(?P<address>\\(?:url|href))\{{(?=[^{{}}]{{0,999}}%)[^{{}} ]{{0,999}}\}}
        |(?P<verbatim>\\begin\ ?\{{(?P<name>(?:{"|".join(VERBATIM)})\*?)\}})
        |(?P<word>\\[A-Za-z{letters}]+)\ *
        |{"(?P<comment>%.*)|" if comments else ""}\\.?|.""",
        re.VERBOSE | re.DOTALL,
    )


_CHANGES_LETTERS = {"\\makeatletter", "\\makeatother", "\\ExplSyntaxOn", "\\ExplSyntaxOff", "\\@"}


class Lines:
    """A file's tokens, a line at a time, since a command can change what the letters are."""

    def __init__(self, path: str, text: str, first: int = 1) -> None:
        self.path, self.doubt = path, ""
        self._lines = text.translate(_INVISIBLE).removesuffix("\n").split("\n") if text else []
        self._first, self._number, self._column = first, 0, 0

    def stop(self) -> None:
        """End the file with the line that is being read."""
        del self._lines[self._number + (self._column > 0) :]

    def read(self, letters: str, comments: bool = True) -> list[Token] | None:
        """The next tokens, or None at the end. `letters` are those beyond the alphabet."""
        if self._number >= len(self._lines):
            return None
        line, start = self._lines[self._number], self._column
        at = f"{self.path}:{self._number + self._first}"
        at = doubted(at, self.doubt) if self.doubt else at
        self._number, self._column = self._number + 1, 0
        if not start and not line.strip(" "):
            return [("\\par", at)]
        tokens: list[Token] = []
        kind: str | None = "word"
        start = start or len(line) - len(line.lstrip(" "))
        for found in _pattern(letters, comments).finditer(line, start):
            kind = found.lastgroup
            if kind is None or kind == "run":
                tokens.append((found[0] if found[0] != "\\" else "\\ ", at))
            elif kind == "blank":
                tokens.append((" ", at))
            elif kind == "comment":
                return tokens + _annotation(found[0], at)
            elif kind == "address":
                tokens += [(found[kind], at), ("{", at), ("}", at)]
            elif kind == "verbatim":
                tokens += [(text, at) for text in ("\\begin", "{", found["name"], "}")]
            elif kind == "word":
                tokens.append((found[kind], at))
            if kind == "verbatim" or (kind == "word" and found[kind] in _CHANGES_LETTERS):
                self._number, self._column = self._number - 1, found.end()
                return tokens
        return tokens if kind in ("word", "blank") else [*tokens, (" ", at)]


def _annotation(comment: str, at: str) -> list[Token]:
    """A misspelt keyword is kept, to be reported. Other words are an ordinary comment."""
    words = _ANNOTATION.match(comment)
    keyword = (words[1].lower() or "check") if words else ""
    if words and difflib.get_close_matches(keyword[:20], (*KEYWORDS, "variable")):
        return [(f"{NOTE}{keyword} {words[2].strip()}", at)]
    return []


def tokenize(text: str, at: str) -> list[Token]:
    """The tokens of one line of our own TeX, all placed at `at`."""
    return [(token, at) for token, _ in Lines("", text + "%").read("@") or []]


def characters(text: str, at: str) -> list[Token]:
    return [(character, at) for character in text]
