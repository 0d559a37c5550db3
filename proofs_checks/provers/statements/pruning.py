"""Finds which steps and assumptions a proof can do without, by asking the kernel."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from lemmacheck.proofs_checks.kernel import Inference

T = TypeVar("T")


def resting_on(
    steps: Sequence[Inference], wanted: set[Any], learnt: Callable[[Inference], bool]
) -> tuple[Inference, ...]:
    """The steps that lead to the wanted facts, with the chosen ones of those that are only learnt.

    The facts that these name join `wanted`.
    """
    kept = []
    for step in reversed(steps):
        if learnt(step) if step.learn else step.fact in wanted:
            wanted.update(step.premises)
            for part in step.parts:
                wanted.update(last.fact for last in part[-1:])
            parts = tuple(resting_on(part, wanted, learnt) for part in step.parts)
            kept.append(replace(step, parts=parts))
    return tuple(reversed(kept))


def fewest(items: Sequence[T], suffices: Callable[[list[T]], bool]) -> list[T]:
    """A part of the items that suffices, found by halving. All of them together do."""

    def reduced(kept: list[T], open_: list[T], grown: bool) -> list[T]:
        if not open_ or (grown and suffices(kept)):
            return []
        if len(open_) == 1:
            return open_
        first, second = open_[: len(open_) // 2], open_[len(open_) // 2 :]
        late = reduced(kept + first, second, True)
        return reduced(kept + late, first, bool(late)) + late

    return reduced([], list(items), True)
