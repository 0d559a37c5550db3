"""What a command can mean, and how a macro finds its arguments."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from lemmacheck.theory.documents.tex.stream import Malformed, Stream
from lemmacheck.theory.documents.tex.tokens import Token

NO_VALUE, TRUE, FALSE = "\\NoValue", "\\BooleanTrue", "\\BooleanFalse"
Body = tuple[str | int, ...]  # tokens' texts, and the positions of arguments


class Parameter(NamedTuple):
    """`prefix` is text that must follow the macro's name, and gives no argument."""

    kind: Literal["plain", "until", "prefix", "between", "flag", "script", "body"]
    marks: tuple[str, ...] = ()
    default: Body = (NO_VALUE,)


@dataclass(frozen=True)
class Macro:
    parameters: tuple[Parameter, ...]
    body: Body
    robust: bool = field(default=False, compare=False)  # `\edef` leaves it alone
    built_in: bool = field(default=False, compare=False)

    def expansion(self, stream: Stream, at: str) -> list[Token]:
        """The body takes the location of the macro's use, and arguments keep their own."""
        arguments: list[list[Token]] = []
        for parameter in self.parameters:
            if parameter.kind == "plain":
                arguments.append(stream.argument())
            elif parameter.kind != "prefix":
                found = _argument(parameter, stream, at)
                arguments.append(fill(parameter.default, arguments, at) if found is None else found)
            elif not all(map(stream.accept, parameter.marks)):
                raise Malformed("its use does not match its definition")
        return fill(self.body, arguments, at)


@dataclass(frozen=True)
class Primitive:
    """A command that we carry out. One that `expands` is also obeyed inside `\\edef`."""

    run: Callable[[Any, Token], None]
    expands: bool = False
    conditional: bool = False


@dataclass(frozen=True)
class Register:
    r"""A counter, or with `length` a dimension, whose value we do not keep."""

    name: str
    length: bool = False


# A string is the token that the command was `\let` to. An int is a register's value.
Meaning = Macro | Primitive | Register | str | int | None


def fill(body: Body, arguments: Sequence[list[Token]], at: str) -> list[Token]:
    tokens: list[Token] = []
    for part in body:
        if isinstance(part, str):
            tokens.append((part, at))
        elif part < len(arguments):
            tokens += arguments[part]
            if len(tokens) > 5_000_000:
                break  # far past the limit on one use, which the caller is about to find
    return tokens


def _argument(parameter: Parameter, stream: Stream, at: str) -> list[Token] | None:
    kind, marks, _ = parameter
    if kind == "until":
        return stream.until(marks)
    if kind == "body":
        return stream.body(marks[0])
    present = stream.accept(marks[0])
    if kind == "flag":
        return [(TRUE if present else FALSE, at)]
    if not present:
        return None
    if kind == "script":
        return stream.argument()
    if marks[0] == "{":
        return stream.rest_of_group()
    return stream.until(marks[1:2], nests="".join(marks[2:]))


def body_of(tokens: Sequence[Token]) -> Body:
    """`#1` becomes an argument's position, and `##` becomes `#`."""
    body: list[str | int] = []
    hashed = False
    for text, _ in tokens:
        if hashed and text in "123456789":
            body[-1] = int(text) - 1
        elif not (hashed and text == "#"):
            body.append(text)
        hashed = text == "#" and not hashed
    return tuple(body)


def parameters_of_def(tokens: Sequence[Token]) -> tuple[Parameter, ...]:
    r"""The parameter text of a `\def`, such as `[#1]#2\end`."""
    pieces: list[list[str]] = [[]]
    for part in body_of(tokens):
        if isinstance(part, int):
            pieces.append([])
        else:
            pieces[-1] += part if part[0].isalpha() else [part]
    if pieces[-1][-1:] == ["#"]:
        pieces[-1][-1] = "{"
    prefix = tuple(text for text in pieces[0] if text not in (" ", "{"))
    found = [Parameter("until" if marks else "plain", tuple(marks)) for marks in pieces[1:]]
    return (Parameter("prefix", prefix), *found) if prefix else tuple(found)


def parameters_of_signature(tokens: Sequence[Token], environment: str) -> tuple[Parameter, ...]:
    r"""The argument specification of `\NewDocumentCommand`, such as `s O{1} m`."""
    stream, found = Stream(), []
    stream.push(tokens)
    while letter := stream.take_solid()[0]:
        if letter in "mv":
            found.append(Parameter("plain"))
        elif letter in "st":
            found.append(Parameter("flag", ("*" if letter == "s" else stream.argument()[0][0],)))
        elif letter in "oOgGdDrR":
            pair = {"o": ("[", "]"), "g": ("{", "}")}.get(letter.lower())
            pair = pair or (stream.take_solid()[0], stream.take_solid()[0])
            if not all(pair):
                raise Malformed("an argument's delimiters are missing")
            default = body_of(stream.argument()) if letter.isupper() else (NO_VALUE,)
            found.append(Parameter("between", (*pair, pair[0]), default))
        elif letter == "e" and len(marks := stream.argument()) == 1:
            found.append(Parameter("script", (marks[0][0],)))
        elif letter == "b" and environment:
            found.append(Parameter("body", (environment,)))
        elif letter not in "+!":
            raise Malformed(f"arguments of the kind {letter} are not known")
    return tuple(found)
