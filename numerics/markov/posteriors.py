"""The posterior over K Markov tasks, with every digit right.

Task k has likelihood prod P_k[u][j]^N[u][j], so the work is one pass to count and then K x cells
powers, taken in ball arithmetic. A ball nearly always settles the rounding. When it holds the point
halfway between two decimals, the side is the sign of a sum of likelihoods, and is found exactly.
"""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from numbers import Integral
from typing import Any

import mpmath
from flint import arb, ctx, fmpq

from lemmacheck.numerics.markov.powers import Powers, Term, power_ball, short_ratio, sign_of_sum
from lemmacheck.numerics.markov.rounding import GUARD_BITS, bits_for, round_ball, to_mpf
from lemmacheck.numerics.precision import working_precision
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import to_fmpq
from lemmacheck.theory.markov.counts import Prompt, TransitionCounts
from lemmacheck.theory.markov.predictors import IMPOSSIBLE
from lemmacheck.theory.markov.task_files import read_tasks, tasks_from_data
from lemmacheck.theory.markov.tasks import MarkovTasks, Matrix

DEFAULT_DIGITS = 30
MAX_DIGITS = 1_000_000
MAX_TOTAL_DIGITS = 100_000_000


@dataclass(frozen=True, repr=False)
class Posterior:
    """The tasks' weights and the law of the next state, each correctly rounded to `digits`."""

    digits: int
    _weights: tuple[Decimal, ...]
    _predictive: tuple[Decimal, ...]

    @cached_property
    def weights(self) -> tuple[mpmath.mpf, ...]:
        return tuple(map(to_mpf, self._weights))

    @cached_property
    def predictive(self) -> tuple[mpmath.mpf, ...]:
        return tuple(map(to_mpf, self._predictive))

    def to_json(self) -> dict[str, Any]:
        """The numbers as decimal strings."""
        weights, predictive = ([f"{x:g}" for x in xs] for xs in (self._weights, self._predictive))
        return {"digits": self.digits, "weights": weights, "predictive": predictive}

    def __repr__(self) -> str:
        lines = ["task  weight", *(f"{k:>4}  {x:g}" for k, x in enumerate(self._weights, 1))]
        lines += ["next  probability", *(f"{j:>4}  {x:g}" for j, x in enumerate(self._predictive))]
        return "\n".join(lines)


def posterior(
    tasks: MarkovTasks | str | os.PathLike[str] | Mapping[str, Any] | Sequence[Any],
    sequence: Prompt,
    *,
    digits: int = DEFAULT_DIGITS,
) -> Posterior:
    """The posterior over tasks after a sequence, and the predictive distribution.

    `tasks` is a family, a task file's path, or what a JSON task file holds.

    >>> result = posterior(MarkovTasks.binary([(0.3, 0.7), (0.6, 0.4)]), "1" * 5000, digits=5)
    >>> result.to_json()["weights"]
    ['1.4160e-1505', '1.0000']
    """
    if not isinstance(tasks, MarkovTasks):
        tasks = (
            read_tasks(tasks) if isinstance(tasks, str | os.PathLike) else tasks_from_data(tasks)
        )
    if not isinstance(digits, Integral) or not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"digits must be a whole number from 1 to {MAX_DIGITS:,}")
    if digits * (len(tasks) + tasks.states) > MAX_TOTAL_DIGITS:
        raise InputError(f"the result is over the limit of {MAX_TOTAL_DIGITS:,} digits in all")
    counts, digits = tasks.counts(sequence), int(digits)
    with working_precision(bits_for(digits) + GUARD_BITS):  # a power n loses log2(n) bits
        mixture = _Mixture(_groups(tasks, counts), digits)
        weights = mixture.weights(tasks.prior)
        columns = zip(*(matrix[counts.last] for matrix in tasks.matrices), strict=True)
        predictive = tuple(mixture.mean(tasks.prior, column) for column in columns)
    return Posterior(digits, weights, predictive)


@dataclass
class _Group:
    """Tasks of exactly the same positive likelihood."""

    powers: Powers
    ball: arb
    tasks: list[int]
    mass: fmpq = field(default_factory=fmpq)  # their prior probability


def _groups(tasks: MarkovTasks, counts: TransitionCounts) -> list[_Group]:
    seen = [(u, j, n) for u, row in enumerate(counts.table) for j, n in enumerate(row) if n]
    possible = [
        _Group(powers, power_ball(powers), [k], to_fmpq(tasks.prior[k]))
        for k, matrix in enumerate(tasks.matrices)
        if tasks.prior[k] and (powers := _likelihood(matrix, seen)) is not None
    ]
    if not possible or tasks.initial[counts.first] == 0:
        raise InputError(IMPOSSIBLE)
    groups: list[_Group] = []
    for group in sorted(possible, key=lambda group: group.ball.mid()):
        close = groups and groups[-1].ball.overlaps(group.ball)
        if close and short_ratio(group.powers, groups[-1].powers, 0) == 1:
            groups[-1].tasks += group.tasks
            groups[-1].mass += group.mass
        else:
            groups.append(group)
    return groups


def _likelihood(matrix: Matrix, seen: list[tuple[int, int, int]]) -> Powers | None:
    """None where it is 0. A transition that was never seen may have probability 0."""
    exponents: Counter[int] = Counter()
    for u, j, count in seen:
        exponents[matrix[u][j].numerator] += count
        exponents[matrix[u][j].denominator] -= count
    return None if 0 in exponents else tuple(exponents.items())


class _Mixture:
    """Rounds sums of the groups' likelihoods, each divided by the evidence."""

    def __init__(self, groups: list[_Group], digits: int) -> None:
        self.groups, self.digits = groups, digits
        self.evidence = sum((group.mass * group.ball for group in groups), arb(0))

    def weights(self, prior: Sequence[Fraction]) -> tuple[Decimal, ...]:
        weights = [Decimal(0)] * len(prior)
        for g, group in enumerate(self.groups):
            rounded = {p: self._share({g: to_fmpq(p)}) for p in {prior[k] for k in group.tasks}}
            for k in group.tasks:
                weights[k] = rounded[prior[k]]
        return tuple(weights)

    def mean(self, prior: Sequence[Fraction], values: Sequence[Fraction]) -> Decimal:
        sums = (sum(to_fmpq(prior[k] * values[k]) for k in group.tasks) for group in self.groups)
        return self._share({g: total for g, total in enumerate(sums) if total != 0})

    def _share(self, parts: dict[int, fmpq]) -> Decimal:
        """The sum of parts[g] * likelihood of group g, over the evidence."""
        if not parts:
            return Decimal(0)
        total = sum((part * self.groups[g].ball for g, part in parts.items()), arb(0))
        return round_ball(total / self.evidence, self.digits, self._comparison(parts))

    def _comparison(self, parts: dict[int, fmpq]) -> Callable[[fmpq, int], int]:
        def compare(boundary: fmpq, shift: int) -> int:
            terms = [Term(-boundary * group.mass, group.powers) for group in self.groups]
            for g, part in parts.items():
                if shift <= 2 * self.digits + GUARD_BITS:
                    terms[g].coefficient += part * fmpq(10) ** shift
                else:  # a tiny weight, whose power of ten may be too long to write out
                    terms.append(Term(part, (*terms[g].powers, (10, shift))))
            return sign_of_sum(terms, ctx.prec)

        return compare
