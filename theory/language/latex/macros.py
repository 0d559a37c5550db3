"""The author's macros, expanded through a whole document in the order that TeX meets them."""

import bisect
import re
import statistics
from collections.abc import Iterator

from lemmacheck.theory.language.latex import definitions
from lemmacheck.theory.language.latex.braces import Braces
from lemmacheck.theory.language.latex.definitions import DEFINERS, Macro
from lemmacheck.theory.language.latex.vocabulary import TOKENS, UNEXPANDED

MAX_MACRO_DEPTH = 50  # macros inside one another
MAX_EXPANSION = 1_000_000  # characters that one use of a macro may produce on the way
MAX_GROWTH = 10  # all uses together may produce ten times that plus ten times the document
_LEAST_COST = 50  # what a step counts for, however little it produces

_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)", re.DOTALL)
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")
_STRUCTURE = re.compile(r"\\(begin|end|label|item|ref|eqref|par|(sub)*section|[^A-Za-z])")
_ARGUMENT_COUNTS = {"PAIR": 2, "ROOT": 1, "ACCENT": 1}


class Expansion:
    """`text` is a document with its definitions removed and its macros replaced."""

    def __init__(self, source: str) -> None:
        self._macros: dict[str, Macro] = {}
        self._outer: list[list[tuple[str, Macro | None]]] = []  # to restore at each \end
        self._active: list[Macro] = []  # being expanded, the outermost first
        self._runaways: set[Macro] = set()  # these ran past a limit, and are not tried again
        self._spent = self._budget = 0
        self._total_budget = MAX_GROWTH * (MAX_EXPANSION + len(source))
        self._starts: list[int] = []
        self._spans: list[tuple[int, int]] = []
        pieces, length = [], 0
        for piece, start, end in self._pieces(source):
            pieces.append(piece)
            self._starts.append(length)
            self._spans.append((start, end))
            length += len(piece)
        self.text = "".join(pieces)

    def source_offset(self, offset: int) -> int:
        """Where an offset of `text` came from."""
        piece = bisect.bisect_right(self._starts, offset) - 1
        start, end = self._spans[piece]
        return max(start, min(start + offset - self._starts[piece], end - 1))

    def _pieces(self, text: str) -> Iterator[tuple[str, int, int]]:
        """The expansion of a text, in pieces, each with the stretch that it comes from."""
        braces, copied, position = Braces(text), 0, 0
        whole: set[int] = set()  # in \frac1\n, the macro is one whole argument
        while found := _COMMAND.search(text, position):
            name, start, position = found[0], found.start(), found.end()
            if name in DEFINERS:
                piece, position = " ", self._define(name, braces, position)
            elif name in self._macros:
                piece, position = self._use(name, braces, position)
                before = text[max(0, start - 30) : start]
                piece = f"{{{piece}}}" if start in whole else _padded(piece, before)
            else:
                self._follow_environments(name)
                whole.update(_bare_arguments(name, braces, position))
                continue
            yield text[copied:start], copied, start
            yield piece, start, position
            copied = position
        yield text[copied:], copied, len(text)

    def _define(self, definer: str, braces: Braces, position: int) -> int:
        name, macro, position = definitions.read_definition(definer, braces, position, self._macros)
        kept = definer == r"\providecommand" and (name in self._macros or name in TOKENS)
        if _COMMAND.fullmatch(name) and not _STRUCTURE.fullmatch(name) and not kept:
            if self._outer and definer not in (r"\gdef", r"\xdef"):
                self._outer[-1].append((name, self._macros.get(name)))
            self._macros[name] = macro
        return position

    def _follow_environments(self, name: str) -> None:
        """A definition made inside an environment ends with it."""
        if name == r"\begin":
            self._outer.append([])
        elif name == r"\end" and self._outer:
            for defined, earlier in reversed(self._outer.pop()):
                self._macros.pop(defined, None)
                self._macros.update({defined: earlier} if earlier else {})

    def _use(self, name: str, braces: Braces, position: int) -> tuple[str, int]:
        macro = self._macros[name]
        if not macro.final and not macro.arguments:
            macro = self._macros.get(macro.body or "", macro)  # an alias takes its arguments too
        arguments, position = _arguments(macro, braces, position)
        if not self._active:
            self._budget = min(self._spent + MAX_EXPANSION, self._total_budget)
        if len(self._active) >= MAX_MACRO_DEPTH:
            self._runaways.add(statistics.mode(self._active))
        parts = _substituted(macro.body or "", arguments)
        self._spent += max(_LEAST_COST, sum(map(len, parts)))
        stopped = self._spent > self._budget or len(self._active) >= MAX_MACRO_DEPTH
        if stopped and self._active and not self._active[0].arguments:
            self._runaways.add(self._active[0])
        if stopped or macro.body is None or macro in self._runaways:
            return f"{UNEXPANDED}{{{name[1:]}}}", position
        return self._expand(macro, "".join(_padded(part, "") for part in parts)), position

    def _expand(self, macro: Macro, body: str) -> str:
        if macro.final or "\\" not in body:
            return body
        self._active.append(macro)
        expanded = "".join(piece for piece, _, _ in self._pieces(body))
        self._active.pop()
        return expanded


def _substituted(body: str, arguments: list[str]) -> list[str]:
    parts = re.split("#([1-9])", body)
    for index in range(1, len(parts), 2):
        number = int(parts[index])
        parts[index] = arguments[number - 1] if number <= len(arguments) else "#"
    return parts


def _bare_arguments(command: str, braces: Braces, position: int) -> Iterator[int]:
    r"""Where the arguments of a `\frac`, a root or an accent start, if they have no braces."""
    kind = TOKENS[command][0] if command in TOKENS else ""
    for _ in range(_ARGUMENT_COUNTS.get(kind, 0)):
        start, end, position = braces.argument(position)
        if end == position:
            yield start


def _arguments(macro: Macro, braces: Braces, position: int) -> tuple[list[str], int]:
    arguments = []
    if macro.sized:
        position = definitions.option(braces, definitions.skip(definitions.STAR, braces, position))[
            1
        ]
    if macro.default is not None:
        given, position = definitions.option(braces, position)
        arguments.append(macro.default if given is None else given)
    while len(arguments) < macro.arguments:
        argument, after = braces.argument_text(position)
        arguments.append(argument if after > position else f"{UNEXPANDED}{{}}")
        position = after
    return arguments, position


def _padded(piece: str, before: str) -> str:
    r"""Keep `\alpha` and `x` from running together into `\alphax`."""
    lead = " " if _ENDS_IN_COMMAND.search(before) else ""
    return lead + piece + (" " if _ENDS_IN_COMMAND.search(piece[-30:]) else "")
