"""Gradient descent for one layer of LSA, on its training set's sufficient statistics.

The prediction v^T G A x is X . f, where the features f = x (x) g depend on the prompt alone and
X = phi(v, A) on the weights alone. So the mean squared error over the training set is

    X^T H X - 2 b^T X + mean(y^2),    with H = mean(f f^T) and b = mean(y f).

A step then costs the same for any number of prompts, and all restarts go in one array. It is the
literal model's step, up to rounding.
"""

import numpy as np

from lemmacheck.models.checkpoint import Arrays, Checkpoint, check_shapes
from lemmacheck.models.config import Config
from lemmacheck.models.data import kept_data
from lemmacheck.models.networks import build_network, weights_of


def _phi_matrix(d: int) -> np.ndarray:
    """Maps the products v_s A_tj to X: each is a term of the coefficient of x_j G_st."""
    place = np.zeros((d + 1, d + 1), dtype=int)
    rows, columns = np.triu_indices(d + 1)
    place[rows, columns] = place[columns, rows] = np.arange(len(rows))
    return np.eye(d * len(rows))[(place[..., None] + len(rows) * np.arange(d)).ravel()]


class StatisticsDescent:
    """All restarts at once. The checkpoint's weights are those of the best one."""

    def __init__(self, config: Config, saved: Checkpoint | None) -> None:
        d, restarts = config.data.d, config.training.restarts
        self.rate = config.training.rate
        self.data = saved.data if saved else kept_data(config)
        starts = [weights_of(build_network(config, restart)) for restart in range(restarts)]
        self.P, self.Q = (np.stack([start[name] for start in starts]) for name in "PQ")
        if saved:
            check_shapes("state", saved.state, {"P": self.P.shape, "Q": self.Q.shape})
            self.P[...], self.Q[...] = saved.state["P"], saved.state["Q"]
        # These are views. No other entry has a gradient.
        self.v, self.A = self.P[:, 0, d], self.Q[:, 0, :, :d]
        self.free_rows = d if config.model.variant == "preconditioned" else d + 1
        phi = _phi_matrix(d)
        self.H, self.b = phi @ self.data["H"] @ phi.T, phi @ self.data["b"]

    def _losses(self) -> tuple[np.ndarray, np.ndarray]:
        """Each restart's loss, and half its gradient in the products v_s A_tj."""
        products = np.einsum("rs,rtj->rstj", self.v, self.A)
        flat = products.reshape(len(products), -1)
        residual = flat @ self.H - self.b
        losses = np.einsum("rk,rk->r", residual - self.b, flat) + self.data["mean_square"]
        return losses, residual.reshape(products.shape)

    @np.errstate(all="ignore")  # divergence is reported by the caller
    def step(self, number: int) -> np.ndarray:
        """Take one step, and return the losses before it."""
        losses, residual = self._losses()
        v_gradient = 2 * np.einsum("rstj,rtj->rs", residual, self.A)
        A_gradient = 2 * np.einsum("rstj,rs->rtj", residual, self.v)
        self.v -= self.rate * v_gradient
        self.A[:, : self.free_rows] -= self.rate * A_gradient[:, : self.free_rows]
        return losses

    def watched(self) -> Arrays:
        """What the history records beside the loss."""
        return {"v": self.v.copy(), "A": self.A.copy()}

    @np.errstate(all="ignore")
    def weights(self) -> Arrays:
        best = self._losses()[0].argmin()
        return {"P": self.P[best].copy(), "Q": self.Q[best].copy()}

    def state(self) -> Arrays:
        return {"P": self.P.copy(), "Q": self.Q.copy()}
