"""Proposition 1: with many tasks, the finite prior's predictor nears the uniform prior's."""

import math
from collections.abc import Iterator

from numpy.random import Generator

from lemmacheck.numerics import sample_tasks
from lemmacheck.proofs_checks import Comparison, Paper, at_least, at_most
from lemmacheck.theory import add_one_predictor, transition_counts

from .notation import (
    DELTA,
    NAME,
    PATIENT,
    inside,
    integers_from,
    log,
    nonnegative,
    positive,
    real,
    rho_unif,
    unit,
)
from .sampling import BLIND, finite_prior, sampling_error

section = Paper(NAME)

SIZES = positive("u rho") | integers_from(1, "K")
EQ_47 = "K >= 32*u/rho"
B_K = "(sqrt(2*rho*u/K) + 2*u/(3*K))"
MEANS = positive("rho rhoK") | nonnegative("A AK")


@section.probability(
    "proposition-1",
    title="From the finite prior to the uniform one",
    latex=r"|f_K - f_{\mathrm{unif}}| \le 8 \sqrt{\frac{\log(4/\delta)}{K \rho}}",
    delta=DELTA,
    coverage="the prompt 0110 with delta = 1/20, at four times the least K that (47) admits",
    remark=BLIND,
    uses=["lemma-1", "lemma-2", "corollary-2"],
    note="In the steps u is log(4/delta), the two predictors are AK/rhoK and A/rho, and b is the "
    "deviation that Corollary 2 allows.",
)
def _(rng: Generator) -> Iterator[Comparison]:
    """If K >= 32 log(4/delta)/rho, where rho is the prompt's marginal likelihood, then with
    probability 1 - delta over the tasks the two predictors differ by at most
    8 sqrt(log(4/delta)/(K rho))."""
    prompt, u = transition_counts("0110"), math.log(4 / DELTA)
    rho = float(rho_unif(prompt))
    K = 4 * math.ceil(32 * u / rho)  # at the threshold itself the bound is above 1
    _, (f_K,) = finite_prior(sample_tasks(K, seed=rng), [prompt])
    yield at_most(abs(f_K[1] - float(add_one_predictor(prompt)[1])), sampling_error(u, K, rho))


@section.at_sizes(
    "proposition-1",
    [{"sequence": "0110", "K": K} for K in (1024, 3366, 14_000)],
    trivial=1,
)
def _(sequence: str, K: int) -> tuple[Comparison, float]:
    rho = rho_unif(transition_counts(sequence))
    least = 32 * log(4 / DELTA) * rho.denominator / rho.numerator
    return at_least(K, least, label="K"), sampling_error(math.log(4 / DELTA), K, float(rho))


section.claim(
    "proposition-1/step-ratio",
    "(V/K)/(W/K) == V/W",
    vars=nonnegative("V") | positive("W") | integers_from(1, "K"),
    title="The predictor is a ratio of two sample means",
)
section.claim(
    "proposition-1/step-range",
    "0 <= (X*P)^2 <= X*P <= X <= 1",
    vars=unit("X P"),
    title="Both summands lie in [0, 1], and above their squares",
)
section.claim(
    "proposition-1/step-variance",
    "square - mean^2 <= square <= mean <= rho",
    vars=unit("square mean rho"),
    assume=["square <= mean", "mean <= rho"],
    title="Both variances are at most rho",
)
section.claim(
    "proposition-1/step-tail",
    "2*exp(-log(4/delta)) == delta/2",
    vars=inside("delta"),
    title="Each deviation has probability at most delta/2",
)
section.claim(
    "proposition-1/step-49",
    "1 - (first + second - both) >= 1 - delta",
    vars=unit("first second both") | inside("delta"),
    assume=["first <= delta/2", "second <= delta/2"],
    title="(49): the union bound",
)
section.claim(
    "proposition-1/step-root",
    "sqrt(2*rho*u/K) <= rho/4",
    vars=SIZES,
    assume=[EQ_47],
    title="The deviation's first term",
)
section.claim(
    "proposition-1/step-linear",
    "2*u/(3*K) <= rho/48",
    vars=SIZES,
    assume=[EQ_47],
    title="The deviation's second term",
)
section.claim(
    "proposition-1/step-50",
    "rhoK >= rho - b >= rho/2",
    vars=positive("rho") | real("rhoK b"),
    assume=["abs(rhoK - rho) <= b", "b <= rho/4 + rho/48"],
    title="(50): the denominator is at least rho/2",
)
section.claim(
    "proposition-1/step-difference",
    "AK/rhoK - A/rho == (rho*(AK - A) - A*(rhoK - rho))/(rho*rhoK)",
    vars=MEANS,
    title="The difference of the two ratios",
)
section.claim(
    "proposition-1/step-triangle",
    "abs((rho*(AK - A) - A*(rhoK - rho))/(rho*rhoK)) "
    "<= abs(AK - A)/rhoK + A*abs(rhoK - rho)/(rho*rhoK)",
    vars=MEANS,
    title="The triangle inequality",
)
section.claim(
    "proposition-1/step-four",
    "x/rhoK + A*y/(rho*rhoK) <= b/(rho/2) + rho*b/(rho*(rho/2)) == 4*b/rho",
    vars=positive("rho rhoK") | nonnegative("A x y b"),
    assume=["x <= b", "y <= b", "A <= rho", "rhoK >= rho/2"],
    title="Deviations x, y of at most b move the ratio by at most 4b/rho",
)
section.claim(
    "proposition-1/step-substitute",
    f"4*{B_K}/rho == 4*sqrt(2*u/(K*rho)) + 8*u/(3*K*rho)",
    vars=SIZES,
    title="The value of 4b/rho",
)
section.claim(
    "proposition-1/step-eight",
    "4*sqrt(2*u/(K*rho)) + 8*u/(3*K*rho) <= 8*sqrt(u/(K*rho))",
    vars=SIZES,
    assume=[EQ_47],
    title="The constant 8",
    timeout=PATIENT,
)
section.claim(
    "proposition-1/sharper",
    "4*sqrt(2*x) + 8*x/3 <= 6.13*sqrt(x)",
    vars={"x": "real (0, 1/32]"},
    title="The constant 8 can be 6.13",
    note="x is log(4/delta)/(K rho), which (47) keeps at or below 1/32.",
    ours=True,
)
section.claim(
    "proposition-1/vacuous-at-threshold",
    "8*sqrt(u/(K*rho)) >= 1",
    vars=SIZES,
    assume=["K <= 64*u/rho"],
    title="The bound says nothing below twice the threshold (47)",
    ours=True,
)
