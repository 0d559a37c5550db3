"""H and b, the moments that fix the squared loss of one layer of linear self-attention.

A chain is z = (z_1, ..., z_(d+1)). G is the average of z z^T over the n chains of context, and the
query's chain gives the input x = (z_1, ..., z_d) and the label y = z_(d+1). The layer predicts a
linear function X . F of the features F = (x_j G_st, s <= t), so its loss is

    E[(X . F - y)^2] = X^T H X - 2 b . X + E[y],    where H = E[F F^T] and b = E[y F].
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement

from flint import fmpq_mat

from lemmacheck.theory.expectations.engine import Engine, Expansion
from lemmacheck.theory.expectations.laws import Bernoulli
from lemmacheck.theory.expectations.ratio import Ratio, ring_of
from lemmacheck.theory.lsa.quadratic import Quadratic
from lemmacheck.theory.lsa.setting import Setting

Pair = tuple[int, int]
Feature = tuple[int, int, int]  # (j, s, t) is x_j G_st


@dataclass(frozen=True)
class Moments:
    """Equal entries of H are one object, so that work on an entry is done once."""

    H: list[list[Expansion]]
    b: list[Expansion]
    label: Expansion  # E[y], which is also E[y^2]

    @cached_property
    def totals(self) -> tuple[list[list[Ratio]], list[Ratio], Ratio]:
        """H, b and E[y], with each entry added up."""
        total = {entry: entry.total() for entry in set().union(*self.H)}
        H = [[total[entry] for entry in row] for row in self.H]
        return H, [entry.total() for entry in self.b], self.label.total()

    @cached_property
    def numbers(self) -> Quadratic:
        """The loss, for a setting with no symbols."""
        H, b, label = self.totals
        matrix = fmpq_mat([[entry.number() for entry in row] for row in H])
        return Quadratic(matrix, fmpq_mat([[entry.number()] for entry in b]), label.number())


def features(d: int) -> list[Feature]:
    """The query's coordinates, and within each the upper triangle of G row by row.

    >>> features(1)
    [(1, 1, 1), (1, 1, 2), (1, 2, 2)]
    """
    return [(j, s, t) for j in range(1, d + 1) for s, t in _upper_triangle(d + 1)]


def _upper_triangle(size: int) -> list[Pair]:
    return list(combinations_with_replacement(range(1, size + 1), 2))


class Chains:
    """The prompt as a model for the expectation engine, with chains of a given length."""

    def __init__(self, length: int, setting: Setting) -> None:
        states = [f"_z{time}" for time in range(1, length + 1)]  # no user's name starts with _
        ring = ring_of([*setting.symbols, "_p01", "_p11", *states])
        p01, p11 = Ratio.of(ring, "_p01"), Ratio.of(ring, "_p11")
        self._z = [Ratio.of(ring, name) for name in states]
        chances = [Ratio.of(ring, setting.p), *(p01 + (p11 - p01) * z for z in self._z[:-1])]
        prior = setting.prior.converted(lambda value: Ratio.of(ring, value))
        self._engine = Engine(
            Ratio.of(ring, setting.n),
            latent={"_p01": prior, "_p11": prior},
            draw=dict(zip(states, map(Bernoulli, chances), strict=True)),
        )

    def table(
        self, queries: Sequence[Pair], products: Sequence[Sequence[Pair]]
    ) -> list[list[Expansion]]:
        """E[z_i z_j G_st G_uv ...]: a row for each (i, j), a column for each (st, uv, ...)."""
        columns = [[self._both(pair) for pair in product] for product in products]
        return self._engine.table([self._both(pair) for pair in queries], columns)

    def _both(self, times: Pair) -> Ratio:
        return self._z[times[0] - 1] * self._z[times[1] - 1]


def moments(d: int, setting: Setting) -> Moments:
    """Derive H, b and E[y] for inputs of length d."""
    if setting.dependence:
        return _dependent_moments(setting, setting.dependence)
    chains, entries, inputs = Chains(d + 1, setting), _upper_triangle(d + 1), _upper_triangle(d)
    products = list(combinations_with_replacement(entries, 2))
    table = dict(zip(inputs, chains.table(inputs, products), strict=True))
    column = {pair: k for k, (f, g) in enumerate(products) for pair in [(f, g), (g, f)]}
    layout = [[column[f, g] for g in entries] for f in entries]
    H = [
        [table[min(i, j), max(i, j)][k] for j in range(1, d + 1) for k in columns]
        for i in range(1, d + 1)
        for columns in layout
    ]
    b = chains.table([(j, d + 1) for j in range(1, d + 1)], [[entry] for entry in entries])
    label = chains.table([(d + 1, d + 1)], [[]])[0][0]
    return Moments(H, [entry for row in b for entry in row], label)


def _dependent_moments(setting: Setting, dependence: tuple[Fraction | str, ...]) -> Moments:
    """For d = 1, with first states that depend on each other but not on the kernel.

    Given the first states, a term is linear in the first state of each chain that it touches, and
    the query's is a factor of H and b. So the p^2 of independent states stands for E[x x_i], which
    averages c1/n, and p^3 for E[x x_i x_j], which averages c2/(n(n-1)).
    """
    ring = ring_of(setting.symbols)
    n, p, c1, c2 = (Ratio.of(ring, value) for value in (setting.n, setting.p, *dependence))
    triple = c2 / (n * (n - 1)) if n - 1 else Ratio.of(ring, 0)
    one = Ratio.of(ring, 1)

    def substitute(entry: Expansion) -> Expansion:
        function, total = entry.total(), Ratio.of(ring, 0)
        top, variable = function.top, Ratio.of(function.ring, "p").top
        for power in (one, p, c1 / n, triple):
            top, coefficient = divmod(top, variable)
            total += Ratio(coefficient, function.bottom).project(ring) * power
        return Expansion(((one, total),))

    independent = moments(1, replace(setting, p="p", dependence=None))
    H = [[substitute(entry) for entry in row] for row in independent.H]
    return Moments(H, [substitute(entry) for entry in independent.b], substitute(independent.label))
