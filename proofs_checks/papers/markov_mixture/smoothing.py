"""Lemmas 5 and 6: the bias of the add-one rule, and the prompts that leave both states."""

from collections.abc import Iterator
from fractions import Fraction

from lemmacheck.numerics import count_classes
from lemmacheck.proofs_checks import Comparison, Paper, assume, at_least, at_most, equal, undefined
from lemmacheck.theory import TransitionCounts, empirical_predictor

from ..claims import PATIENT, counts, inside
from .bayes import UNIFORM, printed_eq_30
from .notation import (
    ALL_SEQUENCES,
    LENGTHS,
    NAME,
    all_sequences,
    balance,
    integers_from,
    non_degenerate,
    prompts,
    visits,
)

section = Paper(NAME)

ROW = counts("a b")


def frequency_of_one(prompt: TransitionCounts) -> Fraction:
    """The empirical predictor, on a prompt that leaves its last state at least once."""
    return Fraction(prompt.current[1], sum(prompt.current))


section.claim(
    "lemma-5",
    f"abs({UNIFORM} - b/(a + b)) <= 1/(c1*(n - 1) + 2)",
    vars=ROW | inside("c1") | integers_from(2, "n"),
    assume=["a + b >= c1*(n - 1)"],
    proof=[
        "a + b > 0",
        "use eq-30/corrected",
        "use lemma-5/step-difference",
        "use lemma-5/step-bound",
    ],
    title="The smoothing bias",
    latex=r"|f_{\mathrm{unif}}(s_{1:n}) - \hat P_{s_n, 1}| \le \frac{1}{c_1 (n - 1) + 2}",
    uses=["lemma-3/corrected"],
    note="Of the transitions out of the last state, a go to 0 and b go to 1. The ratio of Beta "
    "integrals is the predictor (29) of the uniform prior.",
)
section.claim(
    "lemma-5/step-difference",
    "abs((b + 1)/(a + b + 2) - b/(a + b)) "
    "== abs(((a + b)*(b + 1) - b*(a + b + 2))/((a + b)*(a + b + 2))) "
    "== abs(a - b)/((a + b)*(a + b + 2))",
    vars=ROW,
    assume=["a + b > 0"],
    title="The bias, when a transitions went to 0 and b to 1",
)
section.claim(
    "lemma-5/step-bound",
    "abs(a - b)/((a + b)*(a + b + 2)) <= 1/(a + b + 2) <= 1/(c1*(n - 1) + 2)",
    vars=ROW | inside("c1") | integers_from(2, "n"),
    assume=["a + b >= c1*(n - 1)"],
    title="The bias is at most 1/(N + 2)",
)


@section.exhaustive(
    "lemma-5/gap-length-one",
    title="The lemma at n = 1",
    cases=all_sequences,
    coverage=ALL_SEQUENCES,
    expect="undefined",
    weight=1,
    correction="ask for n >= 2",
)
def _(sequence: TransitionCounts) -> Comparison:
    """The empirical predictor exists on every prompt that meets (56)."""
    assume(sequence.length == 1 or non_degenerate(sequence), "(56) for some c")
    frequencies = empirical_predictor(sequence)
    return equal(sum(frequencies), 1) if frequencies else undefined("the empirical predictor, 0/0")


@section.exhaustive(
    "lemma-5/gap-eq-30",
    title="The lemma with (30) as printed",
    cases=all_sequences,
    coverage=ALL_SEQUENCES,
    uses=["eq-30"],
    expect="refuted",
    weight=1,
    correction="correct (30); the lemma's proof already uses the right formula",
)
def _(sequence: TransitionCounts) -> Comparison:
    """The bound of Lemma 5 holds for the predictor that equation 30 prints."""
    assume(non_degenerate(sequence), "both states are left")
    bias = abs(printed_eq_30(sequence) - frequency_of_one(sequence))
    return at_most(
        bias, 1 / (balance(sequence) * (sequence.length - 1) + 2), names=("bias", "bound")
    )


@section.exhaustive(
    "lemma-6",
    title="Non-degenerate prompts",
    latex=r"|\mathcal{S}_n| = 2^n - 4 \ge 2^{n - 1}",
    cases={"n": LENGTHS[2:]},
    coverage="all sequences of each length from 3 to 32, and of length 128, with the least T",
    proved_by=[f"lemma-6/step-{step}" for step in ["count", "60", "61"]],
    cites=["binomial(m, k) words of m tokens have k zeros"],
)
def _(n: int) -> Iterator[Comparison]:
    """For 3 <= n <= T - 1, there are 2^n - 4 >= 2^(n - 1) prompts that leave both states, and each
    spends a share of between 1/(T + 1) and 1 - 1/(T + 1) in either."""
    classes = [(prompt, size) for prompt, size in count_classes(n) if non_degenerate(prompt)]
    total, T = sum(size for _, size in classes), n + 1
    yield equal(total, 2**n - 4, label="count")
    yield at_least(total, 2 ** (n - 1), label="count")
    yield at_least(min(balance(p) for p, _ in classes), Fraction(1, T + 1), label="share")


@section.exhaustive(
    "lemma-6/step-degenerate",
    title="The four degenerate prompts",
    cases={"n": range(2, 33)},
    coverage="all sequences of each length from 2 to 32",
)
def _(n: int) -> Iterator[Comparison]:
    """N0 + N1 = n - 1, and one of them is 0 just when the first n - 1 tokens are all the same."""
    constant = {head * (n - 1) + last for head in "01" for last in "01"}
    classes = list(prompts([n]))
    yield equal(sorted({sum(visits(prompt)) for prompt in classes}), n - 1)
    yield equal({str(prompt) for prompt in classes if not non_degenerate(prompt)} == constant, True)


section.claim(
    "lemma-6/step-count",
    "2*sum(binomial(n - 1, N0), N0, 1, n - 2) == 2^n - 4",
    vars=integers_from(3, "n"),
    title="The count, by the number N0 of zeros before the last token",
    timeout=PATIENT,
)
section.claim(
    "lemma-6/step-60",
    "2^n - 4 >= 2^(n - 1)",
    vars=integers_from(3, "n"),
    title="(60): at least half of all prompts",
)
section.claim(
    "lemma-6/step-61",
    "1/(T + 1) <= 1/(n - 1) <= N/(n - 1) <= 1 - 1/(n - 1) <= 1 - 1/(T + 1)",
    vars=integers_from(1, "N") | integers_from(3, "n T"),
    assume=["n - 1 - N >= 1", "n <= T - 1"],
    title="(61): the share of a state that is left N times",
)
