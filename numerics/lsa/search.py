"""A multistart search, in floats, for the least value of a quadratic at X = phi(v, A).

For a fixed v the coefficients X are linear in A, so the best A solves a least-squares problem.
That leaves a function of the direction of v alone, which has several local minima.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from flint import fmpq_mat
from scipy.optimize import minimize

from lemmacheck.numerics.lsa.prompts import Floats
from lemmacheck.theory.lsa.moments import features
from lemmacheck.theory.lsa.quadratic import Quadratic


def feature_of_product(d: int) -> list[int]:
    """For each product v_s A_tj, in the order of (s, t, j), the feature that it multiplies."""
    place = {feature: r for r, feature in enumerate(features(d))}
    states, inputs = range(1, d + 2), range(1, d + 1)
    return [place[j, min(s, t), max(s, t)] for s, t, j in product(states, states, inputs)]


def floats(matrix: fmpq_mat) -> Floats:
    return np.array([[int(x.p) / int(x.q) for x in row] for row in matrix.tolist()])


@dataclass(frozen=True)
class Landscape:
    """The quadratic, less its constant, in the products v_s a_k, where a lists A row by row."""

    H: Floats  # (s, k, s, k)
    b: Floats  # (s, k)

    @classmethod
    def of(cls, quadratic: Quadratic, d: int) -> "Landscape":
        places, shape = feature_of_product(d), (d + 1, (d + 1) * d)
        H = floats(quadratic.H)[np.ix_(places, places)].reshape(shape + shape)
        return cls(H, floats(quadratic.b)[places].reshape(shape))

    def best_a(self, v: Floats) -> Floats:
        normal = v @ np.tensordot(v, self.H, 1)
        return np.linalg.lstsq(normal, v @ self.b, rcond=1e-15)[0].astype(np.float64)

    def value_and_slope(self, v: Floats) -> tuple[float, Floats]:
        """At the best a the slope in a vanishes, so only the slope in v counts."""
        a = self.best_a(v)
        pull = self.H @ a @ v - self.b
        return float(v @ (pull - self.b) @ a), 2 * pull @ a

    def descend(self, starts: Floats) -> tuple[Floats, Floats]:
        """The best (v, A) reached from these values of v, scaled so that v's largest entry is 1."""
        ends = [self._minimise(start, 1e-6) for start in starts]
        v = self._minimise(min(ends, key=lambda v: self.value_and_slope(v)[0]), 1e-13)
        return v, self.best_a(v).reshape(len(v), -1)

    def _minimise(self, start: Floats, slope: float) -> Floats:
        options = {"gtol": slope, "maxiter": 200}
        v = minimize(self.value_and_slope, start, jac=True, method="BFGS", options=options).x
        return v / v[np.argmax(abs(v))]
