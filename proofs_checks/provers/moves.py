"""The interface of a method: it looks at a goal and proposes steps of the checker's rules."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from lemmacheck.proofs_checks.kernel import Goal, Normaliser, Rejected, Step, Term, from_term
from lemmacheck.proofs_checks.provers.samples import Samples

T = TypeVar("T")


@dataclass
class Move:
    """A step to try. Costly ones wait for a later round; after a `final` one no other is tried."""

    step: Step
    cost: int = 0
    final: bool = False
    then: Move | None = None  # to try first on the last goal that the step leaves
    aside: Move | None = None  # to try first on the others
    left: list[Goal] | None = field(default=None, repr=False)  # those goals, once worked out
    dead: bool = False


def step(rule: str, **arguments: Any) -> Step:
    """A step in JSON. A trailing underscore lets a Python keyword be an argument's name."""
    return {"rule": rule} | {name.rstrip("_"): _data(value) for name, value in arguments.items()}


def in_turn(steps: list[Step], cost: int = 0) -> Move:
    """Several steps, each on the last goal that the one before it leaves."""
    return Move(steps[0], cost, then=in_turn(steps[1:]) if steps[1:] else None)


def _data(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _data(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_data(item) for item in value]
    return from_term(value) if isinstance(value, Term) else value


@dataclass
class Task:
    """A goal, with what a method may use to choose its moves."""

    goal: Goal
    samples: Samples
    deadline: float  # for the method that is being asked
    unmet: list[Goal] = field(default_factory=list)  # side conditions that stopped earlier moves
    false: bool = False  # a method that is complete for such a goal has found no proof
    _answers: dict[object, Any] = field(default_factory=dict)

    def cached(self, function: Callable[..., T], *args: Hashable) -> T:
        """`function(self, *args)`, worked out once for all methods."""
        if (function, args) not in self._answers:
            self._answers[function, args] = function(self, *args)
        answer: T = self._answers[function, args]
        return answer

    def scratch(self) -> Normaliser:
        """A normaliser for working out candidates. Their side conditions are asked for later."""
        return Normaliser(self.goal.context)


def candidate() -> AbstractContextManager[None, bool]:
    """Gives up one candidate, and not the whole method, if it has no normal form."""
    return suppress(Rejected, RecursionError)
