r"""A document as one text: `\input` followed, comments gone, and every line traceable."""

import bisect
import difflib
import os
import re
from typing import NamedTuple

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.files import read_text
from lemmacheck.theory.language.errors import printable

MAX_DOCUMENT_BYTES = 50_000_000  # all files together
MAX_INPUTS = 10_000
MAX_INPUT_DEPTH = 20
KEYWORDS = ("var", "assume", "expect", "check", "skip")
# An annotation leaves its number in the text, between two characters that no text file has.
MARK = re.compile(r"\0(\d+)\0")

_SPECIAL = re.compile(
    r"""(?P<comment>%[^\n]*(\n(?![ \t]*\n))?)
    |\\begin\s*\{(?P<verbatim>[vV]erbatim\*?|comment|lstlisting|minted)\}
    |(?P<verb>\\verb\*?(?P<fence>[^A-Za-z\s*]).{0,200}?(?P=fence)|\\url\{[^{}\n]{0,500}\})
    |(?P<false>\\iffalse(?![A-Za-z]))
    |\\(?P<command>input|include|subfile|usepackage|RequirePackage)\s*(\[[^\]]{0,200}\]\s*)?
        \{(?P<name>[^{}\\#%]{1,500})\}
    |\\input[ ]+(?P<bare>[\w./-]{1,500})
    |\\(sub)?import\*?\{(?P<folder>[^{}\\#%]{0,500})\}\{(?P<imported>[^{}\\#%]{1,500})\}
    |(?P<stop>\\end\s*\{document\}|\\endinput(?![A-Za-z]))
    |\\[\\%]""",
    re.VERBOSE,
)
_CONDITIONAL = re.compile(r"%[^\n]*|\\(if(?!f\b|thenelse)[a-z]*|else|fi)(?![A-Za-z])|\\.")
_ANNOTATION = re.compile(r"%+\s*lemmacheck\b:?\s*([A-Za-z]*):?(.*)", re.IGNORECASE | re.DOTALL)


class Annotation(NamedTuple):
    keyword: str
    text: str
    location: str


class Source:
    """`text` is the whole document. `missing` lists the inputs that were not read, and why."""

    def __init__(self, path: str) -> None:
        self.annotations: list[Annotation] = []
        self.missing: list[tuple[str, str]] = []  # a location and a reason
        self._folder = os.path.dirname(path)
        self._pieces: list[str] = []
        self._starts: list[int] = []  # where each piece starts, and which line of a file that is
        self._origins: list[tuple[str, int]] = []
        self._length = self._read = self._inputs = 0
        self._add_file(path, ())
        self.text = "".join(self._pieces)
        self._line_ends = [found.start() for found in re.finditer("\n", self.text)]

    def location(self, offset: int) -> str:
        """The `file:line` of an offset in `text`."""
        piece = bisect.bisect_right(self._starts, offset) - 1
        path, line = self._origins[piece]
        ends = [bisect.bisect_left(self._line_ends, at) for at in (self._starts[piece], offset)]
        return f"{path}:{line + ends[1] - ends[0]}"

    def _append(self, piece: str, path: str, line: int) -> None:
        self._pieces.append(piece)
        self._starts.append(self._length)
        self._origins.append((path, line))
        self._length += len(piece)

    def _add_file(self, path: str, parents: tuple[str, ...]) -> None:
        text = read_text(path, MAX_DOCUMENT_BYTES)
        if not parents and not text.strip():
            raise InputError(f"{path}: the file is empty")
        self._read += len(text)
        parents = (*parents, os.path.realpath(path))
        position, line = 0, 1
        while (found := _SPECIAL.search(text, position)) and not found["stop"]:
            self._append(text[position : found.start()], path, line)
            line += text.count("\n", position, found.start())
            position = _end_of(found)
            self._append(self._replacement(found, f"{path}:{line}"), path, line)
            for name, suffix in _files_named(found):
                self._include(name, suffix, (path, line), parents)
            line += text.count("\n", found.start(), position)
        self._append(text[position : found.start() if found else None] + " ", path, line)

    def _replacement(self, found: re.Match[str], location: str) -> str:
        if found[0] in (r"\\", r"\%"):
            return found[0]
        words = _ANNOTATION.fullmatch(found["comment"] or "")
        keyword = (words[1].lower() or "check") if words else ""
        if not (words and difflib.get_close_matches(keyword[:20], (*KEYWORDS, "variable"))):
            return " "
        self.annotations.append(Annotation(keyword, words[2].partition("%")[0].strip(), location))
        return f"\0{len(self.annotations) - 1}\0"

    def _include(
        self, name: str, suffix: str, at: tuple[str, int], parents: tuple[str, ...]
    ) -> None:
        folders = (self._folder, os.path.dirname(at[0]))
        names = [name + suffix] if suffix == ".sty" else [name + suffix, name]
        paths = [
            os.path.normpath(os.path.join(folder, name)) for folder in folders for name in names
        ]
        path = next(filter(os.path.isfile, paths), None)
        self._inputs += 1
        if self._inputs > MAX_INPUTS or self._read > MAX_DOCUMENT_BYTES:
            limits = f"{MAX_INPUTS:,} inputs or {MAX_DOCUMENT_BYTES:,} bytes"
            raise _TooLarge(f"{at[0]}:{at[1]}: the document is over the limit of {limits}")
        try:
            if path is None and suffix == ".tex":
                raise InputError("there is no such file")
            if path and (os.path.realpath(path) in parents or len(parents) > MAX_INPUT_DEPTH):
                raise InputError(f"it includes itself, or is over {MAX_INPUT_DEPTH} files deep")
            if path:
                self._add_file(path, parents)
        except _TooLarge:
            raise
        except InputError as error:
            self.missing.append((f"{at[0]}:{at[1]}", f"{printable(name)} was not read: {error}"))


class _TooLarge(InputError):
    """Unlike a missing file, this ends the run."""


def _files_named(found: re.Match[str]) -> list[tuple[str, str]]:
    """Of packages, only the author's own are read: those that lie beside the document."""
    if found["command"] in ("usepackage", "RequirePackage"):
        return [(name.strip(), ".sty") for name in found["name"].split(",")]
    if found["imported"]:
        return [(os.path.join(found["folder"], found["imported"]), ".tex")]
    name = found["name"] or found["bare"]
    return [(name.strip().strip('"'), ".tex")] if name else []


def _end_of(found: re.Match[str]) -> int:
    r"""Where the text goes on after a comment, a verbatim block or an `\iffalse`."""
    text = found.string
    if found["verbatim"]:
        closing = rf"\end{{{found['verbatim']}}}"
        end = text.find(closing, found.end())
        return len(text) if end < 0 else end + len(closing)
    if not found["false"] or re.search(
        r"\\let\s*\\\w+\s*=?\s*$", text[max(0, found.start() - 60) : found.start()]
    ):
        return found.end()
    depth = 1
    for word in _CONDITIONAL.finditer(text, found.end()):
        depth += (word[1] or "").startswith("if") - (word[1] == "fi")
        if depth == 0 or (depth == 1 and word[1] == "else"):
            return word.end()
    return len(text)
