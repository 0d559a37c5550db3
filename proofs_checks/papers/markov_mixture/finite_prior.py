"""Proposition 1: with many tasks, the finite prior's predictor nears the uniform prior's."""

from typing import Any

from lemmacheck.proofs_checks import Comparison, Paper, at_least
from lemmacheck.theory import TransitionCounts, add_one_predictor, transition_counts

from ..claims import (
    PATIENT,
    inside,
    nonnegative,
    positive,
    random,
    random_sequences,
    real,
    sizes,
    unit,
)
from .concentration import IN_UNIT, MEAN, deviation
from .drawing import drawn_prompts
from .notation import DELTA, EACH, NAME, bayes, log, rho_unif, total, value
from .pool import POOLED, RATE, falls_like_a_root, within_the_bound
from .sampling import EQ_47, EQ_48, U, at_delta

section = Paper(NAME)

SIZES, B_K = positive("u rho") | sizes("K"), deviation("rho")
FAMILY = {"task": "sequence of random opaque"} | sizes("K") | inside("delta")
LIKELY = [f"{EACH} 0 < L[k] <= 1", f"{EACH} E(L[k]) == rho"]


def drawn(*terms: str) -> list[str]:
    """The tasks are drawn independently, and each of these terms depends on its own task alone."""
    return ["independent(task[1..K])", *(f"{EACH} known({term} | task[k])" for term in terms)]


def alike(K: int, **values: str) -> dict[str, Any]:
    """Part of an example: K tasks that are all the same, and these values for each."""
    entries = {"task": "a", **values}.items()
    return {"K": str(K)} | {name: {str(k + 1): [x] for k in range(K)} for name, x in entries}


section.claim(
    "proposition-1",
    f"P(abs({bayes()} - A/rho) <= {at_delta(EQ_48)}) >= 1 - delta",
    vars=FAMILY | random_sequences("L G") | real("A") | positive("rho"),
    assume=[
        *drawn("L[k]", "G[k]"),
        *LIKELY,
        f"{EACH} 0 <= G[k] <= 1",
        f"{EACH} E(L[k]*G[k]) == A",
        f"K >= {at_delta(EQ_47)}",
    ],
    proof=[
        "0 <= G[1] <= 1 and L[1] > 0 and A == E(L[1]*G[1]) <= E(L[1]) == rho",
        f"use proposition-1/step-49 with X[k] = L[k]; m = rho; u = {U}",
        f"use proposition-1/step-49 with X[k] = L[k]*G[k]; m = A; u = {U}",
        f"use proposition-1/step-ratio with W = {total('L[k]')}; V = {total('L[k]*G[k]')}",
        f"use proposition-1/step-eight with u = {U}",
        f"use proposition-1/step-union with error = abs({bayes()} - A/rho); "
        f"x = abs({total('L[k]')}/K - rho); y = abs({total('L[k]*G[k]')}/K - A); "
        f"b = {deviation('rho', U)}; bias = 0; B = {at_delta(EQ_48)}",
    ],
    example=alike(45, L="1", G="1/2") | {"A": "1/2", "rho": "1", "delta": "99/100"},
    title="From the finite prior to the uniform one",
    latex=r"|f_K - f_{\mathrm{unif}}| \le 8 \sqrt{\frac{\log(4/\delta)}{K \rho}}",
    uses=["lemma-1", "lemma-2"],
    note="Task k gives the prompt the likelihood L[k], and a 1 the chance G[k]. By Lemmas 1 and 2 "
    "the two fractions are the two predictors. The prior may be any, and so the uniform one.",
)


@section.at_sizes(
    "proposition-1", [{"sequence": "0110", "K": K} for K in (1024, 3366, 14_000)], trivial=1
)
def _(sequence: str, K: int) -> tuple[Comparison, Any]:
    at = {"u": log(4 / DELTA), "rho": rho_unif(transition_counts(sequence)), "K": K}
    return at_least(K, value(EQ_47, **at), label="K"), value(EQ_48, **at)


@section.property("proposition-1/drawn", given={"sequence": drawn_prompts(1)}, trials=25, **POOLED)
def _(sequence: TransitionCounts) -> Comparison:
    """The Bayes predictor of a random family is within the bound (48) of the add-one rule."""
    return within_the_bound(sequence, add_one_predictor(sequence), log(4 / DELTA))


section.property(
    "proposition-1/rate",
    given={"sequence": drawn_prompts(1)},
    examples=[{"sequence": transition_counts(text)} for text in ("00", "0110" * 32)],
    trials=25,
    **RATE,
)(falls_like_a_root)
section.claim(
    "proposition-1/step-49",
    f"P(abs({MEAN} - m) >= {B_K}) <= 2*exp(-u)",
    vars=SIZES | random_sequences("X") | real("m"),
    assume=[*IN_UNIT, "m <= rho"],
    proof=[
        f"{EACH} X[k]^2 <= X[k] and E(X[k]^2) <= m and Var(X[k]) <= rho",
        "use corollary-2 with v = rho",
    ],
    title="(49): each sample mean is near its expectation",
)
section.claim(
    "proposition-1/step-ratio",
    "abs(V/W - A/rho) <= (abs(W/K - rho) + abs(V/K - A))/rho",
    vars=positive("W rho") | real("V A") | sizes("K"),
    assume=["0 <= V <= W"],
    proof=[
        "use proposition-1/step-apart with f = V/W; x = W/K - rho; y = V/K - A",
    ],
    title="So their ratio is near that of the expectations",
    note="This needs no floor under the denominator, and gives 2b/rho for the paper's 4b/rho.",
)
section.claim(
    "proposition-1/step-apart",
    "abs(y - f*x) <= abs(x) + abs(y)",
    vars=real("x y") | unit("f"),
    proof=["-abs(x) <= f*x <= abs(x)"],
    title="The triangle inequality, for a prediction f",
)
section.claim(
    "proposition-1/step-union",
    "P(error <= B) >= 1 - P(x >= b) - P(y >= b)",
    vars=random("error x y") | real("b bias B") | positive("rho"),
    assume=["error <= (x + y)/rho + bias", "2*b/rho + bias <= B"],
    proof=["indicator(error <= B) >= 1 - indicator(x >= b) - indicator(y >= b)"],
    title="The union bound",
)
section.claim(
    "proposition-1/step-50",
    f"sqrt(2*rho*u/K) <= rho/4 and 2*u/(3*K) <= rho/48 and rho - {B_K} >= rho/2",
    vars=SIZES,
    assume=[f"K >= {EQ_47}"],
    title="(50): the denominator is at least rho/2",
)
section.claim(
    "proposition-1/step-four",
    "abs(AK/rhoK - A/rho) <= abs(AK - A)/rhoK + A*abs(rhoK - rho)/(rho*rhoK) "
    "and b/rhoK + A*b/(rho*rhoK) <= 4*b/rho",
    vars=positive("rho rhoK") | nonnegative("A AK b"),
    assume=["A <= rho", "rhoK >= rho/2"],
    title="The paper's way: deviations of at most b move the ratio by at most 4b/rho",
    timeout=PATIENT,
)
section.claim(
    "proposition-1/step-eight",
    f"2*{B_K}/rho <= 4*{B_K}/rho <= {EQ_48}",
    vars=SIZES,
    assume=[f"K >= {EQ_47}"],
    title="The constant 8",
)
section.claim(
    "proposition-1/sharper",
    f"2*{B_K}/rho <= 3.07*sqrt(u/(K*rho))",
    vars=SIZES,
    assume=[f"K >= {EQ_47}"],
    title="With 2b/rho, the constant 8 can be 3.07",
    ours=True,
)
section.claim(
    "proposition-1/vacuous-at-threshold",
    f"{EQ_48} >= 1",
    vars=SIZES,
    assume=["K <= 64*u/rho"],
    title="The bound says nothing below twice the threshold (47)",
    ours=True,
)
