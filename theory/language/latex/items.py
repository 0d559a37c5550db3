"""One side of a formula as TeX sees it: a row of atoms, each with its arguments and scripts.

How far a slash, a function or a sum reaches is a matter of convention, and left to `reader`.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from lemmacheck.theory.language.errors import LimitError
from lemmacheck.theory.language.latex.bars import pair_bars
from lemmacheck.theory.language.latex.choices import Choices, Unreadable
from lemmacheck.theory.language.latex.tokens import COMPARISONS, OPERATORS, Token

MAX_NESTING = 50  # brackets, fractions and functions inside one another
MAX_STEPS = 30_000  # parts read in one formula; what fails in one way is read again in another
LETTERS = ("LETTER", "ACCENT", "WORD")
BRACKETS = ("round", "square", "curly")  # the fences that only group
JOINTS = frozenset([*OPERATORS, *COMPARISONS, "COMMA", "STOP", "MID", "OVER", "LOGIC"])
# What stands between two expressions, and so in neither.
APART = JOINTS - {*OPERATORS, "OVER"} | {"TEXT", "QUAD", "ROW"}
_PREFIXES = frozenset(["FUNCTION", "BIG", "NABLA", "PARTIAL"])
_ARGUMENTS = {"PAIR": 2, "ROOT": 1, "ACCENT": 1}
_CLOSING = ("CLOSE", "RBRACE")
_FENCES = {"round": "()", "square": "[]", "curly": "{}", "abs": "||", "norm": "‖‖"}
_FENCES |= {"angle": "⟨⟩", "floor": "⌊⌋", "ceil": "⌈⌉", "environment": "⟦⟧"}
_MARKS = {"UP": "^", "DOWN": "_", "PRIME": "'", "BANG": "!"}
_SHOWN = {"COMMA": ",", "DOTS": "...", "IN": "in", "ALIGN": "&", "ROW": ";;"}


class Script(NamedTuple):
    kind: str  # UP, DOWN, PRIME or BANG
    row: list[Item]


class Item(NamedTuple):
    """A token with what belongs to it. Brackets are a FENCE, and braces are a GROUP.

    The value of a FENCE is its kind of bracket, or both kinds where they differ: `square round`.
    """

    kind: str
    value: str
    start: int
    gap: bool = False
    parts: Sequence[list[Item]] = ()
    scripts: tuple[Script, ...] = ()

    def script(self, kind: str) -> list[Item] | None:
        for script in self.scripts:
            if script.kind == kind:
                return script.row
        return None

    def is_bare(self, kind: str, value: str | None = None) -> bool:
        """Whether this is of a kind, and perhaps a value, and has no scripts."""
        return self.kind == kind and value in (None, self.value) and not self.scripts

    def is_fence(self, *brackets: str) -> bool:
        return self.kind == "FENCE" and self.value in brackets

    @property
    def ends_operand(self) -> bool:
        return self.kind not in JOINTS and self.kind not in _PREFIXES


Row = list[Item]


def too_nested() -> LimitError:
    return LimitError(f"the formula is nested deeper than the limit of {MAX_NESTING} levels")


def too_intricate() -> LimitError:
    return LimitError(f"the formula takes more steps to read than the limit of {MAX_STEPS:,}")


def bracketed(row: Row) -> Item:
    return Item("FENCE", "round", row[0].start, parts=[row])


def indicator_of(event: Row) -> Row:
    """The items of one factor, which is 1 on an event and 0 off it."""
    return [bracketed([Item("LETTER", "one_bb", event[0].start), bracketed(event)])]


def rows_in(item: Item) -> list[Row]:
    return [*item.parts, *(script.row for script in item.scripts)]


def everything_in(row: Iterable[Item]) -> Iterator[Item]:
    for item in row:
        yield item
        if item.parts or item.scripts:
            for inner in rows_in(item):
                yield from everything_in(inner)


def letter_key(item: Item) -> str:
    """`s'` is another letter than s, but `f'` may be made of f."""
    if not item.scripts or item.value in ("f", "g", "h", "phi", "psi"):
        return item.value
    is_primed = any(s.kind == "PRIME" or spelling(s.row) == "prime" for s in item.scripts)
    return f"{item.value}_prime" if is_primed else item.value


def letters_in(row: Iterable[Item]) -> set[str]:
    return {letter_key(item) for item in everything_in(row) if item.kind == "LETTER"}


def cut(row: Row, kinds: Collection[str]) -> tuple[list[Row], Row]:
    """The stretches between the items of some kinds, and those items."""
    cuts = [position for position, item in enumerate(row) if item.kind in kinds]
    if not cuts:
        return [row[:]], []
    bounds = zip([-1, *cuts], [*cuts, len(row)], strict=True)
    return [row[low + 1 : high] for low, high in bounds], [row[position] for position in cuts]


def spelling(row: Iterable[Item]) -> str:
    """A row on one line. Rows that are printed differently are spelt differently."""
    return " ".join(map(_spelling, row))


def _spelling(item: Item) -> str:
    if item.kind in ("LETTER", "NUMBER", "SIGN") and not item.scripts:
        return item.value
    parts = [spelling(part) for part in item.parts]
    if item.kind == "FENCE":
        kinds = item.value.split()
        text = _FENCES[kinds[0]][0] + parts[0] + _FENCES[kinds[-1]][1]
    elif item.kind == "UNKNOWN":
        text = item.value.removesuffix(" is not known").removeprefix("claims cannot hold the ")
    else:
        text = _SHOWN.get(item.kind) or item.value or ("sqrt" if item.kind == "ROOT" else "")
        text += "".join(f"{{{part}}}" for part in parts)
    for kind, script in sorted(item.scripts, key=lambda script: script.kind):
        text += _MARKS[kind] + (f"{{{spelling(script)}}}" if script else "")
    return text


def refuse_unknown(tokens: Iterable[Token]) -> None:
    for token in tokens:
        if token.kind == "UNKNOWN":
            raise Unreadable(token.start, token.value)


def parse_row(tokens: list[Token], choices: Choices) -> Row:
    """The items of a side."""
    if any(token.kind == "BAR" for token in tokens):
        tokens = pair_bars(tokens, choices)
    parser = _Parser(tokens, choices)
    row = parser.row()
    if parser.position < len(tokens):
        raise Unreadable(tokens[parser.position].start, "this bracket closes nothing")
    return row


class _Parser:
    def __init__(self, tokens: list[Token], choices: Choices) -> None:
        self.tokens, self.choices = tokens, choices
        self.position = self.depth = 0

    def _next(self) -> str:
        return self.tokens[self.position].kind if self.position < len(self.tokens) else "CLOSE"

    def _take(self) -> Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def row(self) -> Row:
        row = []
        while (kind := self._next()) not in _CLOSING:
            item = self._number() if kind == "DIGIT" else self._atom()
            scripts = []
            while (kind := self._next()) in _MARKS and item.kind not in _MARKS:
                self.position += 1
                scripts.append(Script(kind, self._argument(True) if kind in ("UP", "DOWN") else []))
            row.append(item._replace(scripts=tuple(scripts)) if scripts else item)
        return row

    def _number(self) -> Item:
        first = last = self._take()
        digits = first.value
        while self._next() == "DIGIT" and self.tokens[self.position].start - last.start <= 1:
            last = self._take()
            digits += last.value
        return Item("NUMBER", digits, first.start, first.gap)

    def _atom(self) -> Item:
        token = self._take()
        kind, value, start, gap = token
        if kind not in ("OPEN", "LBRACE") and kind not in _ARGUMENTS:
            return Item(kind, value, start, gap)
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise too_nested()
        if kind in _ARGUMENTS:
            parts = [self._degree()] if kind == "ROOT" and self._next() == "OPEN" else []
            parts += [self._argument(kind == "ROOT") for _ in range(_ARGUMENTS[kind])]
        else:
            parts = [self.row()]
            closing = self._closing(token)
            kind = "FENCE" if kind == "OPEN" else "GROUP"
            value = value if value == closing.value else f"{value} {closing.value}"
        self.depth -= 1
        return Item(kind, value, start, gap, parts)

    def _closing(self, opening: Token) -> Token:
        if self.position == len(self.tokens):
            raise Unreadable(self.tokens[-1].start, "a bracket is not closed")
        closing = self._take()
        if (opening.kind == "OPEN") != (closing.kind == "CLOSE"):
            raise Unreadable(closing.start, "this bracket does not match the one that it closes")
        return closing

    def _degree(self) -> Row:
        degree = self._atom()
        if degree.value != "square":
            raise Unreadable(degree.start, r"\sqrt needs braces, as in \sqrt{x}")
        return degree.parts[0]

    def _argument(self, scripted: bool) -> Row:
        """Without braces an argument is one token, so `\\frac12` is a half."""
        kind = self._next()
        near = self.tokens[min(self.position, len(self.tokens) - 1)].start
        if kind in _CLOSING:
            raise Unreadable(near, "an argument is missing")
        if kind in ("OPEN", "UP", "DOWN"):
            raise Unreadable(near, "an argument or a script of several symbols needs braces")
        if kind != "DIGIT":
            item = self._atom()
            return item.parts[0] if item.kind == "GROUP" else [item]
        position = self.position
        number = self._number()
        several = scripted and len(number.value) > 1
        if several and self.choices.ask(near, "TeX takes one digit without braces"):
            return [number]
        self.position = position + 1
        return [number._replace(value=number.value[0])]
