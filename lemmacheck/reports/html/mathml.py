"""LaTeX as MathML, which browsers typeset with no script and no download."""

import html
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from lemmacheck.reports.html.alphabets import in_alphabet
from lemmacheck.reports.html.markup import Markup, join, tag

LONGEST_FORMULA = 4000
_UNBROKEN = 7  # symbols. A formula this short stays on one line of the prose
# The converter would pass on links and styles, so only these are kept of what it gives.
# A formula that needs any other tag is not typeset, since it would show other mathematics.
_TAGS = {
    *("mi", "mn", "mo", "mtext", "mspace", "mrow", "mfrac", "msqrt", "mroot", "mstyle"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"),
    *("mphantom", "mpadded"),
}
_ATTRIBUTES = {
    *("accent", "displaystyle", "fence", "form", "linethickness", "scriptlevel"),
    *("minsize", "maxsize", "stretchy", "width", "columnalign", "movablelimits"),
}
_ENCLOSURES = {"box": "boxed", "updiagonalstrike": "struck", "downdiagonalstrike": "struck"}
_SCRIPTS = ("msub", "msup", "msubsup")
_PLACED = (*_SCRIPTS, "mfrac")
_OPENING, _CLOSING = "([{\u27e8\u230a\u2308", ")]}\u27e9\u230b\u2309"
_TALL = ("mfrac", "mtable", "munder", "munderover", "msqrt", "mroot")
_LARGE = ("\u2211", "\u220f", "\u222b")
_WITH_LIMITS = {"msub": "munder", "msubsup": "munderover"}  # inline, the browser moves them back
_BARS = "|\u2016\u2225"
_RELATIONS = "=<>\u2264\u2265\u2260\u2248\u21d2\u27f9\u2254\u2272\u2273\u2aaf\u2ab0"
_MACRO = re.compile(r"\\([a-z]*def|[a-z]*newcommand|let|DeclareMath[a-zA-Z]*|newenvironment)\b")
_TEXT = re.compile(r"\\text(?:rm|it|bf)?\{((?:[^{}$]|\$[^$]*\$)*)\}")
_DELIMITERS = {r"[lr]?Vert|\|": "\u2016", "[lr]?vert": "|", "lbrace": r"\\{", "rbrace": r"\\}"}
_DELIMITERS |= {"langle": "\u27e8", "rangle": "\u27e9", "lfloor": "\u230a", "rfloor": "\u230b"}
_DELIMITERS |= {"lceil": "\u2308", "rceil": "\u2309"}
# What the converter does not know, or lays out wrongly.
_SPELLINGS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in [
        (r"\\begin\{(aligned|split|align\*?)\}", r"\\begin{array}{rlrlrl}"),
        (r"\\begin\{gathered\}", r"\\begin{array}{c}"),
        (r"\\end\{(aligned|split|align\*?|gathered)\}", r"\\end{array}"),
        (r"\\([bB]igg?)[lrm](?![a-zA-Z])", r"\\\1"),
        *((rf"(\\[bB]igg?)\s*\\({name})", rf"\1{sign}") for name, sign in _DELIMITERS.items()),
        (r"\\arg(?![a-zA-Z])", r"\\operatorname{arg}"),
        (r"([=<>]|\\to|\\sim)\s*\\limits\s*_(\{[^{}]*\})", r"\\underset\2{\1}"),
        (r"\\centernot\s*\\implies(?![a-zA-Z])", r"\\nRightarrow "),
        (r"\^\{('+)\}", r"\1"),
        (r":\s*=", r"\\coloneqq "),
        (r"\\(implies|iff)(?![a-zA-Z])", r"\\;\\\1\\;"),
        (r"\(\s*\\cdot\s*\)", r"({\\cdot})"),
    ]
]


@lru_cache(maxsize=4096)
def typeset(latex: str, *, inline: bool = False, against: str | None = None) -> Markup | None:
    """A formula in pieces between which a line may break, or None if it cannot be typeset.

    The symbols in which it differs from the formula `against` are marked.
    """
    try:
        row = _convert(latex, inline)
        if against is not None:
            _mark_changes(row, against)
        style = None if inline else "true"
        parts = _spaced(list(row))
        pieces = [parts] if inline and len(parts) <= _UNBROKEN else _pieces(parts)
        return join(tag("math", map(_element, piece), displaystyle=style) for piece in pieces)
    except Exception:  # the converter's errors share no base class
        return None


def _convert(latex: str, inline: bool) -> Element:
    if len(latex) > LONGEST_FORMULA or _MACRO.search(latex):
        raise ValueError("too long, or it defines a macro")
    latex = _TEXT.sub(_words_and_formulas, latex)
    for pattern, spelling in _SPELLINGS:
        latex = pattern.sub(spelling, latex)
    row: Element = convert_to_element(latex, display="inline" if inline else "block")[0]
    return row


def _words_and_formulas(found: re.Match[str]) -> str:
    r"""`\text{if $x$}` as `\text{if }{x}`."""
    if "$" not in found[1]:
        return found[0]
    parts = found[1].split("$")
    return "".join(f"{{{p}}}" if i % 2 else rf"\text{{{p}}}" for i, p in enumerate(parts) if p)


def _mark_changes(row: Element, against: str) -> None:
    try:
        other = _convert(against, False)
    except Exception:  # as above
        return
    own, others = dict(_symbols(row)), dict(_symbols(other))
    matcher = SequenceMatcher(None, [*own.values()], [*others.values()], autojunk=False)
    changes = [change for change in matcher.get_opcodes() if change[0] != "equal"]
    if matcher.ratio() < (0.5 if len(changes) <= 2 else 0.8):  # another formula altogether
        return
    for _, start, end, *_ in changes:
        for leaf in list(own)[start:end]:
            leaf.set("changed", "")


def _symbols(element: Element, place: str = "") -> Iterator[tuple[Element, tuple[str, str]]]:
    """Each with its text and its place, so that a 2 in an exponent is not one in a denominator."""
    if element.text:
        yield element, (_text(element), place)
    for i, child in enumerate(element):
        yield from _symbols(child, f"{element.tag} {i}" if i and element.tag in _PLACED else place)


def _text(element: Element) -> str:
    return html.unescape(element.text or "")


def _element(element: Element) -> Markup:
    name, text, kind = element.tag, _text(element), None
    if text in ("\\{", "\\}"):
        text = text[1]
    if (text.startswith("\\") and len(text) > 1) or (element.text == "&" and name != "mtext"):
        raise ValueError(f"unknown command {text}")
    if name == "menclose":
        name, kind = "mrow", _ENCLOSURES[element.get("notation", "")]
    if name in _WITH_LIMITS and _text(element[0]) in _LARGE[:2]:
        name = _WITH_LIMITS[name]
    if name not in _TAGS:
        raise ValueError(f"unknown tag {name}")
    attributes = {key: value for key, value in element.attrib.items() if key in _ATTRIBUTES}
    children = _spaced(_fitted(list(element))) if name == "mrow" else list(element)
    if name == "mi" and "\u0391" <= text <= "\u03a9" and "mathvariant" not in element.attrib:
        attributes["mathvariant"] = "normal"
    if name == "mi" and text in (";", ":"):
        name = "mo"
    if text == "~" and name != "mtext":
        name, text = "mo", "\u223c"
    if variant := element.get("mathvariant"):
        text = in_alphabet(text, variant)
        attributes |= {"mathvariant": "normal"} if variant == "normal" and name == "mi" else {}
    if name == "mo" and (children or _is_function(element)):
        name, attributes = "mrow" if children else "mi", {}
    elif text and text in f"/\u2207\u2202\u22a4{_BARS}" and name == "mo":
        attributes |= {"lspace": "0", "rspace": "0"}
    if name == "mo" and text and text in _OPENING + _CLOSING + _BARS:
        attributes.setdefault("stretchy", "true" if "minsize" in attributes else "false")
        attributes |= {"symmetric": "true"} if "minsize" in attributes else {}
        if text not in _BARS:
            attributes |= {"lspace": "0", "rspace": "0"}
    kind = "changed" if "changed" in element.attrib else kind
    written = tag(name, text, map(_element, children), class_=kind, **attributes)
    # A bracket of a fixed size keeps that size under a script only in a row of its own.
    return tag("mrow", written, tag("mi")) if "minsize" in attributes else written


def _is_function(element: Element) -> bool:
    """Such as `log`, or `log` with an exponent."""
    base = element[0] if element.tag in _SCRIPTS and len(element) else element
    return base.tag in ("mi", "mo") and len(_text(base)) > 1 and _text(base).isalpha()


def _fitted(row: list[Element]) -> list[Element]:
    """Brackets stretch only around something tall, since a browser pads those that may."""
    if row and row[0].get("fence") == "true":
        inside = [part for element in row[1:-1] for part in element.iter()]
        if not any(part.tag in _TALL or _text(part) in _LARGE for part in inside):
            for fence in (row[0], row[-1]):
                fence.set("stretchy", "false")
    return row


def _spaced(row: list[Element]) -> list[Element]:
    """TeX puts a thin space on each side of a function's name; MathML does not."""
    spaced = row[:1]
    for before, after in zip(row, row[1:], strict=False):
        opens = after.tag == "mrow" and len(after) and after[0].tag == "mo"
        follows = _is_function(before) and after.tag != "mo" and not opens
        precedes = _is_function(after) and (before.tag != "mo" or _text(before) in _CLOSING)
        if follows or precedes:
            spaced.append(Element("mspace", width="0.17em"))
        if _text(after) == "\u2212" and before.tag == "mo" and _text(before) in _RELATIONS + "([,":
            after.set("form", "prefix")
        spaced.append(after)
    return spaced


def _pieces(row: list[Element]) -> list[list[Element]]:
    """Split before each relation, plus or minus that stands outside brackets and bars."""
    pieces: list[list[Element]] = [[]]
    depth, after_operand, open_bars = 0, False, set[str]()
    bases = [one[0] if one.tag in _SCRIPTS and len(one) else one for one in row]
    paired = {bar for bar in _BARS if [*map(_text, bases)].count(bar) % 2 == 0}
    for element, base in zip(row, bases, strict=True):
        open_bars ^= paired & {_text(base)}
        sign = _text(base) if base.tag == "mo" or _text(base) in _OPENING + _CLOSING else ""
        if len(sign) == 1:
            if not (depth or open_bars) and after_operand and sign in _RELATIONS + "+\u2212":
                element.set("form", "infix")
                pieces.append([])
            depth += (sign in _OPENING) - (sign in _CLOSING)
        after_operand = not sign or sign in _CLOSING + _BARS + "!" or base is not element
        pieces[-1].append(element)
    return pieces
