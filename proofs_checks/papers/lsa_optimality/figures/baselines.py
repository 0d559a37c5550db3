"""What the GPT models are compared with: scikit-learn's learners, and the Bayes predictor."""

from typing import Any

import numpy as np

from lemmacheck.models import Config, Prompts

LEARNERS = ("logistic regression", "linear regression", "3-NN", "SVM")
_NODES = 64


def learner_predictions(prompts: Prompts, lengths: list[int]) -> dict[str, np.ndarray]:
    """Each learner's guess at the label after the first n examples: (prompts, lengths)."""
    from sklearn import config_context

    pairs = list(zip(prompts.x, prompts.y, strict=True))
    with config_context(assume_finite=True, skip_parameter_validation=True):
        table = np.array([[_fit_all(x[:n], y[:n], x[n]) for n in lengths] for x, y in pairs])
    return dict(zip(LEARNERS, np.moveaxis(table, -1, 0), strict=True))


def _fit_all(x: np.ndarray, y: np.ndarray, query: np.ndarray) -> list[float]:
    from sklearn import linear_model, neighbors, svm

    if y.min() == y.max():  # a classifier needs two classes
        return [y[0]] * len(LEARNERS)
    learners: list[Any] = [
        linear_model.LogisticRegression(),
        linear_model.LinearRegression(),
        neighbors.KNeighborsClassifier(min(3, len(y)), algorithm="kd_tree"),
        svm.SVC(),
    ]
    return [learner.fit(x, y).predict(query[None])[0] for learner in learners]


def bayes_predictions(config: Config, prompts: Prompts) -> np.ndarray:
    """The posterior chance of each label, from the examples before it and its own input.

    Given the transition counts, p01 and p11 are independent, each with a density proportional to
    t^ones (1 - t)^zeros on the prior's interval. Gauss-Legendre quadrature gives its mean.
    """
    chains = np.concatenate([prompts.x, prompts.y[..., None]], axis=-1).astype(int)
    moves = np.eye(4)[2 * chains[..., :-1] + chains[..., 1:]]
    counts = moves.sum(axis=2).cumsum(axis=1) - moves[:, :, -1]
    current = np.where(chains[..., -2:-1] == 1, counts[..., 2:], counts[..., :2])
    nodes, weights = np.polynomial.legendre.leggauss(_NODES)
    t = config.data.low + (config.data.high - config.data.low) * (nodes + 1) / 2
    logs = current @ np.log([1 - t, t])
    density = weights * np.exp(logs - logs.max(axis=-1, keepdims=True))
    return density @ t / density.sum(axis=-1)
