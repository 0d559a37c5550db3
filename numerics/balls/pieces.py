"""Adaptive enclosure of a sum or an integral: cut it into pieces, and split the loosest one."""

from __future__ import annotations

import heapq
import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from flint import arb, ctx, fmpq

from lemmacheck.numerics.balls.body import Body
from lemmacheck.numerics.balls.expansions import EXPANSION_COST, Expansion
from lemmacheck.numerics.balls.scales import Scale
from lemmacheck.numerics.balls.series import taylor
from lemmacheck.numerics.balls.values import ONE, ZERO, NoValue, Undecided, between

FIRST_TAIL = 16
FAR = 50  # a finite range is given a tail if it reaches this many times further
SPLITS_PER_BIT = 40
HIGHEST_ORDER = 200
TAIL_BITS_PER_BIT = 8  # a tail starts below 2^(this * precision)


class Piece(ABC):
    body: Body

    @abstractmethod
    def enclose(self) -> tuple[arb, bool]:
        """The piece's share of the total, and whether splitting could tighten it."""

    @abstractmethod
    def split(self) -> list[Piece]:
        """Smaller pieces with the same total, or none if it cannot be split."""

    def explain(self) -> None:  # noqa: B027
        """For a piece with no enclosure, raise Undefined if that can be shown."""


def add_up(pieces: list[Piece]) -> arb:
    """The total, with an error of about 2^(-3/4 precision) times the largest piece."""
    tolerance = arb(2) ** -(3 * ctx.prec // 4)
    order = itertools.count()
    failed: list[Piece] = []
    loose: list[tuple[arb, int, arb, Piece]] = []  # a heap, widest first
    settled = mass = arb(0)
    for splits in itertools.count():
        for piece in pieces:
            try:
                value, improvable = piece.enclose()
            except Undecided:
                if piece.body.budget.exhausted:
                    raise
                piece.explain()
                failed.append(piece)
                continue
            mass = mass.max(value.abs_lower())
            if improvable:
                heapq.heappush(loose, (-value.rad(), next(order), value, piece))
            else:
                settled += value
        spent = splits > SPLITS_PER_BIT * ctx.prec
        if failed:
            pieces = failed.pop().split()
            if spent or not pieces:
                raise Undecided
        elif spent or not loose or -loose[0][0] <= tolerance * mass:
            break
        else:
            _, _, value, piece = heapq.heappop(loose)
            pieces = piece.split()
            if not pieces:
                settled += value
    return sum((value for _, _, value, _ in loose), settled)


def taylor_order() -> int:
    return min(2 * (ctx.prec // 8) + 4, HIGHEST_ORDER)


def enclose_block(
    body: Body, low: fmpq, high: fmpq, moment: Callable[[int], arb]
) -> tuple[arb, bool]:
    """The body against a symmetric measure on [low, high]: `moment(i)` is that of z^i on [-1, 1].

    Taylor's theorem about the centre leaves an even power of z times a coefficient taken somewhere
    in the block. Where the body is not smooth, or that is looser, its range is used instead.
    """
    block, radius, order = between(low, high), (high - low) / 2, taylor_order()

    def coefficients(at: arb, length: int) -> list[arb]:
        return taylor(lambda index: body.near(index, order), at, radius, length)

    rough = None
    with suppress(NoValue):  # the ball reaches beyond the block, so Undefined shows nothing
        rough = body.at(block) * moment(0)
    with suppress(NoValue):
        remainder = coefficients(block, order + 1)[order] * moment(order)
        if rough is None or remainder.rad() <= rough.rad():
            centre = coefficients(arb(low + radius), order)
            polynomial = sum((centre[i] * moment(i) for i in range(0, order, 2)), arb(0))
            return polynomial + remainder, bool(remainder.rad() > polynomial.rad())
    if rough is None:
        raise Undecided
    return rough, True


@dataclass
class Tail(Piece):
    """What lies beyond u = start, where the index is `origin + direction * u^power`.

    With power 1 that is a range far out, and with power -1 one that closes in on a singular end.
    """

    body: Body
    start: fmpq
    block: Callable[[Body, fmpq, fmpq], Piece]  # the piece between two values of the index
    stop: fmpq | None = None  # the last u, if there is one
    discrete: bool = False
    origin: fmpq = ZERO
    direction: int = 1
    power: int = 1

    @property
    def edge(self) -> fmpq:
        return self.origin + self.direction * self.start**self.power

    def expansion(self) -> Expansion:
        """The body times |d index/du|."""
        terms = [(Scale(self.power * ONE), self.direction * ONE), (Scale(), self.origin)]
        index = Expansion(self.start, terms)
        slope = index.of((Scale(fmpq(self.power - 1)), ONE))
        try:
            return self.body.near(index, EXPANSION_COST) * slope
        except NoValue:
            raise Undecided from None

    def enclose(self) -> tuple[arb, bool]:
        return self.expansion().total(self.stop, discrete=self.discrete), True

    def split(self) -> list[Piece]:
        bits = self.start.height_bits()
        if bits > TAIL_BITS_PER_BIT * ctx.prec:
            return []
        further = replace(self, start=self.start * 2 ** max(4, bits // 2))
        if self.stop is not None and further.start >= self.stop:
            return [self._block_to(replace(self, start=self.stop))]
        return [further, self._block_to(further)]

    def _block_to(self, other: Tail) -> Piece:
        return self.block(self.body, *sorted([self.edge, other.edge]))
