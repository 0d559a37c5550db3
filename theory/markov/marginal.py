"""The probability of a sequence when each row of the chain is drawn from Dirichlet(alpha).

Given its first context, a sequence has likelihood prod P[u][j]^N[u][j]. The rows are independent,
so the mean splits into one Dirichlet integral for each context, a ratio of rising factorials:

    prod_j (alpha[u][j])_{N[u][j]} / (sum_j alpha[u][j])_{N[u]}
"""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm, prod

from flint import fmpq, fmpz

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import to_fraction
from lemmacheck.theory.markov.counts import Prompt, TransitionCounts, transition_counts
from lemmacheck.theory.markov.priors import concentrations

MAX_BITS = 300_000_000  # of the rising factorials, before they cancel


def marginal_likelihood(
    prompt: Prompt, *, states: int = 2, order: int = 1, alpha: object = 1
) -> Fraction:
    """The exact probability of a sequence given its first context, with the chain integrated out.

    `alpha` is one number, one row of them, or a row for each context.

    >>> marginal_likelihood("0010110")
    Fraction(1, 144)
    """
    counts = transition_counts(prompt, states=states, order=order)
    value = dirichlet_integral(counts, concentrations(alpha, counts.states, counts.order))
    return to_fraction(value)


def dirichlet_integral(counts: TransitionCounts, alpha: Sequence[Sequence[Fraction]]) -> fmpq:
    """The product over contexts, in FLINT's rationals, which stay quick at millions of digits."""
    rows = [(row, prior) for row, prior in zip(counts.table, alpha, strict=True) if any(row)]
    if all(value == 1 for _, prior in rows for value in prior):
        return fmpq(1, _product([factor for row, _ in rows for factor in _uniform_factors(row)]))
    step = lcm(*(value.denominator for _, prior in rows for value in prior))
    starts = [(row, [int(value * step) for value in prior]) for row, prior in rows]
    largest = max(sum(start) for _, start in starts) + counts.length * step
    if counts.length * largest.bit_length() > MAX_BITS:
        raise InputError(
            f"the exact value for this sequence and alpha is over the limit of {MAX_BITS:,} bits"
        )
    above = [
        _progression(first, step, count)
        for row, start in starts
        for count, first in zip(row, start, strict=True)
    ]
    below = [_progression(sum(start), step, sum(row)) for row, start in starts]
    return fmpq(_product(above), _product(below))


def _uniform_factors(row: Sequence[int]) -> list[fmpz]:
    """At alpha = 1 a row gives 1/(number of count vectors with its total * its multinomial)."""
    factors, total = [], 0
    for count in row:
        total += count
        factors.append(fmpz.bin_uiui(total, count))
    return [*factors, fmpz.bin_uiui(total + len(row) - 1, total)]


def _progression(start: int, step: int, count: int) -> fmpz:
    """start (start + step) ... with `count` factors: a rising factorial, times step^count."""
    if count <= 64:
        return _product([fmpz(start + step * i) for i in range(count)])
    half = count // 2
    return _progression(start, step, half) * _progression(start + step * half, step, count - half)


def _product(factors: Sequence[fmpz]) -> fmpz:
    """Multiply in a balanced tree, so that long factors meet only each other."""
    if len(factors) <= 64:
        return prod(factors, start=fmpz(1))
    half = len(factors) // 2
    return _product(factors[:half]) * _product(factors[half:])
