"""The rest of Theorem 4's proof: from a small excess loss to a small error on one prompt.

The names are those of `losses`. C is (n + 1)^2 (T - T0)/mu, the factor in (72) to (74).
"""

import math
from fractions import Fraction

from flint import arb
from numpy.random import Generator

from lemmacheck.numerics import count_classes
from lemmacheck.proofs_checks import Comparison, Paper, assume, at_most
from lemmacheck.theory import MarkovTasks, TransitionCounts

from ..claims import inside, nonnegative, positive, real, sizes
from .losses import (
    LENGTHS,
    PREDICTORS,
    PROMPTS,
    RHO_T,
    Predictor,
    draw,
    eq_68,
    excess,
    excess_text,
    f_finite,
    f_unif,
    rho_floor,
    union_log,
)
from .notation import (
    GRID,
    MU,
    MU_MIN,
    NAME,
    ball,
    integers_from,
    non_degenerate,
    prompts,
    rho_finite,
)
from .smoothing import frequency_of_one

section = Paper(NAME)

section.claim(
    "theorem-4/step-71",
    f"2*(n + 1)^2*2^(n - 1)/mu <= 2*T^2*2^(T - 2)/mu == 8/{RHO_T}",
    vars=MU_MIN | LENGTHS,
    assume=["n <= T - 1"],
    title="(71): one threshold for both events",
)
C = "((n + 1)^2*span/mu)"
FLOORED = PROMPTS | MU_MIN | sizes("n size") | positive("D")
ON_EVENT = ["2^(n - 1) <= size <= M", "forall j in 1..size: r[j] >= 2*mu/((n + 1)^2*2^(n - 1))"]
SQUARES = "sum((fK[j] - g[j])^2, j, 1, size)"
section.claim(
    "theorem-4/step-72",
    f"{SQUARES} <= size*{C}*D/4",
    vars=FLOORED | PREDICTORS("g"),
    assume=[*ON_EVENT, f"{excess_text('g')} <= D"],
    proof=[
        "sum(r[j]*(fK[j] - g[j])^2, j, 1, size) "
        ">= sum(2*mu/((n + 1)^2*2^(n - 1))*(fK[j] - g[j])^2, j, 1, size)",
        "use theorem-4/step-70/corrected",
        "sum(r[j]*(fK[j] - g[j])^2, j, 1, size) <= D*span/2",
        f"{SQUARES} <= 2^(n - 1)*{C}*D/4",
    ],
    title="(72) and (73): the mean squared error on the non-degenerate prompts",
    uses=["lemma-6"],
)


def errors(n: int, g: Predictor, h: Predictor) -> list[tuple[Fraction, TransitionCounts]]:
    """|g - h| on every non-degenerate prompt of length n, in rising order."""
    listed = (s for s, size in count_classes(n) if non_degenerate(s) for _ in range(size))
    return sorted(((abs(g(s) - h(s)), s) for s in listed), key=lambda pair: pair[0])


def floor_holds(tasks: MarkovTasks, n: int) -> bool:
    """The event of Lemma 4(ii), with the proof's constant."""
    return all(rho_finite(tasks, s) >= 2 * MU / ((n + 1) ** 2 * 2 ** (n - 1)) for s in prompts([n]))


section.claim(
    "theorem-4/step-markov",
    "Z*indicator(abs(g - f) > sqrt(Z)) <= 2*(fK - g)^2 + 2*(fK - f)^2",
    vars=real("g f fK") | positive("Z"),
    proof=["Z*indicator(abs(g - f) > sqrt(Z)) <= (g - f)^2 <= 2*(fK - g)^2 + 2*(fK - f)^2"],
    title="Markov's inequality on one prompt, where the squared error splits in two",
)

ALPHA, GAMMA = Fraction(1, 2), Fraction(49, 100)
CASES = [
    {"tasks": GRID, "K": K, "T": n + 1, "T0": n, "n": n, "alpha": ALPHA}
    for n, K in [(3, 20_000), (3, 100_000), (5, 1_000_000)]
]
COVERAGE = "four tasks repeated up to K, with f_K as the trained predictor, at n = 3 and 5"
WITNESS = (
    "The four tasks are repeated up to K, which meets (71) and both events with delta = 1/20. The "
    "trained predictor is f_K. A share of more than alpha of the prompts has at least this error."
)


def typical_error(
    tasks: MarkovTasks, K: int, T: int, T0: int, n: int, alpha: Fraction, target: Predictor
) -> tuple[Fraction, TransitionCounts]:
    """The least bound on |f_K - target| that holds with probability 1 - alpha, and its prompt.

    The family must meet (71), and lie in the two events on which the proof works.
    """
    f_K, seen = f_finite(tasks), list(prompts(range(T0, T)))
    ratio = union_log(T, T0) / ball(K * rho_floor(T))
    assume(32 * ratio < 1, "(71)")
    assume(all(ball(abs(f_K(s) - f_unif(s))) < 8 * ratio.sqrt() for s in seen), "the event (63)")
    assume(floor_holds(tasks, n), "the event of Lemma 4(ii)")
    rising = errors(n, f_K, target)
    return rising[math.ceil((1 - alpha) * len(rising)) - 1]


def factor(T: int, T0: int, n: int, alpha: Fraction) -> arb:
    return ball((n + 1) ** 2 * (T - T0) / (alpha * MU))


def smoothing(n: int) -> arb:
    assume(n == 3, "every non-degenerate prompt spends a share of 0.49 in each state")
    return ball(1 / (GAMMA * (n - 1) + 2))


@section.exhaustive(
    "eq-74",
    title="The error on one prompt, as the scan shows it",
    latex=r"|f_{\theta^*} - f_{\mathrm{unif}}| \le "
    r"\sqrt{\frac{(n + 1)^2 (T - \hat T)}{\alpha \mu_{\min}}}\; \Delta_K",
    printed="in the scan the square root ends before Delta_K",
    correction="the root must cover Delta_K, as it does in the rate that the proof ends with",
    cases=CASES,
    coverage=COVERAGE,
    expect="refuted",
    origin="transcription",
    note=WITNESS,
)
def _(tasks: MarkovTasks, K: int, T: int, T0: int, n: int, alpha: Fraction) -> Comparison:
    """With probability 1 - alpha over the prompt, the trained predictor is within
    sqrt((n + 1)^2 (T - T0)/(alpha mu)) Delta_K of the add-one rule."""
    error, prompt = typical_error(tasks, K, T, T0, n, alpha, f_unif)
    bound = factor(T, T0, n, alpha).sqrt() * excess(tasks, f_unif, T0, T)
    return at_most(error, bound, at={"sequence": prompt}, names=("error", "bound"))


FAR = f"indicator(abs(g[j] - f[j]) > sqrt({C}*D/alpha))"
section.claim(
    "eq-74/corrected",
    f"sum({FAR}, j, 1, size)/size <= alpha",
    vars=FLOORED | PREDICTORS("f g") | inside("alpha"),
    assume=[*ON_EVENT, f"{excess_text('g')} <= {excess_text('f')} <= D"],
    proof=[
        "use theorem-4/step-72",
        "use theorem-4/step-72 with g = f",
        "forall j in 1..size: use theorem-4/step-markov with g = g[j]; f = f[j]; fK = fK[j]; "
        f"Z = {C}*D/alpha",
        f"sum({C}*D/alpha*{FAR}, j, 1, size) "
        "<= sum(2*(fK[j] - g[j])^2 + 2*(fK[j] - f[j])^2, j, 1, size)",
    ],
    title="With Delta_K inside the root",
    latex=r"|f_{\theta^*} - f_{\mathrm{unif}}| \le "
    r"\sqrt{\frac{(n + 1)^2 (T - \hat T)\, \Delta_K}{\alpha \mu_{\min}}}",
    note="The first `size` prompts are the non-degenerate ones of length n, on the event of Lemma "
    "4(ii). The trained predictor g has at most the loss of the add-one rule f, and D >= Delta_K.",
)


@section.probability(
    "eq-74/sampled",
    title="On random families",
    delta=Fraction(1, 9),  # just above 1/log K + 1/K
    trials=50,
    coverage="T = 4, T0 = n = 3 and K = 20,000, with f_K as the trained predictor",
    expect="failed",
    origin="transcription",
    weight=1,
)
def _(rng: Generator) -> Comparison:
    """Equation 74 holds with alpha = 1/log K on a random family and prompt."""
    n, K = 3, 20_000
    drawn = draw(K, rng)
    bound = math.sqrt((n + 1) ** 2 * math.log(K) / MU) * drawn.Delta_K
    return at_most(abs(drawn.f_K - float(f_unif(drawn.prompt))), bound)


ROOTS = nonnegative("x D") | positive("C") | inside("alpha")
section.claim(
    "theorem-4/step-74",
    "x <= sqrt(C/alpha)*D",
    vars=ROOTS,
    assume=["x^2 <= C/alpha*D"],
    title="(74): the root of Markov's bound",
    uses=["eq-74"],
    expect="refuted",
    origin="transcription",
    weight=1,
    correction="D belongs inside the root",
)
section.claim(
    "theorem-4/step-74/corrected",
    "x <= sqrt(C/alpha*D)",
    vars=ROOTS,
    assume=["x^2 <= C/alpha*D"],
    title="With D inside the root",
)


@section.exhaustive(
    "theorem-4/step-triangle",
    title="(74) and (75) added",
    weight=1,
    printed="in the scan the square root ends before Delta_K, as in (74)",
    correction="Delta_K belongs inside the root",
    cases=CASES,
    coverage=COVERAGE,
    expect="refuted",
    origin="transcription",
    note=WITNESS,
)
def _(tasks: MarkovTasks, K: int, T: int, T0: int, n: int, alpha: Fraction) -> Comparison:
    """With probability 1 - alpha over the prompt, the trained predictor is within
    sqrt(C/alpha) Delta_K + 1/(gamma (n - 1) + 2) of the empirical frequency."""
    error, prompt = typical_error(tasks, K, T, T0, n, alpha, frequency_of_one)
    bound = factor(T, T0, n, alpha).sqrt() * excess(tasks, f_unif, T0, T) + smoothing(n)
    return at_most(error, bound, at={"sequence": prompt, "gamma": GAMMA}, names=("error", "bound"))


section.claim(
    "theorem-4/step-triangle/corrected",
    "abs(g - P) <= sqrt(C/alpha*D) + smoothing",
    vars=real("g f P smoothing") | nonnegative("D") | positive("C") | inside("alpha"),
    assume=["abs(g - f) <= sqrt(C/alpha*D)", "abs(f - P) <= smoothing"],
    proof=["use theorem-3/step-sum with fK = g; h = P"],
    title="With Delta_K inside the root",
)


@section.exhaustive(
    "theorem-4/step-explicit",
    title="The explicit bound, with (68) substituted",
    weight=1,
    printed="in the scan the square root ends before 1/K",
    correction="1/K belongs inside the root; the rate in the next display is right",
    cases=CASES,
    coverage=COVERAGE,
    expect="refuted",
    origin="transcription",
    note=WITNESS,
)
def _(tasks: MarkovTasks, K: int, T: int, T0: int, n: int, alpha: Fraction) -> Comparison:
    """On both events, with probability 1 - alpha over the prompt, the trained predictor is within
    sqrt(64 C (T + 1)^2 log(4M/delta)/(alpha T rhoT))/K + 1/(gamma (n - 1) + 2) of the empirical
    frequency."""
    error, prompt = typical_error(tasks, K, T, T0, n, alpha, frequency_of_one)
    bound = (factor(T, T0, n, alpha) * eq_68(T, T0)).sqrt() / K + smoothing(n)
    return at_most(error, bound, at={"sequence": prompt, "gamma": GAMMA}, names=("error", "bound"))


section.claim(
    "theorem-4/step-explicit/corrected",
    "sqrt(C/alpha*D) <= sqrt(64*C*(T + 1)^2*u/(alpha*T*rhoT*K))",
    vars=positive("C u rhoT") | nonnegative("D") | inside("alpha") | integers_from(1, "T K"),
    assume=["D <= 64*(T + 1)^2*u/(T*rhoT*K)"],
    title="With 1/K inside the root",
)
