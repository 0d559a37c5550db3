"""The end of Theorem 4's proof, the gaps in its statement, and equation 19.

No finite test bears on a hidden constant, so each order of growth is checked with a constant of our
own choosing. The names are those of `losses`.
"""

from collections.abc import Iterator
from fractions import Fraction

from lemmacheck.numerics import count_classes
from lemmacheck.proofs_checks import Comparison, Paper, assume, at_least, at_most, equal, less_than
from lemmacheck.theory import TransitionCounts

from .losses import RHO_T, contrary_at, explicit_bound, f_unif
from .notation import (
    ALL_SEQUENCES,
    MU_MIN,
    NAME,
    all_sequences,
    balance,
    inside,
    integers_from,
    non_degenerate,
    nonnegative,
    positive,
    prompts,
    unit,
)
from .prompt_error import errors
from .smoothing import frequency_of_one

section = Paper(NAME)

SIZES = integers_from(2, "T K")
section.claim(
    "theorem-4/step-order",
    f"64*(T + 1)^2/(mu*T*{RHO_T}) <= (3/mu)^2*2^T*T^3",
    vars=MU_MIN | integers_from(2, "T"),
    title="The explicit bound's square is of order 2^T T^3",
)
section.claim(
    "theorem-4/step-probability",
    "1 - 1/(2*K) - 1/(2*K) - 1/log(K) == 1 - 1/log(K) - 1/K",
    vars=integers_from(2, "K"),
    title="The choice of alpha and the two deltas",
)
section.claim(
    "theorem-4/step-log",
    "log(4*2^T/(1/(2*K))) <= 2*(T + log(K))",
    vars=SIZES,
    title="log(4M/delta) is of order T + log K",
)
section.claim(
    "theorem-4/step-17",
    f"32*log(8*x)/{RHO_T} <= 4*T^2*2^T/mu*log(x)",
    vars=MU_MIN | integers_from(2, "T") | {"x": "real [8, oo)"},
    title="(17) with constant 4 implies (71), where x = 2^T K",
)
section.claim(
    "theorem-4/step-18",
    "log(K)*(T + log(K))/K <= (2*T + 1)*(log(K)/sqrt(K))^2",
    vars=SIZES,
    title="(18): for a fixed T the rate is log(K)/sqrt(K)",
)


@section.exhaustive(
    "theorem-4/gap-range",
    title="The explicit bound below the warm-up length",
    cases=lambda: ({"T": 5, "T0": 4, "n": 3, "K": 10**power} for power in range(6, 20)),
    coverage="T = 5, T0 = 4 and n = 3, with K up to 10^19",
    expect="refuted",
    correction="ask for T0 <= n <= T - 1",
    note="The add-one rule, reversed at length n, has the add-one rule's loss under every family. "
    "So it is a minimiser in a class that holds the two and the empirical predictor.",
)
def _(T: int, T0: int, n: int, K: int) -> Iterator[Comparison]:
    """The proof's explicit bound, with its root corrected, holds on some prompt of any length n."""
    g = contrary_at(n)
    assume(all(g(s) == f_unif(s) for s in prompts(range(T0, T))), "g is a minimiser")
    least, prompt = errors(n, g, frequency_of_one)[0]
    yield at_most(least, explicit_bound(n, T0, T, K), at={"sequence": prompt})


@section.exhaustive(
    "theorem-4/gap-length-two",
    title="No prompt to draw at n = 2",
    cases={"n": range(2, 9)},
    coverage="n from 2 to 8",
    expect="refuted",
    weight=1,
    correction="ask for n >= 3, as Lemma 6 does; the setup of Theorem 3 admits n = 2",
)
def _(n: int) -> Comparison:
    """For n >= 2, at least 2^(n - 1) prompts are non-degenerate, as the step to (72) needs."""
    return at_least(sum(size for s, size in count_classes(n) if non_degenerate(s)), 2 ** (n - 1))


@section.exhaustive(
    "theorem-4/gap-class",
    title="The empirical predictor is not in the class",
    cases=all_sequences,
    coverage=ALL_SEQUENCES,
    expect="refuted",
    weight=1,
    correction="drop it from the class: the proof needs only the add-one rule there",
    note="It is also undefined on prompts that never leave their last state.",
)
def _(sequence: TransitionCounts) -> Iterator[Comparison]:
    """The empirical predictor takes its values in (0, 1), as the transformers of Section 2 do."""
    assume(non_degenerate(sequence), "both states are left")
    yield less_than(0, frequency_of_one(sequence))
    yield less_than(frequency_of_one(sequence), 1)


@section.exhaustive(
    "theorem-4/gap-conditioning",
    title="The drawn prompt need not meet the hypothesis on gamma",
    cases={"n": range(3, 9), "gamma": [Fraction(1, 4), Fraction(1, 3)]},
    coverage="n from 3 to 8, with gamma = 1/4 and 1/3",
    expect="refuted",
    weight=1,
    correction="divide the failure probability alpha by the share of prompts that meet it, or take "
    "gamma = 1/(T + 1), which all of them meet",
    note="Markov's inequality is applied to a uniform prompt, and the theorem then supposes more "
    "of that prompt. For a fixed T the hidden constant absorbs the difference.",
)
def _(n: int, gamma: Fraction) -> Comparison:
    """Supposing that c_0 lies in [gamma, 1 - gamma] leaves the prompt uniform on the 2^n - 4
    non-degenerate ones."""
    return equal(sum(size for s, size in count_classes(n) if balance(s) >= gamma), 2**n - 4)


section.claim(
    "theorem-4/trivial",
    "abs(g - P) <= T*(log(K)/sqrt(K) + 1/n)",
    vars=unit("g P") | integers_from(1, "K n T"),
    assume=["n <= T"],
    title="(18) holds for every predictor",
    note="Its hidden constant may depend on T, and n <= T. Only the explicit bound has content.",
    ours=True,
)

section.claim(
    "eq-19",
    "abs(g - P) <= T*(log(K)/sqrt(K) + 1/n + sqrt(eps))",
    vars=unit("g P") | integers_from(1, "K n T") | nonnegative("eps"),
    assume=["n <= T"],
    title="A predictor within eps of the least loss",
    latex=r"|f_{\hat\theta} - \hat P_{s_n, 1}| \lesssim \frac{\log K}{\sqrt K} + \frac{1}{n} "
    r"+ \sqrt{\varepsilon}",
    note="As in (18), T serves as the hidden constant for any predictor g. The steps ask whether "
    "the argument gives the term in eps.",
)
section.claim(
    "eq-19/step-same-argument",
    "sqrt(eps/alpha) <= c*sqrt(eps)",
    vars=positive("eps") | inside("alpha") | {"c": "real [1, oo)"},
    title="Markov's inequality leaves a constant times sqrt(eps)",
    expect="refuted",
    weight=1,
    printed="the same argument adds a term of order sqrt(eps)",
    correction="with alpha = 1/log K it adds sqrt(eps log K); keep one term of (70) instead, "
    "which costs a factor 2^(n/2) and holds on every prompt",
)
section.claim(
    "eq-19/step-same-argument/corrected",
    "abs(x) <= sqrt(span/(2*rho))*(sqrt(D) + sqrt(eps))",
    vars={"x": "real"} | nonnegative("D eps") | positive("rho") | integers_from(1, "span"),
    assume=["2/span*rho*x^2 <= D + eps"],
    title="One term of (70) bounds the error x on a prompt of probability rho",
    uses=["theorem-4/step-70/corrected"],
)
section.claim(
    "eq-19/no-constant",
    "sqrt(eps*L) > c*sqrt(eps)",
    vars=positive("eps L c"),
    assume=["L > c^2"],
    title="No constant c serves once L = log K passes c^2",
    ours=True,
)
