"""Characters as they arrive from a PDF, and the plain names that they stand for."""

import re
import unicodedata

from lemmacheck.theory.errors import InputError

# The letters for which LaTeX has a command of the same name.
_GREEK_LETTERS = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
_LOOKALIKES = {
    "-": "−–—‐‑‒",
    "*": "·⋅∙•×∗",
    "/": "∕⁄÷",
    "≤": "⩽≦",
    "≥": "⩾≧",
    "|": "∣",
    "'": "′’",
    "^": "ˆ",
    "Δ": "∆",
    " ": "\u200b\u200c\u200d\u2060\u2061\ufeff",
}
_TABLE = {ord(odd): usual for usual, odds in _LOOKALIKES.items() for odd in odds}
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}
_NAME_PART = re.compile("(?P<subscript>[₀-₉]+)|(?P<greek>[Α-Ωα-ω])|[\u0302-\u0304']")


def tidy(text: str) -> str:
    """Replace look-alikes and italic or bold letters one for one, so that columns stay true.

    >>> tidy("𝑥 − 2·𝜖")
    'x - 2*ε'
    """
    if text.isascii():
        return text
    seen: dict[str, str] = {}
    for letter in dict.fromkeys(filter(str.isalpha, text)):
        if _upright(letter) == "ϖ":
            raise InputError(f"{letter} is not pi; write varpi for the variable")
        first = seen.setdefault(_usual_form(letter), letter)
        if _upright(first) != _upright(letter):
            raise InputError(f"{first} and {letter} would be one name; write one of them otherwise")
    return "".join(map(_usual_form, text.translate(_TABLE)))


def _upright(letter: str) -> str:
    """Italics, and the signs for micro and ohm, make no other letter. Bold or a variant does."""
    name = unicodedata.name(letter, "")
    if name.startswith(("MATHEMATICAL ITALIC", "PLANCK CONSTANT", "MICRO", "OHM")):
        return chr(int(unicodedata.decomposition(letter).split()[-1], 16))
    return letter


def _usual_form(character: str) -> str:
    usual = unicodedata.normalize("NFKC", character)
    raised_or_lowered = unicodedata.decomposition(character).startswith(("<super>", "<sub>"))
    return usual if len(usual) == 1 and not raised_or_lowered else character


def greek_name(letter: str) -> str:
    """`ε` is `epsilon`, and `Γ` is `Gamma`."""
    name = unicodedata.name(letter, "letter").split()[-1].lower().replace("lamda", "lambda")
    return name.capitalize() if letter.isupper() else name


GREEK = frozenset([*map(greek_name, _GREEK_LETTERS), "ell"])


def ascii_name(name: str) -> str:
    """The name that is echoed and used in witnesses.

    >>> [ascii_name(name) for name in ["ε", "σ₁", "x'", "∞"]]
    ['epsilon', 'sigma_1', 'x_prime', 'oo']
    """
    return "oo" if name == "∞" else _NAME_PART.sub(_spell, name)


def _spell(part: re.Match[str]) -> str:
    if part["greek"]:
        return greek_name(part[0])
    if part["subscript"]:
        return "_" + unicodedata.normalize("NFKC", part[0])
    return "_" + _ACCENTS.get(part[0], "prime")
