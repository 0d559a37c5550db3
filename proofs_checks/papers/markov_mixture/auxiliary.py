"""Appendix F: Bernstein's inequality, its corollary, and Pinsker's inequality."""

from collections.abc import Iterator
from fractions import Fraction

from lemmacheck.proofs_checks import Comparison, Paper, at_most, equal

from .binomials import BINOMIAL_CASES, BINOMIAL_COVERAGE, deviations, two_sided_tail
from .notation import (
    NAME,
    PATIENT,
    ball,
    inside,
    integers_from,
    kl_text,
    nonnegative,
    positive,
    unit,
)

section = Paper(NAME)


@section.exhaustive(
    "lemma-7",
    title="Bernstein's inequality",
    latex=r"P\Bigl(\Bigl|\sum_k Z_k\Bigr| \ge t\Bigr) "
    r"\le 2 \exp\Bigl(-\frac{t^2/2}{\sigma^2 + Mt/3}\Bigr)",
    cases=BINOMIAL_CASES,
    coverage=f"{BINOMIAL_COVERAGE}, at every attainable t",
    note="The paper cites this result, and gives no proof.",
)
def _(K: int, p: Fraction) -> Iterator[Comparison]:
    """A sum of independent centred variables, each at most M in size and with total variance
    sigma^2, reaches t in size with probability at most 2 exp(-(t^2/2)/(sigma^2 + M t/3))."""
    M, variance = max(p, 1 - p), K * p * (1 - p)
    for t in deviations(K, p):
        bound = 2 * ball(-(t**2 / 2) / (variance + M * t / 3)).exp()
        yield at_most(two_sided_tail(K, p, t), bound, at={"t": t})


@section.exhaustive(
    "corollary-2",
    title="Bernstein's inequality for a mean",
    latex=r"P\Bigl(|\hat m - m| \ge \sqrt{2 \sigma^2 u/K} + \frac{2u}{3K}\Bigr) \le 2 e^{-u}",
    cases=BINOMIAL_CASES,
    coverage=f"{BINOMIAL_COVERAGE}, with u = 1/4, 1/2, ..., 10",
    uses=["lemma-7"],
)
def _(K: int, p: Fraction) -> Iterator[Comparison]:
    """The mean of K independent variables in [0, 1], of one expectation and variance at most
    sigma^2, strays by sqrt(2 sigma^2 u/K) + 2u/(3K) with probability at most 2 exp(-u)."""
    variance, attainable = p * (1 - p), deviations(K, p)
    for u in (Fraction(quarters, 4) for quarters in range(1, 41)):
        square, linear = 2 * variance * u / K, 2 * u / (3 * K)
        beyond = (t for t in attainable if t / K >= linear and (t / K - linear) ** 2 >= square)
        least = next(beyond, None)
        tail = two_sided_tail(K, p, least) if least else 0
        yield at_most(tail, 2 * ball(-u).exp(), at={"u": u})


section.claim(
    "corollary-2/step-centre",
    "-1 <= -m <= X - m <= 1 - m <= 1",
    vars=unit("X m"),
    title="The centred variables are at most 1 in size",
)
section.claim(
    "corollary-2/step-total",
    "total + next <= (k + 1)*v",
    vars=nonnegative("total next v") | integers_from(0, "k"),
    assume=["total <= k*v", "next <= v"],
    title="The variances sum to at most K v: the induction step",
)
section.claim(
    "corollary-2/step-variance",
    "(K*eps)^2/2/(total + K*eps/3) >= (K^2*eps^2/2)/(K*v + K*eps/3) == K*eps^2/2/(v + eps/3)",
    vars=positive("eps") | nonnegative("total v") | integers_from(1, "K"),
    assume=["total <= K*v"],
    title="Lemma 7's exponent at t = K eps, with each variance at most v",
)
section.claim(
    "corollary-2/step-invert",
    "K*eps^2/2/(v + eps/3) >= u",
    vars=positive("eps u") | nonnegative("v") | integers_from(1, "K"),
    assume=["eps >= sqrt(2*v*u/K) + 2*u/(3*K)"],
    title="At the stated deviation the exponent is at least u",
    timeout=PATIENT,
    note="The proof calls the two forms equivalent. Only this direction holds, and it suffices.",
)

section.claim(
    "lemma-8",
    f"{kl_text('x', 'y')} >= 2*(x - y)^2",
    vars=inside("x y"),
    title="Pinsker's inequality",
    latex=r"x \log\frac{x}{y} + (1 - x) \log\frac{1 - x}{1 - y} \ge 2 (x - y)^2",
    proved_by=[f"lemma-8/step-{step}" for step in ["derivative", "factor", "sign", "zero"]],
    cites=["the mean value theorem"],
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
