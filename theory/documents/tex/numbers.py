"""Counters and lengths. A number that we cannot know is None."""

import re

from lemmacheck.theory.documents.tex.engine import Engine, primitive
from lemmacheck.theory.documents.tex.macros import Macro, Register
from lemmacheck.theory.documents.tex.stream import END
from lemmacheck.theory.documents.tex.tokens import Token, characters, doubt_of, doubted, spelling

LARGEST = 2**31 - 1
_POINTS = {"pt": 1, "bp": 1, "em": 10, "ex": 4.3, "mu": 0.55, "mm": 2.85, "cm": 28.5, "in": 72}
_UNITS = (*_POINTS, "pc", "sp", "px")
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def take_number(engine: Engine) -> int | None:
    sign = 1
    while (token := engine.take_expanded())[0] in (" ", "+", "-"):
        sign *= -1 if token[0] == "-" else 1
    text, value = token[0], None
    meaning = engine.meanings.get(text)
    if text == "`":
        value = ord((engine.take()[0] or " ")[-1])
    elif isinstance(meaning, Register):
        value = _value(engine, meaning)
    elif text == "\\numexpr":
        value = _sum(engine)
    elif text.isascii() and text.isdigit():
        digits = []
        while token[0].isascii() and token[0].isdigit():
            digits.append(token)
            token = engine.take_expanded()
        if token[0] != " ":
            engine.put_back(token)
        value = None if doubt_of(digits) or len(digits) > 10 else int(spelling(digits))
    elif text[:1] != "\\" or text == "\\lc@relax":
        engine.put_back(token)
    return None if value is None or abs(value) > LARGEST else sign * value


def _sum(engine: Engine) -> int | None:
    r"""A `\numexpr` of sums and products. Brackets and division make it unknown."""
    terms, known, operator = [0], True, "+"
    while operator in ("+", "-", "*", "/"):
        if engine.accept("\\numexpr") or (value := take_number(engine)) is None:
            value, known = 0, False
        known = known and operator != "/" and abs(terms[-1]) <= LARGEST
        if known:
            terms.append(terms.pop() * value if operator == "*" else int(f"{operator}1") * value)
        while (token := engine.take_expanded())[0] == " ":
            pass
        operator = token[0]
    if operator != "\\relax":
        engine.put_back(token)
    return sum(terms) if known else None


def _value(engine: Engine, register: Register) -> int | None:
    value = engine.meanings.get("#" + register.name)
    return value if isinstance(value, int) and "#" + register.name not in engine.doubts else None


def _accept_word(engine: Engine, *words: str) -> str:
    taken = [engine.take_solid()]
    while any(word.startswith(spelling(taken)) for word in words) and taken[-1] is not END:
        if spelling(taken) in words:
            return spelling(taken)
        taken.append(engine.take())
        if taken[-1][0] == " ":
            break
    for token in reversed(taken):
        engine.put_back(token)
    return ""


def take_length(engine: Engine) -> float:
    """A length in points, roughly. One that is given by a register counts as wide."""
    number = ""
    while (token := engine.take_expanded())[0] and token[0] in " +-.,0123456789":
        number += token[0]
    found = re.search(r"\d{0,9}\.\d{1,9}|\d{1,9}", number.replace(",", "."))
    size = (float(found[0]) if found else 1) * (-1) ** number.count("-")
    if token[0][:1] == "\\" and token[0] not in ("\\relax", "\\par"):
        if token[0] in ("\\wd", "\\ht", "\\dp"):
            take_number(engine)
        return size * (2 if "mu" in token[0] else 10)
    engine.put_back(token)
    _accept_word(engine, "true")
    return size * _POINTS.get(_accept_word(engine, *_UNITS, "fil"), 1)


def _take_glue(engine: Engine) -> float:
    size = take_length(engine)
    for word in ("plus", "minus"):
        if _accept_word(engine, word):
            take_length(engine)
    return size


@primitive("hskip mskip kern mkern")
def _skip(engine: Engine, token: Token) -> None:
    size = _take_glue(engine)
    engine.emit("\\quad" if size >= 9 else "\\," if size > 1 else "\\!", token[1])


@primitive("vskip raise lower")
def _vertical(engine: Engine, token: Token) -> None:
    _take_glue(engine)


@primitive("penalty")
def _penalty(engine: Engine, token: Token) -> None:
    take_number(engine)


@primitive("newcount newlength newdimen newskip newmuskip")
def _new_register(engine: Engine, token: Token) -> None:
    name = engine.command()
    engine.define_globally(name, Register(name, length=token[0] != "\\newcount"), token[1])
    engine.define_globally("#" + name, 0 if token[0] == "\\newcount" else None, token[1])


@primitive("lc@assign advance multiply")
def _assign(engine: Engine, token: Token) -> None:
    register = engine.meanings.get(engine.take_expanded()[0])
    explicit = engine.accept("=") or _accept_word(engine, "by")
    if not isinstance(register, Register):
        return
    if register.length:
        if explicit or engine.peek() in tuple("-.0123456789"):
            _take_glue(engine)
        return
    value, before = take_number(engine), _value(engine, register)
    if token[0] != "\\lc@assign" and value is not None:
        added = token[0] == "\\advance"
        value = None if before is None else before + value if added else before * value
    engine.define("#" + register.name, value if abs(value or 0) <= LARGEST else None, token[1])


@primitive("newcounter")
def _newcounter(engine: Engine, token: Token) -> None:
    """A counter that a section resets has a value that we do not follow."""
    name, at = engine.name(), token[1]
    if engine.optional() is None:
        engine.define_globally(f"\\c@{name}", Register(f"\\c@{name}"), at)
        engine.define_globally(f"#\\c@{name}", 0, at)
    engine.define_globally(f"\\the{name}", Macro((), ("\\arabic", "{", *name, "}")), at)


@primitive("setcounter addtocounter")
def _setcounter(engine: Engine, token: Token) -> None:
    name, value, at = f"\\c@{engine.name()}", engine.argument(), token[1]
    if name in engine.meanings:
        start = ["\\global", name, "="] if "set" in token[0] else ["\\global", "\\advance", name]
        engine.push([*((text, at) for text in [*start, "\\numexpr"]), *value, ("\\relax", at)])


@primitive("number the romannumeral @arabic @alph @Alph @roman @Roman", expands=True)
def _print_number(engine: Engine, token: Token) -> None:
    style, at = token
    if style[1] == "@":
        engine.push([*engine.argument(), (" ", at)])
    value = take_number(engine)
    if style[1] == "@" and engine.peek() == " ":
        engine.take()
    if value is None:
        engine.push([("\\lc@number", doubted(at, "it holds a number that TeX computes"))])
    elif "lph" in style:
        engine.push(characters(chr(ord(style[2]) + value - 1) if 0 < value < 27 else "", at))
    elif "oman" in style:
        engine.push(characters(roman(value).upper() if "R" in style else roman(value), at))
    else:
        engine.push(characters(str(value), at))


def roman(value: int) -> str:
    text, value = "", min(max(value, 0), 9999)
    for letters, worth in _ROMAN.items():
        text, value = text + letters * (value // worth), value % worth
    return text


@primitive("catcode")
def _catcode(engine: Engine, token: Token) -> None:
    character = take_number(engine)
    engine.accept("=")
    category = take_number(engine)
    if character == ord("@"):
        engine.letters = engine.letters.replace("@", "") + "@" * (category == 11)
    elif not engine.styles:
        engine.report(token[1], "\\catcode changes what a character means, which we do not follow")
