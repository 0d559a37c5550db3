"""Polynomial arithmetic for the checker: reading certificates, and refusing what is too large."""

import math
import re
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpz

from lemmacheck.proofs_checks.kernel.errors import require

Condition = tuple[fmpq_mpoly, str]  # (p, relation) stands for "p relation 0"
SIGNS = {">": {1}, ">=": {0, 1}, "==": {0}, "!=": {-1, 1}}

MAX_DEGREE = 1_000
MAX_BITS = 200_000  # in one coefficient, over a common denominator
MAX_WORK = 50_000_000  # machine words computed in the replay of one certificate
_RATIONAL = re.compile(r"(-?[0-9]+)(?:/([1-9][0-9]*))?")


def sign(value: fmpq | fmpz) -> int:
    return (value > 0) - (value < 0)


def negation(condition: Condition) -> Condition:
    p, relation = condition
    if relation in ("==", "!="):
        return p, "!=" if relation == "==" else "=="
    return -p, ">=" if relation == ">" else ">"


def variables(p: fmpq_mpoly) -> list[int]:
    return [x for x, degree in enumerate(p.degrees()) if degree > 0]


def coefficients(p: fmpq_mpoly, x: int) -> list[fmpq_mpoly]:
    """The c[k], free of variable x, with p = c[0] + c[1]*x + c[2]*x^2 + ..."""
    generator, found = p.context().gen(x), []
    while not p.is_zero():
        p, low = divmod(p, generator)
        found.append(low)
    return found


def substituted(p: fmpq_mpoly, x: int, top: fmpq_mpoly, bottom: fmpq_mpoly) -> fmpq_mpoly:
    """p at x = top/bottom, times bottom^n, where n is the degree of p in x."""
    total, scale = 0 * p, bottom**0
    for coefficient in reversed(coefficients(p, x)):
        total = total * top + coefficient * scale
        scale = scale * bottom
    return total


def whole(data: Any, low: int, high: int) -> int:
    require(type(data) is int and low <= data <= high, f"expected an integer in [{low}, {high}]")
    return data


def read_rational(text: Any) -> fmpq:
    found = _RATIONAL.fullmatch(text)
    if found is None or len(text) > MAX_BITS // 2:
        raise ValueError("not a rational")
    return fmpq(fmpz(found[1]), fmpz(found[2] or 1))


def _bits(numbers: list[fmpq]) -> int:
    """A bound on the length of the numbers when they are put over a common denominator."""
    common, longest = fmpz(1), 0
    for number in numbers:
        common, longest = common.lcm(number.q), max(longest, number.p.bit_length())
        require(common.bit_length() + longest <= MAX_BITS, "a coefficient is too long")
    return common.bit_length() + longest


class Meter:
    """Does the arithmetic of one replay, and pays for each operation before it is done."""

    def __init__(self, ring: fmpq_mpoly_ctx) -> None:
        self.ring = ring
        self.left = MAX_WORK

    def pay(self, terms: int, bits: int = 0, degree: int = 0) -> None:
        self.left -= terms * (16 + bits // 64) + 100
        require(degree <= MAX_DEGREE, f"a polynomial has a degree above {MAX_DEGREE}")
        require(bits <= MAX_BITS and self.left >= 0, "the certificate needs too much arithmetic")

    def read(self, data: Any) -> fmpq_mpoly:
        """A polynomial from its JSON form: {"2 0": "1/2", "0 1": "-1"} is x^2/2 - y."""
        terms = {}
        for key, text in data.items():
            powers = tuple(whole(int(power), 0, MAX_DEGREE) for power in key.split())
            require(len(powers) == self.ring.nvars(), "a monomial has the wrong variables")
            terms[powers] = read_rational(text)
        self.pay(len(terms), _bits(list(terms.values())))
        return self.ring.from_dict(terms)

    def add(self, p: fmpq_mpoly, q: fmpq_mpoly) -> fmpq_mpoly:
        self.pay(len(p) + len(q), _bits(p.coeffs() + q.coeffs()))
        return p + q

    def multiply(self, p: fmpq_mpoly, q: fmpq_mpoly, power: int = 1) -> fmpq_mpoly:
        """p * q^power."""
        for _ in range(power):
            bits = _bits(p.coeffs()) + _bits(q.coeffs())
            self.pay(len(p) * len(q) + len(p) + len(q), bits, p.total_degree() + q.total_degree())
            p = p * q
        return p

    def substitute(self, p: fmpq_mpoly, x: int, top: fmpq_mpoly, bottom: fmpq_mpoly) -> fmpq_mpoly:
        n = int(p.degrees()[x])
        if n <= 0:
            return p
        self.pay(0, degree=p.total_degree() + n * max(top.total_degree(), bottom.total_degree()))
        rest = [0 if y == x else degree for y, degree in enumerate(p.degrees())]
        growth = [n * max(0, *pair) for pair in zip(top.degrees(), bottom.degrees(), strict=True)]
        dense = math.prod(int(old + new) + 1 for old, new in zip(rest, growth, strict=True))
        sparse = len(p) * math.comb(n + len(top) + len(bottom) - 1, n)
        bits = _bits(p.coeffs()) + n * _bits(top.coeffs() + bottom.coeffs())
        self.pay(min(dense, sparse) * (1 + n * (len(top) + len(bottom)) // 16), bits)
        return substituted(p, x, top, bottom)

    def pay_for_roots(self, p: fmpq_mpoly, cuts: list[fmpq], others: int) -> None:
        """Pay for the Sturm sequence of p, its values at the cuts, and comparing its factors."""
        n = max(1, int(p.total_degree()))
        longest = max((cut.height_bits() for cut in cuts), default=0)
        self.pay(n * (n + others) * (2 + len(cuts)) // 2, n * (_bits(p.coeffs()) + longest + 8), n)
