"""The end of Theorem 4's proof, the gaps in its statement, and equation 19.

No finite test bears on a hidden constant, so each order of growth is checked with a constant of our
own choosing. The names are those of `losses`.
"""

from collections.abc import Iterator
from fractions import Fraction

from lemmacheck.numerics import count_classes
from lemmacheck.proofs_checks import Comparison, Paper, assume, at_most, equal
from lemmacheck.theory import MarkovTasks, transition_counts

from ..claims import inside, nonnegative, positive, unit
from .losses import RHO_T, contrary_at, excess, explicit_bound, f_unif
from .notation import (
    GRID,
    MU_MIN,
    NAME,
    PAIR,
    balance,
    ball,
    integers_from,
    non_degenerate,
    prompts,
    rho_finite,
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
    yield at_most(
        least, explicit_bound(n, T0, T, K), at={"sequence": prompt}, names=("error", "bound")
    )


@section.certificate(
    "theorem-4/gap-class",
    title="The class must allow the outputs 0 and 1",
    method="exact arithmetic",
    note="The formal definition (26) allows them, and only the sketch in Section 2 has (0, 1). The "
    "proof needs nothing but the add-one rule in the class.",
    ours=True,
)
def _() -> Comparison:
    """The empirical predictor, which the class is said to contain, takes the values 0 and 1."""
    return equal([frequency_of_one(transition_counts(s)) for s in ("101", "011")], [0, 1])


@section.certificate(
    "theorem-4/conditioning",
    title="Many prompts miss the hypothesis on gamma",
    method="counting",
    note="Markov's inequality is applied to a uniform prompt. If the theorem's probability is "
    "meant given that hypothesis, alpha must be divided by the share of prompts that meet it.",
    ours=True,
)
def _() -> Comparison:
    """At n = 5 and gamma = 1/3, only 12 of the 28 non-degenerate prompts meet the hypothesis."""
    shares = [balance(s) for s, size in count_classes(5) if non_degenerate(s) for _ in range(size)]
    return equal([sum(share >= Fraction(1, 3) for share in shares), len(shares)], [12, 28])


section.claim(
    "theorem-4/trivial",
    "abs(g - P) <= T*(log(K)/sqrt(K) + 1/n)",
    vars=unit("g P") | integers_from(1, "K n T"),
    assume=["n <= T"],
    title="(18) holds for every predictor",
    note="Its hidden constant may depend on T, and n <= T. Only the explicit bound has content.",
    ours=True,
)


@section.exhaustive(
    "eq-19",
    title="A predictor within eps of the least loss",
    latex=r"|f_{\hat\theta} - \hat P_{s_n, 1}| \lesssim \frac{\log K}{\sqrt K} + \frac{1}{n} "
    r"+ \sqrt{\varepsilon}",
    cases={"tasks": [GRID, PAIR], "n": [3, 4, 5], "guess": [Fraction(1, 10), Fraction(9, 10)]},
    coverage="the explicit bound that one term of (70) gives, for two families and constant "
    "predictors, with T0 = n = T - 1 up to 5",
    remark="no finite test can catch a wrong hidden constant",
    uses=["theorem-4/step-70/corrected", "lemma-5"],
    note="Like (18), it needs T0 <= n <= T - 1, and then holds for every predictor once the hidden "
    "constant is T. The steps ask whether the argument gives the term in eps.",
)
def _(tasks: MarkovTasks, n: int, guess: Fraction) -> Iterator[Comparison]:
    """If a predictor's loss is within eps of the least in its class, then the bound of Theorem 4
    holds for it with a constant times sqrt(eps) added."""
    Delta_K = excess(tasks, f_unif, n, n + 1)
    eps = excess(tasks, lambda _: guess, n, n + 1) - Delta_K  # the class holds the add-one rule
    assume(eps > 0, "the predictor does worse than the add-one rule")
    for prompt in filter(non_degenerate, prompts([n])):
        sampling = (2 * Delta_K.sqrt() + eps.sqrt()) / ball(2 * rho_finite(tasks, prompt)).sqrt()
        bound = sampling + ball(1 / (balance(prompt) * (n - 1) + 2))
        yield at_most(abs(guess - frequency_of_one(prompt)), bound, at={"sequence": prompt})


section.claim(
    "eq-19/step-same-argument",
    "sqrt(eps/alpha) <= 1000*sqrt(eps)",
    vars=positive("eps") | inside("alpha"),
    title="Markov's inequality leaves a constant times sqrt(eps)",
    uses=["eq-19/no-constant"],
    expect="refuted",
    weight=1,
    printed="the same argument adds a term of order sqrt(eps)",
    correction="with alpha = 1/log K it adds sqrt(eps log K); keep one term of (70) instead, "
    "which costs a factor 2^(n/2) and holds on every prompt",
    note="A witness can beat only one constant, here 1000. That every other is beaten too is "
    "proved in eq-19/no-constant.",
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
