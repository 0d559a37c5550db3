"""Theorem 4 and the first two parts of its proof, in the names of `losses`."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from flint import arb
from numpy.random import Generator

from lemmacheck.numerics import count_classes
from lemmacheck.proofs_checks import Comparison, Paper, at_least, at_most, equal, strategies
from lemmacheck.theory import MarkovTasks

from ..claims import PATIENT, counts, inside, nonnegative, positive, sizes, unit
from .losses import (
    LENGTHS,
    PREDICTORS,
    PROMPTS,
    RHO_T,
    contrary_at,
    draw,
    eq_68,
    excess,
    excess_text,
    explicit_bound,
    pinsker_term,
)
from .marginal_floor import use_of_floor
from .notation import DELTA, GRID, MU, NAME, ball, integers_from, kl_text, log, rho_finite
from .sampling import BLIND, EQ_47, EQ_48
from .smoothing import frequency_of_one

section = Paper(NAME)


@section.probability(
    "theorem-4",
    title="Task learning by a trained predictor",
    latex=r"|f_{\theta^*} - \hat P_{s_n, 1}| \lesssim \frac{\log K}{\sqrt K} + \frac{1}{n}",
    delta=Fraction(1, 9),  # just above 1/log K + 1/K
    coverage="the proof's bound in Delta_K, with T = 4, T0 = n = 3 and K = 20,000, and a predictor "
    "that spends all of the excess loss on one prompt",
    remark="no finite test can catch a wrong hidden constant, so the explicit displays are checked",
    uses=["proposition-1", "lemma-4/part-ii/corrected", "lemma-5", "lemma-6", "lemma-8"],
    note="The theorem should ask for T0 <= n <= T - 1, the only lengths that the loss sees. In "
    "the steps T0 is the warm-up length and rhoT the floor under rho. The loss sees M prompts, of "
    "span = T - T0 lengths, and the j-th has the chance r[j].",
)
def _(rng: Generator) -> Comparison:
    """Let a predictor minimise the loss over a class that holds the add-one rule, and let K be at
    least a constant times T^2 2^T log(2^T K)/mu. With probability 1 - 1/log K - 1/K, on a random
    non-degenerate prompt, it is within a constant times log(K)/sqrt(K) + 1/n of the empirical
    frequency. That constant may depend on T."""
    n, K = 3, 20_000
    drawn = draw(K, rng)
    # By Pinsker's inequality, no predictor with the add-one rule's loss or less strays further.
    stray = math.sqrt(drawn.Delta_K / (2 * drawn.rho_K))
    error = abs(drawn.f_K - float(frequency_of_one(drawn.prompt))) + stray
    smoothing = 1 / ((n - 1) / 2 + 2)  # each such prompt leaves each state once
    return at_most(error, math.sqrt((n + 1) ** 2 * drawn.Delta_K * math.log(K) / MU) + smoothing)


@section.at_sizes(
    "theorem-4",
    [
        {"T": 128, "T0": 20, "n": 127, "K": 1024},
        {"T": 4, "T0": 3, "n": 3, "K": 20_000},
        {"T": 4, "T0": 3, "n": 3, "K": 10**9},
    ],
    trivial=1,
)
def _(T: int, T0: int, n: int, K: int) -> tuple[Comparison, arb]:
    least = ball(T**2 * 2**T / MU) * log(2**T * K)
    return at_least(K, least, label="K, with constant 1 in (17)"), explicit_bound(n, T0, T, K)


section.claim(
    "theorem-4/step-size",
    "sum(2^m, m, T0, T - 1) <= 2^T",
    vars=integers_from(1, "T0") | integers_from(2, "T"),
    assume=["T0 <= T - 1"],
    title="The loss sees M <= 2^T prompts",
)
section.claim(
    "theorem-4/step-62",
    "1/(T + 1) <= N0/(N0 + N1) <= 1 - 1/(T + 1)",
    vars=integers_from(1, "N0 N1 T"),
    assume=["N0 + N1 + 1 <= T - 1"],
    title="(62): the shares of a non-degenerate prompt",
)
use_of_floor(
    section,
    "theorem-4/step-floor",
    f"rho >= {RHO_T}",
    vars=LENGTHS,
    assume=["n <= T - 1"],
    title="rho >= rhoT",
)
ALPHA_K = EQ_48.replace("rho", "rhoT")
UNIFORM = positive("rho rhoT u") | integers_from(1, "K")
section.claim(
    "theorem-4/step-share",
    "log(4/(delta/M)) == log(4*M/delta)",
    vars=inside("delta") | integers_from(1, "M"),
    title="Each prompt takes a failure probability of delta/M",
)
section.claim(
    "theorem-4/step-threshold",
    f"K >= {EQ_47}",
    vars=UNIFORM,
    assume=["rho >= rhoT", f"K >= {EQ_47.replace('rho', 'rhoT')}"],
    title="Proposition 1 applies to every prompt, with u = log(4M/delta)",
)
section.claim(
    "theorem-4/step-63",
    f"{EQ_48} <= {ALPHA_K}",
    vars=UNIFORM,
    assume=["rho >= rhoT"],
    title="(63): one bound for every prompt",
)


EACH, DIVERGENCE = "forall j in 1..M:", f"sum(r[j]*{kl_text('fK[j]', 'g[j]')}, j, 1, M)"
section.claim(
    "theorem-4/step-65",
    f"{excess_text('g')} == {DIVERGENCE}/span",
    vars=PROMPTS | PREDICTORS("g"),
    title="(65) and (66): the excess loss is a weighted divergence",
    uses=["lemma-1"],
)
section.claim(
    "theorem-4/step-67",
    "1/(T + 1) <= (b + 1)/(a + b + 2) <= 1 - 1/(T + 1)",
    vars=counts("a b") | integers_from(2, "T"),
    assume=["a + b <= T - 2"],
    title="(67): the add-one rule stays away from 0 and 1",
    uses=["lemma-3/corrected"],
)
section.claim(
    "theorem-4/step-chi-square",
    f"{kl_text('a', 'b')} <= (a - b)^2/(b*(1 - b))",
    vars=inside("a b"),
    title="The divergence is at most chi-square",
)
section.claim(
    "theorem-4/step-chi-square-ends",
    "log(1/b) <= (1 - b)^2/(b*(1 - b))",
    vars=inside("b"),
    title="The same at a = 1, and by symmetry at a = 0",
)


section.claim(
    "theorem-4/step-divergence",
    "(a - b)^2/(b*(1 - b)) <= (T + 1)^2*alphaK^2/T",
    vars=unit("a") | inside("b") | nonnegative("alphaK") | integers_from(2, "T"),
    assume=["abs(a - b) <= alphaK", "1/(T + 1) <= b <= 1 - 1/(T + 1)"],
    title="Each divergence is small",
    timeout=PATIENT,
)
section.claim(
    "theorem-4/step-68",
    f"{excess_text('g')} <= 64*(T + 1)^2*u/(T*rhoT*K)",
    vars=PROMPTS | PREDICTORS("g") | positive("u rhoT") | sizes("K") | integers_from(2, "T"),
    assume=[
        f"{EACH} abs(fK[j] - g[j]) <= {ALPHA_K} and 1/(T + 1) <= g[j] <= 1 - 1/(T + 1)",
        "sum(r[j], j, 1, M) == span",
    ],
    proof=[
        f"{EACH} use theorem-4/step-chi-square with a = fK[j]; b = g[j]",
        f"{EACH} use theorem-4/step-divergence with a = fK[j]; b = g[j]; alphaK = {ALPHA_K}",
        f"{DIVERGENCE} <= sum(r[j]*(T + 1)^2*({ALPHA_K})^2/T, j, 1, M)",
        "use theorem-4/step-65",
    ],
    title="(68): the bound on Delta_K, from (63) and (67), where g is the add-one rule",
)


@section.property(
    "theorem-4/step-mass",
    title="The weights at each length sum to 1",
    given={"tasks": strategies.task_families()},
    trials=20,
    remark="lengths to 8",
)
def _(tasks: MarkovTasks) -> Iterator[Comparison]:
    """The probabilities rho_K of all sequences of one length sum to 1."""
    for m in range(1, 9):
        yield equal(
            sum(size * rho_finite(tasks, s) for s, size in count_classes(m)), 1, at={"m": m}
        )


@section.probability(
    "theorem-4/step-68/sampled",
    title="How loose (68) is",
    delta=DELTA,
    trials=50,
    coverage="T = 4, T0 = 3 and K = 20,000, with delta = 1/20",
    remark=BLIND,
)
def _(rng: Generator) -> Comparison:
    """With probability 1 - delta, Delta_K is at most 64 (T + 1)^2 log(4M/delta)/(T rhoT K)."""
    K = 20_000
    return at_most(draw(K, rng).Delta_K, float(eq_68(4, 3)) / K)


section.unchecked(
    "theorem-4/step-class",
    "Some class of transformers holds the add-one rule and has a minimiser of the loss.",
    title="The class of predictors",
    reason="the class is not specified, and its existence is cited; only stand-ins can be tried",
)


def lengths() -> Iterator[dict[str, object]]:
    for T in range(4, 7):
        yield from (
            {"tasks": GRID, "T": T, "T0": T0, "n": n} for T0, n in product(range(1, T), range(3, T))
        )


@section.exhaustive(
    "theorem-4/step-70",
    title="(70) at any length",
    cases=lengths,
    coverage="four tasks, T up to 6 and n from 3 to T - 1",
    expect="refuted",
    weight=3,
    printed="Theorem 4 does not restrict n, and (70) keeps the length-n terms of the loss",
    correction="ask for T0 <= n <= T - 1; below the warm-up length T0 the loss has no such terms",
    note="The predictor is the add-one rule with its answers reversed at length n.",
)
def _(tasks: MarkovTasks, T: int, T0: int, n: int) -> Comparison:
    """A predictor's excess loss is at least 2/(T - T0) times its mean squared distance from the
    Bayes predictor on prompts of length n."""
    g = contrary_at(n)
    return at_least(
        excess(tasks, g, T0, T), pinsker_term(tasks, g, T0, T, n), names=("excess", "bound")
    )


section.claim(
    "theorem-4/step-70/corrected",
    f"{excess_text('g')} >= 2/span*sum(r[j]*(fK[j] - g[j])^2, j, 1, size)",
    vars=PROMPTS | PREDICTORS("g") | sizes("size"),
    assume=["size <= M"],
    proof=[
        f"{EACH} use lemma-8 with x = fK[j]; y = g[j]",
        f"{DIVERGENCE} >= sum(r[j]*2*(fK[j] - g[j])^2, j, 1, M)",
        "sum(r[j]*(fK[j] - g[j])^2, j, 1, M) >= sum(r[j]*(fK[j] - g[j])^2, j, 1, size)",
        "use theorem-4/step-65",
    ],
    title="(70) at the lengths that the loss sees",
    note="The prompts of length n are among those that the loss sees, and are listed first.",
)
