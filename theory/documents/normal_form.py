"""A formula's tokens rewritten in the normal vocabulary, without what only sets type."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from lemmacheck.theory.documents import vocabulary as words
from lemmacheck.theory.documents.symbols import (
    Cursor,
    Symbol,
    outermost,
    solid,
    symbol,
    texts,
    to_shown,
    to_tex,
)
from lemmacheck.theory.documents.tex.tokens import NOTE, Group, Item, spelling
from lemmacheck.theory.documents.tree import Mark

Symbols = list[Symbol]
_SIDED = {
    ("l", "|"): "\\lvert",
    ("r", "|"): "\\rvert",
    ("l", "\\|"): "\\lVert",
    ("r", "\\|"): "\\rVert",
    ("m", "|"): "\\mid",
    **{(side, "<"): "\\langle" for side in ("l", "")},
    **{(side, ">"): "\\rangle" for side in ("r", "")},
    **{(side, "."): "" for side in ("l", "r", "m", "")},
    ("r", "\\lvert"): "\\rvert",
    ("r", "\\lVert"): "\\rVert",
    ("l", "\\rvert"): "\\lvert",
    ("l", "\\rVert"): "\\lVert",
}
_FUSED = {
    (":", "="): ":=",
    ("=", ":"): "=:",
    ("<", "="): "\\le",
    (">", "="): "\\ge",
    ("=", "="): "=",
    ("<", "<"): "\\ll",
    (">", ">"): "\\gg",
    ("\\not", "="): "\\ne",
    ("\\not", "\\in"): "\\notin",
    (":", "\\equiv"): ":=",
    ("\\,", "\\,"): "\\,",
}
_DEFINES = re.compile(
    r"(\\\w+\{)*\(?(def(n|inition)?\.?|\\(Delta|triangle|vartriangle))\)?\}*|\.|\\cdot", re.I
)
_UPRIGHT_WORDS = re.compile(r" ?(for( ?(all|any|every))?|and|if|where|otherwise|s\.t\.|a\.s\.) ?")
_BREAKS = ("&", "\\\\", *words.RELATIONS, *words.LOGIC)
_NOTES = ("\\label", "\\tag", "\\intertext", "\\footnote", "\\comment")
_ESCAPES = {"\\%": "%", "\\&": "&", "\\_": "_", "\\#": "#", "~": " ", "\\\\": " "}


def normal_symbols(items: Sequence[Item]) -> Symbols:
    cursor, found = Cursor(items), list[Symbol]()
    while cursor.rest:
        if not isinstance(item := cursor.rest[-1], Group) and item[0] in _INFIX:
            cursor.take()
            parts = _braced(found, item[1]) + _braced(normal_symbols(cursor.rest[::-1]), item[1])
            return [symbol(_INFIX[item[0]], item[1]), *parts]
        _add(found, _next(cursor, found))
    return _with_angles(found)


_INFIX = {"\\over": "\\frac", "\\choose": "\\binom"}


def _add(found: Symbols, more: Symbols) -> None:
    if found and len(more) == 1:
        before, new = found[-1], more[0]
        fused = _FUSED.get((before.text, new.text))
        if before.text in ("\\not", "\\centernot") and new.text in _BREAKS[2:]:
            fused = fused or "\\not" + new.text
        if fused:
            shown = to_shown([before, new]) + " "
            found[-1] = Symbol(fused, shown, new.at, before.marks + new.marks)
            return
    found += more


def _next(cursor: Cursor, found: Symbols) -> Symbols:
    item = cursor.take()
    if isinstance(item, Group):
        return _group(item, cursor, found)
    text, at = item
    if text in _COMMANDS:
        return _COMMANDS[text](cursor, text, at)
    if text == " ":
        apart = found and found[-1].text.isdigit() and cursor.peek().isdigit()
        return [Symbol(" ", "", at)] if apart else []
    if text in words.SILENT or text[0] == NOTE:
        return []
    if text in words.STYLES:
        return [Symbol("", text, at)]
    normal = words.SYNONYMS.get(text, text)
    if normal == "\\,":
        text = "\\,"
    found = [Symbol(normal, text, at)]
    for _ in range(words.ARGUMENTS.get(text, 0)):
        found += _braced(_argument(cursor), at)
    spelt = "".join(" " if each.text == "\\," else each.text for each in found[2:-1])
    if text == "\\mathrm" and _UPRIGHT_WORDS.fullmatch(spelt):
        return [symbol(f"\\text{{{spelt}}}", at)]
    return found


def _argument(cursor: Cursor) -> Symbols:
    r"""A group, or else one symbol with its own arguments, as in `\sqrt\frac12`."""
    if cursor.peek() == "{":
        return normal_symbols(cursor.argument())
    inside: Symbols = []
    while not texts(inside) and cursor.peek() not in ("", "^", "_") and cursor.depth < 20:
        cursor.depth += 1
        inside += _next(cursor, [])
        cursor.depth -= 1
    return inside


def _braced(inside: Symbols, at: str) -> Symbols:
    return [symbol("{", at), *inside, symbol("}", inside[-1].at if inside else at)]


def _breaks(inside: Symbols) -> bool:
    return any(len(unit) == 1 and unit[0].text in _BREAKS for unit in outermost(inside))


def _is_one_symbol(inside: Symbols) -> bool:
    """A letter, an operator, or a command with its one argument."""
    units = outermost(solid(inside))
    if len(units) == 2 and units[1][0].text == "{":
        return words.ARGUMENTS.get(units[0][0].text) == 1 or units[0][0].text == "\\operatorname"
    return len(units) == 1 and len(units[0]) == 1 and units[0][0].text not in ",.0123456789"


def _group(group: Group, cursor: Cursor, before: Symbols) -> Symbols:
    at, last = group.location, before[-1].text if before else ""
    if group.name not in ("{", "$") and not group.defined:
        return _environment(group, cursor, before)
    inside = normal_symbols(group.items)
    if group.name != "{":
        return inside
    if last[:1] == "\\" and last not in words.STANDARD and last[1:].isalpha():
        return _braced(inside, at)  # perhaps the argument of a command that we do not know
    if not texts(inside):
        is_base = cursor.peek() in ("^", "_") and last not in words.CLOSING and not last.isalnum()
        return _braced(inside, at) if is_base else [Symbol("", "{}", at), *inside]
    units, following = outermost(solid(inside)), cursor.peek()
    fenced = len(units) == 1 and len(units[0]) > 1 and units[0][0].text in words.OPENING
    closes = words.SIZES.get(following) == "r" or following in words.CLOSING
    enclosed = (last in words.OPENING and closes) or not (before or following)
    coloured = spelling(group.items[:2]).startswith("\\coloured") and following not in ("^", "_")
    if _is_one_symbol(inside) or _breaks(inside) or fenced or enclosed or coloured:
        return inside
    return _braced(inside, at)


def _environment(group: Group, cursor: Cursor, before: Symbols) -> Symbols:
    name, at, inner = group.name.rstrip("*"), group.location, Cursor(group.items)
    placed = name in (*words.ARRANGEMENTS, "array", "subarray") or group.name.endswith("matrix*")
    if placed and spelling(inner.rest[-4:][::-1])[:3] in ("[t]", "[b]", "[c]", "[l]", "[r]"):
        inner.optional()
    columns = inner.name() if name in ("array", "subarray", "alignedat") else ""
    inside = normal_symbols(inner.rest[::-1])
    opened = bool(before) and before[-1].text == "\\{" and cursor.peek() == "\\right"
    if opened and spelling(cursor.rest[-3:][::-1]).replace(" ", "").startswith("\\right."):
        before.pop(), cursor.take(), cursor.argument()
        name = "cases"
    elif name in (*words.ARRANGEMENTS, *words.DISPLAYS, "subequations", "small") or (
        name == "array"
        and not texts(before)
        and _breaks([s for s in inside if s.text not in "&\\\\"])
    ):
        return [
            each._replace(note=("soft", ())) if each.text == "\\\\" else each for each in inside
        ]
    name = "cases" if name == "dcases" else name
    opening = f"\\begin{{{name}}}"
    spec = "{" + (re.sub("[^lcr|]", "", columns) or "c") + "}" if "array" in name else ""
    return [symbol(opening + spec, at), *inside, symbol(f"\\end{{{name}}}", group.end or at)]


def _script(cursor: Cursor, text: str, at: str) -> Symbols:
    """Its argument is in braces, unless it is one letter or digit as typed."""
    grouped, inside = cursor.peek() == "{", _argument(cursor)
    plain = not grouped and len(inside) == 1 and inside[0].text.isalnum()
    return [symbol(text, at), *(inside if plain else _braced(inside, at))]


def _sized(cursor: Cursor, text: str, at: str) -> Symbols:
    while cursor.peek() in ("\\relax", "\\middle", "\\!"):
        cursor.take()
    if cursor.peek() in words.SIZES:
        return []
    fence = spelling(cursor.argument())
    normal, side = words.SYNONYMS.get(fence, fence), words.SIZES[text]
    shown = text.replace("\\mleft", "\\left").replace("\\mright", "\\right") + fence
    return [Symbol(_SIDED.get((side, normal), normal), shown, at)]


def _switch(cursor: Cursor, text: str, at: str) -> Symbols:
    """A font that holds to the end of its group, or of its cell."""
    items = []
    while cursor.rest and cursor.peek() not in ("", "&", "\\\\", *words.SWITCHES):
        items.append(cursor.rest.pop())
    inside = normal_symbols(items)
    return inside if _breaks(inside) else [symbol(words.SWITCHES[text], at), *_braced(inside, at)]


def _bare(cursor: Cursor, text: str, at: str) -> Symbols:
    """A colour or a box leaves its content, and no braces unless a script needs them."""
    inside = normal_symbols(cursor.argument())
    scripted = cursor.peek() in ("^", "_") and not _is_one_symbol(inside)
    return _braced(inside, at) if scripted and not _breaks(inside) else inside


def _operator(cursor: Cursor, text: str, at: str) -> Symbols:
    inside = _argument(cursor)
    spelt = "".join(each.words or each.text for each in inside if each.text != "\\,")
    name = re.sub(r"\\math(rm|sf|it|tt)|\\operatorname|[{} ]|\\(?=arg|min|max)", "", spelt)
    upright = text == "\\operatorname" or name != spelt or any(each.words for each in inside)
    if not (upright and re.fullmatch("[A-Za-z][A-Za-z0-9-]*", name)):
        return inside
    if "\\" + name in words.FUNCTIONS:
        return [symbol("\\" + name, at)]
    return [symbol("\\operatorname", at), *_braced([symbol(letter, at) for letter in name], at)]


def _root(cursor: Cursor, text: str, at: str) -> Symbols:
    index = cursor.optional()
    order = [symbol("[", at), *normal_symbols(index), symbol("]", at)] if index else []
    return [symbol(text, at), *order, *_braced(_argument(cursor), at)]


def _stacked(cursor: Cursor, text: str, at: str) -> Symbols:
    """On a relation it is a mark, and on an operator a limit."""
    note, base = normal_symbols(cursor.argument()), normal_symbols(cursor.argument())
    whole = [symbol(text, at), *_braced(note, at), *_braced(base, at)]
    kept = [each for each in solid(base) if each.text not in ("\\,", "\\quad", "&")]
    first = kept[0].text if kept else ""
    if len(kept) == 1 and is_relation(first):
        mark = mark_of("over" if text == "\\overset" else "under", note)
        defines = first == "=" and _DEFINES.fullmatch(mark.text)
        marks = kept[0].marks + (() if defines or not mark.text else (mark,))
        return [Symbol(":=" if defines else first, to_shown(whole), kept[0].at, marks)]
    named = first in ("\\operatorname", "\\mathbb", "\\mathrm") or first.startswith("\\text{")
    if first in words.FUNCTIONS | words.LARGE or (named and text == "\\underset"):
        return [*base, symbol("^" if text == "\\overset" else "_", at), *_braced(note, at)]
    if text == "\\underset" and len(kept) > 5:  # a name under a long term, as under a brace
        return _braced(base, at)
    return whole


@lru_cache(maxsize=1024)
def is_relation(text: str) -> bool:
    return text in words.RELATIONS or text in words.LOGIC or text.startswith(("\\not\\", "\\not<"))


def mark_of(kind: str, symbols: Sequence[Symbol]) -> Mark:
    """Words as they are, and each stretch of mathematics with a relation between dollars."""
    flat = [part for each in solid(symbols) for part in each.parts or [each]]
    pieces, formulas, stretch = [], [], list[Symbol]()
    for each in [*flat, symbol("\\text{}", "")]:
        if each.words is None and not each.text.startswith(("\\ref{", "\\cite{")):
            stretch += [each] if each.text not in ("&", "\\quad") else []
            continue
        if any(is_relation(one.text) for one in stretch) and len(stretch) > 2:
            formulas.append(to_tex(stretch))
            pieces.append(f"${formulas[-1].text}$")
        else:
            pieces.append(to_tex(stretch).text.replace("\\,", " "))
        pieces.append(each.text if each.words is None else each.words)
        stretch = []

    def keys(command: str) -> tuple[str, ...]:
        lists = (each.text[len(command) : -1] for each in flat if each.text.startswith(command))
        return tuple(key.strip() for listed in lists for key in listed.split(","))

    text = " ".join("".join(pieces).split())
    return Mark(kind, text, keys("\\ref{"), keys("\\cite{"), tuple(formulas))  # type: ignore[arg-type]


def _brace(cursor: Cursor, text: str, at: str) -> Symbols:
    """The part stays in its formula. What is said of it becomes a note."""
    part, script, note = cursor.argument(), "_" if text == "\\underbrace" else "^", list[Symbol]()
    while cursor.peek() == "\\limits":
        cursor.take()
    if cursor.peek() == script:
        note = _next(cursor, [])[1:]
        note = note[1:-1] if len(note) > 1 else note
    inside = normal_symbols(part)
    summed = any(unit[0].text in ("+", "-") for unit in outermost(solid(inside))[1:])
    if summed or cursor.peek() in ("^", "_"):
        inside = [Symbol("{", "", at), *inside, Symbol("}", "", inside[-1].at if inside else at)]
    closing = Symbol("", f"}}{script}{{{to_shown(note)}}}", at, note=("brace", ()))
    held = (Symbol("", "", at, parts=tuple(inside)), Symbol("", "", at, parts=tuple(note)))
    return [Symbol("", text + "{", at), *inside, closing._replace(parts=held)]


def text_parts(items: Sequence[Item]) -> Symbols:
    r"""The words of a `\text`, each stretch as one symbol, and the symbols of its formulas."""
    cursor, parts = Cursor(items), list[Symbol]()
    while cursor.rest:
        item = cursor.rest.pop()
        if isinstance(item, Group):
            more = normal_symbols(item.items) if item.name == "$" else text_parts(item.items)
        elif item[0] in ("\\ref", "\\cite", *_NOTES):
            more = _COMMANDS[item[0]](cursor, *item)
        else:
            spaces = words.SYNONYMS.get(item[0], item[0]) in ("\\,", "\\quad")
            printed = " " if spaces else _ESCAPES.get(item[0], item[0])
            more = [symbol(f"\\text{{{printed}}}", item[1])] if printed[0] not in "\\\0" else []
        for each in more:
            if parts and each.words is not None and len(parts[-1].words or "." * 999) < 999:
                each = symbol(f"\\text{{{parts[-1].words}{each.words}}}", parts.pop().at)
            parts.append(each)
    return parts


def _text(cursor: Cursor, text: str, at: str) -> Symbols:
    items = cursor.argument()
    parts = text_parts(items)
    said = "".join(each.words or "" for each in parts).strip()
    if not said:
        formula = [each for each in parts if each.words is None]
        bold = any(not isinstance(item, Group) and item[0] == "\\boldmath" for item in items)
        if bold and formula:
            return [symbol("\\boldsymbol", at), *_braced(formula, at)]
        return formula or [symbol("\\,", at)] * bool(parts)
    is_minus = len(parts) == 1 and parts[0].words == " - "  # and no hyphen
    if (said in (",", ".", ";", "+") and len(parts) == 1) or is_minus:
        return [symbol(said, at)]
    if text == "\\textbf" and len(parts) == 1 and len(said) == 1:
        return [symbol("\\mathbf", at), *_braced([symbol(said, at)], at)]
    pieces, stretch = [], list[Symbol]()
    for each in [*parts, symbol("\\text{}", at)]:
        if each.words is None:
            stretch.append(each)
        else:
            pieces += [f"${to_tex(stretch).text}$" if texts(stretch) else "", each.words]
            stretch = []
    whole = "\\text{" + "".join(pieces) + "}"
    notes = [each for each in parts if each.note]
    return [Symbol(whole, whole, at, parts=tuple(parts) if len(parts) > 1 else ()), *notes]


def _pointer(cursor: Cursor, text: str, at: str) -> Symbols:
    cursor.argument()
    return [symbol(f"{text}{{{cursor.name()}}}", at)]


def _note(cursor: Cursor, text: str, at: str) -> Symbols:
    items = [] if text in ("\\nonumber", "\\notag") else cursor.argument()
    return [Symbol("", "", at, note=(text[1:].replace("notag", "nonumber"), items))]


def _phantom(cursor: Cursor, text: str, at: str) -> Symbols:
    return [Symbol("", "\\phantom{" + to_shown(normal_symbols(cursor.argument())) + "}", at)]


def _with_angles(found: Symbols) -> Symbols:
    """`<a, b>` is an inner product where `<` or `>` lacks an operand on its outer side."""
    if not any(each.text == ">" for each in found):
        return found
    opening, comma = None, False
    edges = ("", *_BREAKS, *words.OPERATORS, ",", ".")
    for index, each in enumerate(found):
        if each.text == ">" and opening is not None and comma:
            before = (texts(found[max(opening - 3, 0) : opening]) or [""])[-1]
            after = (texts(found[index + 1 : index + 4]) or [""])[0]
            if before in (*words.OPENING, *edges[:1], *edges[3:]) or after in (
                *words.CLOSING,
                *edges,
            ):
                found[opening] = found[opening]._replace(text="\\langle")
                found[index] = each._replace(text="\\rangle")
        if each.text in _BREAKS:
            opening, comma = index if each.text == "<" else None, False
        comma = comma or each.text == ","
    return found


_COMMANDS: dict[str, Callable[[Cursor, str, str], Symbols]] = {
    **dict.fromkeys(("^", "_"), _script),
    **dict.fromkeys(words.SIZES, _sized),
    **dict.fromkeys(words.SWITCHES, _switch),
    **dict.fromkeys(("\\operatorname", "\\mathop"), _operator),
    **dict.fromkeys(("\\overset", "\\underset"), _stacked),
    **dict.fromkeys(("\\underbrace", "\\overbrace"), _brace),
    **dict.fromkeys(("\\text", "\\textbf"), _text),
    **dict.fromkeys(("\\ref", "\\cite"), _pointer),
    **dict.fromkeys((*_NOTES, "\\nonumber", "\\notag"), _note),
    "\\bare": _bare,
    "\\sqrt": _root,
    "\\phantom": _phantom,
}
