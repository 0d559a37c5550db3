"""Moments and solutions in LaTeX, straight from the polynomials."""

from collections.abc import Sequence
from functools import cache

from flint import fmpq_mpoly

from lemmacheck.theory.expectations.engine import Expansion
from lemmacheck.theory.expectations.ratio import Ratio, terms_of
from lemmacheck.theory.language.latex_printing import to_latex
from lemmacheck.theory.language.tree import Variable
from lemmacheck.theory.lsa.moments import Moments, features
from lemmacheck.theory.lsa.solve import Solution

_LARGEST_MATRIX = 3  # a larger H is wider than a page, so its entries are listed
_SUBSCRIPTED = {"c1": "c_{1}", "c2": "c_{2}"}


def latex_rows(d: int, moments: Moments, solution: Solution | None) -> str:
    """The rows of an `align` environment."""
    names = (f"x_{{{j}}} G_{{{s},{t}}}" for j, s, t in features(d))
    rows = [("F", f"({', '.join(names)})"), *_moment_rows(moments)]
    if solution:
        if solution.xstar is None:
            rows.append((r"\operatorname{rank} H", str(solution.rank)))
        rows += [(f"X^*_{{{r}}}", ratio_latex(x)) for r, x in enumerate(solution.xstar or (), 1)]
        rows.append((r"\tilde f(X^*)", ratio_latex(solution.loss)))
    return " \\\\\n".join(f"{name} &= {value}" for name, value in rows)


def _moment_rows(moments: Moments) -> list[tuple[str, str]]:
    write = cache(expansion_latex)
    H, b = [[write(entry) for entry in row] for row in moments.H], list(map(write, moments.b))
    if len(b) <= _LARGEST_MATRIX:
        rows = [("H", _matrix(H)), ("b", _matrix([[entry] for entry in b]))]
    else:
        size = len(b)
        rows = [(f"H_{{{r + 1},{c + 1}}}", H[r][c]) for r in range(size) for c in range(r, size)]
        rows += [(f"b_{{{r}}}", entry) for r, entry in enumerate(b, 1)]
    return [*rows, (r"\mathbb{E}[y]", write(moments.label))]


def _matrix(rows: Sequence[Sequence[str]]) -> str:
    body = r" \\ ".join(" & ".join(row) for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def expansion_latex(entry: Expansion) -> str:
    if entry.has_numeric_weights():
        return ratio_latex(entry.total())
    parts = [rf"{ratio_latex(w)} \left({ratio_latex(m)}\right)" for w, m in entry.terms if m]
    return " + ".join(parts) or "0"


def ratio_latex(ratio: Ratio) -> str:
    if ratio.bottom.is_one():
        return _polynomial(ratio.top)
    top, bottom = map(_polynomial, ratio.over_integers())
    return rf"\frac{{{top}}}{{{bottom}}}"


def _polynomial(polynomial: fmpq_mpoly) -> str:
    names, text = polynomial.context().names(), ""
    for exponents, coefficient in terms_of(polynomial):
        factors = [_power(name, int(k)) for name, k in zip(names, exponents, strict=True) if k]
        if abs(coefficient.p) != 1 or not factors:
            factors.insert(0, str(abs(coefficient.p)))
        term = " ".join(factors)
        text += " - " if coefficient < 0 else " + "
        text += term if coefficient.q == 1 else rf"\frac{{{term}}}{{{coefficient.q}}}"
    return text.removeprefix(" + ").strip() or "0"


@cache
def _power(name: str, exponent: int) -> str:
    symbol = _SUBSCRIPTED.get(name) or to_latex(Variable(name))
    return symbol + (f"^{{{exponent}}}" if exponent > 1 else "")
