"""Write a polynomial as a sum of weighted squares: solve in floats, then round exactly.

The unknowns are Gram matrices Q, one for each weight g, with p = sum of g * b^T Q b over a basis
b. Where p has zeros no solution is positive definite and rounding would break it. An interior
point solver then returns a solution of the greatest rank, whose range is guessed in rationals
and becomes the new basis (facial reduction).
"""

import itertools
import time
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import clarabel
import numpy as np
from flint import fmpq, fmpq_mat, fmpq_mpoly
from scipy import linalg, sparse

from lemmacheck.theory.exact import to_fmpq

MAX_REDUCTIONS = 4
INTERIOR = 1e-7  # a least eigenvalue above this leaves room to round

Squares = list[tuple[fmpq, fmpq_mpoly]]


@dataclass
class Program:
    target: fmpq_mpoly
    weights: list[fmpq_mpoly]
    bases: list[list[fmpq_mpoly]]
    free: list[fmpq_mpoly]  # may be added with either sign

    def columns(self) -> list[fmpq_mpoly]:
        """What each unknown multiplies: the upper triangles column by column, then the free."""
        entries = [
            (1 if i == j else 2) * g * basis[i] * basis[j]
            for g, basis in zip(self.weights, self.bases, strict=True)
            for i, j in _triangle(len(basis))
        ]
        return entries + self.free


def _triangle(size: int) -> list[tuple[int, int]]:
    return [(i, j) for j in range(size) for i in range(j + 1)]


def decompose(
    program: Program, deadline: float, reductions: int = MAX_REDUCTIONS
) -> tuple[list[Squares], list[fmpq]] | None:
    """The squares for each weight and the coefficients of the free polynomials, exactly."""
    system = _System(program)
    if time.monotonic() > deadline or not (solved := system.solve(deadline)):
        return None
    margin, values = solved
    if margin > INTERIOR:
        return system.rounded(values, margin)
    if margin < -10 * INTERIOR or not reductions:
        return None
    for bases in itertools.islice(_faces(program.bases, system.matrices(list(values))), 2):
        smaller = Program(program.target, program.weights, bases, program.free)
        if found := decompose(smaller, deadline, reductions - 1):
            return found
    return None


class _System:
    """The linear equations on the unknowns, one for each monomial."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.columns = program.columns()
        terms = [p.to_dict() for p in [*self.columns, program.target]]
        self.rows = {m: i for i, m in enumerate(dict.fromkeys(itertools.chain(*terms)))}
        table = np.zeros((len(self.rows), len(terms)))
        for j, column in enumerate(terms):
            for monomial, c in column.items():
                table[self.rows[monomial], j] = float(c)
        self.left, self.right = table[:, :-1], table[:, -1]

    def solve(self, deadline: float) -> tuple[float, np.ndarray] | None:
        """Make the least eigenvalue as large as possible, up to 1. Returns it and the unknowns."""
        sizes = [len(basis) for basis in self.program.bases if basis]
        if not sizes:
            return 1.0, np.zeros(len(self.columns))
        rows = _independent(np.column_stack([self.left, self.right]).T)
        diagonal = np.array([i == j for size in sizes for i, j in _triangle(size)], dtype=float)
        count = len(self.columns)
        entries = sparse.diags(np.where(diagonal, 1, np.sqrt(2))) @ sparse.eye(len(diagonal), count)
        matrix = sparse.bmat(
            [[self.left[rows], None], [None, sparse.eye(1)], [-entries, diagonal[:, None]]], "csc"
        )
        bounds = np.concatenate([self.right[rows], [1], np.zeros(len(diagonal))])
        cones = [clarabel.ZeroConeT(len(rows)), clarabel.NonnegativeConeT(1)]
        cones += [clarabel.PSDTriangleConeT(size) for size in sizes]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_iter, settings.max_threads = False, 50, 1
        settings.time_limit = max(0.0, deadline - time.monotonic())
        settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = 1e-11
        cost = np.append(np.zeros(count), -1)
        zero = sparse.csc_matrix((count + 1, count + 1))
        solution = clarabel.DefaultSolver(zero, cost, matrix, bounds, cones, settings).solve()
        values = np.array(solution.x)
        if not np.allclose(self.left @ values[:-1], self.right, rtol=0, atol=1e-6):
            return None
        return float(values[-1]), values[:-1]

    def matrices(self, values: list) -> list[list[list]]:
        entries, found = iter(values), []
        for basis in self.program.bases:
            found.append([[0] * len(basis) for _ in basis])
            for i, j in _triangle(len(basis)):
                found[-1][i][j] = found[-1][j][i] = next(entries)
        return found

    def rounded(self, values: np.ndarray, margin: float) -> tuple[list[Squares], list[fmpq]] | None:
        """Round, as coarsely as will do, and let independent unknowns take up the error."""
        pivots = _independent(self.left)
        for fineness in (1, 2**4, 2**10):
            grid = fineness * 2 ** int(np.ceil(-np.log2(margin)))
            exact = self._corrected([fmpq(round(v * grid), grid) for v in values], pivots)
            if exact is None:
                return None
            pairs = zip(self.matrices(exact), self.program.bases, strict=True)
            blocks = [_squares(matrix, basis) for matrix, basis in pairs]
            if all(weight > 0 for block in blocks for weight, _ in block):
                return blocks, exact[len(exact) - len(self.program.free) :]
        return None

    def _corrected(self, values: list[fmpq], pivots: list[int]) -> list[fmpq] | None:
        error = self.program.target - sum(v * p for v, p in zip(values, self.columns, strict=True))
        table = fmpq_mat(len(self.rows), len(pivots) + 1)
        for j, p in enumerate([*(self.columns[k] for k in pivots), error]):
            for monomial, c in p.terms():
                table[self.rows[monomial], j] = c
        table, rank = table.rref()
        if rank != len(pivots) or any(table[i, i] != 1 for i in range(rank)):
            return None
        for i, k in enumerate(pivots):
            values[k] += table[i, rank]
        return values


def _independent(matrix: np.ndarray) -> list[int]:
    """Well-conditioned columns that span the others."""
    if not matrix.size:
        return []
    triangle, order = linalg.qr(matrix, mode="r", pivoting=True)
    sizes = np.abs(np.diag(triangle))
    return [int(k) for k in order[: np.sum(sizes > 1e-10 * sizes[0])]]


def _squares(matrix: list[list[fmpq]], basis: list[fmpq_mpoly]) -> Squares:
    """b^T Q b as weighted squares, by elimination. It stops at a weight that is not positive."""
    squares = []
    for k, row in enumerate(matrix):
        if row[k] <= 0:
            return [(row[k], basis[k])]
        squares.append((row[k], sum(row[j] / row[k] * basis[j] for j in range(k, len(row)))))
        for i in range(k + 1, len(row)):
            ratio = row[i] / row[k]
            matrix[i][i:] = [a - ratio * b for a, b in zip(matrix[i][i:], row[i:], strict=True)]
    return squares


def _faces(bases: list[list[fmpq_mpoly]], matrices: list) -> Iterator[list[list[fmpq_mpoly]]]:
    """Guesses at the ranges of the matrices, from the widest gaps among their eigenvalues."""
    spectra = [np.linalg.eigh(np.reshape(m, (len(m), len(m)))) for m in matrices]
    values = np.sort(np.concatenate([[1.0], *(np.maximum(w, 1e-10) for w, _ in spectra)]))
    gaps = [(high / low, low, high) for low, high in itertools.pairwise(values) if low < 1e-4]
    for ratio, low, high in sorted(gaps, reverse=True)[:2]:
        seen = None
        for tolerance in (3e-3, 1e-4, 3e-2) if ratio > 20 else ():
            ranges = [vectors[:, w > np.sqrt(low * high)] for w, vectors in spectra]
            guess = [_span(v, b, tolerance) for v, b in zip(ranges, bases, strict=True)]
            if guess != seen:
                yield (seen := guess)


def _span(vectors: np.ndarray, basis: list[fmpq_mpoly], tolerance: float) -> list[fmpq_mpoly]:
    """A rational basis near the span of the columns, from its echelon form."""
    if not vectors.size:
        return []
    echelon = np.linalg.solve(vectors.T[:, sorted(_independent(vectors.T))], vectors.T)
    return [
        sum(_simplest(value, tolerance) * b for value, b in zip(row, basis, strict=True))
        for row in echelon
    ]


def _simplest(value: float, tolerance: float) -> fmpq:
    for bits in itertools.count():
        near = Fraction(value).limit_denominator(2**bits)
        if abs(near - value) <= tolerance:
            break
    return to_fmpq(near)
