"""Markdown or plain text with TeX mathematics, rewritten as LaTeX with every line in its place."""

import re
from collections.abc import Callable, Iterator

from lemmacheck.theory.documents.vocabulary import ARRANGEMENTS, DISPLAYS, STATEMENT_WORDS

_ENVIRONMENTS = "|".join(map(re.escape, (*DISPLAYS, *ARRANGEMENTS)))
_SPAN = re.compile(
    rf"""(?P<code>^[ ]*(?P<fence>```|~~~)(?P<language>[^\n]*)\n
        (?P<inside>.*?)(?:^[ ]*(?P=fence)|\Z))
    |(?P<annotation>(?:^[ ]*%|<!--)[ ]*lemmacheck\b(?P<said>(?:(?!-->)[^\n])*)(?:-->)?)
    |(?P<comment><!--.*?(?:-->|\Z)|`[^`\n]{{1,300}}`)
    |(?P<display>\$\$(?:(?!\$\$).){{0,20000}}+\$\$|\\\[(?:(?!\\[\[\]](?!\d)).){{0,20000}}+\\\]
        |\\begin\{{(?P<name>{_ENVIRONMENTS})\}}
            (?:(?!\\(?:begin|end)\{{(?P=name)\}}).){{0,20000}}+\\end\{{(?P=name)\}})
    |(?P<unclosed>\$\$)
    |(?P<inline>\$(?:[^$`\\\n]|\\.|\n(?!\n)){{1,2000}}+\$(?!\d)
        |\\\((?:[^\\\n]|\\[^()]){{1,2000}}+\\\))
    |\\.""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_HELD = re.compile("\0(\\d+)\0")
_MARGIN = re.compile(r"^(?:- )?(?:\d{3,4}(?:\s+|$))+")  # the line numbers of a submission
_STATEMENT = re.compile(
    rf"[#>*_ ]*({STATEMENT_WORDS})"
    r"(?: ([A-Z]?\.?\d+(?:\.\d+)*))?[*_]*(?: \(((?:[^()]|\([^()]*\))*)\))?[*_]*"
    r"(?:[.:](?!\d)|$)[*_]*"
)
_PROOF = re.compile(r"[>*_ ]*Proof\b((?:[^.:]|\.\d){0,80})(?:[.:]|$)[*_]*")
_HEADING = re.compile(r"(#{1,6}) +(.*?)[ #]*")
_NUMBERED = re.compile(r"[* ]*(?:Appendix )?((?:\d{1,2}|[A-Z])(?:\.\d+)*)\.? +([A-Z].{2,90}?)[* ]*")
_QED = re.compile(r"□|∎|■|\bQ\.?E\.?D\b|\\(black)?square\b|\\qed\b|\\Box\b")
_GOES_ON = re.compile(
    r"[-*(•a-z\0]|\d\.|(Then|Moreover|Further|Suppose|Assume|In particular|If|Let|Here|For)"
)
_NUMBER = re.compile(r"\s*\(([A-Z]?\.?\d+(?:\.\d+)*[a-z]?)\)\s*")
_DEFINES = re.compile(r"\s*\\((re)?newcommand|def|DeclareMathOperator)\b")
_ESCAPES = {ord(c): f"\\{c}" for c in "%#&{}$_"} | {ord("\\"): " ", ord("~"): " ", ord("*"): ""}
_LEVELS = ("section", "subsection", "subsubsection", "paragraph", "subparagraph", "subparagraph")


def as_latex(text: str) -> str:
    """Statements and proofs are known by their first words, as a PDF converter leaves them."""
    held: list[str] = []

    def hold(latex: str) -> str:
        held.append(latex)
        return f"\0{len(held) - 1}\0"

    lines = "".join(_pieces(re.sub(r"[^\S\n\t]", " ", text), hold)).split("\n")
    written = "\n".join(_Blocks(held).rewritten([_MARGIN.sub("", line.strip()) for line in lines]))
    return "\\makeatletter " + _HELD.sub(lambda found: held[int(found[1])], written)


def _pieces(text: str, hold: Callable[[str], str]) -> Iterator[str]:
    """Prose as it is, and in place of each formula its number among those that are held."""
    position = 0
    while found := _SPAN.search(text, position):
        yield text[position : found.start()]
        position, latex = found.end(), re.sub(r"(?<!\\)%", r"\\%", found[0])
        if found["code"] and found["language"].strip() == "math":
            yield hold("$$\n" + found["inside"] + "$$")
        elif found["code"] or found["comment"]:
            yield "\n" * found[0].count("\n")
        elif found["annotation"]:
            yield hold(f"% lemmacheck{found['said']}")
        elif found["display"]:
            number = _NUMBER.match(text, position, position + 20)
            if number and text[position : number.end()].count("\n") > 3:
                number = None
            yield hold(_display(latex, found["name"], number[1] if number else ""))
            if number:
                yield re.sub(r"\S", "", number[0])
                position = number.end()
        elif found["unclosed"]:
            yield hold("{$$}")
        elif found["inline"] and _DEFINES.match(latex, 1):
            yield hold(latex[1:-1])
        elif found["inline"] and _is_formula(latex):
            yield hold("{" + latex + "}")
        else:
            position = found.start() + (1 if found["inline"] else 2)
            yield text[position - 1] if found["inline"] or not found[0][1].isalpha() else found[0]
    yield text[position:]


def _is_formula(latex: str) -> bool:
    """Between two prices there are only words."""
    worded = latex[-2] == " " or re.search(r" [a-z]{2,} ", latex)
    return not (re.match(r"\$\d", latex) and worded and not re.search(r"[\\^_=]", latex))


def _display(latex: str, environment: str | None, number: str) -> str:
    latex = re.sub(r"\n(?=[ \t]*\n)", "\n%", latex)  # an empty line would end it
    if environment:
        return f"$${latex}$$" if environment in ARRANGEMENTS else latex
    if _DEFINES.match(latex, 2) and not re.search(r"\}\s*[^\s\\{}\[\]$]", latex):
        return latex[2:-2]
    if re.match(rf"\s*\\begin\{{({'|'.join(DISPLAYS).replace('*', '.')})\}}", latex[2:]):
        return latex[2:-2]
    return "$$" + latex[2:-2] + (f"\\tag{{{number}}}" if number else "") + "$$"


class _Blocks:
    def __init__(self, held: list[str]) -> None:
        self._held = held
        self._open: list[str] = []  # environments
        self._stopped = False  # the last paragraph ended with a full stop

    def rewritten(self, lines: list[str]) -> Iterator[str]:
        for index, line in enumerate(lines):
            alone = not "".join(lines[max(index - 1, 0) : index] + lines[index + 1 : index + 2])
            yield self._line(line, alone, not index or not lines[index - 1]) if line else ""
        yield self._close()

    def _close(self, keep: int = 0) -> str:
        closed, self._open = self._open[keep:], self._open[:keep]
        return "".join(f"\\end{{{name}}}" for name in reversed(closed))

    def _line(self, line: str, alone: bool, starts_paragraph: bool) -> str:
        spelt = _HELD.sub(lambda found: self._held[int(found[1])], line)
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
