"""Lemma 8: Pinsker's inequality for two coins."""

from lemmacheck.proofs_checks import Comparison, Paper, equal

from ..claims import PATIENT, inside
from .notation import NAME, kl_text

section = Paper(NAME)

section.claim(
    "lemma-8",
    f"{kl_text('x', 'y')} >= 2*(x - y)^2",
    vars=inside("x y"),
    title="Pinsker's inequality",
    latex=r"x \log\frac{x}{y} + (1 - x) \log\frac{1 - x}{1 - y} \ge 2 (x - y)^2",
    timeout=PATIENT,
)


@section.symbolic("lemma-8/step-derivative", vars=inside("x y"), title="The slope in y")
def _() -> Comparison:
    """The divergence (77), less 2 (x - y)^2, has slope -x/y + (1 - x)/(1 - y) + 4 (x - y)."""
    import sympy

    x, y = sympy.symbols("x y")
    excess = x * sympy.log(x / y) + (1 - x) * sympy.log((1 - x) / (1 - y)) - 2 * (x - y) ** 2
    return equal(excess.diff(y), -x / y + (1 - x) / (1 - y) + 4 * (x - y))


section.claim(
    "lemma-8/step-factor",
    "-x/y + (1 - x)/(1 - y) + 4*(x - y) == (y - x)/(y*(1 - y)) + 4*(x - y) "
    "== (y - x)*(1/(y*(1 - y)) - 4)",
    vars=inside("x y"),
    title="The slope factorises",
)
section.claim(
    "lemma-8/step-sign",
    "1/(y*(1 - y)) - 4 >= 0",
    vars=inside("y"),
    title="So it has the sign of y - x",
)
section.claim(
    "lemma-8/step-zero",
    f"{kl_text('x', 'x')} - 2*(x - x)^2 == 0",
    vars=inside("x"),
    title="The minimum, at y = x, is 0",
)
