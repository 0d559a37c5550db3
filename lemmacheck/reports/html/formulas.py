"""A formula on the page: typeset where it can be, and else as its source."""

import re
from collections.abc import Mapping

from lemmacheck.reports.html.markup import Content, Markup, tag
from lemmacheck.reports.html.mathml import typeset
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.latex_printing import to_latex
from lemmacheck.theory.language.unicode import GREEK


def plain_latex(statement: str, vars: Mapping[str, str] | None) -> str | None:
    """A statement of the plain syntax in LaTeX, where `a1` and `N00` get subscripts."""
    try:
        latex = to_latex(read_statement(statement, vars))
    except InputError:
        return None
    return re.sub(r"\\mathit\{([A-Za-z]+)(\d+)\}", _subscripted, latex)


def _subscripted(found: re.Match[str]) -> str:
    base, digits = found.groups()
    if len(base) > 1 and base not in GREEK:
        return found[0]
    return "{{{}{}_{{{}}}}}".format("\\" * (base in GREEK), base, digits)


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


def with_code(text: str) -> Content:
    """The plain syntax stands between backticks."""
    return [tag("code", part) if i % 2 else part for i, part in enumerate(text.split("`"))]
