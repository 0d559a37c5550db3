"""Lemma 4: lower bounds on the marginal likelihood.

The lemma prints (n + 1) 2^(2n - 1) where its proof derives (n + 1)^2 2^(n - 1). That only weakens
it, so no search finds a counterexample. The fault shows where the lemma is used.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from numpy.random import Generator

from lemmacheck.numerics import sample_tasks
from lemmacheck.proofs_checks import Comparison, Paper, at_least, at_most
from lemmacheck.theory import TransitionCounts

from .binomials import BINOMIAL_CASES, BINOMIAL_COVERAGE, cumulative
from .notation import (
    ALL_SEQUENCES,
    DELTA,
    MU,
    MU_MIN,
    NAME,
    PATIENT,
    all_sequences,
    ball,
    counts,
    inside,
    integers_from,
    nonnegative,
    positive,
    prompts,
    rho_unif,
    unit,
)
from .sampling import BLIND, finite_prior

section = Paper(NAME)

PRINTED_FLOOR = "4*mu/((n + 1)*2^(2*n - 1))"
FLOOR = "4*mu/((n + 1)^2*2^(n - 1))"
LENGTH = MU_MIN | integers_from(1, "n")
MISPRINT = "(53) divides by (n + 1) 2^(2n - 1), which weakens it by the factor 2^n/(n + 1)"
REPAIR = "(53) to (55) should have (n + 1)^2 2^(n - 1), as their proof derives"


@section.exhaustive(
    "lemma-4",
    title="A floor under the marginal likelihood",
    latex=r"\rho_{\mathrm{unif}}(s_{1:n}) \ge \frac{4 \mu_{\min}}{(n + 1)\, 2^{2n - 1}}",
    cases=all_sequences,
    coverage=ALL_SEQUENCES,
    remark="part (i) is proved beneath, and part (ii) is sampled",
    origin="transcription",
    printed=MISPRINT,
    correction=REPAIR,
    cost=2,
)
def _(sequence: TransitionCounts) -> Comparison:
    """Every sequence of length n has marginal likelihood at least 4 mu/((n + 1) 2^(2n - 1)), where
    mu is the smaller initial probability."""
    n = sequence.length
    return at_least(rho_unif(sequence), 4 * MU / ((n + 1) * 2 ** (2 * n - 1)))


@section.exhaustive(
    "lemma-4/corrected",
    title="The floor that the proof derives",
    latex=r"\rho_{\mathrm{unif}}(s_{1:n}) \ge \frac{4 \mu_{\min}}{(n + 1)^2\, 2^{n - 1}}",
    cases=all_sequences,
    coverage=ALL_SEQUENCES,
    proved_by=[
        "remark-1",
        *(f"lemma-4/step-{step}" for step in ["beta", "factorials", "binomial", "product"]),
        *(f"lemma-4/step-{step}" for step in ["am-gm", "combine"]),
    ],
    cites=["the mean of a product of independent factors is the product of their means"],
    cost=2,
)
def _(sequence: TransitionCounts) -> Comparison:
    """Every sequence of length n has marginal likelihood at least 4 mu/((n + 1)^2 2^(n - 1))."""
    n = sequence.length
    return at_least(rho_unif(sequence), 4 * MU / ((n + 1) ** 2 * 2 ** (n - 1)))


section.follows(
    "lemma-4/part-i",
    "The floor (53) holds as printed, for every length and every sequence.",
    title="The printed floor, for all sizes",
    proved_by=["lemma-4/corrected", "lemma-4/step-53"],
)
section.claim(
    "lemma-4/step-beta",
    "integral(t^a*(1 - t)^b, t, 0, 1) == factorial(a)*factorial(b)/factorial(a + b + 1)",
    vars=counts("a b"),
    title="Each integral of (51)",
)
section.claim(
    "lemma-4/step-factorials",
    "factorial(a)*factorial(b)/factorial(a + b + 1) == 1/((a + b + 1)*binomial(a + b, a))",
    vars=counts("a b"),
    title="The integral as a binomial coefficient",
)
section.claim(
    "lemma-4/step-binomial",
    "binomial(a + b, a) <= 2^(a + b)",
    vars=counts("a b"),
    title="A binomial coefficient is at most 2^N",
    timeout=PATIENT,
)
section.claim(
    "lemma-4/step-product",
    "first/((N0 + 1)*C0*(N1 + 1)*C1) >= mu/((N0 + 1)*(N1 + 1)*2^(N0 + N1))",
    vars=MU_MIN | inside("first") | counts("N0 N1") | positive("C0 C1"),
    assume=["first >= mu", "C0 <= 2^N0", "C1 <= 2^N1"],
    title="The floor in the two visit counts",
)
section.claim(
    "lemma-4/step-am-gm",
    "(N0 + 1)*(N1 + 1) <= ((N0 + N1 + 2)/2)^2",
    vars=counts("N0 N1"),
    title="The inequality of the means",
)
section.claim(
    "lemma-4/step-combine",
    f"mu/(x*2^(n - 1)) >= mu/(((n + 1)/2)^2*2^(n - 1)) == {FLOOR}",
    vars=LENGTH | positive("x"),
    assume=["x <= ((n + 1)/2)^2"],
    title="The floor in n alone",
)
section.claim(
    "lemma-4/step-53",
    f"{FLOOR} >= {PRINTED_FLOOR}",
    vars=LENGTH,
    title="The derived floor implies the printed one",
)


@section.certificate(
    "lemma-4/slack", title="The two floors at n = 128", method="exact arithmetic", ours=True
)
def _() -> Iterator[Comparison]:
    """At n = 128 and mu = 1/2 the least marginal likelihood is under 102 times the derived floor,
    and over 10^38 times the printed one."""
    n = 128
    least = min(map(rho_unif, prompts([n])))
    yield at_most(least, 102 * 4 * MU / ((n + 1) ** 2 * 2 ** (n - 1)), label="derived")
    yield at_least(least, 10**38 * 4 * MU / ((n + 1) * 2 ** (2 * n - 1)), label="printed")


def least_finite_marginal(n: int, K: int, rng: Generator) -> float:
    marginals, _ = finite_prior(sample_tasks(K, seed=rng), list(prompts([n])))
    return float(marginals.min())


AT_LENGTH_4 = "all sequences of length 4, with delta = 1/20 and the least K admitted"


@section.probability(
    "lemma-4/part-ii",
    title="The same for a finite family",
    latex=r"\rho_K(s_{1:n}) \ge \frac{2 \mu_{\min}}{(n + 1)\, 2^{2n - 1}}",
    delta=DELTA,
    trials=100,
    coverage=AT_LENGTH_4,
    remark=BLIND,
)
def _(rng: Generator) -> Comparison:
    """With c = (n + 1) 2^(2n - 1): if K >= (2c/mu) log(2^n/delta), then with probability 1 - delta
    every sequence of length n has probability at least 2 mu/c under the family."""
    n = 4
    c = (n + 1) * 2 ** (2 * n - 1)
    K = math.ceil(2 * c / MU * math.log(2**n / DELTA))
    return at_least(least_finite_marginal(n, K, rng), 2 * MU / c)


@section.probability(
    "lemma-4/part-ii/corrected",
    title="With the proof's constant",
    latex=r"\rho_K(s_{1:n}) \ge \frac{2 \mu_{\min}}{(n + 1)^2\, 2^{n - 1}}",
    delta=DELTA,
    coverage=AT_LENGTH_4,
    remark=BLIND,
    uses=["lemma-4/part-ii/step-floor/corrected", "lemma-4/part-ii/step-chernoff"],
)
def _(rng: Generator) -> Comparison:
    """With c = (n + 1)^2 2^(n - 1): if K >= (2c/mu) log(2^n/delta), then with probability 1 - delta
    every sequence of length n has probability at least 2 mu/c under the family."""
    n = 4
    c = (n + 1) ** 2 * 2 ** (n - 1)
    K = math.ceil(2 * c / MU * math.log(2**n / DELTA))
    return at_least(least_finite_marginal(n, K, rng), 2 * MU / c)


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
        uses=["lemma-4"],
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


@section.exhaustive(
    "lemma-4/part-ii/step-chernoff",
    title="Chernoff's bound, a cited result",
    cases=BINOMIAL_CASES,
    coverage=BINOMIAL_COVERAGE,
)
def _(K: int, p: Fraction) -> Iterator[Comparison]:
    """The mean of K independent variables in [0, 1] is at most half its expectation p with
    probability at most exp(-K p/8)."""
    below_half = cumulative(K, p)[math.floor(K * p / 2) + 1]
    yield at_most(below_half, ball(-K * p / 8).exp())


section.claim(
    "lemma-4/part-ii/step-monotone",
    "exp(-K*rho/8) <= exp(-K*L/8)",
    vars=positive("rho L") | integers_from(1, "K"),
    assume=["rho >= L"],
    title="The tail at the floor L",
)
section.claim(
    "lemma-4/part-ii/step-union",
    "sofar + next - both <= (k + 1)*tail",
    vars=unit("sofar next both") | nonnegative("tail") | counts("k"),
    assume=["sofar <= k*tail", "next <= tail"],
    title="The union bound over sequences: the induction step",
)
section.claim(
    "lemma-4/part-ii/step-substitute",
    f"2^n*exp(-K*({FLOOR})/8) == 2^n*exp(-K*mu/(2*(n + 1)^2*2^(n - 1)))",
    vars=LENGTH | integers_from(1, "K"),
    title="The failure probability in n",
)
section.claim(
    "lemma-4/part-ii/step-half",
    f"({FLOOR})/2 == 2*mu/((n + 1)^2*2^(n - 1)) >= 2*mu/((n + 1)*2^(2*n - 1))",
    vars=LENGTH,
    title="Half the floor is at least the bound (55)",
)
section.claim(
    "lemma-4/part-ii/step-sample-size",
    "M*exp(-K*L/8) <= delta",
    vars=positive("L") | inside("delta") | integers_from(1, "K M"),
    assume=["K >= 8/L*log(M/delta)"],
    title="(54): enough tasks for M = 2^n sequences",
)
