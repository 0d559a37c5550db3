"""Bold, script and other letters as Unicode has them, since browsers ignore `mathvariant`."""

import contextlib
import re
import unicodedata

_STYLES = {"bold-sans-serif": "sans-serif-bold"}


def in_alphabet(text: str, variant: str) -> str:
    """What has no such form, as a plus sign has none, stays as it is.

    >>> unicodedata.name(in_alphabet("\N{GREEK SMALL LETTER THETA}", "bold-italic"))
    'MATHEMATICAL BOLD ITALIC SMALL THETA'
    """
    style = re.sub("(?<!DOUBLE)(?<!SANS)-", " ", _STYLES.get(variant, variant).upper())
    return "".join(_letter(character, style) for character in text)


def _letter(character: str, style: str) -> str:
    name = re.sub(r"LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(character, ""))
    upright = style.removesuffix(" ITALIC")  # digits have no slanted forms
    # A few letters, such as the R of the reals, were in Unicode before their alphabets.
    for full in (
        f"MATHEMATICAL {style} {name}",
        f"{style} {name}",
        f"MATHEMATICAL {upright} {name}",
    ):
        with contextlib.suppress(KeyError):
            return unicodedata.lookup(full)
    return character
