"""What a letter stands for: a variable, a constant, a function or an operator."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Protocol

from lemmacheck.theory.language.latex.choices import Choices, Unreadable
from lemmacheck.theory.language.latex.items import Item, Row, Script, cut, spelling
from lemmacheck.theory.language.latex.ranges import Range, letter_of
from lemmacheck.theory.language.latex.terms import Term
from lemmacheck.theory.language.latex.tokens import COMPARISONS

_OPERATORS = {
    **dict.fromkeys(["E_bb", "Exp", "Ex"], "E"),
    **dict.fromkeys(["Pr", "Prob", "P_bb"], "P"),
    **dict.fromkeys(["Var", "var", "V_bb"], "Var"),
    **dict.fromkeys(["tr", "Tr", "trace", "Trace"], "trace"),
    **dict.fromkeys(["det", "Det"], "det"),
}
# These are operators only before a bracket, and where they are not variables.
_BEFORE_BRACKET = {
    **dict.fromkeys(["E", "E_bf"], "E"),
    **dict.fromkeys(["P", "P_bf"], "P"),
    **dict.fromkeys(["O", "O_cal", "O_scr"], "O"),
    **dict.fromkeys(["o", "o_cal", "Theta", "Omega"], "rate"),
}
_INDICATORS = ("one_bb", "I_bb", "one_bf", "I", "I_bf", "chi", "Ind")
_SPECIAL_FUNCTIONS = {"Gamma": "gamma", "B": "beta", "Phi": "Phi", "psi": "digamma"}


class Reader(Protocol):
    """What the readers of letters, functions, operators and sums may ask of `RowReader`."""

    symbols: Symbols
    choices: Choices
    lenient: bool

    def expression(self, row: Row, near: int) -> Term: ...
    def inner(self, row: Row, near: int) -> Term: ...
    def term(self, row: Row, near: int) -> Term: ...
    def factor(self, queue: deque[Item], near: int, *, enclosed: bool = False) -> Term: ...
    def argument(self, row: Row) -> Term: ...
    def call(self, symbol: Term, bracket: Item) -> Term: ...
    def scripted(
        self, term: Term, scripts: Collection[Script], start: int, *, on_letter: bool = False
    ) -> Term: ...
    def opaque(self, row: Row) -> Term: ...
    def or_opaque(self, row: Row, read: Callable[[], Term]) -> Term: ...
    def bound_by(self, sign: Item, body: Row) -> Collection[str]: ...
    def ranges_of(self, sign: Item, body: Row) -> list[Range]: ...


class Symbols(ABC):
    """What the reader asks about letters. A `lenient` reader makes opaque what it cannot read."""

    lenient: bool

    def __init__(self) -> None:
        self.bound: list[tuple[str, Term]] = []  # each letter, with the symbol that is bound

    @abstractmethod
    def symbol(
        self, reader: Reader, item: Item, *, called: bool = False
    ) -> tuple[Term, list[Script]]:
        """A letter as a symbol, and the scripts that are no part of it."""

    @abstractmethod
    def read(self, reader: Reader, item: Item, queue: deque[Item]) -> Term:
        """A letter as a factor, with its arguments if it takes any."""

    @abstractmethod
    def is_variable(self, name: str) -> bool:
        """Whether a letter that could be an operator is known to be something else."""

    @abstractmethod
    def is_special(self, name: str) -> bool:
        """Whether `Gamma`, `B`, `Phi` or `psi` is the special function."""

    def is_mean(self, item: Item) -> bool:
        """Whether a plain or bold E is an expectation even with no bracket after it."""
        return item.kind == "WORD" and item.value == "E"

    def writes_powers_inside(self) -> bool:
        """Whether the text has `E[X^2]`, so that its `E[X]^2` is the square of a mean."""
        return False

    def is_squared(self, sign: Item) -> bool:
        """Whether an operator with a superscript is the square of a mean."""
        return False

    def is_coefficient(self, row: Row) -> bool:
        """Whether a row is like `1 - mu eta`, of which nobody would take the mean."""
        return False

    def has_gaps(self, sign: Item) -> bool:
        """Whether the terms of a sum may be undefined where the condition under it fails."""
        return False

    def indices(self, reader: Reader, row: Row) -> tuple[list[Term], str]:
        """The indices in a subscript, and how they are written."""
        return [reader.inner(part, row[0].start) for part in cut(row, ["COMMA"])[0]], ""

    def occurring(
        self, reader: Reader, item: Item, row: Row, position: int
    ) -> tuple[list[Term], list[Script]] | None:
        """The symbols on which a letter makes an opaque term depend, and its other scripts."""
        return None

    def is_point(self, bracket: Item) -> bool:
        """Whether a bracket after a factor holds arguments, as in `(f + g)(x)`."""
        return False

    def bound_letters(self) -> frozenset[str]:
        return frozenset([letter for letter, _ in self.bound] if self.bound else ())

    @contextmanager
    def binding(self, reader: Reader, index: Item) -> Iterator[Term]:
        symbol = self.index_symbol(reader, index)
        self.bound.append((letter_of(index), symbol))
        try:
            yield symbol
        finally:
            self.bound.pop()

    def index_symbol(self, reader: Reader, index: Item) -> Term:
        symbol, scripts = self.symbol(reader, index)
        if scripts:
            raise Unreadable(index.start, "an index cannot have a power")
        return symbol

    def as_function(self, item: Item, queue: deque[Item]) -> Item:
        r"""`\Gamma(x)` and `B(a, b)` as the usual functions where so meant, and `1\{A\}`."""
        if item.kind == "NUMBER" and item.value == "1" and _is_plain_indicator(item, queue):
            return item._replace(kind="LETTER", value="one_bb")
        special = item.kind == "LETTER" and item.value in _SPECIAL_FUNCTIONS
        if not special or not self.is_special(item.value) or item.script("DOWN"):
            return item
        if not bracket_follows(queue) or has_comma(queue[0]) != (item.value == "B"):
            return item
        return item._replace(kind="FUNCTION", value=_SPECIAL_FUNCTIONS[item.value])

    def role(self, item: Item, queue: deque[Item]) -> str | None:
        """The operator that a letter or a word is, if it is one."""
        name = item.value
        bracket = queue[0] if queue and queue[0].is_fence("round", "square", "curly") else None
        if item.kind == "ACCENT":
            under = spelling(item.parts[0])
            is_rate = name == "tilde" and under in ("O", "O_cal", "Omega", "Theta")
            return "rate" if is_rate and bracket else None
        if item.kind not in ("LETTER", "WORD"):
            return None
        if name in _INDICATORS:
            return "indicator" if self._is_indicator(item, bracket) else None
        if name == "lambda" and bracket and len(item.scripts) == 1:
            below = spelling(item.script("DOWN") or []).replace(" ", "")
            lone = below in ("min", "max") and not self.is_variable(f"lambda_{below}")
            return f"lambda_{below}" if lone and not has_comma(bracket) else None
        if name in ("Cov", "cov") and bracket and not (item.scripts or self.is_variable(name)):
            joints = cut(bracket.parts[0], ["COMMA", "MID", "STOP"])[1]
            return "Cov" if [joint.kind for joint in joints] == ["COMMA"] else None
        if name in _OPERATORS or self.is_mean(item):
            return self._operator(item, queue, bracket)
        if name not in _BEFORE_BRACKET or bracket is None:
            return None
        role = _BEFORE_BRACKET[name]
        if role == "P":
            said = item.kind == "WORD" or not item.scripts
            return role if said and has_relation(bracket.parts[0]) else None
        return None if self.is_variable(name) else role

    def _operator(self, item: Item, queue: deque[Item], bracket: Item | None) -> str | None:
        role = _OPERATORS.get(item.value, "E")
        if not queue or not (
            queue[0].ends_operand or queue[0].kind in ("BIG", "FUNCTION", "NABLA")
        ):
            return None
        is_variable = self.is_variable(item.value) and not self.is_mean(item)
        if is_variable or (item.script("UP") and self.lenient and not self.is_squared(item)):
            return None
        if role in ("trace", "det") and item.scripts:
            return None
        if role == "P":  # with a subscript and no relation it is a measure of a set
            is_event = bracket and (not item.scripts or has_relation(bracket.parts[0]))
            return role if is_event or (bracket and item.value != "P_bb") else None
        return None if item.value in ("Exp", "Ex") and not queue[0].is_fence("square") else role

    def _is_indicator(self, item: Item, bracket: Item | None) -> bool:
        below = item.script("DOWN")
        if below is None and bracket is None:
            return False
        inside = below if below is not None else bracket.parts[0] if bracket else []
        if has_relation(inside):
            return item.value.endswith("_bb") or not cut(inside, ["STOP", "MID"])[1]
        if below is not None:
            is_sign = item.value in ("one_bb", "one_bf", "I_bb")
            return is_sign and bracket is None and "_cal" in spelling(below)
        is_sign = item.value in ("one_bb", "I_bb") or (item.value == "one_bf" and _is_named(inside))
        return is_sign and not cut(inside, ["STOP"])[1]


def _is_named(event: Row) -> bool:
    return len(event) == 1 and event[0].value.endswith("_cal")


def _is_plain_indicator(one: Item, queue: deque[Item]) -> bool:
    if (below := one.script("DOWN")) is not None:
        return has_relation(below) or _is_named(below)
    is_close = bool(queue) and queue[0].kind == "FENCE" and not queue[0].gap
    return is_close and has_relation(queue[0].parts[0])


def has_relation(row: Row) -> bool:
    """Whether a relation stands in a row, or in the curly brackets of its events."""
    return any(
        item.kind in COMPARISONS
        or ((item.is_fence("curly", "round") or item.kind == "GROUP") and not item.scripts)
        and (len(row) == 1 or item.is_fence("curly"))
        and has_relation(item.parts[0])
        for item in row
    )


def bracket_follows(queue: deque[Item]) -> bool:
    return bool(queue) and queue[0].is_fence("round", "square")


def holds_arguments(bracket: Item) -> bool:
    """Nobody brackets a list, a lone letter or a lone numeral in order to multiply by it."""
    inside = bracket.parts[0]
    if len(inside) != 1 or any(script.kind != "DOWN" for script in inside[0].scripts):
        return has_comma(bracket)
    is_numeral = inside[0].kind == "NUMBER" and not bracket.scripts
    return is_numeral or inside[0].kind in ("LETTER", "ACCENT")


def has_comma(bracket: Item) -> bool:
    return any(item.kind == "COMMA" for item in bracket.parts[0])
