r"""What `\newcommand`, `\def` and their kin define."""

import re
from dataclasses import dataclass

from lemmacheck.theory.language.latex.braces import Braces

_NEW_COMMAND = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
_DEF = (r"\def", r"\gdef", r"\edef", r"\xdef")
_DOCUMENT_COMMAND = (r"\NewDocumentCommand", r"\RenewDocumentCommand", r"\DeclareDocumentCommand")
_ENVIRONMENT = (r"\newenvironment", r"\renewenvironment")
_OTHERS = (r"\let", r"\DeclareMathOperator", r"\DeclarePairedDelimiter")
DEFINERS = frozenset([*_NEW_COMMAND, *_DEF, *_DOCUMENT_COMMAND, *_ENVIRONMENT, *_OTHERS])

STAR = re.compile(r"(\s*\*)?")
OPTION = re.compile(r"(?:\s*\[([^\]]{0,1000})\])?")
_PARAMETERS = re.compile(r"[^{]{0,100}")
_EQUALS = re.compile(r"\s*=?")


@dataclass(frozen=True)
class Macro:
    r"""`body` is None for a macro that is beyond this reader, such as `\def\a#1.#2{}`."""

    body: str | None
    arguments: int = 0
    default: str | None = None  # of an optional first argument
    sized: bool = False  # it may be followed by a star or by `[\big]`
    final: bool = False  # `\let` made it a copy of a built-in command, which stays as it is


def read_definition(
    definer: str, braces: Braces, position: int, known: dict[str, Macro]
) -> tuple[str, Macro, int]:
    """The name and the meaning that a definition gives, and where the text goes on."""
    name, position = braces.argument_text(skip(STAR, braces, position))
    macro, position = _meaning(definer, braces, position, known)
    return name.strip(), macro, position


def skip(pattern: re.Pattern[str], braces: Braces, position: int) -> int:
    found = pattern.match(braces.text, position)
    return found.end() if found else position


def option(braces: Braces, position: int) -> tuple[str | None, int]:
    """The content of `[...]`, if that comes next, and where the text goes on."""
    found = OPTION.match(braces.text, position)
    return (found[1], found.end()) if found else (None, position)


def _meaning(definer: str, braces: Braces, at: int, known: dict[str, Macro]) -> tuple[Macro, int]:
    if definer == r"\let":
        target, at = braces.argument_text(skip(_EQUALS, braces, at))
        return known.get(target, Macro(target, final=True)), at
    if definer in _DEF:
        start = skip(_PARAMETERS, braces, at)
        parameters = braces.text[at:start].strip()
        body, at = braces.argument_text(start)
        regular = "#1#2#3#4#5#6#7#8#9".startswith(parameters)
        return Macro(body if regular else None, len(parameters) // 2 if regular else 0), at
    count, at = option(braces, at)
    default, at = option(braces, at)
    first, at = braces.argument_text(at)
    if definer in _NEW_COMMAND:
        count = (count or "0").strip()
        return (
            Macro(first, int(count), default) if re.fullmatch("[0-9]", count) else Macro(None)
        ), at
    if definer == r"\DeclareMathOperator":
        return Macro(rf"\operatorname{{{first}}}"), at
    second, at = braces.argument_text(at)
    if definer == r"\DeclarePairedDelimiter":
        return Macro(rf"\left{first} #1 \right{second} ", 1, sized=True), at
    regular = definer in _DOCUMENT_COMMAND and bool(re.fullmatch(r"\s*(m\s*){0,9}", first))
    return (Macro(second, first.count("m")) if regular else Macro(None)), at
