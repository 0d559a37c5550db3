"""Products of integer powers, too long to write out, and the exact sign of a sum of them.

A likelihood of ten million tokens is such a product. Balls give its size. When two of them cancel,
their ratio is a short rational, and that shows once the bases are made coprime.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import gcd, prod

from flint import arb, ctx, fmpq

from lemmacheck.theory.errors import InputError

MAX_BITS = 2**26

Powers = tuple[tuple[int, int], ...]  # (base, exponent), with positive bases


@dataclass
class Term:
    coefficient: fmpq
    powers: Powers

    def ball(self) -> arb:
        return self.coefficient * power_ball(self.powers)


def power_ball(powers: Powers) -> arb:
    """A ball that contains the product. Its exponent is unbounded, so it never underflows."""
    return prod((arb(base) ** exponent for base, exponent in powers), start=arb(1))


def short_ratio(top: Powers, bottom: Powers, max_bits: int) -> fmpq | None:
    """The exact quotient, or None if it takes more than about `max_bits` to write.

    >>> short_ratio(((6, 10**9),), ((4, 10**9 // 2), (3, 10**9 - 2)), 64)
    9
    """
    basis = _coprime([*top, *((base, -exponent) for base, exponent in bottom)])
    if sum(abs(exponent) * base.bit_length() for base, exponent in basis.items()) > max_bits:
        return None
    return prod((fmpq(base) ** exponent for base, exponent in basis.items()), start=fmpq(1))


def _coprime(powers: Iterable[tuple[int, int]]) -> dict[int, int]:
    """The same product on pairwise coprime bases, by splitting off common divisors."""
    work, basis = list(powers), dict[int, int]()
    while work:
        base, exponent = work.pop()
        if base == 1 or exponent == 0:
            continue
        other = next((known for known in basis if gcd(base, known) > 1), None)
        if other is None:
            basis[base] = exponent
        else:
            common, known = gcd(base, other), basis.pop(other)
            work += [(base // common, exponent), (other // common, known)]
            work.append((common, exponent + known))
    return basis


def sign_of_sum(terms: Iterable[Term], bits: int) -> int:
    """The sign of a sum, exactly, 0 included.

    While balls leave it open, the largest terms are added exactly, which removes any that cancel
    and lets the smaller ones decide. Where that shortens nothing, the precision goes up.
    """
    remaining = [term for term in terms if term.coefficient != 0]
    while remaining:
        if bits > MAX_BITS:
            raise InputError(f"rounding needs more than {MAX_BITS:,} bits; ask for other digits")
        with ctx.workprec(bits):
            balls = [term.ball() for term in remaining]
            total = sum(balls, arb(0))
            if total > 0 or total < 0:
                return 1 if total > 0 else -1
            sizes = sorted(zip(balls, remaining, strict=True), key=lambda x: abs(x[0]).mid())
        merged = _merge_largest([term for _, term in sizes], bits)
        if len(merged) == len(remaining):
            bits *= 4
        remaining = merged
    return 0


def _merge_largest(terms: list[Term], bits: int) -> list[Term]:
    """Add into the last term its short rational multiples, and go on while the result is 0."""
    while terms:
        *smaller, lead = terms
        coefficient, terms = lead.coefficient, []
        while smaller and coefficient != 0:
            term = smaller.pop()
            ratio = short_ratio(term.powers, lead.powers, bits)
            if ratio is None:
                terms.append(term)
            else:
                coefficient += term.coefficient * ratio
        terms = smaller + terms[::-1]
        if coefficient != 0:
            return [*terms, Term(coefficient, lead.powers)]
    return terms
