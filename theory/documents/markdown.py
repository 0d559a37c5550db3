"""Markdown or plain text with TeX mathematics, rewritten as LaTeX with every line in its place."""

import re
from collections.abc import Iterator

from lemmacheck.theory.documents.markdown_spans import END_OF_BLOCK, HELD, Spans
from lemmacheck.theory.documents.tree import Unread
from lemmacheck.theory.documents.vocabulary import STATEMENT_WORDS
from lemmacheck.theory.language.errors import printable

_MARGIN = re.compile(r"^(?:- )?(?:\d{3,4}(?:\s+|$))+")  # the line numbers of a submission
_STATEMENT = re.compile(
    rf"[#*_ ]*({STATEMENT_WORDS})"
    r"(?: ([A-Z]?\.?\d+(?:\.\d+)*))?[*_]*(?: \(((?:[^()]|\([^()]*\))*)\))?[*_]*"
    r"(?:[.:](?!\d)|$)[*_]*"
)
_PROOF = re.compile(r"[*_ ]*Proof\b((?:[^.:]|\.\d){0,80})(?:[.:]|$)[*_]*")
_HEADING = re.compile(r"(#{1,6}) +(.*?)[ #]*")
_NUMBERED = re.compile(r"[* ]*(?:Appendix )?((?:\d{1,2}|[A-Z])(?:\.\d+)*)\.? +([A-Z].{2,90}?)[* ]*")
_QED = re.compile(r"□|∎|■|\bQ\.?E\.?D\b|\\(black)?square\b|\\qed\b|\\Box\b")
_GOES_ON = re.compile(
    r"[-*(•a-z\0]|\d\.|(Then|Moreover|Further|Suppose|Assume|In particular|If|Let|Here|For)"
)
_ESCAPES = {ord(c): f"\\{c}" for c in "%#&{}$_"} | {ord("\\"): " ", ord("~"): " ", ord("*"): ""}
_LEVELS = ("section", "subsection", "subsubsection", "paragraph", "subparagraph", "subparagraph")


def is_latex(text: str) -> bool:
    """Whether this is a whole LaTeX document, and not Markdown that shows one."""
    preamble, begins, _ = text.partition("\\begin{document}")
    starts = re.match(r"(?:\s|%.*)*+\\", preamble + begins)
    return bool(begins and starts) and not re.search(r"(?m)^(#+ |[ >]*(```|~~~))|`\Z", preamble)


def as_latex(text: str, path: str) -> tuple[str, list[Unread]]:
    """Statements and proofs are known by their first words, as a PDF converter leaves them."""
    spans = Spans(re.sub(r"[^\S\n\t]", " ", text))
    lines = [_MARGIN.sub("", line.strip()) for line in spans.prose.split("\n")]
    written = "\n".join(_Blocks(spans.held).rewritten(lines))
    unread, line, counted = [], 1, 0
    for offset, reason in spans.unread:
        line, counted = line + text.count("\n", counted, offset), offset
        unread.append(Unread(f"{path}:{line}", printable(reason, 400)))
    return "\\makeatletter " + HELD.sub(lambda found: spans.held[int(found[1])], written), unread


class _Blocks:
    def __init__(self, held: list[str]) -> None:
        self._held = held
        self._open: list[str] = []  # environments
        self._stopped = False  # the last paragraph ended with a full stop

    def rewritten(self, lines: list[str]) -> Iterator[str]:
        for index, line in enumerate(lines):
            alone = not "".join(lines[max(index - 1, 0) : index] + lines[index + 1 : index + 2])
            if not (line := line.lstrip("> \t")):
                yield ""
            elif line == END_OF_BLOCK:
                yield self._close(len(self._open) - 1)
            else:
                yield self._line(line, alone, not index or not lines[index - 1])
        yield self._close()

    def _close(self, keep: int = 0) -> str:
        closed, self._open = self._open[keep:], self._open[:keep]
        return "".join(f"\\end{{{name}}}" for name in reversed(closed))

    def _line(self, line: str, alone: bool, starts_paragraph: bool) -> str:
        spelt = HELD.sub(lambda found: self._held[int(found[1])], line)
        stated = bool(self._open) and self._open[-1] != "proof"
        ended = stated and starts_paragraph and self._stopped and not _GOES_ON.match(line)
        opening = self._close(len(self._open) - 1) if ended else ""
        self._stopped = bool(re.search(r"\.(\W|\\quad|\\end\{\w+\}|\\tag|\d)*$", spelt[-60:]))
        if found := _STATEMENT.match(line):
            name = found[1].lower()
            opening += self._close(self._open[:1] == ["proof"] and name == "claim")
            title, number = _prose(found[3] or ""), found[2] or ""
            opening += f"\\begin{{{name}}}[{{{title}}}]\\lc@numbered{{{number}}}"
            self._open.append(name)
            line = line[found.end() :]
        elif heading := _heading(
            line, alone and not (self._open and re.match(r"\d\. \w[a-z]+ [a-z]", line))
        ):
            return opening + self._close() + heading
        elif found := _PROOF.match(line):
            opening += self._close(self._open == ["proof", "claim"])
            opening += f"\\begin{{proof}}[{{{_prose(found[1])}}}]"
            self._open.append("proof")
            line = line[found.end() :]
        if "proof" in self._open and _QED.search(spelt):
            last = len(self._open) - 1 - self._open[::-1].index("proof")
            return opening + _prose(line) + self._close(last)
        return opening + _prose(line)


def _heading(line: str, alone: bool) -> str:
    """In plain text, a short line that stands alone, starts with a number, and is no sentence."""
    marked = _HEADING.fullmatch(line)
    numbered = _NUMBERED.fullmatch(marked[2] if marked else line)
    if not marked:
        sentence = line.endswith((".", ":", ",")) and not line.isupper()
        if not (numbered and alone) or sentence or "\t" in line:
            return ""
    number, title = numbered.groups() if numbered else ("", marked[2] if marked else "")
    level = _LEVELS[min(number.count("."), 2) if number or not marked else len(marked[1]) - 1]
    appendix = "\\lc@appendix" * (number == "A")
    return f"{appendix}\\{level}*{{{_prose(title)}}}\\lc@numbered{{{number}}}"


def _prose(text: str) -> str:
    return text.translate(_ESCAPES)
