"""A lower bound on the loss of every real (v, A), proved in exact arithmetic.

The loss is a quadratic in the products W[s, k] = v_s a_k, where a lists the entries of A. W has
rank one, so its 2 x 2 minors vanish, and adding any multiples of them changes no loss. If the sum
is a strictly convex quadratic in W, its minimum over all W is a lower bound. Floats choose the
multiples; the convexity and the minimum are then computed over the rationals.
"""

from itertools import combinations

import numpy as np
from flint import fmpq, fmpq_mat

from lemmacheck.numerics.lsa.prompts import Floats
from lemmacheck.numerics.lsa.search import feature_of_product, floats
from lemmacheck.numerics.lsa.semidefinite import SparseMatrices, central_path
from lemmacheck.theory.lsa.quadratic import Quadratic

_GRID = 2**64  # multipliers are rounded to this denominator

Minor = tuple[int, int, int, int]  # W[i] W[j] - W[k] W[l], with W flattened row by row


def minors(d: int) -> list[Minor]:
    width = (d + 1) * d
    return [
        (s * width + k, t * width + m, s * width + m, t * width + k)
        for s, t in combinations(range(d + 1), 2)
        for k, m in combinations(range(width), 2)
    ]


def in_products(loss: Quadratic, d: int) -> Quadratic:
    """The same loss as a quadratic in W."""
    places = feature_of_product(d)
    H = fmpq_mat([[loss.H[r, c] for c in places] for r in places])
    return Quadratic(H, fmpq_mat([[loss.b[r, 0]] for r in places]), loss.constant)


def proved_bound(loss: Quadratic, d: int, multipliers: Floats) -> fmpq | None:
    """The bound that these multiples of the minors prove, or None if they prove nothing."""
    lifted = in_products(loss, d)
    H = fmpq_mat(lifted.H)
    for (i, j, k, m), multiplier in zip(minors(d), multipliers, strict=True):
        rounded = fmpq(round(multiplier * _GRID), _GRID)
        for row, column, sign in [(i, j, -1), (j, i, -1), (k, m, 1), (m, k, 1)]:
            H[row, column] += sign * rounded
    if not is_positive_definite(H):
        return None
    return Quadratic(H, lifted.b, lifted.constant).minimum()[1]


def is_positive_definite(symmetric: fmpq_mat) -> bool:
    """The eigenvalues are real, so all are positive just when the characteristic polynomial's
    coefficients alternate in sign."""
    coefficients = symmetric.numer_denom()[0].charpoly().coeffs()
    return all((-1) ** k * c > 0 for k, c in enumerate(reversed(coefficients)))


def proposals(loss: Quadratic, d: int) -> list[tuple[Floats, Floats]]:
    """Ever better multipliers, each with the v that the semidefinite program points to."""
    lifted = in_products(loss, d)
    b = floats(lifted.b)
    C = np.block([[np.zeros((1, 1)), -b.T], [-b, floats(lifted.H)]])  # a form in (1, W)
    places = np.array([(-1,) * 4, *minors(d)]) + 1
    values = np.array([(1.0, 0, 0, 0)] + [(1, 1, -1, -1)] * (len(places) - 1))
    F = SparseMatrices(len(C), places, places[:, [1, 0, 3, 2]], values)
    return [
        (y[1:], np.linalg.svd(X[0, 1:].reshape(d + 1, -1))[0][:, 0]) for y, X in central_path(C, F)
    ]
