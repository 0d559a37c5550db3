"""HTML built from nested calls. A plain string is always escaped, so users' text stays text."""

import html
from collections.abc import Iterable
from urllib.parse import quote

from lemmacheck.proofs_checks.results.wording import printable

# A verdict has a sign as well as a colour, for readers who cannot tell the colours apart.
SIGNS: dict[str, str] = {
    "proved": "\N{CHECK MARK}",
    "refuted": "\N{BALLOT X}",
    "undefined": "\N{EMPTY SET}",
    "failed": "!",
    "tested": "\N{ALMOST EQUAL TO}",
    "skipped": "\N{EN DASH}",
    "suspect": "!",
    "undecided": "?",
    "unread": "\N{EN DASH}",
    "dismissed": "\N{WHITE CIRCLE}",
    "aside": "\N{MIDDLE DOT}",
}


class Markup(str):
    """Text that is already HTML."""


Content = str | None | Iterable["Content"]


def join(content: Content) -> Markup:
    if isinstance(content, Markup):
        return content
    if isinstance(content, str):
        return Markup(html.escape(printable(content)))
    return Markup("".join(map(join, content or ())))


def tag(name: str, /, *content: Content, **attributes: str | float | None) -> Markup:
    """An element. `class_` is `class`, `aria_label` is `aria-label`, and None is left out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{join(_attribute(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{written}>{join(content)}</{name}>")


def _attribute(value: str | float) -> str:
    return value if isinstance(value, str) else f"{round(value, 1):g}"


def anchor(result_id: str) -> str:
    """The name of a result's place on the page."""
    return "item-" + quote(result_id, errors="backslashreplace").replace("%", ":")


def badge(verdict: str, text: str | None = None) -> Markup:
    sign = tag("span", SIGNS[verdict], aria_hidden="true")
    text = text or ("no claim" if verdict == "aside" else verdict)
    return tag("span", sign, " ", text, class_=f"badge {verdict}")
