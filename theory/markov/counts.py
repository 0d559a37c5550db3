"""Transition counts: all that a Markov chain can tell about a sequence.

A chain of order m on S states has S^m contexts. They are numbered as m-digit numbers in base S,
oldest token first, so with two states and order 2 the rows are 00, 01, 10, 11.
"""

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.markov.sequences import SequenceLike, Tokens, as_tokens

MAX_CELLS = 2**20
_CHUNK = 1 << 20


@dataclass(frozen=True, slots=True)
class TransitionCounts:
    """A sequence's first and last contexts, and `table[u][j]`: how often j followed context u."""

    first: int
    last: int
    table: tuple[tuple[int, ...], ...]
    order: int = 1

    @property
    def states(self) -> int:
        return len(self.table[0])

    @property
    def length(self) -> int:
        """The number of tokens, the first context included."""
        return self.order + sum(map(sum, self.table))

    @property
    def current(self) -> tuple[int, ...]:
        """How often each state has followed the context in which the sequence ends."""
        return self.table[self.last]

    def sequence(self) -> tuple[int, ...]:
        """A sequence with these counts: a trail that uses each transition once (Hierholzer).

        >>> transition_counts("0100").sequence()
        (0, 0, 1, 0)
        """
        states, unused = self.states, [list(row) for row in self.table]
        stack, trail = [self.first], []
        while stack:
            row = unused[stack[-1]]
            state = next((j for j, count in enumerate(row) if count), None)
            if state is None:
                trail.append(stack.pop() % states)
            else:
                row[state] -= 1
                stack.append((stack[-1] * states + state) % len(unused))
        head = [self.first // states**i % states for i in range(self.order - 1, 0, -1)]
        return (*head, *reversed(trail))

    def __str__(self) -> str:
        return ("" if self.states <= 10 else ",").join(map(str, self.sequence()))


Prompt = SequenceLike | TransitionCounts


def check_size(states: int, order: int) -> None:
    """Refuse a chain that makes no sense, or whose table is too large to hold."""
    for name, value, least in (("number of states", states, 2), ("order", order, 1)):
        if not isinstance(value, Integral) or value < least:
            raise InputError(f"the {name} must be a whole number, at least {least}, not {value!r}")
    if order >= MAX_CELLS.bit_length() or int(states) ** (int(order) + 1) > MAX_CELLS:
        raise InputError(
            f"{states} states at order {order} is over the limit of {MAX_CELLS:,} transitions"
        )


def transition_counts(prompt: Prompt, *, states: int = 2, order: int = 1) -> TransitionCounts:
    """Count the transitions of a sequence in one pass. Counts are returned as they are.

    >>> transition_counts("0010110")
    TransitionCounts(first=0, last=0, table=((1, 2), (2, 1)), order=1)
    """
    if isinstance(prompt, TransitionCounts):
        return prompt
    check_size(states, order)
    tokens = as_tokens(prompt, states)
    if tokens.size < order:
        raise InputError(f"a chain of order {order} needs a sequence of at least {order} tokens")
    cells = np.zeros(states ** (order + 1), np.int64)
    for start in range(0, tokens.size - order, _CHUNK):
        seen = block_numbers(tokens[start : start + _CHUNK + order], states, order + 1)
        cells += np.bincount(seen, minlength=cells.size)
    first, last = (
        block_numbers(end, states, order)[0] for end in (tokens[:order], tokens[-order:])
    )
    table = tuple(map(tuple, cells.reshape(-1, states).tolist()))
    return TransitionCounts(int(first), int(last), table, order)


def block_numbers(tokens: Tokens, states: int, width: int) -> Tokens:
    """Each run of `width` tokens along the last axis, as a number in base `states`."""
    count = tokens.shape[-1] - width + 1
    numbers = tokens[..., :count].astype(np.int64)
    for shift in range(1, width):
        numbers = numbers * states + tokens[..., shift : shift + count].astype(np.int64)
    return numbers
