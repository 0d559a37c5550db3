"""What to tell someone whose formula the plain grammar does not take."""

import re
import unicodedata
from typing import Any

from lark import Token

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.errors import place, printable
from lemmacheck.theory.language.spelling import SCALAR_HEADS, SORTED_HEADS, is_reserved
from lemmacheck.theory.language.tree import FUNCTIONS
from lemmacheck.theory.language.unicode import tidy
from lemmacheck.theory.spelling import suggestion

NO_RELATION = "a claim needs one of <=, <, >=, >, == or !="
_STARTS_OPERAND = ("NUMBER", "NAME", "ROOT", "OPEN_ROUND", "OPEN_SQUARE")
_BRACKET_OR_RELATION = re.compile(r"[][()]|[<>=!]=|[<>=≤≥≠]")


def syntax_error(text: str, error: Any) -> InputError:
    """The place and the cause of one of Lark's errors."""
    token = getattr(error, "token", None)
    if token is None:
        offset, cause = error.pos_in_stream, _explain_character(text[error.pos_in_stream])
    elif token.type != "$END":
        offset, cause = token.start_pos, _explain_token(token, tidy(text), error.accepts)
    elif "NUMBER" not in error.accepts and (relation := _relation_left_open(tidy(text))):
        offset, cause = relation.start(), unclosed(relation[0])
    else:
        offset, cause = len(text.rstrip()), _explain_end(tidy(text), error.accepts)
    return InputError(f"{place(text, offset)}: {cause}")


def missing_operator(shown: str) -> str:
    return f'an operator is missing before "{shown}"; a product needs *, as in 2*x'


def unclosed(shown: str) -> str:
    return f'a bracket is not closed before "{shown}"'


def _relation_left_open(text: str) -> re.Match[str] | None:
    """The first relation that stands in a bracket which is never closed."""
    levels: list[list[re.Match[str]]] = [[]]
    for mark in _BRACKET_OR_RELATION.finditer(text):
        if mark[0] in "([":
            levels.append([])
        elif mark[0] in ")]":
            levels.pop()
        else:
            levels[-1].append(mark)
    return next((mark for level in levels[1:] for mark in level), None)


def explain_unknown(name: str) -> str:
    if name in ("log2", "log10"):
        return f"there is no function {name}; write log(x)/log({name[3:]})"
    nearest = suggestion(name.lower(), SCALAR_HEADS | SORTED_HEADS) if len(name) > 2 else ""
    other = f"; for a product, write {name:.40}*(...); or declare it as a function"
    return f"there is no function {name:.40}{nearest or other}"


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
    if "COLON" in accepted:
        return 'write "forall t in 1..T: ...", with a colon after the range'
    return "a bracket is not closed"


def _explain_token(token: Token, text: str, accepted: set[str]) -> str:
    before, shown = text[: token.start_pos].rstrip(), printable(token, 30)
    if token.type in _STARTS_OPERAND and "TIMES" in accepted:
        last_word = "".join(before.replace("(", " ").split()[-1:])
        if last_word in FUNCTIONS and is_reserved(last_word):
            return f"{last_word} needs round brackets: {last_word}(...)"
        return missing_operator(shown)
    if token.type in ("SUPERSCRIPT", "_POWER", "BANG") and "TIMES" in accepted:
        return f'add brackets to show what "{shown}" applies to'
    if token.type == "RELATION" and accepted & {"CLOSE_ROUND", "CLOSE_SQUARE", "VBAR"}:
        return unclosed(shown)
    if token.type == "COMMA" and "NUMBER" not in accepted:
        return 'unexpected ","; decimals take a point, and relations are joined with `and`'
    if "NUMBER" in accepted:
        return f'expected a number, a name or "(", not "{shown}"'
    return f'unexpected "{shown}"'
