"""The factored text and LaTeX keep the values of the JSON, and fit a page."""

import re
import shutil
import subprocess
from fractions import Fraction

import pytest
import sympy

from lemmacheck import derive_lsa, derive_marginal
from lemmacheck.theory import lsa_entry

POINT = {"n": 7, "p": Fraction(2, 9), "a": Fraction(3, 5), "b": 2, "c1": Fraction(1, 3), "c2": 5}
SETTINGS = [
    (1, {"solve": True}),
    (1, {"solve": True, "dependent": True}),
    (1, {"solve": True, "prior": "beta(a,b)"}),
    (1, {"solve": True, "p": 0}),
    (2, {"solve": True, "p": "1/3"}),
    (4, {"n": 3}),
]


def value(formula, names):
    exact = re.sub(r"(?<![\w\[])(?<!\*\*)(\d+)", r"F(\1)", formula)
    return eval(exact, {"F": Fraction, **{x: Fraction(y) for x, y in POINT.items()}, "Q": names})


def from_text(text):
    equations = re.findall(r"^(?:  |where )?([\w*]+\[[\d,]+\]) = (.*)$", text, re.MULTILINE)
    return dict(equations)


def from_latex(latex):
    """The same names and syntax as the text has."""
    rows = re.sub(r"( \\displaybreak\[0\])? \\\\\n", "\n", latex).replace("\n&\\qquad", "")
    rows = re.sub(r"c_\{(\d)\}", r"c\1", rows.replace("X^*", "X*"))
    rows = re.sub(r"\^\{(\d+)\}", r"**\1", re.sub(r"_\{([\d,]+)\}", r"[\1]", rows))
    rows = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", rows).replace("&=", "=")
    return from_text(re.sub(r"(?<=[\w)\]]) (?=[\w(])", "*", rows))


@pytest.mark.parametrize(("d", "options"), SETTINGS)
def test_text_and_latex_have_the_values_of_the_json(d, options):
    moments = derive_lsa(d, **options)
    fields = moments.to_json()
    expected = {f"H[1,{c}]": x for c, x in enumerate(fields["H"][0], 1)}
    expected |= {f"H[{r},{r}]": row[r - 1] for r, row in enumerate(fields["H"], 1)}
    expected |= {f"b[{r}]": x for r, x in enumerate(fields["b"], 1)}
    expected |= {f"X*[{r}]": x for r, x in enumerate(fields.get("xstar") or (), 1)}
    text, latex = from_text(str(moments)), from_latex(moments.to_latex())
    assert expected.keys() <= text.keys()
    assert all(name in latex for name in expected if d > 1 or name[0] == "X")
    for printed in (text, latex):
        names = {int(x[2:-1]): value(y, {}) for x, y in printed.items() if x[0] == "Q"}
        for name in expected.keys() & printed.keys():
            assert value(printed[name], names) == value(expected[name], {}), name


def test_a_solution_that_would_fill_pages_is_left_to_the_json():
    moments = derive_lsa(2, solve=True)
    assert len(str(moments)) < 7000 and "X*[12] ->" in str(moments)
    assert "H^{-1} b" in moments.to_latex() and len(moments.to_json()["xstar"]) == 12


def test_entries_are_as_the_paper_prints_them():
    lines = str(derive_lsa(1)).splitlines()
    assert "  H[1,3] = p**2/2" in lines and "  H[1,1] = p**2*((n - 1)*p + 1)/n" in lines


@pytest.mark.parametrize("options", [{}, {"p": "1/3", "prior": "beta(2,3)"}])
def test_the_limit_is_sympys(options):
    moments, n = derive_lsa(1, solve=True, **options), sympy.Symbol("n")
    ours = [*moments.xstar_limit, moments.optimal_relaxed_loss_limit]
    for limit, formula in zip(ours, [*moments.xstar, moments.optimal_relaxed_loss], strict=True):
        assert sympy.cancel(limit - sympy.cancel(formula.subs(n, 1 / n)).subs(n, 0)) == 0
    assert [sympy.S(x) for x in moments.to_json()["xstar_limit"]] == ours[:3]


def test_there_is_no_limit_where_n_cannot_grow_alone():
    for moments in (derive_lsa(1, n=3, solve=True), derive_lsa(1, dependent=True, solve=True)):
        assert moments.xstar_limit is None and "xstar_limit" not in moments.to_json()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="it needs pdflatex")
def test_the_latex_compiles_and_fits_the_page(tmp_path):
    blocks = [
        derive_lsa(d, **options).to_latex() for d, options in [("d", {}), *SETTINGS[:3], (2, {})]
    ]
    for inner in (lsa_entry(1, 1, "s", "t", 2, 2), derive_marginal(alpha="cells")):
        blocks.append(rf"\[{inner.to_latex()}\]")
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (tmp_path / "forms.tex").write_text("\n".join([preamble, *blocks, r"\end{document}"]))
    command = ["pdflatex", "-interaction=nonstopmode", "forms.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and not re.findall("Overfull.*", done.stdout)
