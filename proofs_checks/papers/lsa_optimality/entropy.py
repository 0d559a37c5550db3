"""Remark 1 and the entropy rates of section 4, in nats."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import Any

import sympy

from lemmacheck.proofs_checks import Paper, at_most, equal
from lemmacheck.theory import SampleModel, Uniform

from . import typeset
from .notation import CHANCE, NAME, E, mean, n, next_one, p, p01, p11, x, y

section = Paper(NAME)
CROSS_ENTROPY = "-(a*log(q) + (1 - a)*log(1 - q))"
DIVERGENCE = "a*log(a/q) + (1 - a)*log((1 - a)/(1 - q))"
ENTROPY = "-(a*log(a) + (1 - a)*log(1 - a))"
CHANCES = {"a": CHANCE, "q": CHANCE}


def entropy(chance: Any) -> Any:
    return -chance * sympy.log(chance) - (1 - chance) * sympy.log(1 - chance)


def weighted_entropy(weight: Any, t: Any, low: Any, high: Any) -> Any:
    """The mean of weight(t) times the entropy of t, for a polynomial weight and a uniform t."""

    def primitive(polynomial: Any, end: Any) -> Any:
        """Of -polynomial(t) t log t, from 0."""
        terms = sympy.Poly(polynomial, t).terms() if end else []
        return sum(
            c * end ** (k + 2) * (1 - (k + 2) * sympy.log(end)) / (k + 2) ** 2 for (k,), c in terms
        )

    mirrored = weight.subs(t, 1 - t)
    total = primitive(weight, high) - primitive(weight, low)
    return (total + primitive(mirrored, 1 - low) - primitive(mirrored, 1 - high)) / (high - low)


def entropy_rate(low: Any, high: Any, time: int) -> Any:
    """The expected entropy of the state at `time` given the one before, for p = 1/2."""
    before = sympy.Rational(1, 2)
    for _ in range(time - 2):
        before = next_one(before)
    total = 0
    for row, other, share in [(p11, p01, before), (p01, p11, 1 - before)]:
        weight = SampleModel(1, draw={other: Uniform(low, high)}).expect(share)
        total += weighted_entropy(weight, row, low, high)
    return sympy.expand(total)


def bayes_cross_entropy() -> Any:
    """The least cross-entropy of any predictor, at d = n = 1 and p = 1/2."""
    total = 0
    for first, label, query in product((0, 1), repeat=3):
        seen = mean((x if first else 1 - x) * (y if label else 1 - y)) * (x if query else 1 - x)
        chance, with_one = (E(z).subs({n: 1, p: Fraction(1, 2)}) for z in (seen, seen * y))
        total += chance * entropy(with_one / chance)
    return total


@section.certificate(
    "remark-1",
    method="the Bayes predictor of every prompt, at d = n = 1 and p = 1/2",
    title="The minimum of the cross-entropy",
    expect="refuted",
    printed="the cross-entropy can be brought down to the entropy rate, on average",
    correction="the entropy rate is only a lower bound, since n chains do not reveal the kernel",
    latex=typeset.REMARK_1,
)
def _() -> Any:
    """Some predictor's expected cross-entropy is the expected entropy rate."""
    rate = entropy_rate(sympy.S.Zero, sympy.S.One, 2)
    setting = {"d": 1, "n": 1, "p": Fraction(1, 2)}
    return at_most(
        bayes_cross_entropy(),
        rate,
        label="the best predictor's loss",
        at=setting,
        names=("loss", "rate"),
    )


section.claim(
    "remark-1/corrected", f"{CROSS_ENTROPY} >= {ENTROPY}", vars=CHANCES, title="As a lower bound"
)
section.claim(
    "remark-1/step-split",
    f"{CROSS_ENTROPY} == {DIVERGENCE} + ({ENTROPY})",
    vars=CHANCES,
    title="Cross-entropy is divergence plus entropy",
)
section.claim(
    "remark-1/step-gibbs",
    f"{DIVERGENCE} >= 0",
    vars=CHANCES,
    title="The divergence is not negative",
)

PRIORS = [("0", "1"), ("7/10", "1"), ("0", "3/10")]


def rates(time: int) -> list[Any]:
    return [entropy_rate(sympy.Rational(low), sympy.Rational(high), time) for low, high in PRIORS]


@section.exhaustive(
    "entropy-rates",
    cases={"time": [2, 3, 4]},
    coverage="each transition of a chain of four states, since the paper does not say which",
    title="The rates of section 4",
    latex=typeset.ENTROPY_RATES,
    note="The paper's are sample values, so they can only be found consistent. The allowance is "
    "ours: with 1280 prompts, 0.015 is about three standard errors.",
)
def _(time: int) -> Iterator[Any]:
    """Under the priors U(0, 1), U(0.7, 1) and U(0, 0.3), the expected entropy rates are within
    0.015 of 0.49, 0.39 and 0.39."""
    for rate, hundredths in zip(rates(time), (49, 39, 39), strict=True):
        yield at_most(abs(rate - Fraction(hundredths, 100)), Fraction(15, 1000))


@section.certificate(
    "entropy-rates/exact", method="integrals in closed form", ours=True, title="Their exact values"
)
def _() -> Iterator[Any]:
    """At the first two transitions the rates are 1/2, 0.38931 and 0.38931. At the third, the label,
    the previous state depends on the kernel enough to make them 35/72, 0.37927 and 0.37927."""
    expected = {
        2: (Fraction(1, 2), 38931),
        3: (Fraction(1, 2), 38931),
        4: (Fraction(35, 72), 37927),
    }
    for time, (balanced, digits) in expected.items():
        first, *biased = rates(time)
        yield equal(first, balanced, at={"time": time})
        yield from (at_most(abs(rate * 10**5 - digits), Fraction(1, 2)) for rate in biased)
