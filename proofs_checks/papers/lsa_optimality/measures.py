"""Reading a trained LSA model in the paper's terms."""

from typing import Any

import numpy as np

from lemmacheck import theory
from lemmacheck.models import Checkpoint


def floats(column: Any) -> np.ndarray:
    return np.array(column, dtype=float).ravel()


def parameters(model: Checkpoint, layer: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """v and A of equation 9: P's last row, and Q's first d columns."""
    P, Q = (model.weights[name][layer].astype(float) for name in "PQ")
    return P[-1], Q[:, :-1]


def coefficients(model: Checkpoint) -> np.ndarray:
    """X = phi(v, A) of a one-layer model."""
    return floats(theory.lsa_coefficients(*parameters(model)))


def population(model: Checkpoint) -> Any:
    """The exact moments of the law that the model was trained on."""
    data = model.config.data
    return theory.derive_lsa(data.d, n=data.n, p=data.p, prior=data.prior)


def exact_loss(model: Checkpoint) -> Any:
    """The population loss of a one-layer model's weights, as a rational."""
    return population(model).loss(*parameters(model))


def sample_optimum(model: Checkpoint) -> tuple[np.ndarray, float]:
    """The X with the least loss on the model's training set, and that loss."""
    X = np.linalg.lstsq(model.data["H"], model.data["b"], rcond=None)[0]
    return X, float(model.data["mean_square"] - model.data["b"] @ X)
