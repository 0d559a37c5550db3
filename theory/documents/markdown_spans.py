"""The parts of a Markdown file that are not prose: formulas, definitions, fences and comments."""

import re
from collections.abc import Iterator

from lemmacheck.theory.documents import markdown_formulas as formulas
from lemmacheck.theory.documents.markdown_formulas import DEFINER, DEFINITION
from lemmacheck.theory.documents.vocabulary import ARRANGEMENTS, DISPLAYS, STATEMENT_WORDS

HELD = re.compile("\0(\\d+)\0")  # stands in the prose for LaTeX that is held apart
END_OF_BLOCK = "\0\0"  # a line that ends a statement or a proof

_DISPLAYS = "|".join(map(re.escape, DISPLAYS))
_ENVIRONMENTS = "|".join(map(re.escape, (*DISPLAYS, *ARRANGEMENTS)))
_MARKS = r"(?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t])*+"  # of the quotes and lists around a line
_SPAN = re.compile(
    rf"""^(?P<marks>{_MARKS})(?:
        (?P<fence>`{{3,}}+(?![^\n]*`)|~{{3,}}+(?![^\n]*~~)|:{{3,}}+(?=[ ]*(?:\{{[a-z]|$)))
            (?P<info>[^\n]*)
        |%[ ]*lemmacheck\b(?P<remark>[^\n]*)
        |(?P<disabled>[%\#][-% ]*+{DEFINER}[^\n]*))
    |(?=[<`$\\!{{.~])(?:
    <!--[ ]*lemmacheck\b(?P<annotation>(?:(?!-->)[^\n])*+)(?:-->)?[ \t]*$
    |(?P<comment><!--)
    |(?<![\w~])(?P<struck>~~(?![\s~])(?:(?!~~|\n[ \t>]*\n).){{1,2000}}+(?<!\s)~~)
    |(?P<code>(?P<ticks>`++)(?:(?![\w ,-]{{1,80}}''?[ .,;])[^\n]{{1,300}}?(?<!`)(?P=ticks)(?!`))?)
    |\$\$(?P<dollars>(?:(?!\$\$).){{0,20000}}+)\$\$
    |\\\[(?P<brackets>(?:[^\\]|\\[^\[\]]){{0,20000}}+)\\\]
    |\\\\\[(?P<escaped>(?:(?!\\\\[\[\]]).){{0,20000}}+)\\\\\]
    |(?P<environment>\\begin\{{(?P<name>{_ENVIRONMENTS})\}}
        (?:(?!\\(?:begin|end)\{{(?P=name)\}}).){{0,20000}}+\\end\{{(?P=name)\}})
    |(?P<unclosed>\$\$|\\?\\\[(?=\s)|\\begin\{{(?:{_DISPLAYS})\}})
    |\$`(?P<ticked>[^`]{{1,2000}}+)`\$
    |\$(?P<inline>(?:(?!<!--|\\\[|\\\\\[[ ]|\\begin\{{(?:{_DISPLAYS})\}})
            (?:[^$`\\\n]|\\.|\n(?![ \t>]*\n))){{1,2000}}+)
        # Two dollars open a display, unless they stand between formulas, as in $a$$b$.
        (?:\$(?![\d$])
        |(?<!\s)\$(?=\$\$|\$(?:[^$\n]{{1,999}}+\$\$(?=\S)){{0,20}}[^$\n]{{1,999}}+\$
            (?:\$\$|(?!\$))))
    |\\\((?P<round>(?:[^\\\n]|\\[^()]|\n(?![ \t>]*\n)){{1,2000}}+)\\\)
    |\\\\\((?P<escaped_inline>(?:(?!\\\\[()]).){{1,2000}}+)\\\\\)
    |(?P<definition>\\?{DEFINER})
    |(?P<package>\\usepackage(?:\[[^\[\]\n%]{{0,999}}\])?\{{[\w, -]{{1,999}}\}})
    |(?P<include>\\(?:input|include|subfile)[ ]*\{{[^{{}}\n]{{1,300}}\}}|^!include[ ][^\n]*
        |\{{(?:\{{<|%-?)[ ]*(?:include|embed)[^{{}}\n]{{1,300}}\}}\}}?
        |!\[\[(?![^\[\]\n]{{0,300}}\.(?i:png|jpe?g|gif|svg|webp|bmp))[^\[\]\n]{{1,300}}\]\])
    |(?P<foreign>^\.\.[ ]math::)
    |\\.)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_OPENING = re.compile(_MARKS)
_NUMBER = re.compile(r"[\s>]*\(([A-Z]?\.?\d+(?:\.\d+)*[a-z]?)\)")
_RUNS_ON = re.compile(r"\n[ \t]*\n(#+ |\**[A-Z][a-z]+ [a-z\d]+\b[ .,][^\\^_=\n]*\n)")
_OPENS_DISPLAY = re.compile(rf"\$\$|\\\[\s|\\begin\{{(?:{_DISPLAYS})\}}")
_OPTION = re.compile(r"^[ \t]*:[a-z][\w-]+:.*", re.MULTILINE)  # of a directive of MyST
_MATH = re.compile(r"\{?\.?math\b(\}(?P<formula>.*))?", re.IGNORECASE)
_RAW = re.compile(r"\{=(la)?tex\}|\{raw\} +latex")
_STATED = re.compile(rf"(?:\{{(?:prf:)?|ad-)({STATEMENT_WORDS}|Proof)\b", re.IGNORECASE)
_PROSE = re.compile(
    r"ad-|\{(prf:|admonition|note|tip|hint|important|warning|caution|attention|seealso|dropdown"
    r"|margin|sidebar|topic|exercise|solution|conjecture)"
)


class Spans:
    """`prose` has each line in its place. `unread` has offsets in the text, with reasons."""

    def __init__(self, text: str) -> None:
        self.held: list[str] = []
        self.unread: list[tuple[int, str]] = []
        self._text, self._position = text, 0
        self._line = 0  # where the last line starts that does not start inside a span
        self._directives: list[tuple[str, bool]] = []  # open fences, and whether each states
        self.prose = "".join(self._pieces())

    def _pieces(self) -> Iterator[str]:
        while found := _SPAN.search(self._text, self._position):
            between = self._text[self._position : found.start()]
            if "\n" in between:
                self._line = self._position + between.rindex("\n") + 1
            # A directive is one block, as a quote is, whatever paragraphs it has.
            yield between.replace("\n", "\n>") if self._directives else between
            self._position = found.end()
            yield self._fence(found) if found["fence"] else self._span(found)
        yield self._text[self._position :]

    def _hold(self, latex: str) -> str:
        self.held.append(latex)
        return f"\0{len(self.held) - 1}\0"

    def _report(self, found: re.Match[str], reason: str) -> str:
        self.unread.append((found.start(), reason))
        return self._dropped(found)

    def _dropped(self, found: re.Match[str]) -> str:
        return "\n" * self._text.count("\n", found.start(), self._position)

    def _span(self, found: re.Match[str]) -> str:
        match kind := found.lastgroup:
            case "dollars" | "brackets" | "escaped" | "environment":
                return self._display(found, self._body(found, kind))
            case "inline" if not _is_formula(found[kind]):
                self._position = found.start() + 1
                return "$"
            case "inline" | "ticked" | "round" | "escaped_inline":
                return self._hold(formulas.inline(self._body(found, kind)))
            case "remark" | "annotation":
                return self._hold(f"% lemmacheck{found[kind]}")
            case "comment":
                return self._comment(found)
            case "struck" if re.search(r"\$|\\[(\[]|\\begin", found[0]):
                return self._report(found, "the mathematics that is struck out here was not read")
            case "struck":
                return self._dropped(found)
            case "definition":
                return self._definition(found)
            case "package":
                return self._hold(found[0])
            case "unclosed":
                return self._hold("{$$}")
            case "include":
                return self._report(found, f"{found[0]} was not read: check that file by itself")
            case "foreign":
                return self._report(found, "a formula of reStructuredText is not read")
            case "code" | "disabled":
                return ""
        return found[0] if found[0][1].isalpha() else found[0][1]

    def _unquoted(self, inside: str) -> str:
        """Without the marks of the quote that it opens in, or that it closes in."""
        if "\n" not in inside:
            return inside
        opening = _OPENING.match(self._text, self._line)
        closing = inside.rpartition("\n")[2]
        marks = (opening[0] if opening else "", "" if closing.strip(" \t>") else closing)
        depth = max(each.count(">") for each in marks)
        return re.sub(rf"\n(?:[ \t]*>){{1,{depth}}}", "\n", inside) if depth else inside

    def _body(self, found: re.Match[str], kind: str) -> str:
        body = self._unquoted(found[kind])
        return formulas.unescaped(body) if kind.startswith("escaped") else body

    def _display(self, found: re.Match[str], body: str) -> str:
        lopsided = re.search(r"\n[ \t]*\n", body) and len(re.findall(r"(?<!\\)\$", body)) % 2
        if found["dollars"] and (lopsided or _RUNS_ON.search(body)):  # these dollars open the next
            self._position = found.start() + 2
            return self._hold("{$$}")
        number = _NUMBER.match(self._text, self._position, self._position + 20)
        if not number or number[0].count("\n") > 3 or ">" in number[0].partition("\n")[0]:
            return self._hold(formulas.display(body))
        self._position = number.end()
        return self._hold(formulas.display(body, number[1])) + re.sub(r"[^\s>]", "", number[0])

    def _definition(self, found: re.Match[str]) -> str:
        if not (whole := DEFINITION.match(self._text, found.start(), found.start() + 20_000)):
            return self._report(found, "this definition was not read")
        self._position = whole.end()
        latex = formulas.with_percent_signs(self._unquoted(whole[0]))
        return self._hold(formulas.lasting(latex))

    def _comment(self, found: re.Match[str]) -> str:
        end = self._text.find("-->", found.start() + 2)
        self._position = end + 3 if end >= 0 else len(self._text)
        if end < 0:
            return self._report(found, "this <!-- never ends, so the rest of the file was not read")
        if self._text[found.end() : end].lstrip().startswith("lemmacheck "):
            return self._report(found, "an annotation needs a line of its own")
        return self._dropped(found)

    def _fence(self, found: re.Match[str]) -> str:
        fence, info = found["fence"], found["info"].strip()
        if not info and self._directives and fence.startswith(self._directives[-1][0]):
            return END_OF_BLOCK * self._directives.pop()[1]
        if fence[0] == ":" and not info:
            return ""
        math, stated = _MATH.match(info), _STATED.match(info)
        is_prose = fence[0] == ":" and not (math or re.match(r"\{(code|raw|\w*include)", info))
        if stated or is_prose or _PROSE.match(info):
            self._directives.append((fence, bool(stated)))
            self._position -= len(found["info"].partition("}")[2])  # its title is prose
            return f"{stated[1].title()}. " if stated else ""
        if (inside := self._fenced(found)) is None:
            return self._report(found, f"this {fence} never ends, so what follows was not read")
        if math:
            return self._hold(formulas.display((math["formula"] or "") + _OPTION.sub("", inside)))
        if _RAW.match(info):
            return self._hold(formulas.raw(inside))
        if re.match(r"\{include\}|\{r\b.*\bchild *=", info):
            return self._report(found, f"{info} was not read: check that file by itself")
        may_be_meant = re.match(r"$|(la)?tex\b|\{(?!code)", info) or fence in inside
        if may_be_meant and _OPENS_DISPLAY.search(inside):
            return self._report(found, "the mathematics in this block of code was not read")
        return self._dropped(found)

    def _fenced(self, found: re.Match[str]) -> str | None:
        """What stands before the closing fence. In a quote, the block ends with the quote."""
        marks, fence, start = found["marks"], found["fence"], self._position
        quoted, indent = ">" in marks, len(marks.expandtabs(4)) + 3
        closing = rf"\n[ \t{'>' * quoted}]{{0,{indent}}}({fence[0]}{{{len(fence)},}})[ \t]*$"
        pattern = re.compile(closing + r"|(?=\n(?![ \t]*>))" * quoted, re.MULTILINE)
        end = pattern.search(self._text, start)
        self._position = end.end() if end else len(self._text)
        if not (end and end[1]):
            return None
        return self._unquoted(self._text[start : end.start()] + "\n")


def _is_formula(body: str) -> bool:
    """After a price or a shell's variable there are only words."""
    worded = body[-1].isspace() or re.search(r" [a-z]{2,} ", body)
    return not (re.match(r"\d|[A-Z]{3}", body) and worded and not re.search(r"[\\^_=]", body))
