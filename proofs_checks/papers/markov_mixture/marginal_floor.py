"""Lemma 4: lower bounds on the marginal likelihood.

The scan has (n + 1) 2^(2n - 1) where the proof derives (n + 1)^2 2^(n - 1). That only weakens
it, so no search finds a counterexample. The fault shows where the lemma is used.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from lemmacheck.proofs_checks import Comparison, Paper, at_least, at_most

from ..claims import (
    PATIENT,
    counts,
    inside,
    nonnegative,
    positive,
    random_sequences,
    ranging_over,
    real,
    sizes,
)
from .concentration import IN_UNIT, MEAN
from .finite_prior import FAMILY, alike, drawn
from .notation import EACH, MU, MU_MIN, NAME, integers_from, prompts, rho_unif, total, value

section = Paper(NAME)

PRINTED_FLOOR = "4*mu/((n + 1)*2^(2*n - 1))"
FLOOR = "4*mu/((n + 1)^2*2^(n - 1))"
LENGTH = MU_MIN | integers_from(1, "n")
MISPRINT = "in the scan (53) divides by (n + 1) 2^(2n - 1), which weakens it by 2^n/(n + 1)"
REPAIR = "(53) to (55) should have (n + 1)^2 2^(n - 1), as their proof derives"

# A prompt starts with chance `first`. Out of one state it goes a times to 0 and b times to 1, and
# out of the other c and d times. A task gives a 1 the chances x and y after these states.
PROMPT = counts("a b c d") | inside("first")
OF_LENGTH_N = ["a + b + c + d == n - 1", "first >= mu"]
L_K = "first*(1 - x[k])^a*x[k]^b*(1 - y[k])^c*y[k]^d"
EQ_51 = "first*beta(b + 1, a + 1)*beta(d + 1, c + 1)"
TASKS = FAMILY | ranging_over("sequence of random real (0, 1)")("x y")
NAMES = (
    "Out of one state the prompt goes a times to 0 and b times to 1, and out of the other c and d "
    "times; it starts with chance `first`."
)

section.parts(
    "lemma-4",
    title="A floor under the marginal likelihood",
    latex=r"\rho_{\mathrm{unif}}(s_{1:n}) \ge \frac{4 \mu_{\min}}{(n + 1)\, 2^{2n - 1}}",
    origin="transcription",
    printed=MISPRINT,
    correction=REPAIR,
)
section.claim(
    "lemma-4/corrected",
    f"{EQ_51} >= {FLOOR}",
    vars=PROMPT | LENGTH,
    assume=OF_LENGTH_N,
    proof=[
        "use lemma-4/step-binomial",
        "use lemma-4/step-binomial with a = c; b = d",
        "use lemma-4/step-product with N0 = a + b; N1 = c + d; B0 = beta(b + 1, a + 1); "
        "B1 = beta(d + 1, c + 1)",
    ],
    title="The floor that the proof derives",
    latex=r"\rho_{\mathrm{unif}}(s_{1:n}) \ge \frac{4 \mu_{\min}}{(n + 1)^2\, 2^{n - 1}}",
    uses=["remark-1", "lemma-4/step-beta"],
    note=f"The left side is (51). {NAMES}",
)
section.claim(
    "lemma-4/part-i",
    f"{EQ_51} >= {PRINTED_FLOOR}",
    vars=PROMPT | LENGTH,
    assume=OF_LENGTH_N,
    proof=["use lemma-4/corrected", "use lemma-4/step-53"],
    title="The floor (53), as printed",
)
section.claim(
    "lemma-4/step-beta",
    "integral(t^b*(1 - t)^a, t, 0, 1) == beta(b + 1, a + 1) == 1/((a + b + 1)*binomial(a + b, a))",
    vars=counts("a b"),
    title="Each integral of (51)",
)
section.claim(
    "lemma-4/step-binomial",
    "beta(b + 1, a + 1) >= 1/((a + b + 1)*2^(a + b))",
    vars=counts("a b"),
    title="A binomial coefficient is at most 2^N",
    timeout=PATIENT,
)
section.claim(
    "lemma-4/step-product",
    f"first*B0*B1 >= mu/((N0 + 1)*(N1 + 1)*2^(N0 + N1)) >= {FLOOR}",
    vars=LENGTH | counts("N0 N1") | real("first B0 B1"),
    assume=["N0 + N1 == n - 1", "first >= mu", *(f"B{i} >= 1/((N{i} + 1)*2^N{i})" for i in "01")],
    title="The floor in the two visit counts, and then in n alone",
    timeout=PATIENT,
)
section.claim(
    "lemma-4/step-53",
    f"{FLOOR} >= {PRINTED_FLOOR}",
    vars=LENGTH,
    title="The derived floor implies the printed one",
)


@section.certificate(
    "lemma-4/slack", title="The two floors at n = 128", method="ball arithmetic", ours=True
)
def _() -> Iterator[Comparison]:
    """At n = 128 and mu = 1/2 the least marginal likelihood is under 102 times the derived floor,
    and over 10^38 times the printed one."""
    n = 128
    least = min(map(rho_unif, prompts([n])))
    yield at_most(least, 102 * value(FLOOR, mu=MU, n=n), label="derived")
    yield at_least(least, 10**38 * value(PRINTED_FLOOR, mu=MU, n=n), label="printed")


EVERY = "forall j in 1..2^n:"


def of_prompt(text: str) -> str:
    return re.sub(r"\b([abcd]|first)\b", r"\1[j]", text)


def finite_floor(id: str, floor: str, part_i: str, **options: Any) -> None:
    """Part (ii) with a floor, for which (54) is K >= (8/floor) log(2^n/delta)."""
    tables = {name: f"sequence of {domain}" for name, domain in PROMPT.items()}
    each = "; ".join(f"{name} = {name}[j]" for name in PROMPT)
    L, rho = of_prompt(L_K), of_prompt(EQ_51)
    short = {name: {"1": "0", "2": "0"} for name in "abcd"} | {"first": {"1": "1/2", "2": "1/2"}}
    section.claim(
        id,
        f"P(min({total(L)}/K, j in 1..2^n) >= {floor}/2) >= 1 - delta",
        vars=TASKS | tables | LENGTH,
        assume=[
            *(f"{EVERY} {of_prompt(fact)}" for fact in OF_LENGTH_N),
            *drawn("x[k]", "y[k]"),
            f"{EVERY} {EACH} E({L}) == {rho}",
            f"K >= 8/({floor})*log(2^n/delta)",
        ],
        proof=[
            f"{EVERY} use {part_i} with {each}",
            f"{EVERY} use lemma-4/part-ii/step-chernoff with X[k] = {L}; m = {rho}; L = {floor}",
            f"use lemma-4/part-ii/step-union with R[j] = {total(L)}/K; M = 2^n; L = {floor}",
        ],
        example=alike(12, x="1/2", y="1/2") | short | {"n": "1", "mu": "1/2", "delta": "99/100"},
        note=f"The index j runs over the prompts. {NAMES} That the tasks are uniform is used "
        "only through (51).",
        **options,
    )


finite_floor(
    "lemma-4/part-ii",
    PRINTED_FLOOR,
    "lemma-4/part-i",
    title="The floor (55) for a finite family, as printed",
    latex=r"\rho_K(s_{1:n}) \ge \frac{2 \mu_{\min}}{(n + 1)\, 2^{2n - 1}}",
)
finite_floor(
    "lemma-4/part-ii/corrected",
    FLOOR,
    "lemma-4/corrected",
    title="With the proof's constant",
    latex=r"\rho_K(s_{1:n}) \ge \frac{2 \mu_{\min}}{(n + 1)^2\, 2^{n - 1}}",
)


def use_of_floor(
    paper: Paper,
    id: str,
    text: str,
    *,
    title: str,
    vars: dict[str, str],
    assume: Sequence[str] = (),
) -> None:
    """A step that cites Lemma 4 for a bound on rho: once with the printed floor, where it fails,
    and once with the derived one."""
    vars = LENGTH | positive("rho") | vars
    paper.claim(
        id,
        text,
        vars=vars,
        assume=[f"rho >= {PRINTED_FLOOR}", *assume],
        title=f"{title}, from (53) as printed",
        uses=["lemma-4/part-i" if id.startswith("lemma-4/") else "lemma-4"],
        expect="refuted",
        origin="transcription",
        weight=1,
        printed=MISPRINT,
        correction=REPAIR,
        note="The witness meets (53); it need not be a real sequence's marginal likelihood.",
    )
    paper.claim(
        f"{id}/corrected",
        text,
        vars=vars,
        assume=[f"rho >= {FLOOR}", *assume],
        title=f"{title}, from the derived floor",
        uses=["lemma-4/corrected"],
        timeout=PATIENT,
    )


use_of_floor(section, "lemma-4/part-ii/step-floor", f"rho >= {FLOOR}", vars={}, title="rho >= L")

section.claim(
    "lemma-4/part-ii/step-parabola",
    "exp(-x) <= 1 - x + x^2/2",
    vars=nonnegative("x"),
    title="A parabola above the exponential",
)
section.claim(
    "lemma-4/part-ii/step-chernoff",
    f"P({MEAN} < L/2) <= exp(-K*L/8)",
    vars=random_sequences("X") | real("m L") | sizes("K"),
    assume=[*IN_UNIT, "m >= L"],
    proof=[
        f"{EACH} use lemma-4/part-ii/step-parabola with x = X[k]/2",
        f"{EACH} X[k]^2 <= X[k] and exp(-X[k]/2) <= 1 - 3*X[k]/8",
        "use lemma-7/step-line with x = -3*L/8",
        f"{EACH} E(exp(-X[k]/2)) <= 1 - 3*E(X[k])/8 <= 1 - 3*L/8",
        "use lemma-7/step-chernoff with Z[k] = -X[k]; M = 1; s = 1/2; c[k] = -3*L/8; t = -K*L/2",
        f"indicator({MEAN} < L/2) <= indicator(-{total('X[k]')} >= -K*L/2)",
    ],
    title="Chernoff's bound, which the paper cites",
)
section.claim(
    "lemma-4/part-ii/step-union",
    "P(min(R[j], j in 1..M) >= L/2) >= 1 - delta",
    vars=random_sequences("R") | positive("L") | inside("delta") | sizes("K M"),
    assume=["forall j in 1..M: P(R[j] < L/2) <= exp(-K*L/8)", "K >= 8/L*log(M/delta)"],
    proof=[
        "use lemma-4/part-ii/step-54",
        "sum(P(R[j] < L/2), j, 1, M) <= delta",
        "P(min(R[j], j in 1..M) >= L/2) >= 1 - sum(P(R[j] < L/2), j, 1, M)",
    ],
    title="The union bound over M prompts",
)
section.claim(
    "lemma-4/part-ii/step-54",
    "M*exp(-K*L/8) <= delta",
    vars=positive("L") | inside("delta") | sizes("K M"),
    assume=["K >= 8/L*log(M/delta)"],
    title="(54): enough tasks for M prompts",
)
