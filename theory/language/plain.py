"""The reader of the plain syntax: `log(1 + x) <= x`."""

import difflib
import functools
import math
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language import building
from lemmacheck.theory.language.errors import place, printable
from lemmacheck.theory.language.tree import (
    BINDERS,
    FUNCTIONS,
    Apply,
    Binder,
    Constant,
    Expr,
    Relation,
    Variable,
)
from lemmacheck.theory.language.unicode import ascii_name, tidy

RELATION_SPELLINGS = {"=": "==", "≤": "<=", "≥": ">=", "≠": "!="}
_CONSTANTS = {"e": "e", "pi": "pi", "oo": "oo", "inf": "oo", "infinity": "oo"}
_SYNONYMS = {"ln": "log", "arctan": "atan", "ceiling": "ceil", "binom": "binomial"}
_OFTEN_VARIABLES = ("gamma", "beta")
_STARTS_OPERAND = ("NUMBER", "NAME", "ROOT", "OPEN_ROUND", "OPEN_SQUARE")


def parse_expression(text: str, variables: Iterable[str] = ()) -> Expr:
    """Read one expression. The names in `variables` are variables, even `e` or `gamma`."""
    reader = _Reader(text, variables)
    tree = reader.expression(reader.parse("expression").children[0])
    building.check_size([tree], max_nodes=math.inf)
    return tree


def parse_relations(text: str, variables: Iterable[str] = ()) -> list[Relation]:
    """Read a chain such as `a <= b < c`, or several joined by `and`, as a list of links."""
    reader = _Reader(text, variables)
    links = []
    for chain in reader.parse("claim").children:
        sides = [reader.expression(side) for side in chain.children[::2]]
        operators = [RELATION_SPELLINGS.get(op, str(op)) for op in chain.children[1::2]]
        links += building.chain(sides, operators)
    return links


def parse_interval(text: str, variables: Iterable[str] = ()) -> tuple[str, Expr, Expr, str]:
    """Read `(0, 1]` as its opening bracket, its two ends and its closing bracket."""
    reader = _Reader(text, variables)
    opening, low, high, closing = reader.parse("interval").children
    return str(opening), reader.expression(low), reader.expression(high), str(closing)


def parse_name(text: str) -> str:
    """Read a variable's name."""
    name = tidy(text.strip())
    pattern = _parser().get_terminal("NAME").pattern.to_regexp()
    if not re.fullmatch(pattern, name) or name in ("and", "oo", "∞"):
        raise InputError(f'"{printable(text)}" cannot be the name of a variable')
    return ascii_name(name)


def is_reserved(name: str) -> bool:
    """Whether a name is a variable only once it is declared."""
    return name in (*_CONSTANTS, "and") or (name in FUNCTIONS and name not in _OFTEN_VARIABLES)


@functools.cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("plain.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", start=["claim", "expression", "interval"])


def _function_named(name: str) -> str | None:
    head = _SYNONYMS.get(name.lower(), name.lower())
    return head if head in FUNCTIONS or head in BINDERS else None


class _Reader:
    """Turns Lark's tree into ours, knowing which names are variables at each place."""

    def __init__(self, text: str, variables: Iterable[str]) -> None:
        building.check_length(text)
        self.text = text
        self.variables = frozenset(variables)
        self.depth = 0

    def parse(self, start: str) -> Any:
        try:
            return _parser().parse(tidy(self.text), start=start)
        except UnexpectedInput as error:
            raise self._syntax_error(error) from None

    def _error(self, token: Token, cause: str) -> InputError:
        return InputError(f"{place(self.text, token.start_pos or 0)}: {cause}")

    def _syntax_error(self, error: Any) -> InputError:
        token = getattr(error, "token", None)
        if token is None:
            cause = _explain_character(self.text[error.pos_in_stream])
            return InputError(f"{place(self.text, error.pos_in_stream)}: {cause}")
        if token.type == "$END":
            cause = _explain_end(tidy(self.text), error.accepts)
            return InputError(f"{place(self.text, len(self.text.rstrip()))}: {cause}")
        return self._error(token, _explain_token(token, tidy(self.text), error.accepts))

    def expression(self, node: Tree[Token]) -> Expr:
        self.depth += 1
        if self.depth > building.MAX_DEPTH:
            raise building.too_deep()
        tree = self._build(node.data, node.children)
        self.depth -= 1
        return tree

    def _build(self, rule: str, parts: list[Any]) -> Expr:
        match rule:
            case "number":
                return building.literal(parts[0])
            case "name":
                return self._name(parts[0])
            case "call":
                return self._call(parts[0], parts[1:])
            case "sum" | "product":
                operators = ["+" if rule == "sum" else "*", *map(str, parts[1::2])]
                operands = [self.expression(part) for part in parts[::2]]
                return building.fold(list(zip(operators, operands, strict=True)))
            case "sign":
                operand = self.expression(parts[1])
                return Apply("neg", (operand,)) if parts[0] == "-" else operand
            case "raised":
                return Apply("^", (self.expression(parts[0]), self.expression(parts[1])))
            case "superscript":
                exponent = parse_expression(unicodedata.normalize("NFKC", parts[1]))
                return Apply("^", (self.expression(parts[0]), exponent))
            case "radical":
                return Apply("sqrt", (self.expression(parts[1]),))
        return Apply(str(rule), (self.expression(parts[0]),))

    def _name(self, token: Token) -> Expr:
        name = ascii_name(str(token))
        if name in self.variables:
            return Variable(name)
        if name in _CONSTANTS:
            return Constant(_CONSTANTS[name])
        if is_reserved(name):
            raise self._error(token, f"{name} is a function; write {name}(...)")
        return Variable(name)

    def _call(self, token: Token, arguments: list[Tree[Token]]) -> Expr:
        name = ascii_name(str(token))
        head = _function_named(name)
        if len(arguments) == 1 and (name in self.variables or token == "γ"):
            function = f", or {name.capitalize()}(...) for the function" if head else ""
            cause = f"{name} is a variable; write {name}*(...) for a product{function}"
            raise self._error(token, cause)
        if head is None:
            raise self._error(token, _explain_unknown(name))
        if head in BINDERS:
            return self._binder(token, head, arguments)
        wanted = FUNCTIONS[head]
        if len(arguments) != wanted and (wanted or len(arguments) < 2):
            count = {1: "one argument", 2: "two arguments", None: "two or more arguments"}[wanted]
            hint = "; for another base, write log(x)/log(b)" if head == "log" else ""
            raise self._error(token, f"{name} takes {count}, not {len(arguments)}{hint}")
        return Apply(head, tuple([self.expression(argument) for argument in arguments]))

    def _binder(self, token: Token, head: str, arguments: list[Any]) -> Binder:
        if len(arguments) != 4 or arguments[1].data != "name":
            raise self._error(token, f"write {head}(expression, variable, low, high)")
        index = ascii_name(str(arguments[1].children[0]))
        low, high = self.expression(arguments[2]), self.expression(arguments[3])
        if _CONSTANTS.get(index) == "oo":
            raise self._error(token, f"{index} cannot be the variable of {head}")
        outer = self.variables
        self.variables = outer | {index}
        body = self.expression(arguments[0])
        self.variables = outer
        return Binder(head, body, index, low, high)


def _explain_unknown(name: str) -> str:
    if name in ("log2", "log10"):
        return f"there is no function {name}; write log(x)/log({name[3:]})"
    known = [*FUNCTIONS, *BINDERS]
    nearest = difflib.get_close_matches(name.lower(), known, n=1) if len(name) > 2 else []
    advice = f"did you mean {nearest[0]}?" if nearest else f"for a product, write {name:.40}*(...)"
    return f"there is no function {name:.40}; {advice}"


def _explain_character(character: str) -> str:
    if character in "\\{}$":
        return f'unexpected "{character}"; if this is LaTeX, use --latex or the key `latex`'
    if character.isascii() and character.isprintable():
        return f'unexpected "{character}"'
    return f"unexpected character U+{ord(character):04X} {unicodedata.name(character, '')}".strip()


def _explain_end(text: str, accepted: set[str]) -> str:
    if not text.strip():
        return "the formula is empty"
    if "NUMBER" in accepted:
        return "the formula ends where a number or a name should follow"
    if "RELATION" in accepted:
        return "a claim needs one of <=, <, >=, >, == or !="
    return "a bracket is not closed"


def _explain_token(token: Token, text: str, accepted: set[str]) -> str:
    before, shown = text[: token.start_pos].rstrip(), printable(token, 30)
    if token.type in _STARTS_OPERAND and "TIMES" in accepted:
        last_word = "".join(before.replace("(", " ").split()[-1:])
        if last_word in FUNCTIONS and is_reserved(last_word):
            return f"{last_word} needs round brackets: {last_word}(...)"
        return f'an operator is missing before "{shown}"; a product needs *, as in 2*x'
    if token.type in ("SUPERSCRIPT", "_POWER", "BANG") and "TIMES" in accepted:
        return f'add brackets to show what "{shown}" applies to'
    if token.type == "RELATION" and accepted & {"CLOSE_ROUND", "CLOSE_SQUARE", "VBAR"}:
        return f'a bracket is not closed before "{shown}"'
    if token.type == "COMMA" and "NUMBER" not in accepted:
        return 'unexpected ","; decimals take a point, and relations are joined with `and`'
    if "NUMBER" in accepted:
        return f'expected a number, a name or "(", not "{shown}"'
    return f'unexpected "{shown}"'
