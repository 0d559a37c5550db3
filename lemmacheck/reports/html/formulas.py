"""A formula on the page: typeset where it can be, and else as its source."""

from lemmacheck.reports.html.markup import Content, Markup, tag
from lemmacheck.reports.html.mathml import typeset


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
