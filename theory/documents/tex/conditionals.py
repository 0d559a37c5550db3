"""Conditionals. Of one that cannot be decided, every branch is read and marked as doubted."""

import operator
import re
from collections.abc import Callable
from dataclasses import replace

from lemmacheck.theory.documents.tex.definitions import (
    UNDEFINED,
    is_defined,
    meaning_of,
    take_csname,
)
from lemmacheck.theory.documents.tex.engine import PRIMITIVES, Condition, Engine, Overrun, primitive
from lemmacheck.theory.documents.tex.macros import NO_VALUE, TRUE, Macro, Meaning, Primitive
from lemmacheck.theory.documents.tex.numbers import take_length, take_number
from lemmacheck.theory.documents.tex.stream import END, Malformed
from lemmacheck.theory.documents.tex.tokens import Token, doubt_of, spelling
from lemmacheck.theory.documents.vocabulary import STANDARD
from lemmacheck.theory.language.errors import printable

MAX_CONDITIONS = 1000
Test = Callable[[Engine], bool | None]
_ORDER = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_INTERNAL = re.compile(r"\\(if|c)?@(?!undefined)|\\ver@")


def _conditional(name: str) -> Callable[[Test], Test]:
    def register(test: Test) -> Test:
        primitive(name, expands=True, conditional=True)(lambda e, token: _branch(e, token, test))
        return test

    return register


def _branch(engine: Engine, token: Token, test: Test, negated: bool = False) -> None:
    condition = _open(engine)
    try:
        truth = test(engine)
    except Malformed:
        truth = None
    condition.testing = False
    if truth is None or doubt_of([token]):
        _doubt(engine, condition, token)
    elif truth == negated and _skip(engine, token, ("\\else",)) != "\\else":
        _close(engine)


def _open(engine: Engine) -> Condition:
    if len(engine.conditions) > MAX_CONDITIONS:
        raise Overrun(f"conditionals are nested deeper than the limit of {MAX_CONDITIONS:,}")
    engine.conditions.append(Condition(testing=True))
    return engine.conditions[-1]


def _close(engine: Engine) -> None:
    if engine.conditions and engine.conditions.pop().doubt:
        engine.end_conditions(len(engine.conditions))


def _doubt(engine: Engine, condition: Condition, token: Token) -> None:
    name = "" if "lc@" in token[0] else f" {printable(token[0])}"
    reason = f"it depends on the conditional{name} at {token[1]}, which could not be decided"
    condition.doubt = doubt_of([token]) or reason
    engine.doubt = engine.doubt or condition.doubt


def _skip(engine: Engine, opening: Token, stops: tuple[str, ...]) -> str:
    r"""Pass over a branch, up to one of `stops` or the conditional's `\fi`."""
    depth, before = 0, ""
    while (token := engine.take_run()) is not END:
        text = token[0]
        if text[0] == "\\":
            meaning = engine.meanings.get(text)
            if meaning is PRIMITIVES["\\fi"]:
                depth -= 1
                if depth < 0:
                    return "\\fi"
            elif isinstance(meaning, Primitive):
                depth += meaning.conditional
                for stop in () if depth else stops:
                    if meaning is PRIMITIVES[stop]:
                        return stop
            elif before not in ("\\newif", "\\let") and engine.is_foreign_conditional(text):
                depth += 1
        before = text
    if not engine.styles:
        engine.report(opening[1], f"{opening[0]} has no \\fi, so the rest of the file was not read")
    return "\\fi"


@primitive("else or fi", expands=True)
def _end_of_branch(engine: Engine, token: Token) -> None:
    if not engine.conditions:
        return
    condition = engine.conditions[-1]
    if condition.testing:  # it ends a number, as in `\ifnum1<2\fi`
        condition.testing = False
        engine.push([("\\relax", token[1]), token])
    elif token[0] == "\\fi":
        _close(engine)
    elif not condition.doubt:
        _skip(engine, token, ())
        _close(engine)


@primitive("ifcase", expands=True, conditional=True)
def _ifcase(engine: Engine, token: Token) -> None:
    condition = _open(engine)
    case = take_number(engine)
    condition.testing = False
    if case is None:
        _doubt(engine, condition, token)
    while case:
        stop = _skip(engine, token, ("\\or", "\\else"))
        case = case - 1 if stop == "\\or" else 0
        if stop == "\\fi":
            _close(engine)


@primitive("unless", expands=True)
def _unless(engine: Engine, token: Token) -> None:
    following = engine.take_solid()
    meaning = engine.meanings.get(following[0])
    test = next((test for name, test in _TESTS.items() if PRIMITIVES[name] is meaning), None)
    undecided = test is None or following[0] in engine.doubts
    _branch(engine, following, _unknown if undecided or not test else test, negated=True)


def _unknown(engine: Engine) -> None:
    return None


def defined(engine: Engine, name: str) -> bool | None:
    """A command that we have not met is undefined, unless an unread file may define it."""
    if name in engine.doubts:
        return None
    if is_defined(engine, name):
        return True
    unsure = engine.incomplete or _INTERNAL.match(name)
    return None if unsure and engine.meanings.get(name) is None else False


def _same_meaning(engine: Engine) -> bool | None:
    texts = engine.take()[0], engine.take()[0]
    if texts[0] == texts[1]:
        return True
    if any(text in engine.doubts for text in texts):
        return None
    first, second = (_comparable(engine, text) for text in texts)
    if UNDEFINED in (first, second) and {first, second} <= {UNDEFINED, "\\relax"}:
        known = [defined(engine, text) for text in texts if text not in (UNDEFINED, "\\relax")]
        return None if None in known else True
    return first == second


def _comparable(engine: Engine, text: str) -> Meaning:
    meaning = meaning_of(engine, text)
    if isinstance(meaning, Macro):
        spelt = (
            [*part] if isinstance(part, str) and part[0].isalpha() else [part]
            for part in meaning.body
        )
        return replace(meaning, body=tuple(part for parts in spelt for part in parts))
    unmet = isinstance(meaning, str) and meaning[:1] == "\\" and meaning not in STANDARD
    return UNDEFINED if unmet else meaning


def _same_character(engine: Engine, category: bool = False) -> bool | None:
    tokens = []
    for _ in range(2):
        token = engine.take_expanded()
        tokens.append(engine.take() if token[0] == "\\noexpand" else token)
    if doubt_of(tokens):
        return None
    meanings = [meaning_of(engine, text) if text[:1] == "\\" else text for text, _ in tokens]
    kinds = [each if isinstance(each, str) and len(each) == 1 else "\\" for each in meanings]
    if category:
        kinds = ["a" if k.isalpha() else k if k in "\\{}$&#^_ ~" else "1" for k in kinds]
    return kinds[0] == kinds[1]


def _compare_numbers(engine: Engine) -> bool | None:
    left = take_number(engine)
    while (sign := engine.take_expanded()[0]) == " ":
        pass
    right = take_number(engine)
    return (
        None if left is None or right is None or sign not in _ORDER else _ORDER[sign](left, right)
    )


def _compare_lengths(engine: Engine) -> None:
    take_length(engine)
    engine.take_solid()
    take_length(engine)


def _is_odd(engine: Engine) -> bool | None:
    number = take_number(engine)
    return None if number is None else number % 2 == 1


_TESTS: dict[str, Test] = {
    "\\iftrue": lambda engine: True,
    "\\iffalse": lambda engine: False,
    "\\ifx": _same_meaning,
    "\\if": _same_character,
    "\\ifcat": lambda engine: _same_character(engine, category=True),
    "\\ifnum": _compare_numbers,
    "\\ifdim": _compare_lengths,
    "\\ifodd": _is_odd,
    "\\ifdefined": lambda engine: defined(engine, engine.take_solid()[0]),
    "\\ifcsname": lambda engine: defined(engine, take_csname(engine)[0]),
    "\\ifmmode": lambda engine: engine.scopes[-1].math,
    "\\lc@ifunknown": _unknown,
}
for _name, _test in _TESTS.items():
    _conditional(_name[1:])(_test)


@primitive("newif")
def _newif(engine: Engine, token: Token) -> None:
    name, at = engine.take_solid()[0], token[1]
    engine.define(name, PRIMITIVES["\\iffalse"], at)
    for value in ("true", "false"):
        engine.define(f"\\{name[3:]}{value}", Macro((), ("\\let", name, f"\\if{value}")), at)


def choose(engine: Engine, token: Token, truth: bool | None) -> None:
    """Take two arguments, and go on with the first if `truth`, else with the second."""
    yes, no, at = engine.argument(), engine.argument(), token[1]
    if truth is None:
        engine.push([("\\lc@ifunknown", at), *yes, ("\\else", at), *no, ("\\fi", at)])
    else:
        engine.push(yes if truth else no)


def _flag(engine: Engine, name: str) -> bool | None:
    meaning = None if name in engine.doubts else engine.meanings.get(name)
    return {PRIMITIVES["\\iftrue"]: True, PRIMITIVES["\\iffalse"]: False}.get(meaning)  # type: ignore[arg-type]


def _same_text(first: list[Token], second: list[Token]) -> bool | None:
    texts = ["".join(text for text, _ in tokens) for tokens in (first, second)]
    return None if doubt_of(first + second) else texts[0] == texts[1]


def _next_is(engine: Engine, token: Token, text: str, take: bool) -> None:
    yes, no = engine.argument(), engine.argument()
    following = engine.take_solid()
    found = meaning_of(engine, following[0]) == meaning_of(engine, text)
    if not (found and take):
        engine.put_back(following)
    engine.push(yes if found else no)


@primitive("@ifnextchar kernel@ifnextchar new@ifnextchar")
def _ifnextchar(engine: Engine, token: Token) -> None:
    _next_is(engine, token, engine.command(), take=False)


@primitive("@ifstar")
def _ifstar(engine: Engine, token: Token) -> None:
    _next_is(engine, token, "*", take=True)


def _is_loaded(engine: Engine) -> bool | None:
    """A class or a package that we have not read may well load one of the commonest."""
    name = engine.name()
    return name in engine.packages or (None if name in ("amsthm", "hyperref", "natbib") else False)


def _has_option(engine: Engine) -> bool:
    return set(engine.packages.get(engine.name(), ())) >= set(engine.name().split(","))


_CHOICES: dict[str, Test] = {
    "ifbool": lambda engine: _flag(engine, f"\\if{engine.name()}"),
    "iftoggle": lambda engine: _flag(engine, f"\\iftoggle@{engine.name()}"),
    "ifdef": lambda engine: defined(engine, engine.command()),
    "ifcsdef": lambda engine: defined(engine, "\\" + engine.name()),
    "ifstrequal": lambda engine: _same_text(engine.argument(), engine.argument()),
    "IfStrEq": lambda e: _same_text(e.expanded(e.argument()), e.expanded(e.argument())),
    "ifblank": lambda engine: not spelling(engine.argument()),
    "IfBooleanTF": lambda engine: spelling(engine.argument()) == TRUE,
    "IfNoValueTF": lambda engine: spelling(engine.argument()) == NO_VALUE,
    "@ifpackageloaded": _is_loaded,
    "@ifclassloaded": lambda engine: engine.name() in engine.packages,
    "@ifpackagewith": _has_option,
    "ifthenelse": lambda engine: _holds(engine, engine.argument()),
}


@primitive(" ".join(_CHOICES), expands=True)
def _choice(engine: Engine, token: Token) -> None:
    choose(engine, token, _CHOICES[token[0][1:]](engine))


def _holds(engine: Engine, test: list[Token]) -> bool | None:
    r"""The test of an `\ifthenelse`. Its `\and` and `\or` go from left to right."""
    stop = ("\\lc@stop", "")
    engine.push([*test, stop])
    truth, joint = _atom(engine), ""
    while (joint := engine.take_solid()[0].lower()) in ("\\and", "\\or"):
        both, decisive = (truth, _atom(engine)), joint == "\\or"
        truth = decisive if decisive in both else None if None in both else not decisive
    if joint == stop[0]:
        return truth
    if stop in engine.pending[-len(test) - 1000 :]:
        while engine.pending.pop() != stop:
            pass
    return None


def _atom(engine: Engine) -> bool | None:
    negated = False
    while (token := engine.take_solid())[0].lower() == "\\not":
        negated = not negated
    truth: bool | None
    if token[0] == "\\equal":
        truth = _same_text(*(engine.expanded(engine.argument(), False) for _ in range(2)))
    elif token[0] == "\\boolean":
        truth = _flag(engine, f"\\if{engine.name()}")
    elif token[0] == "\\isempty":
        truth = not engine.argument()
    elif token[0] == "\\isundefined":
        truth, negated = defined(engine, engine.command()), not negated
    else:
        engine.put_back(token)
        numeric = token[0].isdigit() or token[0] == "\\value" or token[0] in engine.meanings
        truth = _compare_numbers(engine) if numeric and token[0] != "\\(" else None
    return None if truth is None else truth != negated
