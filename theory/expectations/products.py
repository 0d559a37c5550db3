"""Many expectations of products at once, as one product of matrices.

If f and g are polynomials in independent variables, then E[f g] is the bilinear form of their
coefficient vectors whose matrix holds the moments E[x^(alpha + beta)]. One multiplication of
matrices gives it for every pair, without expanding any product f g.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import prod
from operator import add

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx

from lemmacheck.theory.expectations.ratio import terms_of

Exponents = tuple[int, ...]


@dataclass
class _Coefficients:
    """A column for each monomial in the random variables, and some rows for each polynomial."""

    matrix: fmpq_mat
    monomials: list[Exponents]
    rows: list[list[tuple[Exponents, int]]]  # a monomial in the parameters, and its row


def _coefficients(polynomials: Sequence[fmpq_mpoly], parameters: int) -> _Coefficients:
    columns: dict[Exponents, int] = {}
    vectors: list[list[tuple[int, fmpq]]] = []
    rows = []
    for polynomial in polynomials:
        parts = defaultdict(list)
        for exponents, coefficient in terms_of(polynomial):
            column = columns.setdefault(exponents[parameters:], len(columns))
            parts[exponents[:parameters]].append((column, coefficient))
        rows.append([(tuple(map(int, part)), row) for row, part in enumerate(parts, len(vectors))])
        vectors.extend(parts.values())
    matrix = fmpq_mat(len(vectors), len(columns))
    for row, vector in enumerate(vectors):
        for column, coefficient in vector:
            matrix[row, column] = coefficient
    return _Coefficients(matrix, [tuple(map(int, monomial)) for monomial in columns], rows)


def expected_products(
    left: Sequence[fmpq_mpoly],
    right: Sequence[fmpq_mpoly],
    pairs: Sequence[tuple[int, int]],
    moments: Sequence[Sequence[fmpq]],
    parameters: fmpq_mpoly_ctx,
) -> list[fmpq_mpoly]:
    """E[left[i] right[j]] for each pair (i, j), as a polynomial in the parameters.

    The polynomials' variables are the parameters, and then the independent random variables.
    `moments[v][k]` is the k-th moment of the v-th of those.
    """

    @cache
    def times(first: Exponents, second: Exponents) -> Exponents:
        return tuple(map(add, first, second))

    @cache
    def moment(monomial: Exponents) -> fmpq:
        return prod(table[k] for table, k in zip(moments, monomial, strict=True))

    f, g = (_coefficients(side, parameters.nvars()) for side in (left, right))
    form = [moment(times(alpha, beta)) for alpha in f.monomials for beta in g.monomials]
    values = f.matrix * fmpq_mat(len(f.monomials), len(g.monomials), form) * g.matrix.transpose()
    results = []
    for i, j in pairs:
        terms: dict[Exponents, fmpq] = defaultdict(int)
        for first, row in f.rows[i]:
            for second, column in g.rows[j]:
                terms[times(first, second)] += values[row, column]
        results.append(parameters.from_dict(terms))
    return results
