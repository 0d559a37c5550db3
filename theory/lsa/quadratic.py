"""A convex quadratic with rational coefficients, and its exact minimum."""

from dataclasses import dataclass

from flint import fmpq, fmpq_mat


@dataclass(frozen=True)
class Quadratic:
    """X^T H X - 2 b^T X + constant, for a column X. It is taken to be bounded below."""

    H: fmpq_mat
    b: fmpq_mat
    constant: fmpq

    def at(self, X: fmpq_mat) -> fmpq:
        return (X.transpose() * (self.H * X - 2 * self.b))[0, 0] + self.constant

    def minimum(self) -> tuple[fmpq_mat, fmpq, int]:
        """Some minimiser, the least value, and the rank of H."""
        try:
            X, rank = self.H.solve(self.b), self.H.nrows()
        except ZeroDivisionError:
            X, rank = self._singular_solution()
        return X, self.constant - (self.b.transpose() * X)[0, 0], rank

    def _singular_solution(self) -> tuple[fmpq_mat, int]:
        rows = zip(self.H.tolist(), self.b.entries(), strict=True)
        reduced, rank = fmpq_mat([[*row, value] for row, value in rows]).rref()
        X = fmpq_mat(self.H.nrows(), 1)
        for row in reduced.tolist()[:rank]:
            X[next(place for place, value in enumerate(row) if value), 0] = row[-1]
        return X, rank
