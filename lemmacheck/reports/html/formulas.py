"""A formula on the page: typeset where it can be, and else as its source."""

import re

from lemmacheck.reports.html.markup import Content, Markup, tag
from lemmacheck.reports.html.mathml import typeset

# In prose: a subscript as in `N11` or `W_K`, a relation, or an exponent.
_NOTATION = re.compile(
    r"(?<=\b[A-Za-z])(\d{1,2})\b|(?<=[A-Za-z])_([A-Za-z0-9]{1,2})\b| ([<>!]=) "
    r"|\^((?:\d+|[A-Za-z])\b(?!\.\d)|\([^()]+\))"
)
_RELATIONS = {"<=": " \u2264 ", ">=": " \u2265 ", "!=": " \u2260 "}


def inline(latex: str) -> Markup:
    return typeset(latex, inline=True) or tag("code", latex)


def formula(latex: str | None, source: str, *, against: str | None = None) -> Markup:
    """A line to itself. What differs from the formula `against` is marked."""
    typed = typeset(latex, against=against) if latex else None
    return tag("div", typed or tag("code", source), class_="formula")


def with_formulas(text: str) -> Content:
    """LaTeX between dollars is typeset."""
    parts = text.split("$")
    return [inline(part) if i % 2 else part for i, part in enumerate(parts)] if text else None


def prose(text: str | None) -> Content:
    """An audit's sentence, with its subscripts, exponents and relations as in print."""
    parts = iter(_NOTATION.split(text or ""))
    written: list[Content] = [next(parts)]
    for digits, below, relation, above, rest in zip(*[parts] * 5, strict=True):
        script = tag("sup", above.strip("()")) if above else tag("sub", digits or below)
        written += [_RELATIONS.get(relation, script), rest]
    return written
