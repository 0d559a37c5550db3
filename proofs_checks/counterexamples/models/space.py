"""The probability space of a model: a few independent coins, and which of them a variable sees."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import islice, product
from typing import Any

from lemmacheck.proofs_checks.counterexamples.models.draws import (
    POSITIVE,
    Draw,
    Draws,
    Key,
    Range,
    integers,
)
from lemmacheck.proofs_checks.counterexamples.models.plan import Plan
from lemmacheck.proofs_checks.kernel import Arithmetic

MOST_OUTCOMES = 16
Labels = tuple[int, ...]  # a partition: each outcome's block, numbered in order of appearance


def numbered(marks: Sequence[Any]) -> Labels:
    seen: dict[Any, int] = {}
    return tuple(seen.setdefault(mark, len(seen)) for mark in marks)


def coarsened(labels: Labels, blocks: list[list[int]]) -> Labels:
    """The finest partition that is coarser than both."""
    merged = list(labels)
    for block in blocks:
        joined = {merged[w] for w in block}
        merged = [min(joined) if mark in joined else mark for mark in merged]
    return numbered(merged)


def normalised(sizes: Sequence[Any], numbers: Arithmetic) -> tuple[Any, ...]:
    return tuple(numbers.apply("/", size, sum(sizes[1:], sizes[0])) for size in sizes)


def one_die(sides: int) -> dict[Key, Draw]:
    """The draws that give a space this many outcomes."""
    return {
        ("@parities",): Draw(0, integers(0, 1), "choice"),
        ("@coins",): Draw(0, integers(0, 3), "size"),
        ("@sides", 0): Draw(sides - 1, integers(0, MOST_OUTCOMES - 1), "size"),
    }


class Space:
    """With `parities` the coins are fair, and their sums mod 2 are independent in pairs only.

    With `signs` they are fair too, and values come in pairs x and -x.
    """

    def __init__(
        self, plan: Plan, draws: Draws, number: Callable[[Key, Range], Any], numbers: Arithmetic
    ) -> None:
        self._plan, self._draws = plan, draws
        self.parities = plan.independences > 1 and bool(draws.choice(("@parities",), 2, 0.3))
        rare = draws.style.is_generic or not plan.is_random
        self.signs = not rare and bool(draws.choice(("@signs",), 2, 0.15))
        fair = self.parities or self.signs or (not rare and not draws.choice(("@biased",), 2, 0.8))
        self.sides = self._sides() if plan.is_random else [1]
        laws = [
            normalised(
                [
                    numbers.one if fair or not i else number(("@weight", j, i), POSITIVE)
                    for i in range(count)
                ],
                numbers,
            )
            for j, count in enumerate(self.sides)
        ]
        self.weights = tuple(math.prod(parts[1:], start=parts[0]) for parts in product(*laws))
        self._tosses = list(product(*map(range, self.sides)))
        self._first_index: int | None = None
        self._handed_out = 0

    def _sides(self) -> list[int]:
        draws, most = self._draws, self._draws.style.outcomes
        if not (self._plan.conditioners or self._plan.independences):
            return [1 + draws.size(("@sides", 0), integers(0, MOST_OUTCOMES - 1), most - 1)]
        coins = 1 + draws.size(("@coins",), integers(0, 3), max(0, most.bit_length() - 2))
        if self.parities:
            return [2] * max(2, coins)
        beyond = max(0, round(most ** (1 / coins)) - 2)
        if coins == 1:
            return [
                1 + draws.size(("@sides", 0), integers(0, MOST_OUTCOMES - 1), beyond + (most > 1))
            ]
        return [2 + draws.size(("@more sides", j), integers(0, 1), beyond) for j in range(coins)]

    def _seeing(self, mask: int) -> Labels:
        coins = [j for j in range(len(self.sides)) if mask >> j & 1]
        return numbered([tuple(toss[j] for j in coins) for toss in self._tosses])

    def labels(self, key: Key) -> Labels:
        """What is conditioned on sees only some coins, and a sequence sees more as it goes."""
        coins, draws = len(self.sides), self._draws
        everything, conditions = 2**coins - 1, key[0] in self._plan.conditioners
        index = next((part for part in key[1:] if isinstance(part, int)), None)
        if not self._plan.conditioners:
            return self._seeing(everything)
        if index is None:
            unseen = draws.choice((*key, "unseen"), 2**coins, 0.85 if conditions else 0.2)
            return self._seeing(everything - unseen)
        if not conditions and not draws.choice((key[0], "adapted"), 2):
            return self._seeing(everything)
        self._first_index = index if self._first_index is None else self._first_index
        start = 1 - draws.choice(("@start",), 2) + (not conditions)
        return self._seeing(2 ** max(0, min(coins, start + index - self._first_index)) - 1)

    def independent_labels(self) -> Labels:
        """A partition that is independent of those given before; trivial once the coins run out."""
        self._handed_out += 1
        if not self.parities:
            skipped = self._draws.choice(("@skipped",), 3, 0.15)
            place = self._handed_out - 1 - skipped
            return self._seeing(1 << place if place >= 0 else 0)
        everything = (
            2 ** len(self.sides) - 1
        )  # any proper part of the coins and this is independent
        masks = dict.fromkeys(
            [*(1 << j for j in range(len(self.sides))), *range(everything, 0, -1)]
        )
        mask = next(islice(masks, self._handed_out - 1, None), 0)
        return numbered(
            [sum(x for j, x in enumerate(toss) if mask >> j & 1) % 2 for toss in self._tosses]
        )
