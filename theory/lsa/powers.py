"""Moments at any times, through the powers of the kernel.

With lambda = p11 - p01 and pi = p01/(1 - lambda), a chain that is at 1 with probability s is at 1
with probability pi + (s - pi) lambda^k after k more steps. An entry of H multiplies at most six
such factors, so it is a short sum of the mixed moments E[pi^r lambda^k], however late its times.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise
from operator import mul
from typing import Any

from flint import fmpq, fmpq_mat, fmpq_poly, fmpz, fmpz_poly

from lemmacheck.theory.expectations.laws import Law
from lemmacheck.theory.expectations.ratio import Ratio, ring_of

# The coefficient of each p^a pi^r lambda^k, by (a, r, k). The exponent k may be a SymPy expression.
Terms = dict[tuple[int, int, Any], int]


def all_ones(chains: Sequence[Sequence[Any]]) -> Terms:
    """The chance, given the kernel, that each chain is at 1 at all of its increasing times."""
    terms: Terms = {(0, 0, 0): 1}
    for times in chains:
        for step, (before, after) in enumerate(pairwise([1, *times])):
            gap, product = after - before, defaultdict[tuple[int, int, Any], int](int)
            for (a, r, k), coefficient in terms.items():
                product[a, r + 1, k] += coefficient
                product[a + (step == 0), r, k + gap] += coefficient
                product[a, r + 1, k + gap] -= coefficient
            terms = {key: coefficient for key, coefficient in product.items() if coefficient}
    return terms


def cases(pairs: Sequence[Any], merged: Sequence[Any], n: Any) -> list[tuple[Any, Terms]]:
    """The weight and the terms of each way in which an entry's factors fall on chains.

    `pairs` holds the query's times and those of each G. Two factors of G fall on one chain with
    probability 1/n, and `merged` lists their four times in order.
    """
    if len(pairs) == 2:
        return [(n**0, all_ones(pairs))]
    return [(n**-1, all_ones([pairs[0], merged])), ((n - 1) / n, all_ones(pairs))]


@cache
def mixed_moment(r: int) -> Ratio:
    """The rational part of E[pi^r lambda^k] under uniform(0,1).

    Its variables are k, the sign (-1)^k and the alternating sum 1 - 1/2 + ... of k terms.
    Integrating out p01 leaves (1/((k+1)(k+2)) + I(k) + (-1)^r I(k+r+1))/(r+1), where I(k) is the
    integral of (-t)^k/(1+t)^r over [0, 1]. The multiples of log 2 that are left out here cancel in
    any entry, since an entry is rational.
    """
    ring = ring_of(["k", "sign", "alternating"])
    k, sign, alternating = (Ratio.of(ring, name) for name in ring.names())
    later = alternating + sum(sign * (-1) ** j / (k + j + 1) for j in range(r + 1))
    near = _integral(r, k, sign, alternating)
    far = _integral(r, k + r + 1, sign * (-1) ** (r + 1), later)
    return (((k + 1) * (k + 2)) ** -1 + near + far * (-1) ** r) / (r + 1)


def _integral(r: int, k: Ratio, sign: Ratio, alternating: Ratio) -> Ratio:
    """For r = 1 it is log 2 - (1 - 1/2 + ... +- 1/k). Integration by parts raises r."""
    if r == 0:
        return sign / (k + 1)
    value = alternating * -1
    for order in range(2, r + 1):
        value = (sign / 2 ** (order - 1) - (k + 2 - order) * value) / (order - 1)
    return value


def uniform_expectation(terms: Terms) -> dict[int, fmpq]:
    """The coefficient of each power of p in the expectation under uniform(0,1)."""
    alternating = {k: fmpq.harmonic(k) - fmpq.harmonic(k // 2) for k in {k for _, _, k in terms}}
    result: dict[int, fmpq] = defaultdict(fmpq)
    for (a, r, k), coefficient in terms.items():
        result[a] += coefficient * mixed_moment(r).at([fmpq(k), fmpq((-1) ** k), alternating[k]])
    return result


def expectation(terms: Terms, prior: Law) -> dict[int, fmpq]:
    """The same under any prior whose parameters are flint rationals.

    The coefficient of p01^r is a polynomial in lambda. And E[p01^r lambda^k]/k! is the coefficient
    of t^k in E[p01^r exp(-t p01)] E[exp(t p11)], so one product of series gives it for every k.
    """
    polynomials: dict[int, dict[int, fmpz_poly]] = defaultdict(lambda: defaultdict(fmpz_poly))
    for (a, r, k), coefficient in terms.items():
        polynomials[r][a] += fmpz_poly([coefficient]).left_shift(k)
    length = max(k for _, _, k in terms) + 1
    moments = [fmpq(1), *prior.moments(length + max(polynomials))]
    factorials = list(accumulate(range(1, length), mul, initial=fmpz(1)))
    forward = _series([moments[k] / factorials[k] for k in range(length)])
    result: dict[int, fmpq] = defaultdict(fmpq)
    for r, by_power in polynomials.items():
        backward = _series([(-1) ** k * moments[r + k] / factorials[k] for k in range(length)])
        product = forward.mul_low(backward, length)
        scaled = list(map(mul, product.numer().coeffs(), factorials))
        for a, polynomial in by_power.items():
            quotient = polynomial / fmpz_poly([1, -1]) ** r
            result[a] += fmpq(sum(map(mul, quotient.coeffs(), scaled)), product.denom())
    return result


def _series(coefficients: list[fmpq]) -> fmpq_poly:
    """flint's own constructor rescales the whole polynomial for each new denominator."""
    numerators, denominator = fmpq_mat([coefficients]).numer_denom()
    return fmpq_poly(numerators.entries(), denominator)
