"""LaTeX as MathML, which browsers typeset with no script and no download."""

import html
import re
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from lemmacheck.reports.html.markup import Markup, join, tag

LONGEST_FORMULA = 4000
# The converter would pass on links and styles, so only these are kept of what it gives.
_TAGS = {
    *("mi", "mn", "mo", "mtext", "mspace", "mrow", "mfrac", "msqrt", "mroot", "mstyle"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"),
}
_ATTRIBUTES = {
    *("accent", "displaystyle", "fence", "form", "linethickness", "mathvariant"),
    *("minsize", "maxsize", "stretchy", "width"),
}
_SCRIPTS = ("msub", "msup", "msubsup")
_OPENING, _CLOSING = "([{\u27e8", ")]}\u27e9"
_RELATIONS = "=<>\u2264\u2265\u2260\u2248\u21d2"
_MACRO = re.compile(r"\\([a-z]*def|[a-z]*newcommand|let|DeclareMath[a-zA-Z]*|newenvironment)\b")


def typeset(latex: str) -> Markup | None:
    """A formula in pieces between which a line may break, or None if it cannot be typeset."""
    if len(latex) > LONGEST_FORMULA or _MACRO.search(latex):
        return None
    try:
        row = convert_to_element(latex, display="block")[0]
        pieces = _pieces(_spaced(list(row)))
        return join(tag("math", map(_element, piece), displaystyle="true") for piece in pieces)
    except Exception:  # the converter's errors share no base class
        return None


def _text(element: Element) -> str:
    return html.unescape(element.text or "")


def _element(element: Element) -> Markup:
    text = _text(element)
    if text.startswith("\\") and len(text) > 1:
        raise ValueError(f"unknown command {text}")
    attributes = {key: value for key, value in element.attrib.items() if key in _ATTRIBUTES}
    children = _spaced(list(element)) if element.tag == "mrow" else list(element)
    if text == "/":
        attributes |= {"lspace": "0", "rspace": "0"}
    name = element.tag if element.tag in _TAGS else "mrow"
    if _is_function(element) and not children:
        name = "mi"
    return tag(name, text, map(_element, children), **attributes)


def _is_function(element: Element) -> bool:
    """Such as `log`, or `log` with an exponent."""
    base = element[0] if element.tag in _SCRIPTS and len(element) else element
    return base.tag in ("mi", "mo") and len(_text(base)) > 1 and _text(base).isalpha()


def _spaced(row: list[Element]) -> list[Element]:
    """TeX puts a thin space on each side of a function's name; MathML does not."""
    spaced = row[:1]
    for before, after in zip(row, row[1:], strict=False):
        opens = after.tag == "mrow" and len(after) and after[0].tag == "mo"
        follows = _is_function(before) and after.tag != "mo" and not opens
        precedes = _is_function(after) and (before.tag != "mo" or _text(before) in _CLOSING)
        if follows or precedes:
            spaced.append(Element("mspace", width="0.17em"))
        spaced.append(after)
    return spaced


def _pieces(row: list[Element]) -> list[list[Element]]:
    """Split before each relation, plus or minus that stands outside brackets."""
    pieces: list[list[Element]] = [[]]
    depth, after_operand = 0, False
    for element in row:
        sign = _text(element) if element.tag == "mo" else ""
        if len(sign) == 1:
            if depth == 0 and after_operand and sign in _RELATIONS + "+\u2212":
                element.set("form", "infix")
                pieces.append([])
            depth += (sign in _OPENING) - (sign in _CLOSING)
        after_operand = not sign or sign in _CLOSING + "!|"
        pieces[-1].append(element)
    return pieces
