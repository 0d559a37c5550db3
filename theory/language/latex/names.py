r"""The plain name of a decorated letter: `\hat p_n` is `p_hat_n`, and `x^*` is `x_star`."""

import re
from collections.abc import Collection

from lemmacheck.theory.language.latex.choices import Unreadable
from lemmacheck.theory.language.latex.items import Item, Script

_SIGNS = {"+": "plus", "-": "minus"}


def decorated_name(item: Item, bound: Collection[str] = ()) -> tuple[str, list[Script]]:
    """A LETTER's or an ACCENT's name, and the scripts that are left over: powers and factorials.

    `bound` holds the variables of the sums and integrals around it.
    """
    accents, scripts = [], list(item.scripts)
    while item.kind == "ACCENT":
        inner = item.parts[0]
        if len(inner) != 1 or inner[0].kind not in ("LETTER", "ACCENT") or inner[0].script("UP"):
            raise Unreadable(item.start, "an accent must stand on one letter")
        accents.append(item.value)
        item, scripts = inner[0], inner[0].scripts + scripts
    subscripts, marks, rest = [], [], []
    for script in scripts:
        starred = script.kind == "UP" and script.row and all(map(_is_mark, script.row))
        if script.kind == "DOWN":
            subscripts.append(_subscript(item, script.row, bound))
        elif script.kind == "PRIME" or starred:
            marks += [mark.value for mark in script.row] or ["prime"]
        else:
            rest.append(script)
    return "_".join([item.value, *reversed(accents), *subscripts, *marks]), rest


def _is_mark(item: Item) -> bool:
    return item.kind in ("STAR", "PRIME")


def _subscript(base: Item, row: list[Item], bound: Collection[str]) -> str:
    text = ""
    for item in row:
        if item.kind in ("LETTER", "ACCENT"):
            name, rest = decorated_name(item, bound)
            if name in bound:
                cause = f"claims cannot hold sequences, and this term of one changes with {name}"
                raise Unreadable(base.start, cause)
            text += "?" if rest else name
        elif item.kind == "SIGN":
            text += f"_{_SIGNS[item.value]}_"
        elif item.kind == "COMMA":
            text += "_"
        else:
            plain = item.kind in ("NUMBER", "WORD", "FUNCTION", "STAR", "INFINITY")
            text += item.value if plain and not item.scripts else "?"
    if not re.fullmatch(r"\w+", text.strip("_")):
        raise Unreadable(base.start, "this subscript is too intricate to be part of a name")
    return text.strip("_")
