"""The expectation of a product of sample averages, as a sum over set partitions.

Latent variables are drawn once. Given them, n draws and one query are independent and alike.
Multiplying out r averages over the draws gives n^r terms. Group these by which factors fall on
the same draw: a partition of the factors into k blocks stands for n(n-1)...(n-k+1) terms, and
given the latent variables its blocks are independent. So

    E[q * mean(f_1) ... mean(f_r)]
        = sum over partitions of  n(n-1)...(n-k+1)/n^r * E[ M(q) * prod of M(block) ],

where M is the expectation over one draw given the latent variables, and q is a function of the
query. No step needs n to be a number.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from math import prod

from flint import fmpq_mpoly

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.expectations.laws import Law
from lemmacheck.theory.expectations.products import expected_products
from lemmacheck.theory.expectations.ratio import Ratio, lcm, ring_of

# A product of conditional means, as their sorted numbers. Equal products have equal keys.
Key = tuple[int, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Expansion:
    """An expectation as a sum of terms: a weight that holds n, times a moment that does not."""

    terms: tuple[tuple[Ratio, Ratio], ...]

    def has_numeric_weights(self) -> bool:
        return all(weight.is_number() for weight, _ in self.terms)

    def total(self) -> Ratio:
        return reduce(Ratio.__add__, (weight * moment for weight, moment in self.terms))


def set_partitions(size: int) -> Iterator[list[tuple[int, ...]]]:
    """Every way to split 0, ..., size - 1 into blocks.

    >>> list(set_partitions(2))
    [[(0, 1)], [(0,), (1,)]]
    """
    if size == 0:
        yield []
        return
    last = size - 1
    for blocks in set_partitions(last):
        for place, block in enumerate(blocks):
            yield [*blocks[:place], (*block, last), *blocks[place + 1 :]]
        yield [*blocks, (last,)]


class Engine:
    """Expectations under one model. Every Ratio given to it lies in the ring of `n`.

    The variables of that ring with no law are the parameters, and results lie in their ring. A
    law may depend on the variables before it, but no random variable may be in a denominator.
    """

    def __init__(self, n: Ratio, latent: Mapping[str, Law], draw: Mapping[str, Law]) -> None:
        self.latent, self.draw, self.ring = latent, draw, n.ring
        names = [name for name in n.ring.names() if name not in latent and name not in draw]
        self.parameters = ring_of(names)
        self.n = n.project(self.parameters)
        self._moment_tables: dict[tuple[str, int], tuple[list[fmpq_mpoly], fmpq_mpoly]] = {}
        self._means: list[Ratio] = []
        self._numbers: dict[str, int] = {}

    def table(
        self, queries: Sequence[Ratio], products: Sequence[Sequence[Ratio]]
    ) -> list[list[Expansion]]:
        """E[q * mean(f_1) ... mean(f_r)]: a row for each q, a column for each (f_1, ..., f_r)."""
        numbers = [self._number_of_mean(query) for query in queries]
        columns = [self._partitions(product) for product in products]
        cells = [
            [[(weight, tuple(sorted((q, *key)))) for weight, key in column] for column in columns]
            for q in numbers
        ]
        moments = self._joint_moments({key for row in cells for cell in row for _, key in cell})
        return [
            [Expansion(tuple((weight, moments[key]) for weight, key in cell)) for cell in row]
            for row in cells
        ]

    def integrate(self, function: Ratio, laws: Mapping[str, Law]) -> Ratio:
        """Average over these variables, the last first, by putting moments in place of powers."""
        top, bottom = function.top, function.bottom
        for name in reversed(list(laws)):
            index = self.ring.variable_to_index(name)
            degree = int(top.degrees()[index])
            if degree <= 0:
                continue
            moments, denominator = self._moment_table(name, laws[name], degree)
            variable, total = self.ring.gen(index), 0
            for moment in moments:
                top, coefficient = divmod(top, variable)
                total += coefficient * moment
            top, bottom = total, bottom * denominator
        return Ratio(top, bottom)

    def _moment_table(
        self, name: str, law: Law, degree: int
    ) -> tuple[list[fmpq_mpoly], fmpq_mpoly]:
        """The moments of order 0 to `degree`, over their common denominator."""
        if (name, degree) not in self._moment_tables:
            moments = [Ratio.of(self.ring, 1), *law.moments(degree)]
            common = reduce(lcm, (moment.bottom for moment in moments))
            if not {*self.latent, *self.draw} <= set(common.unused_gens()):
                family = type(law).__name__
                raise InputError(f"a {family} law's moments are not polynomial in random variables")
            tops = [moment.top * (common / moment.bottom) for moment in moments]
            self._moment_tables[name, degree] = tops, common
        return self._moment_tables[name, degree]

    def _number_of_mean(self, function: Ratio) -> int:
        """Store the mean given the latent variables. Equal means get the same number."""
        mean = self.integrate(function, self.draw)
        number = self._numbers.setdefault(str(mean), len(self._means))
        if number == len(self._means):
            self._means.append(mean)
        return number

    def _partitions(self, factors: Sequence[Ratio]) -> list[tuple[Ratio, Key]]:
        """Each distinct product of blocks' means, with the total weight of its partitions."""
        numbers: dict[tuple[int, ...], int] = {}
        counts: Counter[Key] = Counter()
        for blocks in set_partitions(len(factors)):
            for block in blocks:
                if block not in numbers:
                    product = reduce(Ratio.__mul__, (factors[place] for place in block))
                    numbers[block] = self._number_of_mean(product)
            counts[tuple(sorted(numbers[block] for block in blocks))] += 1
        share = self.n ** -len(factors)
        return [
            (share * count * prod(self.n - k for k in range(len(key))), key)
            for key, count in counts.items()
        ]

    def _joint_moments(self, keys: Iterable[Key]) -> dict[Key, Ratio]:
        """The expectation, over the latent variables, of each product of conditional means."""
        numeric = all(x.is_number() for law in self.latent.values() for x in law.parameters())
        if not (numeric and all(mean.bottom.is_one() for mean in self._means)):
            return {key: self._joint_moment(key) for key in keys}
        by_length = defaultdict(list)
        for key in keys:
            by_length[len(key)].append(key)
        return {
            key: Ratio(moment)
            for group in by_length.values()
            for key, moment in zip(group, self._by_matrices(group), strict=True)
        }

    def _joint_moment(self, key: Key) -> Ratio:
        product = reduce(Ratio.__mul__, (self._means[number] for number in key))
        return self.integrate(product, self.latent).project(self.parameters)

    def _by_matrices(self, keys: Sequence[Key]) -> list[fmpq_mpoly]:
        """The same moments far faster, where the latent laws have numbers for parameters."""
        ring = ring_of([*self.parameters.names(), *self.latent])
        means = [mean.top.project_to_context(ring) for mean in self._means]
        lasts: dict[int, int] = {}
        rests: dict[Key, int] = {}
        pairs = [
            (lasts.setdefault(key[-1], len(lasts)), rests.setdefault(key[:-1], len(rests)))
            for key in keys
        ]
        left = [means[number] for number in lasts]
        right = [prod((means[number] for number in rest), start=ring.constant(1)) for rest in rests]
        degree = sum(max(int(f.total_degree()) for f in side) for side in (left, right))
        moments = [
            [1, *(moment.number() for moment in law.moments(max(degree, 0)))]
            for law in self.latent.values()
        ]
        return expected_products(left, right, pairs, moments, self.parameters)
