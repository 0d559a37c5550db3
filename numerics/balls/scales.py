"""Rates of growth as u goes to infinity, and bounds on them for all u >= U >= 3.

An exponent that is a ball stands for some number of that ball, perhaps another at each u. Every
bound here is pointwise, so that is enough.
"""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from flint import arb, fmpq

from lemmacheck.numerics.balls.values import ONE, ZERO, Undecided, Value, finite, sign, up_to

Monomial: TypeAlias = tuple[fmpq, fmpq]  # (r, s) is u^r log(u)^s, with r, s >= 0
LOG: Monomial = (ZERO, ONE)


class Scale(NamedTuple):
    """u^power * log(u)^logs * exp(sum of a*m(u)), over pairs (m, a) with m larger than LOG.

    The pairs are sorted, largest monomial first.
    """

    power: Value = ZERO
    logs: Value = ZERO
    exponent: tuple[tuple[Monomial, Value], ...] = ()

    def times(self, other: Scale) -> Scale:
        exponent = self.exponent or other.exponent
        if self.exponent and other.exponent:
            merged = dict(self.exponent)
            for monomial, rate in other.exponent:
                merged[monomial] = merged.get(monomial, ZERO) + rate
            kept = sorted((m for m in merged if sign(merged[m]) != 0), reverse=True)
            exponent = tuple((monomial, merged[monomial]) for monomial in kept)
        return Scale(self.power + other.power, self.logs + other.logs, exponent)

    def to_the(self, n: Value) -> Scale:
        return Scale(self.power * n, self.logs * n, tuple((m, a * n) for m, a in self.exponent))

    def over(self, other: Scale) -> Scale:
        return self.times(other.to_the(-ONE))

    def trend(self) -> int | None:
        """1 if the scale tends to infinity, -1 if to zero, 0 if it is 1, None if unknown."""
        if self.exponent:
            return sign(self.exponent[0][1]) or None
        return sign(self.logs) if self.power == 0 else sign(self.power)

    def range(self, start: fmpq) -> arb:
        """A ball that holds the scale at every u >= start."""
        if self.trend() == 0:
            return arb(1)
        log = arb(start).log()
        if self.exponent:
            return up_to(self._exponential_bound(start))
        # The logarithmic derivative is (power + logs/log(u))/u.
        falls = self.power < 0 and self.power + self.logs / log < 0
        if not (falls or (self.power == 0 and self.logs < 0)):
            raise Undecided
        return up_to((log * self.power + log.log() * self.logs).exp())

    def _exponential_bound(self, start: fmpq) -> arb:
        """Factor the largest monomial out of the logarithm, using 0 <= log(log(u)) <= log(u)."""
        ((r, s), rate), *rest = self.exponent
        for (other_r, other_s), other_rate in [*rest, (LOG, self.power + up_to(ONE) * self.logs)]:
            rate += other_rate * Scale(other_r - r, other_s - s).range(start)
        if not rate < 0:
            raise Undecided
        return (arb(rate).upper() * arb(start) ** r * arb(start).log() ** s).exp()

    def tail(self, start: fmpq, *, discrete: bool) -> arb:
        """The integral from `start` to infinity, or the sum over the integers above `start`.

        Such a sum of a falling function lies between its integrals from start + 1 and from start.
        """
        if not self.exponent and (self.logs == 0 or self.power == -1):
            whole = self._integral(start)
            return whole.union(self._integral(start + 1)) if discrete else whole
        slack = ONE if self.exponent else arb((-1 - self.power) / 2).lower()
        majorant = Scale(-1 - slack)
        return up_to(self.over(majorant).range(start) * majorant._integral(start))

    def _integral(self, start: fmpq) -> arb:
        """That of u^p for p < -1, or of log(u)^q/u for q < -1."""
        plain = self.logs == 0
        base, degree = (arb(start), self.power + 1) if plain else (arb(start).log(), self.logs + 1)
        if not degree < 0:
            raise Undecided
        return finite(base**degree / -degree)
