"""A short audit of notes on coin flips. Run it with `lemmacheck audit examples/my_audit.py`."""

from fractions import Fraction
from math import comb

import sympy

from lemmacheck.proofs_checks import Paper, at_least, at_most, equal, strategies

paper = Paper("coins", title="Notes on estimating a coin's bias")
COIN = {"p": "real [0, 1]", "n": "int [1, oo)"}


@paper.symbolic("lemma-1", vars=COIN, title="The risk of add-one")
def risk():
    """The estimate (k + 1)/(n + 2) has mean squared error (np(1-p) + (1-2p)^2)/(n + 2)^2."""
    n, p = sympy.symbols("n p")
    variance, bias = n * p * (1 - p) / (n + 2) ** 2, (n * p + 1) / (n + 2) - p
    return equal(variance + bias**2, (n * p * (1 - p) + (1 - 2 * p) ** 2) / (n + 2) ** 2)


@paper.exhaustive(
    "lemma-2",
    cases={"n": range(1, 41), "p": [Fraction(k, 10) for k in range(11)]},
    coverage="n up to 40, p in steps of 1/10",
    title="The mean's variance",
)
def variance(n, p):
    """The sample mean has variance at most 1/(4n)."""
    chances = [comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)]
    spread = sum(chance * (Fraction(k, n) - p) ** 2 for k, chance in enumerate(chances))
    return at_most(spread, Fraction(1, 4 * n))


# The proof of Lemma 2 has a slip. `expect` records it, so the audit exits with 0 until it changes.
paper.claim("lemma-2/step-peak", "p*(1-p) < 1/4", vars={"p": COIN["p"]}, expect="refuted")
paper.claim("lemma-2/step-peak/corrected", "p*(1-p) <= 1/4", vars={"p": COIN["p"]})


@paper.property("lemma-3", given={"law": strategies.simplex_points()}, title="Collisions")
def collisions(law):
    """Two throws of any die with m faces agree with probability at least 1/m."""
    return at_least(law @ law, Fraction(1, len(law)))


@paper.probability(
    "theorem-1",
    delta="1/10",
    coverage="n = 100, p = 3/10",
    uses=["lemma-2"],
    title="Chebyshev's interval",
)
def interval(rng):
    """With probability 1 - delta, the sample mean is within 1/sqrt(4 n delta) of p."""
    return at_most(abs(rng.binomial(100, 0.3) / 100 - 0.3), (4 * 100 * 0.1) ** -0.5)


@paper.at_sizes("theorem-1", [{"n": 2}, {"n": 100}], trivial=1)
def width(n):
    return None, (4 * n * 0.1) ** -0.5
