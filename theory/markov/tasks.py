"""A finite family of Markov chains with exact probabilities, and a prior over them."""

import warnings
from collections.abc import Iterable, Mapping
from decimal import Context
from fractions import Fraction
from itertools import islice
from math import prod
from numbers import Rational
from typing import Any, Self

from lemmacheck.theory.errors import InputError, InputWarning
from lemmacheck.theory.exact import rational, rational_text
from lemmacheck.theory.markov.counts import (
    Prompt,
    TransitionCounts,
    check_size,
    transition_counts,
)

MAX_ENTRIES = 4_000_000
_TRUSTED_PLACES = 6  # single precision keeps about seven
_SIGNIFICANT = range(3, _TRUSTED_PLACES + 1)  # with fewer digits, a slip would pass for rounding
_HALF_BITS = (8, 11)  # of bfloat16 and float16

Distribution = tuple[Fraction, ...]
Matrix = tuple[Distribution, ...]


class MarkovTasks:
    """K chains of one order on the same states. Each task has a row for each context.

    `initial` is the law of the first context, which all tasks share, and `prior` the law of the
    task. Both are uniform by default. The number of states and the order follow from the shape.
    A law that misses 1 by rounding alone is divided by its sum, with a warning.

    >>> tasks = MarkovTasks([[["7/10", "3/10"], ["7/10", "3/10"]], [[0.4, 0.6], [0.4, 0.6]]])
    >>> tasks.likelihoods("011")
    (Fraction(9, 200), Fraction(9, 50))
    """

    def __init__(
        self,
        tasks: Iterable[Any],
        *,
        initial: Iterable[Any] | None = None,
        prior: Iterable[Any] | None = None,
    ) -> None:
        given = _items(tasks, "tasks")
        if not given:
            raise InputError("there are no tasks")
        rounded: list[str] = []
        first = _matrix(given[0], "task 1", rounded)
        self.states, self.order = _shape(first)
        check_entries(len(given) * len(first) * self.states)
        rest = (_matrix(task, f"task {k}", rounded) for k, task in enumerate(given[1:], 2))
        self.matrices: tuple[Matrix, ...] = (first, *rest)
        for k, matrix in enumerate(self.matrices, 1):
            if len(matrix) != len(first) or any(len(row) != self.states for row in matrix):
                raise InputError(f"task {k} must have {len(first)} rows of {self.states} entries")
        self.initial = _law(initial, len(first), "the initial distribution", rounded)
        self.prior = _law(prior, len(given), "the prior", rounded)
        if rounded:
            more = f", and so were {len(rounded) - 1:,} more" if rounded[1:] else ""
            cause = f"{rounded[0]} which is rounding; it was divided by its sum{more}"
            warnings.warn(cause, InputWarning, stacklevel=2)

    @classmethod
    def binary(
        cls,
        pairs: Iterable[Any],
        *,
        initial: Iterable[Any] | None = None,
        prior: Iterable[Any] | None = None,
    ) -> Self:
        """Two-state tasks from pairs (p, q), the chances of leaving state 0 and state 1."""
        matrices, given = [], _items(pairs, "tasks")
        check_entries(4 * len(given))
        for k, pair in enumerate(given, 1):
            values = _items(pair, f"task {k}")
            if len(values) != 2:
                raise InputError(f"task {k} must be a pair (p, q)")
            p, q = probability(values[0], f"task {k}: p"), probability(values[1], f"task {k}: q")
            matrices.append(((1 - p, p), (q, 1 - q)))
        return cls(matrices, initial=initial, prior=prior)

    def counts(self, prompt: Prompt) -> TransitionCounts:
        """A prompt's transition counts at this family's number of states and order."""
        counts = transition_counts(prompt, states=self.states, order=self.order)
        if (counts.states, counts.order) != (self.states, self.order):
            raise InputError(
                f"the counts are for {counts.states} states at order {counts.order}, "
                f"and the tasks for {self.states} states at order {self.order}"
            )
        return counts

    def likelihoods(self, prompt: Prompt) -> tuple[Fraction, ...]:
        """The probability of the whole prompt under each task, its first context included."""
        counts = self.counts(prompt)
        seen = [(u, j, n) for u, row in enumerate(counts.table) for j, n in enumerate(row) if n]
        return tuple(
            self.initial[counts.first]
            * Fraction(
                prod(matrix[u][j].numerator ** n for u, j, n in seen),
                prod(matrix[u][j].denominator ** n for u, j, n in seen),
            )
            for matrix in self.matrices
        )

    def __len__(self) -> int:
        return len(self.matrices)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MarkovTasks) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.matrices, self.initial, self.prior))

    def __str__(self) -> str:
        """Short, for a report: two-state tasks with a uniform start and prior are pairs (p, q)."""
        if len(self.initial) > 2 or len(set(self.initial)) + len(set(self.prior)) > 2:
            return repr(self)
        return ", ".join(f"({', '.join(_texts((m[0][1], m[1][0])))})" for m in self.matrices)

    def __repr__(self) -> str:
        if (self.states, self.order) == (2, 1):
            call, tasks = ".binary", [_texts((m[0][1], m[1][0])) for m in self.matrices]
            arguments = [repr(tasks)]
        else:
            call, arguments = "", [repr([list(map(_texts, matrix)) for matrix in self.matrices])]
        for name, law in (("initial", self.initial), ("prior", self.prior)):
            if len(set(law)) > 1:
                arguments.append(f"{name}={_texts(law)}")
        return f"MarkovTasks{call}({', '.join(arguments)})"


def check_entries(count: int) -> None:
    if count > MAX_ENTRIES:
        raise InputError(f"the tasks are over the limit of {MAX_ENTRIES:,} entries in all")


def probability(value: object, what: str) -> Fraction:
    """An exact number in [0, 1]."""
    number = value if type(value) is Fraction else rational(value, what)
    if not 0 <= number.numerator <= number.denominator:
        raise InputError(f"{what} is {rational_text(number):.40}, which is outside [0, 1]")
    return number


def _texts(values: Iterable[Fraction]) -> list[str]:
    return [rational_text(value) for value in values]


def _is_list(value: object) -> bool:
    if type(value) in (list, tuple):  # abstract classes are slow to ask
        return True
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _items(value: Any, what: str) -> list[Any]:
    if not _is_list(value):
        raise InputError(f"{what} must be a list, not {value!s:.40}")
    items = list(islice(value, MAX_ENTRIES + 1))
    check_entries(len(items))
    return items


def _distribution(values: Any, what: str, rounded: list[str]) -> Distribution:
    """A law that sums to exactly 1. One that had to be normalised is noted in `rounded`."""
    given = _items(values, what)
    law = tuple(probability(value, f"{what}, entry {j}") for j, value in enumerate(given, 1))
    total = sum(law, Fraction(0))
    if total == 1:
        return law
    miss = abs(total - 1)
    if all(isinstance(value, Rational) for value in given) or not _is_rounding(miss, law):
        advice = "; numbers are read exactly, so divide by the sum, or write fractions such as 1/3"
        hint = advice if miss * 50 < 1 else ""
        raise InputError(f"{what} sums to {rational_text(total):.60}, not 1{hint}")
    rounded.append(f"{what} misses 1 by {float(miss):.2g},")
    return tuple(entry / total for entry in law)


def _is_rounding(miss: Fraction, law: Distribution) -> bool:
    """Whether the miss is explained by the entries' decimal places, significant digits or bits."""
    errors = (_error_of_places, _error_of_digits, _error_of_bits)
    return miss <= Fraction(1, 100) and any(miss < error(law) for error in errors)


def _error_of_places(law: Distribution) -> Fraction:
    places = next(
        (d for d in range(_TRUSTED_PLACES) if all(10**d % x.denominator == 0 for x in law)),
        _TRUSTED_PLACES,
    )
    return Fraction(len(law), 2 * 10**places)


def _error_of_digits(law: Distribution) -> Fraction:
    for digits in _SIGNIFICANT:
        short = [Context(prec=digits).create_decimal(str(float(x))) for x in law]
        if tuple(map(Fraction, short)) == law:
            return sum(
                (5 * Fraction(10) ** (x.adjusted() - digits) for x in short if x), Fraction()
            )
    return Fraction(0)


def _error_of_bits(law: Distribution) -> Fraction:
    used = max(float(x).as_integer_ratio()[0].bit_length() for x in law)
    return next((Fraction(2, 2**bits) for bits in _HALF_BITS if used <= bits), Fraction(0))


def _law(values: Any, size: int, what: str, rounded: list[str]) -> Distribution:
    if values is None:
        return (Fraction(1, size),) * size
    entries = _items(values, what)
    if len(entries) != size:
        raise InputError(f"{what} must have {size} entries, not {len(entries)}")
    return _distribution(entries, what, rounded)


def _matrix(task: Any, what: str, rounded: list[str]) -> Matrix:
    """A task's rows. A tensor indexed by each token of the context is flattened into them."""
    rows = [_items(row, f"{what}, row {u}") for u, row in enumerate(_items(task, what), 1)]
    while rows and rows[0] and _is_list(rows[0][0]):
        if len(set(map(len, rows))) > 1:
            raise InputError(f"{what} has parts of different lengths")
        rows = [_items(row, f"each row of {what}") for block in rows for row in block]
    return tuple(_distribution(row, f"{what}, row {u}", rounded) for u, row in enumerate(rows, 1))


def _shape(matrix: Matrix) -> tuple[int, int]:
    states, order = len(matrix[0]) if matrix else 0, 1
    if states < 2:
        raise InputError("task 1 must be a matrix on at least 2 states")
    while states**order < len(matrix):
        order += 1
    if states**order != len(matrix):
        raise InputError(
            f"task 1 has {len(matrix)} rows, but a chain on {states} states has {states} rows, "
            f"or {states}^m at order m"
        )
    check_size(states, order)
    return states, order
