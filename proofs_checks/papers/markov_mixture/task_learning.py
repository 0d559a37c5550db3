"""Theorem 3: with many tasks the Bayes predictor nears the prompt's own frequencies.

Its threshold grows like 2^n. That comes from the proof and not from the problem, and the sharper
version here needs only (n + 1)^2.
"""

import math
from fractions import Fraction

import numpy as np
from numpy.random import Generator

from lemmacheck.numerics import sample_sequences, sample_tasks
from lemmacheck.proofs_checks import Comparison, Paper, assume, at_least
from lemmacheck.theory import TransitionCounts, marginal_likelihood, transition_counts

from .drawing import drawn_prompts
from .marginal_floor import use_of_floor
from .notation import (
    ALL_SEQUENCES,
    DELTA,
    MU,
    MU_MIN,
    NAME,
    PATIENT,
    all_sequences,
    balance,
    counts,
    inside,
    integers_from,
    log,
    non_degenerate,
    nonnegative,
    positive,
    real,
    rho_unif,
    unit,
)
from .pool import POOLED, errors, rarely_above
from .sampling import Floats, finite_prior, sampling_error, sampling_step
from .smoothing import frequency_of_one

section = Paper(NAME)

U = math.log(4 / DELTA)
GAMMA = {"gamma": "real (0, 1/2)"}
EQ_14 = "K >= 8*(n + 1)^2*2^(n - 1)/mu*u"  # u is log(4/delta)


def balanced_prompt(n: int) -> TransitionCounts:
    """0110 0110 ...: all four transitions about equally often."""
    return transition_counts(("0110" * n)[:n])


def learning_errors(prompt: TransitionCounts, K: int) -> Floats:
    frequency = frequency_of_one(prompt)
    return errors(prompt, K, [1 - frequency, frequency])


def smoothing_term(prompt: TransitionCounts) -> float:
    return float(1 / (balance(prompt) * (prompt.length - 1)))


@section.property(
    "theorem-3",
    title="Task learning",
    latex=r"|f_K - \hat P_{s_n, 1}| \le 8 \sqrt{\frac{\log(4/\delta)}{K \rho}} "
    r"+ \frac{1}{\gamma (n - 1)}",
    given={"sequence": drawn_prompts(3, 5)},
    trials=25,
    remark=POOLED,
    uses=["proposition-1", "lemma-5"],
    cost=2,
)
def _(sequence: TransitionCounts) -> Comparison:
    """Let the prompt spend a share of at least gamma in each state. If
    K >= 8 (n + 1)^2 2^(n - 1) log(4/delta)/mu, then with probability 1 - delta the Bayes predictor
    is within 8 sqrt(log(4/delta)/(K rho)) + 1/(gamma (n - 1)) of the empirical frequency."""
    assume(non_degenerate(sequence), "both states are left")
    n = sequence.length
    K = math.ceil(8 * (n + 1) ** 2 * 2 ** (n - 1) / MU * U)
    bound = sampling_error(U, K, float(rho_unif(sequence))) + smoothing_term(sequence)
    return rarely_above(learning_errors(sequence, K), bound, K)


@section.at_sizes("theorem-3", [{"n": n, "K": 1024} for n in (3, 8, 20, 128)], trivial=1)
def _(n: int, K: int) -> tuple[Comparison, float]:
    prompt = balanced_prompt(n)
    least = 8 * (n + 1) ** 2 * 2 ** (n - 1) * MU.denominator * log(4 / DELTA)
    bound = sampling_error(U, K, float(rho_unif(prompt))) + smoothing_term(prompt)
    return at_least(K, least, label="K"), bound


use_of_floor(
    section,
    "theorem-3/step-threshold",
    "K >= 32*u/rho",
    vars={"u": "real (1, oo)"} | integers_from(3, "n") | integers_from(1, "K"),
    assume=[EQ_14],
    title="(14) implies (47)",
)
sampling_step(section, "theorem-3/step-57", "(57): the sampling term")
section.claim(
    "theorem-3/step-visits",
    "min(c*(n - 1), (1 - c)*(n - 1)) >= gamma*(n - 1)",
    vars=unit("c") | GAMMA | integers_from(2, "n"),
    assume=["gamma <= c", "c <= 1 - gamma"],
    title="Both states are left often enough for Lemma 5",
)
section.claim(
    "theorem-3/step-58",
    "1/(gamma*(n - 1) + 2) <= 1/(gamma*(n - 1))",
    vars=GAMMA | integers_from(2, "n"),
    title="(58): the smoothing term",
)
section.claim(
    "theorem-3/step-triangle",
    "abs(fK - P) <= abs(fK - f) + abs(f - P) <= sampling + smoothing",
    vars=real("fK f P sampling smoothing"),
    assume=["abs(fK - f) <= sampling", "abs(f - P) <= smoothing"],
    title="(57) and (58) add up",
    timeout=PATIENT,
)
section.claim(
    "theorem-3/rate",
    "8*sqrt(log(4*K)/(K*rho)) <= 14*sqrt(log(K)/(K*rho))",
    vars=inside("rho") | integers_from(2, "K"),
    title="The remark's rate in K, at delta = 1/K",
)
section.claim(
    "theorem-3/rate-in-n",
    "1/(gamma*(n - 1)) <= (2/gamma)/n",
    vars=GAMMA | integers_from(2, "n"),
    title="The remark's rate in n",
)
section.claim(
    "theorem-3/never-applies",
    "8*(n + 1)^2*2^(n - 1)/mu*log(4/delta) > 1419",
    vars=MU_MIN | inside("delta") | integers_from(3, "n"),
    title="(14) excludes every K of the experiments",
    note="The experiments stop at K = 1024. No prompt of length 2 meets the hypothesis on gamma.",
    ours=True,
)


@section.measurement(
    "theorem-3/plateau",
    title="At a fixed K the error stops falling",
    coverage="8 families of 128 tasks, 400 prompts from unseen chains",
    note="Figure 3 is drawn against log(n)/n, which no theorem of the paper has. They have 1/n, "
    "and a term that does not fall with n.",
    ours=True,
)
def _(rng: Generator) -> Comparison:
    """With 128 tasks, the Bayes predictor's mean distance from the empirical frequency at n = 2048
    is more than half of that at n = 128, where a rate of log(n)/n would leave a tenth."""
    tokens = sample_sequences(sample_tasks(400, margin=0.01, seed=rng), 400, 2048, seed=rng)
    families = [sample_tasks(128, margin=0.01, seed=rng) for _ in range(8)]

    def mean_error(n: int) -> float:
        sample = list(filter(non_degenerate, map(transition_counts, tokens[:, :n])))
        frequencies = [float(frequency_of_one(prompt)) for prompt in sample]
        predictions = np.array([finite_prior(family, sample)[1][:, 1] for family in families])
        return float(abs(predictions - frequencies).mean())

    return at_least(mean_error(2048), mean_error(128) / 2)


def sharper_threshold(n: int) -> int:
    return math.ceil(8 * (n + 1) ** 2 * U)


def sharper_bound(prompt: TransitionCounts, K: int) -> float:
    return 4 * (prompt.length + 1) * math.sqrt(U / K) + smoothing_term(prompt)


@section.property(
    "theorem-3/sharper",
    title="Task learning from polynomially many tasks",
    latex=r"K \ge 8 (n+1)^2 \log\tfrac{4}{\delta} \implies |f_K - \hat P_{s_n, 1}| "
    r"\le 4 (n + 1) \sqrt{\frac{\log(4/\delta)}{K}} + \frac{1}{\gamma (n - 1)}",
    given={"sequence": drawn_prompts(3, 40)},
    trials=25,
    remark=POOLED,
    note="Divide every likelihood by its maximum L over (p, q) before applying Corollary 2. The "
    "predictor is unchanged, and the proof of Proposition 1 runs with rho/L in place of rho.",
    uses=["proposition-1", "lemma-5"],
    ours=True,
)
def _(sequence: TransitionCounts) -> Comparison:
    """If K >= 8 (n + 1)^2 log(4/delta), then with probability 1 - delta the Bayes predictor is
    within 4 (n + 1) sqrt(log(4/delta)/K) + 1/(gamma (n - 1)) of the empirical frequency."""
    assume(non_degenerate(sequence), "both states are left")
    K = sharper_threshold(sequence.length)
    return rarely_above(learning_errors(sequence, K), sharper_bound(sequence, K), K)


@section.at_sizes(
    "theorem-3/sharper", [{"n": 128, "K": K} for K in (1024, 600_000, 10**7)], trivial=1
)
def _(n: int, K: int) -> tuple[Comparison, float]:
    return at_least(K, sharper_threshold(n), label="K"), sharper_bound(balanced_prompt(n), K)


def ours(step: str, text: str, title: str, vars: dict[str, str], *assume: str) -> None:
    id = f"theorem-3/sharper/step-{step}"
    section.claim(id, text, vars=vars, assume=assume, title=title, ours=True, timeout=PATIENT)


ours(
    "rescale",
    "(A/L)/(rho/L) == A/rho",
    "Dividing by L leaves each predictor as it is",
    nonnegative("A") | positive("rho L"),
)
ours(
    "range",
    "0 <= (X/L*P)^2 <= X/L*P <= X/L <= 1",
    "The divided summands still lie in [0, 1]",
    nonnegative("X") | positive("L") | unit("P"),
    "X <= L",
)
ours(
    "maximum",
    "binomial(a + b, a)*p^a*(1 - p)^b <= 1",
    "A state's likelihood is at most one over a binomial coefficient",
    counts("a b") | inside("p"),
)
ours(
    "mean",
    "first/((N0 + 1)*C0*(N1 + 1)*C1)/L >= 1/((N0 + 1)*(N1 + 1)) >= 4/(N0 + N1 + 2)^2",
    "So rho/L is at least 4/(n + 1)^2",
    inside("first") | counts("N0 N1") | positive("C0 C1 L"),
    "L <= first/(C0*C1)",
)


@section.exhaustive(
    "theorem-3/sharper/step-ratio",
    title="The same, on real sequences",
    cases=all_sequences,
    coverage=ALL_SEQUENCES,
    proved_by=[
        "remark-1",
        *(f"lemma-4/step-{step}" for step in ["beta", "factorials"]),
        *(f"theorem-3/sharper/step-{step}" for step in ["maximum", "mean"]),
    ],
    ours=True,
    cost=2,
)
def _(sequence: TransitionCounts) -> Comparison:
    """A sequence's marginal likelihood is at least 4/(n + 1)^2 of its greatest likelihood."""
    peak = math.prod(Fraction(a**a * b**b, (a + b) ** (a + b)) for a, b in sequence.table)
    return at_least(marginal_likelihood(sequence) / peak, Fraction(4, (sequence.length + 1) ** 2))


SCALED = positive("r u") | integers_from(1, "n K")  # r is rho/L
ours(
    "threshold",
    "K >= 32*u/r",
    "The new threshold implies (47) for r = rho/L",
    SCALED,
    "r >= 4/(n + 1)^2",
    "K >= 8*(n + 1)^2*u",
)
ours(
    "bound",
    "8*sqrt(u/(K*r)) <= 4*(n + 1)*sqrt(u/K)",
    "(48) for r gives the new bound",
    SCALED,
    "r >= 4/(n + 1)^2",
)
