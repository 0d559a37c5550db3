"""Moments and solutions in LaTeX that fits an article's page."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from lemmacheck.theory.expectations.engine import Expansion
from lemmacheck.theory.expectations.ratio import Ratio
from lemmacheck.theory.lsa.factoring import Sum, as_computed, factored, shortest, too_long
from lemmacheck.theory.lsa.layout import LATEX, Abbreviations
from lemmacheck.theory.lsa.moments import Moments, features
from lemmacheck.theory.lsa.solve import Limit, Solution

Row = tuple[str, str]  # the two sides of an equation, or "" and a remark

_LINE = 52  # digits' widths, on the right of an equals sign
_MATRIX_LINE = 75  # a matrix sets its fractions smaller
_ROWS_OF_A_BLOCK = 16  # a longer display may break across pages
_FRACTION = re.compile(r"\\frac\{((?:[^{}]|\{[^{}]*\})*)\}\{((?:[^{}]|\{[^{}]*\})*)\}")


def latex_rows(
    d: int, moments: Moments, solution: Solution | None, limit: Limit | None, *, factor: bool
) -> list[Row]:
    abbreviations = Abbreviations()

    def write(terms: Sum) -> str:
        return LATEX.write(abbreviations.shortened(terms))

    def ratio(value: Ratio | None) -> str:
        return r"\text{unbounded}" if value is None else write((factored(value),))

    form = shortest if factor else as_computed
    entry = cache(lambda expansion: write(form(expansion)))
    names = (f"x_{{{j}}} G_{{{s},{t}}}" for j, s, t in features(d))
    H = [[entry(x) for x in row] for row in moments.H]
    rows = [("F", f"({', '.join(names)})"), *_moment_rows(H, [entry(x) for x in moments.b])]
    rows.append((r"\mathbb{E}[y]", entry(moments.label)))
    if solution and solution.xstar is None:
        rows.append((r"\operatorname{rank} H", str(solution.rank)))
    elif solution and solution.xstar and too_long(solution.xstar):
        rows += [("X^*", "H^{-1} b"), (r"\tilde f(X^*)", r"\mathbb{E}[y] - b^\top X^*")]
        solution = None
    for answer, prefix in [(solution, ""), (limit, r"\lim_{n \to \infty} ")]:
        if answer is None:
            continue
        rows += [(f"{prefix}X^*_{{{r}}}", ratio(x)) for r, x in enumerate(answer.xstar or (), 1)]
        rows.append((rf"{prefix}\tilde f(X^*)", ratio(answer.loss)))
    return rows + [(LATEX.name(x), LATEX.write(terms)) for terms, x in abbreviations.names.items()]


def _moment_rows(H: Sequence[Sequence[str]], b: Sequence[str]) -> list[Row]:
    size = len(b)
    if size == 3 and sum(max(map(_width, row)) + 2 for row in H) <= _MATRIX_LINE:
        return [("H", _matrix(H)), ("b", _matrix([[entry] for entry in b]))]
    rows = [(f"H_{{{r + 1},{c + 1}}}", H[r][c]) for r in range(size) for c in range(r, size)]
    return rows + [(f"b_{{{r}}}", entry) for r, entry in enumerate(b, 1)]


def _matrix(rows: Sequence[Sequence[str]]) -> str:
    body = " \\\\[4pt]\n".join("  " + " & ".join(row) for row in rows)
    return f"\\begin{{pmatrix}}\n{body}\n\\end{{pmatrix}}"


def expansion_latex(entry: Expansion) -> str:
    return LATEX.write(shortest(entry))


def aligned(rows: Sequence[Row], environment: str, *, broken: bool = True) -> str:
    """Equations, with the long ones broken before a sign."""
    lines = []
    for left, right in rows:
        first, *rest = _broken(right) if left and broken else [right]
        lines += [f"{left} &= {first}" if left else f"& {first}"]
        lines += [rf"&\qquad {line}" for line in rest]
    breakable = environment != "aligned" and len(lines) > _ROWS_OF_A_BLOCK
    body = (" \\displaybreak[0] \\\\\n" if breakable else " \\\\\n").join(lines)
    return f"\\begin{{{environment}}}\n{body}\n\\end{{{environment}}}"


def _broken(formula: str) -> list[str]:
    if "\n" in formula or _width(formula) <= _LINE:
        return [formula]
    lines = [""]
    for piece in _pieces(formula):
        if lines[-1] and _width(lines[-1] + piece) > _LINE:
            lines.append("")
        lines[-1] += piece
    return [line.strip() for line in lines]


def _pieces(formula: str) -> Iterator[str]:
    """Cut before each sign and after each comma that no braces enclose."""
    piece = ""
    for part in re.split(r"(?= [-+] )|(?<=[^\\],)(?= )", formula):
        piece += part
        if piece.count("{") == piece.count("}"):
            yield piece
            piece = ""


def _width(formula: str) -> int:
    """Roughly, in digits. A sign with its spaces takes two."""
    flat = _FRACTION.sub(lambda found: max(found.groups(), key=_width), formula)
    signs = re.sub(r"\\,|[ {}^_]", "", re.sub(r"\\[A-Za-z]+", "x", flat))
    return len(signs) + signs.count("+") + signs.count("-")
