"""Every sequence of a length, grouped by its first context, last context and transition counts.

Nothing that a Markov chain says of a sequence differs within a class. The 2^n binary sequences
fall into n^2 - n + 2 classes, so a check of "all sequences" reaches lengths in the hundreds.
"""

from collections import Counter
from collections.abc import Iterator
from math import comb
from numbers import Integral

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.markov.counts import TransitionCounts, check_size

MAX_BINARY_LENGTH = 4096
MAX_TABLE_ENTRIES = 50_000_000  # built on the way to the classes of any other chain

_Class = tuple[int, int, tuple[int, ...]]


def count_classes(
    length: int, *, states: int = 2, order: int = 1
) -> Iterator[tuple[TransitionCounts, int]]:
    """Each class of sequences of this length, with the number of sequences in it.

    >>> sizes = [size for _, size in count_classes(128)]
    >>> len(sizes), sum(sizes) == 2**128
    (16258, True)
    """
    check_size(states, order)
    if not isinstance(length, Integral) or length < order:
        raise InputError(f"the length must be a whole number, at least {order}, not {length!r}")
    if (states, order) != (2, 1):
        return _grown_classes(length, states, order)
    if length > MAX_BINARY_LENGTH:
        raise InputError(f"the length {length:,} is over the limit of {MAX_BINARY_LENGTH:,}")
    return _binary_classes(length)


def _binary_classes(length: int) -> Iterator[tuple[TransitionCounts, int]]:
    """A binary sequence is alternating runs. Their number fixes N01 and N10, and the repeats of
    each state can be shared out among that state's runs in any way."""
    for switches in range(length):
        repeats = length - 1 - switches
        away, back = (switches + 1) // 2, switches // 2
        for own in range(repeats + 1) if switches else [repeats]:
            other = repeats - own
            size = comb(own + back, back) * (comb(other + away - 1, other) if away else 1)
            yield TransitionCounts(0, switches % 2, ((own, away), (back, other))), size
            yield TransitionCounts(1, 1 - switches % 2, ((other, back), (away, own))), size


def _grown_classes(length: int, states: int, order: int) -> Iterator[tuple[TransitionCounts, int]]:
    """Extend every class by every state, merging those that come to agree."""
    contexts = states**order
    empty = (0,) * (contexts * states)
    _check_work(contexts * len(empty))
    classes: Counter[_Class] = Counter((u, u, empty) for u in range(contexts))
    built = 0
    for steps_left in range(length - order, 0, -1):
        step = len(classes) * states * len(empty)
        _check_work(built + steps_left * step)  # no later step is smaller
        built += step
        longer: Counter[_Class] = Counter()
        for (first, last, cells), size in classes.items():
            for cell in range(last * states, (last + 1) * states):
                grown = (*cells[:cell], cells[cell] + 1, *cells[cell + 1 :])
                longer[first, cell % contexts, grown] += size
        classes = longer
    return (
        (TransitionCounts(first, last, _rows(cells, states), order), size)
        for (first, last, cells), size in classes.items()
    )


def _check_work(entries: int) -> None:
    if entries > MAX_TABLE_ENTRIES:
        raise InputError(
            f"these classes are over the limit of {MAX_TABLE_ENTRIES:,} table entries; "
            "use a shorter length"
        )


def _rows(cells: tuple[int, ...], states: int) -> tuple[tuple[int, ...], ...]:
    return tuple(cells[start : start + states] for start in range(0, len(cells), states))
