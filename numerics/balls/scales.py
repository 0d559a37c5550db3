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
LARGEST_ZETA = 100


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

    def integral(self, start: fmpq, stop: fmpq | None) -> arb:
        """The integral from `start` to `stop`, where None is infinity."""
        if not self.exponent and self.logs == 0:
            return _power_integral(self.power, arb(start), stop and arb(stop))
        if not self.exponent and self.power == -1:
            return _power_integral(self.logs, arb(start).log(), stop and arb(stop).log())
        return self._majorised(start)

    def sum(self, start: fmpq, stop: fmpq | None) -> arb:
        """The sum over the integers above `start`, up to and with `stop`."""
        if not self.exponent and self.logs == 0 and abs(self.power) < LARGEST_ZETA:
            if stop is None and not self.power < -1:
                raise Undecided
            return finite(self._zeta(start + 1) - (self._zeta(stop + 1) if stop else 0))
        self.range(start)  # checks that a scale with an exact integral falls; a majorant does
        return self.integral(start, stop).union(self.integral(start + 1, stop and stop + 1))

    def _zeta(self, first: fmpq) -> arb:
        """Hurwitz's zeta function, or what stands for it at its pole: z(k) - z(k + 1) = k^power."""
        return -arb(first).digamma() if self.power == -1 else arb(-self.power).zeta(arb(first))

    def _majorised(self, start: fmpq) -> arb:
        """From 0 to the whole tail of a falling power that lies above the scale."""
        power = -2 * ONE if self.exponent else arb((self.power - 1) / 2).upper()
        above = self.over(Scale(power)).range(start)
        return up_to(above * _power_integral(power, arb(start), None))


def _power_integral(power: Value, start: arb, stop: arb | None) -> arb:
    if stop is None:
        if not power < -1:
            raise Undecided
        return finite(start ** (power + 1) / -(power + 1))
    if power == -1:
        return finite((stop / start).log())
    return finite((stop ** (power + 1) - start ** (power + 1)) / (power + 1))
