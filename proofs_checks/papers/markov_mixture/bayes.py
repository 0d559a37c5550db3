"""Appendix B: the Bayes predictor under a general, a finite and the uniform prior."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from lemmacheck.numerics import bayes_prefixes, count_classes, posterior
from lemmacheck.proofs_checks import Comparison, Paper, at_least, at_most, equal, strategies
from lemmacheck.theory import MarkovTasks, TransitionCounts, add_one_predictor, bayes_predictor

from ..claims import PATIENT, counts, inside, ranging_over, real, sizes, unit
from .drawing import drawn_prompts
from .notation import (
    ALL_SEQUENCES,
    COUNTS,
    EACH,
    LIKELIHOOD,
    NAME,
    all_sequences,
    bayes,
    chain_probability,
    followed_by,
    integers_from,
    loss_text,
    rho_unif,
    total,
)

section = Paper(NAME)
UNIFORM = "beta(b + 2, a + 1)/beta(b + 1, a + 1)"
EQ_30 = r"\frac{N_{10} + 1}{N_{10} + N_{11} + 2} \quad (s_n = 1)"
ADD_ONE = r"f_{\mathrm{unif}}(s_{1:n}) = \frac{N_{s_n 1} + 1}{N_{s_n 0} + N_{s_n 1} + 2}"


def mixture_probability(tasks: MarkovTasks, tokens: tuple[int, ...]) -> Fraction:
    parts = (weight * chain_probability(tasks, k, tokens) for k, weight in enumerate(tasks.prior))
    return sum(parts, Fraction(0))


def chance_of_one(tasks: MarkovTasks, prompt: TransitionCounts) -> Fraction:
    """P(next token is 1 | prompt), from the definition of conditional probability."""
    tokens = prompt.sequence()
    return mixture_probability(tasks, (*tokens, 1)) / mixture_probability(tasks, tokens)


# `seen` is 1 if the sequence starts with the prompt, and Y is the next token.
TOKENS = ranging_over("random int [0, 1]")("seen Y") | inside("u") | real("f")
BEST = (
    "E(seen*Y)/E(seen) == f and "
    f"E(seen*{loss_text('Y', 'u')})/E(seen) > E(seen*{loss_text('Y', 'f')})/E(seen)"
)
SEEN = "The sequence starts with the prompt where `seen` is 1, and then has the token Y."
section.claim(
    "lemma-1",
    BEST,
    vars=TOKENS
    | {"picked": "sequence of random int [0, 1]"}
    | ranging_over("sequence of real (0, 1)")("L G")
    | sizes("K"),
    assume=[
        f"{total('picked[k]')} == 1",
        f"{EACH} E(picked[k]*seen) == L[k]/K and E(picked[k]*seen*Y) == L[k]*G[k]/K",
        f"f == {bayes()}",
        "u != f",
    ],
    proof=[
        f"seen == {total('picked[k]*seen')} and seen*Y == {total('picked[k]*seen*Y')}",
        f"E(seen) == E({total('picked[k]*seen')}) == {total('L[k]')}/K",
        f"E(seen*Y) == E({total('picked[k]*seen*Y')}) == {total('L[k]*G[k]')}/K",
        f"0 < {total('L[k]*G[k]')} < {total('L[k]')}",
        f"use lemma-2/step-best with V = {total('L[k]*G[k]')}/K; W = {total('L[k]')}/K",
    ],
    example={"K": "1", "@weights": ["1/2", "1/4", "1/4"], "seen": [*"011"], "Y": [*"001"]}
    | {"picked": {"1": [*"111"]}, "L": {"1": "1/2"}, "G": {"1": "1/2"}, "f": "1/2", "u": "1/3"},
    title="The Bayes predictor of K tasks",
    latex=r"f_K(s_{1:n}) = \sum_k \alpha_k(s_{1:n})\, P^{(k)}_{s_n, 1}",
    uses=["lemma-2"],
    note=f"{SEEN} One task is picked, each with chance 1/K; task k gives the prompt the likelihood "
    "L[k], and a 1 the chance G[k]. Given the prompt, any other prediction u has a greater loss.",
)


@section.property(
    "lemma-1/posterior",
    title="`lemmacheck posterior` computes it",
    given={
        "few": strategies.task_families(min_tasks=4),
        "prior": strategies.simplex_points(4),
        "sequence": drawn_prompts(1),
    },
    trials=25,
    remark="four tasks with any prior, on prompts to length 128",
    ours=True,
)
def _(few: MarkovTasks, prior: Any, sequence: TransitionCounts) -> Iterator[Comparison]:
    """The weights and the prediction of `posterior` are, to 30 digits, those that the definition of
    conditional probability gives. The exact and the floating-point predictors agree with it."""
    tasks, tokens = MarkovTasks(few.matrices, prior=list(prior)), sequence.sequence()
    printed, chance = posterior(tasks, tokens).to_json(), chance_of_one(tasks, sequence)
    joint = [weight * chain_probability(tasks, k, tokens) for k, weight in enumerate(prior)]
    exact = [*(mass / sum(joint) for mass in joint), 1 - chance, chance]
    for digits, value in zip(printed["weights"] + printed["predictive"], exact, strict=True):
        yield at_most(abs(Fraction(digits) / value - 1), Fraction(5, 10**30), label="posterior")
    yield equal(bayes_predictor(tasks, sequence)[1], chance, label="the exact predictor")
    in_floats = bayes_prefixes(tasks, [tokens])[0, -1, 1]
    yield equal(in_floats, chance, tolerance=1e-10, label="the predictor in floats")


def chance(before: str, after: str) -> str:
    """Of one transition under the task (p, q)."""
    from_0, from_1 = f"({after}*p + (1 - {after})*(1 - p))", f"({after}*(1 - q) + (1 - {after})*q)"
    return f"((1 - {before})*{from_0} + {before}*{from_1})"


def marks(before: str, after: str) -> dict[str, str]:
    """By the name of its count, whether each kind of transition took place."""
    states = {"0": "(1 - {})", "1": "{}"}.items()
    return {
        f"N{i}{j}": f"{a.format(before)}*{b.format(after)}" for i, a in states for j, b in states
    }


LOGS = {"N00": "log(1-p)", "N01": "log(p)", "N10": "log(q)", "N11": "log(1-q)"}
LOGIT = " + ".join(f"{count}*{log}" for count, log in LOGS.items())
STEP, COUNTED = chance("s[t]", "s[t + 1]"), marks("s[t]", "s[t + 1]")
section.claim(
    "remark-1",
    f"mu*prod({STEP}, t, 1, n - 1) == mu*{LIKELIHOOD}",
    vars=COUNTS | inside("p q mu") | sizes("n") | {"s": "sequence of int [0, 1]"},
    assume=[f"{name} == sum({mark}, t, 1, n - 1)" for name, mark in COUNTED.items()],
    proof=[
        "forall t in 1..n - 1: use remark-1/step-transition with a = s[t]; b = s[t + 1]",
        f"prod({STEP}, t, 1, n - 1) == exp(sum(log({STEP}), t, 1, n - 1))",
        f"use remark-1/step-powers with S = sum(log({STEP}), t, 1, n - 1)",
    ],
    example=dict.fromkeys(COUNTS, "0")
    | dict.fromkeys(["p", "q", "mu"], "1/2")
    | {"N01": "1", "n": "2", "s": {"1": "0", "2": "1"}},
    title="The likelihood in the counts, as in (33)",
    latex=r"P(s_{1:n}) = \mu_{s_1} (1 - p)^{N_{00}} p^{N_{01}} q^{N_{10}} (1 - q)^{N_{11}}",
)
section.claim(
    "remark-1/step-powers",
    f"exp(S) == {LIKELIHOOD}",
    vars=COUNTS | inside("p q") | real("S"),
    assume=[f"S == {LOGIT}"],
    title="The log-likelihood is linear in the counts",
)
section.claim(
    "remark-1/step-transition",
    f"{chance('a', 'b')} > 0 and log({chance('a', 'b')}) == "
    + " + ".join(f"{mark}*{LOGS[name]}" for name, mark in marks("a", "b").items()),
    vars=inside("p q") | dict.fromkeys("ab", "int [0, 1]"),
    title="One transition, from a to b",
    timeout=PATIENT,
)

section.claim(
    "lemma-2",
    f"{BEST} and E(seen*G)/E(seen) == f",
    vars=TOKENS | ranging_over("random real (0, 1)")("L G") | {"task": "random opaque"},
    assume=[
        "known(L | task)",
        "known(G | task)",
        "E(seen | task) == L and E(seen*Y | task) == L*G",
        "f == E(L*G)/E(L)",
        "u != f",
    ],
    proof=[
        "E(seen) == E(E(seen | task)) == E(L)",
        "E(seen*Y) == E(E(seen*Y | task)) == E(L*G)",
        "E(seen*G) == E(G*E(seen | task)) == E(L*G)",
        "0 < E(L*G) < E(L)",
        "use lemma-2/step-best with V = E(L*G); W = E(L)",
    ],
    example={"@weights": ["1/2", "1/4", "1/4"], "seen": [*"011"], "Y": [*"001"], "task": [*"aaa"]}
    | {"L": ["1/2"] * 3, "G": ["1/2"] * 3, "f": "1/2", "u": "1/3"},
    title="The Bayes predictor of any prior",
    latex=r"f^*(s_{1:n}) = \mathbb{E}[P_{s_n, 1} \mid s_{1:n}]",
    note=f"{SEEN} The task is drawn from any prior, and gives the prompt the likelihood L and a 1 "
    "the chance G. So f is (29), and dividing by E(seen) conditions on the prompt, as in (28).",
)
section.claim(
    "lemma-2/step-best",
    BEST,
    vars=TOKENS | real("V W"),
    assume=["0 < V < W", "f == V/W", "E(seen) == W", "E(seen*Y) == V", "u != f"],
    proof=[
        "E(seen) > 0 and 0 < f < 1 and E(seen*Y) == f*E(seen)",
        "use lemma-2/step-minimum with b = f",
    ],
    example={"@weights": ["1/2", "1/2"], "seen": [*"11"], "Y": [*"01"], "u": "1/3"}
    | {"f": "1/2", "V": "1/2", "W": "1"},
    title="The expected loss is a cross-entropy, and is least at the chance of a 1",
)


@section.symbolic("lemma-2/step-derivatives", vars=unit("b") | inside("u"), title="Its derivatives")
def _() -> Iterator[Comparison]:
    """The expected loss at u has slope -b/u + (1-b)/(1-u) and curvature b/u^2 + (1-b)/(1-u)^2."""
    import sympy

    b, u = sympy.symbols("b u")
    phi = -b * sympy.log(u) - (1 - b) * sympy.log(1 - u)
    yield equal(phi.diff(u), -b / u + (1 - b) / (1 - u), label="slope")
    yield equal(phi.diff(u, 2), b / u**2 + (1 - b) / (1 - u) ** 2, label="curvature")


section.claim(
    "lemma-2/step-slope",
    "-b/u + (1 - b)/(1 - u) == (u - b)/(u*(1 - u))",
    vars=unit("b") | inside("u"),
    title="The slope vanishes at u = b alone",
)
section.claim(
    "lemma-2/step-convex",
    "b/u^2 + (1 - b)/(1 - u)^2 > 0",
    vars=unit("b") | inside("u"),
    title="The loss is strictly convex",
)
section.claim(
    "lemma-2/step-minimum",
    f"{loss_text('b', 'u')} > {loss_text('b', 'b')}",
    vars=inside("b u"),
    assume=["u != b"],
    title="The true probability is the only minimiser",
    timeout=PATIENT,
    note="The proof lets b be 0 or 1, where nothing in (0, 1) minimises the loss. "
    "A prior on the open square never gives those values.",
)


def printed_eq_30(prompt: TransitionCounts) -> Fraction:
    (N00, N01), (N10, N11) = prompt.table
    if prompt.last == 0:
        return Fraction(N01 + 1, N00 + N01 + 2)
    return Fraction(N10 + 1, N10 + N11 + 2)


def uniform_prediction(prompt: TransitionCounts) -> Fraction:
    """(29) under the uniform prior: a ratio of two marginal likelihoods."""
    return rho_unif(followed_by(prompt, 1)) / rho_unif(prompt)


@section.exhaustive(
    "lemma-3",
    title="The Bayes predictor of the uniform prior",
    latex=rf"\mathbb{{E}}[1 - q \mid s_{{1:n}}] = {EQ_30}",
    cases=all_sequences,
    coverage=ALL_SEQUENCES,
    uses=["lemma-2", "eq-30"],
    expect="refuted",
    printed="the uniform prior's predictor is (30)",
    correction="it is the add-one rule, which is (30) with N11 + 1 as the second numerator",
)
def _(sequence: TransitionCounts) -> Comparison:
    """Under the uniform prior on (p, q), the Bayes predictor is given by equation 30."""
    return equal(printed_eq_30(sequence), uniform_prediction(sequence), names=("printed", "true"))


@section.symbolic(
    "lemma-3/corrected",
    title="The add-one rule",
    latex=ADD_ONE,
    vars=COUNTS,
    uses=["lemma-2", "remark-1"],
)
def _() -> Iterator[Comparison]:
    """Under the uniform prior the chance of a 1 is (N01 + 1)/(N00 + N01 + 2) after a 0, and
    (N11 + 1)/(N10 + N11 + 2) after a 1."""
    import sympy

    from lemmacheck.theory import derive_marginal

    marginal = derive_marginal()
    rho = marginal.likelihood_given_first
    for state, (zeros, ones) in enumerate(marginal.counts):
        ratio = sympy.gammasimp(rho.subs(ones, ones + 1) / rho)
        yield equal(ratio, (ones + 1) / (zeros + ones + 2), at={"last": state})


section.claim(
    "lemma-3/step-31",
    f"{LIKELIHOOD} == (p^((N01+1) - 1)*(1-p)^((N00+1) - 1))*(q^((N10+1) - 1)*(1-q)^((N11+1) - 1))",
    vars=inside("p q") | COUNTS,
    title="(31): the posterior is a product of two Beta densities",
)
section.claim(
    "lemma-3/step-beta-mean",
    "beta(a + 1, b)/beta(a, b) == a/(a + b)",
    vars=integers_from(1, "a b"),
    title="The mean of a Beta distribution",
)
section.claim(
    "lemma-3/step-complement",
    "1 - (N10 + 1)/(N10 + N11 + 2) == (N11 + 1)/(N10 + N11 + 2)",
    vars=counts("N10 N11"),
    title="The posterior mean of 1 - q",
)


@section.exhaustive(
    "eq-30",
    title="The add-one rule as printed",
    latex=rf"f_{{\mathrm{{unif}}}}(s_{{1:n}}) = {EQ_30}",
    cases=all_sequences,
    coverage=ALL_SEQUENCES,
    expect="refuted",
    weight=3,
    printed="(N10 + 1)/(N10 + N11 + 2) after a 1, which is the chance of a 0",
    correction="the numerator is N11 + 1, as the proof derives and Lemma 5 uses",
)
def _(sequence: TransitionCounts) -> Comparison:
    """Under the uniform prior the chance of a 1 is (N01 + 1)/(N00 + N01 + 2) after a 0, and
    (N10 + 1)/(N10 + N11 + 2) after a 1."""
    return equal(printed_eq_30(sequence), uniform_prediction(sequence), names=("printed", "true"))


section.claim(
    "eq-30/corrected",
    f"{UNIFORM} == (b + 1)/(a + b + 2)",
    vars=counts("a b"),
    title="With N11 + 1 in the numerator",
    latex=ADD_ONE,
    note="The left side is (29), if the last state was left a times to 0 and b times to 1.",
)


@section.certificate("eq-30/extent", title="How often it is wrong", method="counting", ours=True)
def _() -> Comparison:
    """Equation 30 is wrong on more than 47% of the sequences of length 128."""
    wrong = (size for s, size in count_classes(128) if printed_eq_30(s) != add_one_predictor(s)[1])
    return at_least(Fraction(sum(wrong), 2**128), Fraction(47, 100))
