"""Exact binomial laws: the instances on which cited concentration bounds are tried."""

from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import ceil, comb, floor

BINOMIAL_CASES: dict[str, list[int | Fraction]] = {
    "K": [1, 2, 3, 5, 10, 20, 50, 100, 200],
    "p": [Fraction(1, 2), Fraction(1, 4), Fraction(1, 10), Fraction(1, 100), Fraction(9, 10)],
}
BINOMIAL_COVERAGE = "coin flips only: exact binomial tails for up to 200 flips of five coins"


@lru_cache(maxsize=1)
def cumulative(K: int, p: Fraction) -> list[Fraction]:
    """Entry k is the chance of fewer than k heads in K flips, for k from 0 to K + 1."""
    masses = (comb(K, k) * p**k * (1 - p) ** (K - k) for k in range(K + 1))
    return list(accumulate(masses, initial=Fraction(0)))


def deviations(K: int, p: Fraction) -> list[Fraction]:
    """The positive distances from K p at which the number of heads can lie, in rising order."""
    return sorted({abs(k - K * p) for k in range(K + 1)} - {0})


def two_sided_tail(K: int, p: Fraction, t: Fraction) -> Fraction:
    """The chance that the number of heads is at least t > 0 away from K p."""
    below = cumulative(K, p)
    low, high = floor(K * p - t) + 1, ceil(K * p + t)
    return below[max(low, 0)] + 1 - below[min(high, K + 1)]
