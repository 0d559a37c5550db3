"""Proposition 1: with many tasks, the finite prior's predictor nears the uniform prior's."""

import math

from lemmacheck.proofs_checks import Comparison, Paper, at_least
from lemmacheck.theory import TransitionCounts, add_one_predictor, transition_counts

from .drawing import drawn_prompts
from .notation import (
    DELTA,
    NAME,
    inside,
    integers_from,
    log,
    nonnegative,
    positive,
    real,
    rho_unif,
    unit,
)
from .pool import POOLED, RATE, errors, falls_like_a_root, rarely_above
from .sampling import sampling_error, sampling_step

section = Paper(NAME)

SIZES = positive("u rho") | integers_from(1, "K")
EQ_47 = "K >= 32*u/rho"
B_K = "(sqrt(2*rho*u/K) + 2*u/(3*K))"
MEANS = positive("rho rhoK") | nonnegative("A AK")


@section.property(
    "proposition-1",
    title="From the finite prior to the uniform one",
    latex=r"|f_K - f_{\mathrm{unif}}| \le 8 \sqrt{\frac{\log(4/\delta)}{K \rho}}",
    given={"sequence": drawn_prompts(1, 7)},
    examples=[{"sequence": transition_counts("0")}],
    trials=25,
    remark=POOLED,
    uses=["lemma-1", "lemma-2", "corollary-2"],
    note="In the steps u is log(4/delta), the two predictors are AK/rhoK and A/rho, and b is the "
    "deviation that Corollary 2 allows.",
)
def _(sequence: TransitionCounts) -> Comparison:
    """If K >= 32 log(4/delta)/rho, where rho is the prompt's marginal likelihood, then with
    probability 1 - delta over the tasks the two predictors differ by at most
    8 sqrt(log(4/delta)/(K rho))."""
    u, rho = math.log(4 / DELTA), float(rho_unif(sequence))
    K = math.ceil(32 * u / rho)
    distances = errors(sequence, K, add_one_predictor(sequence))
    return rarely_above(distances, sampling_error(u, K, rho), K)


section.property(
    "proposition-1/rate",
    given={"sequence": drawn_prompts(1)},
    examples=[{"sequence": transition_counts(text)} for text in ("00", "0110" * 32)],
    trials=25,
    **RATE,
)(falls_like_a_root)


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
sampling_step(section, "proposition-1/step-eight", "The constant 8")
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
