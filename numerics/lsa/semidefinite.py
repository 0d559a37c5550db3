"""A small interior-point method for a semidefinite program with very sparse matrices.

    maximise y[0]  so that  S = C - sum of y[i] F[i]  is positive definite

Nothing here is trusted: it only proposes multipliers. A general solver would factor a dense
matrix with a row for every pair of rows of C, which is far slower than using the sparsity of F.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve, eigh

from lemmacheck.numerics.lsa.prompts import Floats

_MAX_STEPS = 60
_FINAL_GAP = 1e-13
_TO_BOUNDARY = 0.95  # how much of the way a step may go
_CHUNK = 64  # matrices F[i] multiplied out at once


@dataclass(frozen=True)
class SparseMatrices:
    """The symmetric F[i] has `values[i, k]` at (`rows[i, k]`, `columns[i, k]`)."""

    size: int
    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    values: Floats

    def combination(self, y: Floats) -> Floats:
        total = np.zeros((self.size, self.size))
        np.add.at(total, (self.rows, self.columns), y[:, None] * self.values)
        return total

    def traces(self, X: Floats) -> Floats:
        """The trace of F[i] X for each i, along the last axis."""
        return np.einsum("...ik,ik->...i", X[..., self.rows, self.columns], self.values)

    def gram(self, X: Floats, Y: Floats) -> Floats:
        """The trace of F[i] X F[j] Y for each i and j."""
        left = (X[self.rows] * self.values[..., None]).swapaxes(1, 2)
        right = Y[self.columns]
        starts = range(0, len(left), _CHUNK)
        return np.vstack(
            [self.traces(left[i : i + _CHUNK] @ right[i : i + _CHUNK]) for i in starts]
        )


def central_path(C: Floats, F: SparseMatrices) -> Iterator[tuple[Floats, Floats]]:
    """Ever better pairs of y and the dual matrix X, until floats can do no more."""
    X, S, y = np.eye(F.size), np.eye(F.size), np.zeros(len(F.values))
    for _ in range(_MAX_STEPS):
        try:
            X, S, y = _step(C, F, X, S, y)
        except np.linalg.LinAlgError:
            return
        yield y, X
        if np.vdot(X, S) < _FINAL_GAP:
            return


def _step(
    C: Floats, F: SparseMatrices, X: Floats, S: Floats, y: Floats
) -> tuple[Floats, Floats, Floats]:
    """Mehrotra's predictor and corrector, along the direction that linearises X S = mu I."""
    inverse = cho_solve(cho_factor(S), np.eye(F.size))
    system = cho_factor(F.gram(X, inverse), overwrite_a=True, check_finite=False)
    residual = C - F.combination(y) - S

    def direction(target: Floats) -> tuple[Floats, Floats, Floats]:
        right = F.traces((X @ residual - target) @ inverse)
        right[0] += 1
        dy = cho_solve(system, right, check_finite=False)
        dS = residual - F.combination(dy)
        dX = (target - X @ dS) @ inverse - X
        return (dX + dX.T) / 2, dS, dy

    gap = np.vdot(X, S)
    dX, dS, _ = direction(np.zeros_like(X))
    predicted = np.vdot(X + _reach(X, dX) * dX, S + _reach(S, dS) * dS)
    dX, dS, dy = direction((predicted / gap) ** 2 * gap / F.size * np.eye(F.size) - dX @ dS)
    length = _reach(S, dS)
    return X + _reach(X, dX) * dX, S + length * dS, y + length * dy


def _reach(matrix: Floats, change: Floats) -> float:
    """A step of at most 1 that keeps the matrix positive definite."""
    least = eigh(change, matrix, eigvals_only=True)[0]
    return _TO_BOUNDARY / max(-float(least), _TO_BOUNDARY)
