"""Theorem 4 and the first two parts of its proof, in the names of `losses`."""

import math
from collections.abc import Iterator
from fractions import Fraction

from flint import arb
from numpy.random import Generator

from lemmacheck.numerics import count_classes
from lemmacheck.proofs_checks import Comparison, Paper, at_least, at_most, equal, strategies
from lemmacheck.theory import MarkovTasks

from ..claims import counts, inside, nonnegative, positive, real, unit
from .losses import (
    LENGTHS,
    RHO_T,
    contrary_at,
    draw,
    eq_68,
    excess,
    explicit_bound,
    f_finite,
    f_unif,
    pinsker_term,
)
from .marginal_floor import FLOOR, use_of_floor
from .notation import (
    DELTA,
    GRID,
    MU,
    MU_MIN,
    NAME,
    ball,
    integers_from,
    kl_text,
    log,
    loss,
    loss_text,
    rho_finite,
)
from .sampling import BLIND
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
    "the steps T0 is the warm-up length, D is Delta_K, and rhoT is the floor under rho.",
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
section.claim(
    "theorem-4/step-rho-t",
    f"{FLOOR} >= {RHO_T}",
    vars=MU_MIN | LENGTHS,
    assume=["n <= T - 1"],
    title="The floor is lowest at the longest prompts",
)
UNIFORM = positive("rho rhoT u") | integers_from(1, "K")
section.claim(
    "theorem-4/step-share",
    "log(4/(delta/M)) == log(4*M/delta)",
    vars=inside("delta") | integers_from(1, "M"),
    title="Each prompt takes a failure probability of delta/M",
)
section.claim(
    "theorem-4/step-threshold",
    "K >= 32*u/rho",
    vars=UNIFORM,
    assume=["rho >= rhoT", "K >= 32*u/rhoT"],
    title="Proposition 1 applies to every prompt, with u = log(4M/delta)",
)
section.claim(
    "theorem-4/step-63",
    "8*sqrt(u/(K*rho)) <= 8*sqrt(u/(K*rhoT))",
    vars=UNIFORM,
    assume=["rho >= rhoT"],
    title="(63): one bound for every prompt",
)
section.claim(
    "theorem-4/step-divergence",
    f"{loss_text('f', 'g')} - {loss_text('f', 'f')} == {kl_text('f', 'g')}",
    vars=inside("f g"),
    title="On one prompt the excess loss is a divergence",
)


@section.property(
    "theorem-4/step-65",
    title="(65) and (66): the excess loss is a weighted divergence",
    given={"tasks": strategies.task_families(), "guess": strategies.probabilities()},
    trials=15,
    remark="the add-one rule and constant predictors, with T0 = 2 and T = 5",
    proved_by=["lemma-1", "theorem-4/step-divergence"],
    cites=["linearity of expectation"],
)
def _(tasks: MarkovTasks, guess: Fraction) -> Iterator[Comparison]:
    """A predictor's loss exceeds the Bayes predictor's by the mean over lengths of the divergence
    between the two, weighted by each prompt's probability."""
    T0, T, f_K = 2, 5, f_finite(tasks)
    for g in (f_unif, lambda _: guess):
        divergences = (
            ball(size * rho_finite(tasks, s)) * (loss(f_K(s), g(s)) - loss(f_K(s), f_K(s)))
            for m in range(T0, T)
            for s, size in count_classes(m)
        )
        yield equal(excess(tasks, g, T0, T), sum(divergences) / (T - T0), tolerance=1e-14)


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
    "theorem-4/step-divergence-bound",
    "(a - b)^2/(b*(1 - b)) <= (T + 1)^2*alphaK^2/T",
    vars=unit("a") | inside("b") | nonnegative("alphaK") | integers_from(2, "T"),
    assume=["abs(a - b) <= alphaK", "1/(T + 1) <= b", "b <= 1 - 1/(T + 1)"],
    title="Each divergence is small",
)


@section.property(
    "theorem-4/step-mass",
    title="The weights at each length sum to 1",
    given={"tasks": strategies.task_families()},
    trials=20,
    remark="lengths to 8",
    proved_by=["theorem-4/step-split"],
    cites=["induction on the length", "linearity of expectation"],
)
def _(tasks: MarkovTasks) -> Iterator[Comparison]:
    """The probabilities rho_K of all sequences of one length sum to 1."""
    for m in range(1, 9):
        yield equal(
            sum(size * rho_finite(tasks, s) for s, size in count_classes(m)), 1, at={"m": m}
        )


section.claim(
    "theorem-4/step-split",
    "x*((1 - s)*(1 - p) + s*q) + x*((1 - s)*p + s*(1 - q)) == x",
    vars=unit("x") | inside("p q") | {"s": "int [0, 1]"},
    title="A prompt that ends in s shares its probability x between its two continuations",
)
section.claim(
    "theorem-4/step-average",
    "total + rho*x <= (mass + rho)*c",
    vars=nonnegative("total mass rho x c"),
    assume=["total <= mass*c", "x <= c"],
    title="A weighted mean of terms below c is below c: the induction step",
)
section.claim(
    "theorem-4/step-68",
    "(T + 1)^2*(8*sqrt(u/(K*rhoT)))^2/T == 64*(T + 1)^2*u/(T*rhoT*K)",
    vars=positive("u rhoT") | integers_from(1, "K T"),
    title="(68): the bound on Delta_K",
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
section.claim(
    "theorem-4/step-69",
    "trained - bayes <= uniform - bayes",
    vars=real("trained bayes uniform"),
    assume=["trained <= uniform"],
    title="(69): the minimiser's excess loss is at most Delta_K",
)


def lengths_with(inside_range: bool) -> Iterator[dict[str, object]]:
    for T in range(4, 7):
        for T0 in range(1, T):
            lengths = range(T0, T) if inside_range else range(3, T)
            yield from ({"tasks": GRID, "T": T, "T0": T0, "n": n} for n in lengths)


@section.exhaustive(
    "theorem-4/step-70",
    title="(70) at any length",
    cases=lambda: lengths_with(inside_range=False),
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


@section.exhaustive(
    "theorem-4/step-70/corrected",
    title="(70) at the lengths that the loss sees",
    cases=lambda: lengths_with(inside_range=True),
    coverage="four tasks, T up to 6, and two predictors",
    proved_by=["theorem-4/step-65", "lemma-8"],
    cites=["a sum of non-negative terms is at least any part of it"],
)
def _(tasks: MarkovTasks, T: int, T0: int, n: int) -> Iterator[Comparison]:
    """For T0 <= n <= T - 1, a predictor's excess loss is at least 2/(T - T0) times its mean squared
    distance from the Bayes predictor on prompts of length n."""
    for g in (f_unif, contrary_at(n)):
        yield at_least(excess(tasks, g, T0, T), pinsker_term(tasks, g, T0, T, n))
