"""Theorem 3: with many tasks the Bayes predictor nears the prompt's own frequencies.

Its threshold grows like 2^n. That comes from the proof and not from the problem, and the sharper
version here needs only (n + 1)^2.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from flint import arb
from numpy.random import Generator

from lemmacheck.numerics import sample_sequences, sample_tasks
from lemmacheck.proofs_checks import Comparison, Paper, assume, at_least
from lemmacheck.theory import TransitionCounts, transition_counts

from ..claims import PATIENT, counts, inside, positive, random, real, sizes
from .bayes import UNIFORM
from .drawing import drawn_prompts
from .finite_prior import alike, drawn
from .marginal_floor import EQ_51, L_K, NAMES, OF_LENGTH_N, PROMPT, TASKS, use_of_floor
from .notation import (
    DELTA,
    EACH,
    MU,
    MU_MIN,
    NAME,
    balance,
    bayes,
    integers_from,
    log,
    non_degenerate,
    rho_unif,
    value,
)
from .pool import POOLED, within_the_bound
from .sampling import EQ_47, EQ_48, U, at_delta, finite_prior
from .smoothing import frequency_of_one

section = Paper(NAME)

GAMMA = {"gamma": "real (0, 1/2)"}
EQ_14, SMOOTHING = "8*(n + 1)^2*2^(n - 1)/mu*u", "1/(gamma*(n - 1))"
EQ_15 = f"{EQ_48} + {SMOOTHING}"
SETTING = TASKS | PROMPT | MU_MIN | GAMMA | integers_from(2, "n") | positive("rho")
ASSUMED = [
    *OF_LENGTH_N,
    "gamma <= (a + b)/(n - 1) <= 1 - gamma",
    *drawn("x[k]", "y[k]"),
    f"rho == {EQ_51}",
    f"{EACH} E({L_K}) == rho",
    f"{EACH} E({L_K}*x[k]) == rho*{UNIFORM}",
]
F_K = bayes(L_K, "x[k]")
# The prompt 010, under tasks that all give it the uniform prior's likelihood and prediction.
EXAMPLE = dict(zip("abcdn", "01103", strict=True)) | {"first": "1/2", "mu": "1/2", "rho": "1/8"}
EXAMPLE |= {"gamma": "1/3", "delta": "99/100"}


def joined(sampling: str, bound: str) -> list[str]:
    """The last lines of a proof: the smoothing bias joins the sampling error."""
    return [
        "use lemma-5 with c1 = gamma",
        "use theorem-3/step-58",
        f"use theorem-3/step-triangle with fK = {F_K}; f = {UNIFORM}; h = b/(a + b); "
        f"s = {at_delta(sampling)}; B = {at_delta(bound)}",
    ]


section.claim(
    "theorem-3",
    f"P(abs({F_K} - b/(a + b)) <= {at_delta(EQ_15)}) >= 1 - delta",
    vars=SETTING,
    assume=[*ASSUMED, f"K >= {at_delta(EQ_14)}"],
    proof=[
        "use lemma-4/corrected",
        f"use theorem-3/step-threshold/corrected with u = {U}",
        f"use proposition-1 with L[k] = {L_K}; G = x; A = rho*{UNIFORM}",
        *joined(EQ_48, EQ_15),
    ],
    example=EXAMPLE | alike(1430, x="2/3", y="5/8"),
    title="Task learning",
    latex=r"|f_K - \hat P_{s_n, 1}| \le 8 \sqrt{\frac{\log(4/\delta)}{K \rho}} "
    r"+ \frac{1}{\gamma (n - 1)}",
    note=f"{NAMES} The first of these states is its last, after which task k gives a 1 the chance "
    "x[k]. That the tasks are uniform is used only through two means, which are Beta integrals.",
    cost=3,
)


def at_prompt(prompt: TransitionCounts) -> dict[str, Any]:
    """What the formulas need to know of a prompt, in the experiments' setting."""
    at = {"n": prompt.length, "rho": rho_unif(prompt), "gamma": balance(prompt)}
    return at | {"mu": MU, "u": log(4 / DELTA)}


def at_size(least: str, bound: str) -> Callable[[int, int], tuple[Comparison, arb]]:
    def ask(n: int, K: int) -> tuple[Comparison, arb]:
        at = at_prompt(transition_counts(("0110" * n)[:n]))  # all four transitions about as often
        return at_least(K, value(least, **at), label="K"), value(bound, **at, K=K)

    return ask


section.at_sizes("theorem-3", [{"n": n, "K": 1024} for n in (3, 8, 20, 128)], trivial=1)(
    at_size(EQ_14, EQ_15)
)


@section.property(
    "theorem-3/drawn",
    given={"sequence": drawn_prompts(3)},
    examples=[{"sequence": transition_counts("0110" * 32)}],
    trials=25,
    **POOLED,
)
def _(sequence: TransitionCounts) -> Comparison:
    """The Bayes predictor of a random family is within the bound (15) of the frequency."""
    assume(non_degenerate(sequence), "both states are left")
    at, frequency = at_prompt(sequence), frequency_of_one(sequence)
    return within_the_bound(sequence, [1 - frequency, frequency], at["u"], value(SMOOTHING, **at))


use_of_floor(
    section,
    "theorem-3/step-threshold",
    f"K >= {EQ_47}",
    vars={"u": "real (1, oo)"} | integers_from(2, "n") | sizes("K"),
    assume=[f"K >= {EQ_14}"],
    title="(14) implies (47)",
)
section.claim(
    "theorem-3/step-58",
    f"1/(gamma*(n - 1) + 2) <= {SMOOTHING}",
    vars=GAMMA | integers_from(2, "n"),
    title="(58): the smoothing term",
)
section.claim(
    "theorem-3/step-sum",
    "abs(fK - h) <= abs(fK - f) + abs(f - h)",
    vars=real("fK f h"),
    title="The triangle inequality",
)
section.claim(
    "theorem-3/step-triangle",
    "P(abs(fK - f) <= s) <= P(abs(fK - h) <= B)",
    vars=random("fK") | real("f h s B"),
    assume=["s + abs(f - h) <= B"],
    proof=[
        "use theorem-3/step-sum",
        "indicator(abs(fK - f) <= s) <= indicator(abs(fK - h) <= B)",
    ],
    title="(57) and (58) add up",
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
    f"{at_delta(EQ_14)} > 1419",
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


FEWER, SHARPER = "8*(n + 1)^2*u", "4*(n + 1)*sqrt(u/K)"
SCALE, R = "binomial(a + b, a)*binomial(c + d, c)/first", "(1/((a + b + 1)*(c + d + 1)))"
section.claim(
    "theorem-3/sharper",
    f"P(abs({F_K} - b/(a + b)) <= {at_delta(SHARPER)} + {SMOOTHING}) >= 1 - delta",
    vars=SETTING,
    assume=[*ASSUMED, f"K >= {at_delta(FEWER)}"],
    proof=[
        f"{EACH} use theorem-3/sharper/step-maximum with x = x[k]; y = y[k]",
        f"use theorem-3/sharper/step-mean with u = {U}",
        f"use proposition-1 with L[k] = {SCALE}*{L_K}; G = x; A = {R}*{UNIFORM}; rho = {R}",
        *joined(EQ_48.replace("rho", R), f"{SHARPER} + {SMOOTHING}"),
    ],
    example=EXAMPLE | alike(180, x="2/3", y="5/8"),
    title="Task learning from polynomially many tasks",
    latex=r"K \ge 8 (n+1)^2 \log\tfrac{4}{\delta} \implies |f_K - \hat P_{s_n, 1}| "
    r"\le 4 (n + 1) \sqrt{\frac{\log(4/\delta)}{K}} + \frac{1}{\gamma (n - 1)}",
    note="Multiplying every likelihood by one number leaves the predictor as it is. So Proposition "
    "1 applies to likelihoods whose mean is of order 1/n^2, and not 2^-n.",
    ours=True,
    cost=3,
)
section.at_sizes(
    "theorem-3/sharper", [{"n": 128, "K": K} for K in (1024, 600_000, 10**7)], trivial=1
)(at_size(FEWER, f"{SHARPER} + {SMOOTHING}"))
section.claim(
    "theorem-3/sharper/step-coin",
    "0 < binomial(a + b, a)*(1 - x)^a*x^b <= 1",
    vars=counts("a b") | inside("x"),
    title="A state's likelihood is at most one over a binomial coefficient",
    ours=True,
    timeout=PATIENT,
)
section.claim(
    "theorem-3/sharper/step-maximum",
    f"0 < {SCALE}*{L_K.replace('[k]', '')} <= 1",
    vars=PROMPT | inside("x y"),
    proof=[
        "use theorem-3/sharper/step-coin",
        "use theorem-3/sharper/step-coin with a = c; b = d; x = y",
    ],
    title="So the scaled likelihoods are still at most 1",
    ours=True,
)
section.claim(
    "theorem-3/sharper/step-mean",
    f"{SCALE}*{EQ_51} == {R} and K >= {EQ_47.replace('rho', R)} "
    f"and {EQ_48.replace('rho', R)} <= {SHARPER}",
    vars=PROMPT | positive("u") | sizes("n K"),
    assume=[OF_LENGTH_N[0], f"K >= {FEWER}"],
    title="Their mean is at least 4/(n + 1)^2, which gives (47) and the new bound",
    ours=True,
    timeout=PATIENT,
)
