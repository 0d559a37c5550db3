"""Appendix B: the Bayes predictor under a general, a finite and the uniform prior."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from lemmacheck.numerics import bayes_prefixes, count_classes, posterior
from lemmacheck.proofs_checks import (
    Comparison,
    Paper,
    at_least,
    at_most,
    equal,
    less_than,
    strategies,
)
from lemmacheck.theory import MarkovTasks, TransitionCounts, add_one_predictor, bayes_predictor

from .drawing import drawn_prompts
from .notation import (
    ALL_SEQUENCES,
    COUNTS,
    INDUCTION_ON_TASKS,
    LIKELIHOOD,
    NAME,
    all_sequences,
    chain_probability,
    counts,
    followed_by,
    inside,
    integers_from,
    loss,
    loss_text,
    nonnegative,
    positive,
    prompts,
    rho_unif,
    unit,
)

section = Paper(NAME)
FAMILIES = {"tasks": strategies.task_families()}
SHORT = range(1, 7)
EQ_30 = r"\frac{N_{10} + 1}{N_{10} + N_{11} + 2} \quad (s_n = 1)"
ADD_ONE = r"f_{\mathrm{unif}}(s_{1:n}) = \frac{N_{s_n 1} + 1}{N_{s_n 0} + N_{s_n 1} + 2}"


def mixture_probability(tasks: MarkovTasks, tokens: tuple[int, ...]) -> Fraction:
    parts = (weight * chain_probability(tasks, k, tokens) for k, weight in enumerate(tasks.prior))
    return sum(parts, Fraction(0))


def chance_of_one(tasks: MarkovTasks, prompt: TransitionCounts) -> Fraction:
    """P(next token is 1 | prompt), from the definition of conditional probability."""
    tokens = prompt.sequence()
    return mixture_probability(tasks, (*tokens, 1)) / mixture_probability(tasks, tokens)


@section.property(
    "lemma-1",
    title="The Bayes predictor of K tasks",
    latex=r"f_K(s_{1:n}) = \sum_k \alpha_k(s_{1:n})\, P^{(k)}_{s_n, 1}",
    given=FAMILIES,
    trials=25,
    remark="each family on all sequences to length 6",
    uses=["lemma-2"],
    proved_by=[
        *(f"lemma-2/step-{step}" for step in ["expected-loss", "minimum"]),
        *(f"lemma-1/step-{step}" for step in ["prior", "mean"]),
    ],
    cites=[
        "Bayes' rule",
        "the law of total probability",
        "the Markov property",
        "a weighted sum over prompts is least when each term is",
        INDUCTION_ON_TASKS,
    ],
)
def _(tasks: MarkovTasks) -> Iterator[Comparison]:
    """Under K equally likely tasks, the best prediction is the mean of the tasks' own predictions,
    each weighted by its share of the prompt's likelihood."""
    for prompt in prompts(SHORT):
        likelihoods = tasks.likelihoods(prompt)
        shares = [likelihood / sum(likelihoods) for likelihood in likelihoods]
        mean = sum(a * P[prompt.last][1] for a, P in zip(shares, tasks.matrices, strict=True))
        yield equal(mean, chance_of_one(tasks, prompt), at={"sequence": prompt})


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


section.claim(
    "lemma-1/step-prior",
    "x*(1/K)/(x*(1/K) + rest*(1/K)) == x/(x + rest)",
    vars=positive("x") | nonnegative("rest") | integers_from(1, "K"),
    title="The equal prior weights cancel in Bayes' rule",
)
section.claim(
    "lemma-1/step-mean",
    "(V + x*((1 - s)*p + s*(1 - q)))/total == V/total + (x/total)*((1 - s)*p + s*(1 - q))",
    vars=positive("x total") | nonnegative("V") | inside("p q") | {"s": "int [0, 1]"},
    title="(32): each task adds its weight times its prediction",
)


@section.property(
    "remark-1",
    title="The likelihood in the counts, (33)",
    latex=r"P(s_{1:n}) = \mu_{s_1} (1 - p)^{N_{00}} p^{N_{01}} q^{N_{10}} (1 - q)^{N_{11}}",
    given=FAMILIES | {"tokens": strategies.prompts(max_length=40)},
    proved_by=["remark-1/step-append", "remark-1/step-33"],
    cites=["induction on the length"],
)
def _(tasks: MarkovTasks, tokens: tuple[int, ...]) -> Iterator[Comparison]:
    """A sequence's probability under the task (p, q) is mu (1-p)^N00 p^N01 q^N10 (1-q)^N11."""
    (N00, N01), (N10, N11) = tasks.counts(tokens).table
    for k, ((_, p), (q, _)) in enumerate(tasks.matrices):
        formula = tasks.initial[tokens[0]] * (1 - p) ** N00 * p**N01 * q**N10 * (1 - q) ** N11
        yield equal(formula, chain_probability(tasks, k, tokens), at={"task": k + 1})


section.claim(
    "remark-1/step-append",
    f"{LIKELIHOOD}*(1-p)^a*p^b*q^c*(1-q)^d == (1-p)^(N00+a)*p^(N01+b)*q^(N10+c)*(1-q)^(N11+d)",
    vars=inside("p q") | COUNTS | dict.fromkeys("abcd", "int [0, 1]"),
    title="One more transition raises one count",
)
section.claim(
    "remark-1/step-33",
    "mu*x/(mu*x + mu*rest) == x/(x + rest)",
    vars=inside("mu") | positive("x") | nonnegative("rest"),
    title="(33): the first token's probability cancels",
)


@section.property(
    "lemma-2",
    title="The Bayes predictor of any prior",
    latex=r"f^*(s_{1:n}) = \mathbb{E}[P_{s_n, 1} \mid s_{1:n}]",
    given={
        "tasks": strategies.task_families(min_tasks=3, max_tasks=3),
        "prior": strategies.simplex_points(3),
        "other": strategies.probabilities(),
    },
    trials=25,
    remark="priors on three tasks only, each on all sequences to length 6",
)
def _(tasks: MarkovTasks, prior: Any, other: Fraction) -> Iterator[Comparison]:
    """Under any prior, the one prediction of least expected log-loss is the posterior mean of the
    transition probability, a ratio of two integrals against the prior."""
    tasks = MarkovTasks(tasks.matrices, prior=prior)
    for prompt in prompts(SHORT):
        truth, mean = chance_of_one(tasks, prompt), bayes_predictor(tasks, prompt)[1]
        yield equal(mean, truth, at={"sequence": prompt})
        if other != mean:
            yield less_than(loss(truth, mean), loss(truth, other), at={"sequence": prompt})


section.claim(
    "lemma-2/step-expected-loss",
    f"b*{loss_text('1', 'u')} + (1 - b)*{loss_text('0', 'u')} == {loss_text('b', 'u')}",
    vars=unit("b") | inside("u"),
    title="The expected loss is a cross-entropy",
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
    note="The proof lets b be 0 or 1, where nothing in (0, 1) minimises the loss. "
    "A prior on the open square never gives those values.",
)
section.unchecked(
    "lemma-2/step-tower",
    "The chance of a 1 is the posterior mean of the transition probability, by the tower rule, and "
    "the posterior is the prior reweighted by the likelihood.",
    title="(28) and (29) for a general prior",
    reason="these are theorems about an arbitrary measure; only finite priors can be tried",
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
    cites=["a conditional probability is a ratio of marginal likelihoods"],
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


@section.exhaustive(
    "eq-30/corrected",
    title="With N11 + 1 in the numerator",
    latex=ADD_ONE,
    cases=all_sequences,
    coverage=ALL_SEQUENCES,
    proved_by=["lemma-3/corrected"],
    cost=2,
)
def _(sequence: TransitionCounts) -> Comparison:
    """Under the uniform prior, a 1 follows state i with chance (Ni1 + 1)/(Ni0 + Ni1 + 2)."""
    zeros, ones = sequence.current
    return equal(Fraction(ones + 1, zeros + ones + 2), uniform_prediction(sequence))


@section.certificate("eq-30/extent", title="How often it is wrong", method="counting", ours=True)
def _() -> Comparison:
    """Equation 30 is wrong on more than 47% of the sequences of length 128."""
    wrong = (size for s, size in count_classes(128) if printed_eq_30(s) != add_one_predictor(s)[1])
    return at_least(Fraction(sum(wrong), 2**128), Fraction(47, 100))
