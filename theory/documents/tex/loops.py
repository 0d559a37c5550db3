"""Loops over lists, with which authors define whole alphabets."""

from lemmacheck.theory.documents.tex.definitions import split_list
from lemmacheck.theory.documents.tex.engine import MAX_USE, Engine, Overrun, primitive
from lemmacheck.theory.documents.tex.stream import Malformed, Stream
from lemmacheck.theory.documents.tex.tokens import Token, characters, spelling

MAX_TURNS = 1000


def _repeat(engine: Engine, turns: list[list[Token]], body: list[Token]) -> None:
    """Each turn's own tokens and then the body. An empty token marks where the body goes."""
    if len(turns) * len(body) > MAX_USE:
        raise Overrun("a loop makes more text than the limit")
    engine.push([each for turn in turns for t in turn for each in (body if not t[0] else [t])])


def _setting(variable: Token, value: list[Token]) -> list[Token]:
    at = variable[1]
    return [("\\def", at), variable, ("{", at), *value, ("}", at), ("", at)]


@primitive("@for @tfor")
def _for(engine: Engine, token: Token) -> None:
    variable = engine.take_solid()
    engine.until(["="])
    listed, body = engine.until(["\\do"]), engine.argument()
    if token[0] == "\\@for":
        values = split_list(engine.expanded(listed) if len(listed) == 1 else listed)
    else:
        stream, values = Stream(), []
        stream.push(listed)
        while first := stream.take_solid()[0]:
            values.append(stream.rest_of_group() if first == "{" else [(first, token[1])])
    _repeat(engine, [_setting(variable, value) for value in values if value], body)


@primitive("forcsvlist")
def _forcsvlist(engine: Engine, token: Token) -> None:
    handler, values, at = engine.argument(), split_list(engine.argument()), token[1]
    _repeat(engine, [[("", at), ("{", at), *each, ("}", at)] for each in values if each], handler)


@primitive("foreach")
def _foreach(engine: Engine, token: Token) -> None:
    variable, at = engine.take_solid(), token[1]
    if not (engine.accept("i") and engine.accept("n")):
        raise Malformed("only a loop with one variable is followed")
    values = _ranges(split_list(engine.expanded(engine.argument(), robust=False)), at)
    turns = [[("\\begingroup", at), *_setting(variable, v), ("\\endgroup", at)] for v in values]
    _repeat(engine, turns, engine.argument())


def _ranges(entries: list[list[Token]], at: str) -> list[list[Token]]:
    """`A,...,Z` and `1,3,...,9` written out."""
    values: list[list[Token]] = []
    for index, entry in enumerate(entries):
        if spelling(entry) != "...":
            values.append(entry)
            continue
        ends = [spelling(each) for each in values[-2:] + entries[index + 1 : index + 2]]
        numeric = all(end.isascii() and end.isdigit() and len(end) < 9 for end in ends)
        if len(ends) < 2 or not (numeric or all(len(e) == 1 and e.isalpha() for e in ends)):
            raise Malformed("its range is not understood")
        codes = [int(end) if numeric else ord(end) for end in ends]
        step = codes[1] - codes[0] if len(codes) == 3 else 1 if codes[1] > codes[0] else -1
        between = range(codes[-2] + step, codes[-1], step or 1)
        if len(values) + len(between) > MAX_TURNS:
            raise Overrun(f"a loop has more turns than the limit of {MAX_TURNS:,}")
        values += [characters(str(code) if numeric else chr(code), at) for code in between]
    return values
