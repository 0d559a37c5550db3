"""What a letter stands for in one formula: a variable, a constant, or a function."""

from collections import deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from lemmacheck.theory.language.building import CONSTANT_BY_VALUE
from lemmacheck.theory.language.latex.choices import Unreadable
from lemmacheck.theory.language.latex.items import Item, Script
from lemmacheck.theory.language.latex.names import decorated_name
from lemmacheck.theory.language.latex.tokens import Token
from lemmacheck.theory.language.latex.vocabulary import VARIANTS
from lemmacheck.theory.language.plain import is_reserved
from lemmacheck.theory.language.tree import Constant, Expr, Variable

_SPECIAL_FUNCTIONS = {"Gamma": "gamma", "B": "beta"}
_NOTATIONS = {
    **dict.fromkeys(["O", "o", "O_tilde", "Theta", "Omega", "Omega_tilde"], "O-notation"),
    **dict.fromkeys(["E", "P", "Pr", "Var", "Cov"], "expectations and probabilities"),
}


class Symbols:
    """Names the letters of a formula, and tells `x(1 - x)` from `f(1 - x)`."""

    def __init__(self, tokens: list[Token], variables: Collection[str]) -> None:
        self._declared = variables
        self._letters = {token.value for token in tokens if token.kind == "LETTER"}
        self._bound: list[str] = []
        self._before_bracket: dict[str, int] = {}
        self._elsewhere: set[str] = set()

    @contextmanager
    def binding(self, name: str) -> Iterator[str]:
        self._bound.append(self._usual_spelling(name))
        yield self._bound[-1]
        self._bound.pop()

    def as_function(self, item: Item, queue: deque[Item]) -> Item:
        r"""`\Gamma(x)` and `B(a, b)` are the usual functions, unless those names are declared."""
        special = item.kind == "LETTER" and item.value in _SPECIAL_FUNCTIONS
        if not special or self._is_variable(item.value) or item.script("DOWN"):
            return item
        if not _bracket_follows(queue) or (item.value == "B" and not _has_comma(queue[0])):
            return item
        return replace(item, kind="FUNCTION", value=_SPECIAL_FUNCTIONS[item.value])

    def read(self, item: Item, queue: deque[Item]) -> tuple[Expr, list[Script]]:
        """A letter's meaning, and the scripts that are not part of its name."""
        name, scripts = decorated_name(item, self._bound)
        name = self._usual_spelling(name)
        if item.kind == "WORD" and name == "e":
            return CONSTANT_BY_VALUE["e"] if self._is_variable("e") else Constant("e"), scripts
        constant = name in CONSTANT_BY_VALUE and not self._is_variable(name)
        known = constant or self._is_variable(name)
        if not known and name in _NOTATIONS and _bracket_follows(queue):
            raise Unreadable(item.start, f"claims cannot hold {_NOTATIONS[name]}")
        if not known and (item.kind == "WORD" or is_reserved(name)):
            raise Unreadable(item.start, f"{name:.40} is not a known function or a declared name")
        if not _bracket_follows(queue) or queue[0].gap:
            self._elsewhere.add(name)
        elif not scripts and _holds_arguments(queue[0]):
            raise Unreadable(item.start, _may_be_function(name))
        elif not known:
            self._before_bracket.setdefault(name, item.start)
        return Constant(name) if constant else Variable(name), scripts

    def check_calls(self) -> None:
        """Refuse an undeclared letter that stands before a bracket every time."""
        for name, start in self._before_bracket.items():
            if name not in self._elsewhere:
                raise Unreadable(start, _may_be_function(name) + f", or declare {name}")

    def _is_variable(self, name: str) -> bool:
        return name in self._declared or name in self._bound

    def _usual_spelling(self, name: str) -> str:
        r"""`\varepsilon` is `epsilon`, or `eps` if so declared, unless both forms are in use."""
        base, joint, rest = name.partition("_")
        if name in self._declared or VARIANTS.get(base) in self._letters:
            return name
        base = VARIANTS.get(base, base)
        bases = [base] if f"var{base}" in self._letters else [base, f"var{base}"]
        bases += ["eps"] if base == "epsilon" else []
        spellings = [spelling + joint + rest for spelling in bases]
        return next((known for known in spellings if known in self._declared), spellings[0])


def _bracket_follows(queue: deque[Item]) -> bool:
    return bool(queue) and queue[0].kind == "FENCE" and queue[0].value in ("round", "square")


def _holds_arguments(bracket: Item) -> bool:
    """Nobody brackets a list, a lone letter or a lone numeral in order to multiply by it."""
    inside = bracket.parts[0]
    if len(inside) != 1 or any(script.kind != "DOWN" for script in inside[0].scripts):
        return _has_comma(bracket)
    is_numeral = inside[0].kind == "NUMBER" and not bracket.scripts
    return is_numeral or inside[0].kind in ("LETTER", "ACCENT")


def _has_comma(bracket: Item) -> bool:
    return any(item.kind == "COMMA" for item in bracket.parts[0])


def _may_be_function(name: str) -> str:
    return rf"{name:.40}(...) may be a function, which claims cannot hold; for a product use \cdot"
