"""One side of a formula as a row of items: atoms, each with its arguments and scripts."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import lark

from lemmacheck.theory.language.errors import LimitError
from lemmacheck.theory.language.latex.bars import pair_bars
from lemmacheck.theory.language.latex.choices import Choices, Unreadable
from lemmacheck.theory.language.latex.tokens import OPERATORS, Token

MAX_NESTING = 50  # brackets, fractions and functions inside one another

_REFUSALS = {
    "DOTS": r"claims cannot hold dots; write \sum or \prod",
    "STOP": "punctuation stands inside the formula",
    "RELATION": "a relation stands inside brackets",
}


class Script(NamedTuple):
    kind: str  # UP, DOWN, PRIME or BANG
    row: list[Item]


@dataclass(frozen=True)
class Item:
    """A token with what belongs to it. Brackets are a FENCE, and braces are a GROUP."""

    kind: str
    value: str
    start: int
    gap: bool = False
    parts: list[list[Item]] = field(default_factory=list)
    scripts: list[Script] = field(default_factory=list)
    depth: int = 0

    def script(self, kind: str) -> list[Item] | None:
        return next((script.row for script in self.scripts if script.kind == kind), None)

    def is_bare(self, kind: str, value: str | None = None) -> bool:
        """Whether this is of a kind, and perhaps a value, and has no scripts."""
        return self.kind == kind and value in (None, self.value) and not self.scripts

    @property
    def ends_operand(self) -> bool:
        return self.kind not in (*OPERATORS, "COMMA", "RELATION", "OVER", "FUNCTION", "BIG")


def too_nested() -> LimitError:
    return LimitError(f"the formula is nested deeper than the limit of {MAX_NESTING} levels")


def bracketed(row: list[Item]) -> Item:
    return Item("FENCE", "round", row[0].start, parts=[row])


def everything_in(row: Iterable[Item]) -> Iterator[Item]:
    for item in row:
        yield item
        for inner in [*item.parts, *(script.row for script in item.scripts)]:
            yield from everything_in(inner)


def mentions(row: Iterable[Item], letter: str) -> bool:
    return any(item.kind == "LETTER" and item.value == letter for item in everything_in(row))


def refuse_unknown(tokens: Iterable[Token]) -> None:
    for token in tokens:
        if token.kind == "UNKNOWN":
            raise Unreadable(token.start, token.value)


def parse_row(tokens: list[Token], choices: Choices) -> list[Item]:
    """The items of a side, which is not empty."""
    refuse_unknown(tokens)
    parser = _parser().parse_interactive()
    for token in _brace_digits(pair_bars(tokens, choices), choices):
        try:
            parser.feed_token(lark.Token(token.kind, token))
        except lark.UnexpectedToken as error:
            raise Unreadable(token.start, _explain(token, error.expected)) from None
    try:
        return list(parser.feed_eof())
    except lark.UnexpectedToken as error:
        cause = "a bracket is not closed" if "OPEN" in error.expected else "an argument is missing"
        raise Unreadable(tokens[-1].start, cause) from None


def _explain(token: Token, expected: set[str]) -> str:
    if token.kind == "TEXT":
        return f'claims cannot hold the words "{token.value:.40}"'
    if token.kind in ("CLOSE", "RBRACE"):
        return "this bracket closes nothing, or something is missing before it"
    if "LBRACE" in expected and "TIMES" not in expected:
        return "an argument or a script of several symbols needs braces"
    return _REFUSALS.get(token.kind, "this symbol cannot stand here")


def _brace_digits(tokens: list[Token], choices: Choices) -> Iterator[Token]:
    """TeX prints `x^10` with the 1 alone raised, which is seldom what its author meant."""
    closing = None
    for position, token in enumerate(tokens):
        digits = _digits_at(tokens, position) if position else 0
        scripted = position and tokens[position - 1].kind in ("UP", "DOWN", "ROOT")
        if (
            scripted
            and digits > 1
            and choices.ask(token.start, "TeX takes one digit without braces")
        ):
            closing = position + digits - 1
            yield token._replace(kind="LBRACE")
        yield token
        if position == closing:
            yield token._replace(kind="RBRACE")


def _digits_at(tokens: list[Token], position: int) -> int:
    """How many digits were typed in one piece from here, if this is the first of them."""
    if tokens[position - 1].kind == "DIGIT":
        return 0
    count, start = 0, tokens[position].start
    while position + count < len(tokens):
        token = tokens[position + count]
        if token.kind != "DIGIT" or token.start != start + count:
            break
        count += 1
    return count


def _item(token: Token, kind: str | None = None, *parts: list[Item]) -> Item:
    return Item(kind or token.kind, token.value, token.start, token.gap, list(parts))


class _Assembler(lark.Transformer):
    """Lark calls these as it parses. Each of its tokens carries one of ours as its value."""

    def row(self, items: list[Item]) -> list[Item]:
        return items

    def operator(self, children: Any) -> Item:
        return _item(children[0].value)

    symbol = operator

    def lone(self, children: Any) -> Item:
        return self.number(children) if children[0].type == "DIGIT" else self.operator(children)

    def primes(self, children: Any) -> list[Item]:
        return [_item(child.value) for child in children]

    def braced_primes(self, children: Any) -> list[Item]:
        return list(children[1])

    def number(self, children: Any) -> Item:
        digits: list[Token] = [child.value for child in children]
        for before, digit in zip(digits, digits[1:], strict=False):
            if digit.start - before.start > 1:
                raise Unreadable(digit.start, r"two numbers stand side by side; put \cdot between")
        return replace(_item(digits[0], "NUMBER"), value="".join(digit.value for digit in digits))

    def group(self, children: Any) -> Item:
        return _item(children[0].value, "GROUP", children[1])

    def fence(self, children: Any) -> Item:
        opening, closing = children[0].value, children[2].value
        if opening.value != closing.value:
            raise Unreadable(closing.start, "this bracket does not match the one that it closes")
        return _item(opening, "FENCE", children[1])

    def index(self, children: Any) -> list[Item]:
        if children[0].value.value != "square":
            raise Unreadable(children[0].value.start, r"\sqrt needs braces, as in \sqrt{x}")
        return self.fence(children).parts[0]

    def command(self, children: Any) -> Item:
        return _measured(_item(children[0].value, None, *children[1:]))

    def argument(self, children: list[Item]) -> list[Item]:
        return children[0].parts[0] if children[0].kind == "GROUP" else children

    def script(self, children: Any) -> Script:
        return Script(children[0].type, children[1] if len(children) > 1 else [])

    def item(self, children: Any) -> Item:
        return _measured(replace(children[0], scripts=children[1:]))


def _measured(item: Item) -> Item:
    rows = [*item.parts, *(script.row for script in item.scripts)]
    depth = 1 + max((inner.depth for row in rows for inner in row), default=0)
    if depth > MAX_NESTING:
        raise too_nested()
    return replace(item, depth=depth)


@functools.cache
def _parser() -> lark.Lark:
    grammar = Path(__file__).with_name("formula.lark").read_text(encoding="utf-8")
    return lark.Lark(grammar, parser="lalr", lexer="basic", start="row", transformer=_Assembler())
