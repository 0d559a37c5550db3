r"""The plain name of a decorated letter: `\hat p_n` is `p_hat_n`, and `x^*` is `x_star`."""

import re
from collections.abc import Collection

from lemmacheck.theory.language.latex.choices import Unreadable
from lemmacheck.theory.language.latex.items import LETTERS, Item, Script

_SIGNS = {"+": "plus", "-": "minus"}


def undecorated(item: Item) -> tuple[str, list[Script]]:
    """A letter's name with its accents, and all its scripts, those under an accent first."""
    accents, scripts = [], list(item.scripts)
    if item.kind == "LETTER":
        return item.value, scripts
    while item.kind in ("ACCENT", "GROUP"):
        inner = item.parts[0]
        if len(inner) != 1 or inner[0].kind not in (*LETTERS, "GROUP"):
            raise Unreadable(item.start, "an accent must stand on one letter")
        accents += [item.value] if item.value else []
        item, scripts = inner[0], [*inner[0].scripts, *scripts]
    return "_".join([item.value, *reversed(accents)]), scripts


def decorated_name(item: Item, bound: Collection[str] = ()) -> tuple[str, list[Script]]:
    """A letter's name with its subscripts and marks, and the powers and factorials left over.

    `bound` holds the variables of the sums and integrals around it.
    """
    if item.kind == "ACCENT" and any(inner.script("UP") for inner in item.parts[0]):
        raise Unreadable(item.start, "an accent must stand on one letter")
    stem, scripts = undecorated(item)
    subscripts, marks, rest = [], [], []
    for script in scripts:
        starred = script.kind == "UP" and script.row and all(map(is_mark, script.row))
        if script.kind == "DOWN":
            subscripts.append(_subscript(item, script.row, bound))
        elif script.kind == "PRIME" or starred:
            marks += [mark.value for mark in script.row] or ["prime"]
        else:
            rest.append(script)
    return "_".join([stem, *subscripts, *marks]), rest


def is_mark(item: Item) -> bool:
    return item.kind in ("STAR", "PRIME")


def _subscript(base: Item, row: list[Item], bound: Collection[str]) -> str:
    text = ""
    for item in row:
        if item.kind in ("LETTER", "ACCENT"):
            name, rest = decorated_name(item, bound)
            if name in bound:
                cause = (
                    f"this term changes with {name}; sequences need `sequence of real` or the like"
                )
                raise Unreadable(base.start, cause)
            text += "?" if rest else name
        elif item.kind == "SIGN" and item.value in _SIGNS:
            text += f"_{_SIGNS[item.value]}_"
        elif item.kind == "COMMA":
            text += "_"
        else:
            plain = item.kind in ("NUMBER", "WORD", "FUNCTION", "STAR", "INFINITY")
            text += item.value if plain and not item.scripts else "?"
    if not re.fullmatch(r"\w+", text.strip("_")):
        raise Unreadable(base.start, "this subscript is too intricate to be part of a name")
    return text.strip("_")
