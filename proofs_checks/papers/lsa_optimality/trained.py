"""Trained linear self-attention held to the theory: its loss, its optimum and its forward pass.

Each check runs on a reference checkpoint, or on the user's where it applies.
"""

from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from hypothesis import strategies as st

from lemmacheck import models, numerics
from lemmacheck.proofs_checks import Comparison, Paper, assume, at_least, at_most, equal

from ..checkpoints import model_under_audit
from .layers import descent_prediction
from .measures import coefficients, exact_loss, floats, parameters, population, sample_optimum
from .notation import NAME

section = Paper(NAME)

NEAR = 0.005  # in population loss; predicting 0 is about 0.06 above the optimum at d = 1
ERROR_RATE = 1e-6
FRESH_PROMPTS = 10_000


def lsa(path: Path | None, reference: str, d: int, variants: tuple[str, ...]) -> models.Checkpoint:
    model = model_under_audit(path, reference, "lsa")
    variant, found = model.config.model.variant, model.config.data.d
    assume(
        variant in variants, f"it needs a {' or '.join(variants)} model, and this one is {variant}"
    )
    assume(found == d, f"it needs d = {d}, and this model has d = {found}")
    return model


def one_layer(d: int, path: Path | None) -> models.Checkpoint:
    model = lsa(path, f"lsa-d{d}", d, ("sparse", "dense"))
    layers, data = model.config.model.layers, model.config.data
    assume(layers == 1, f"it needs one layer, and this model has {layers}")
    independent = data.task == "chains" and not data.correlation and 0 < data.p < 1
    assume(independent, "it needs Markov chains with independent, random initial states")
    return model


def prompts(d: int) -> st.SearchStrategy[list[list[int]]]:
    """The chains of a prompt. The last is the query, whose label the model does not see."""
    chain = st.lists(st.integers(0, 1), min_size=d + 1, max_size=d + 1)
    return st.lists(chain, min_size=2, max_size=21)


def forward_pass_is(model: models.Checkpoint, chains: np.ndarray, formula: float) -> Comparison:
    x, y = chains[None, :, :-1], chains[None, :, -1]
    (output,) = model.predict(models.Prompts(x, y, mean=y))
    rounding = 1e-9 if model.config.training.precision == "float64" else 1e-3
    return equal(output, formula, tolerance=rounding * (1 + abs(formula)), label="the forward pass")


@lru_cache(maxsize=1)
def losses(model: models.Checkpoint) -> tuple[Any, numerics.Optimum]:
    data = model.config.data
    return exact_loss(model), numerics.optimum(data.d, n=data.n, p=data.p, prior=data.prior)


def near_the_optimum(model: models.Checkpoint, prompt: list[list[int]]) -> Iterator[Comparison]:
    """A trained layer predicts v^T G A x. The exact population loss of those weights is at least
    the lower bound of Theorem 1, and at most 0.005 above the certified minimum."""
    (loss, best), (v, A), chains = losses(model), parameters(model), np.array(prompt, dtype=float)
    G = chains[:-1].T @ chains[:-1] / (len(chains) - 1)
    yield forward_pass_is(model, chains, v @ G @ A @ chains[-1, :-1])
    measured = {"loss": f"{float(loss):.6f}", "minimum": f"{float(best.lower):.6f}"}
    excess = float(loss - best.lower)
    yield at_least(
        float(loss - best.relaxed), 0.0, tolerance=0, label="the loss less the bound", at=measured
    )
    yield at_most(excess, NEAR, tolerance=0, label="the loss less the minimum", at=measured)


def runs_gradient_descent(model: models.Checkpoint, prompt: list[list[int]]) -> Comparison:
    """Layers of the form (12), whatever their weights, predict as the corrected Proposition 3."""
    chains = np.array(prompt, dtype=float)
    layers = [parameters(model, layer) for layer in range(model.config.model.layers)]
    vs, Abars = np.array([v for v, _ in layers]), np.array([-A[:-1] for _, A in layers])
    formula = descent_prediction(chains[:-1, :-1], chains[:-1, -1], chains[-1, :-1], vs, Abars)
    return forward_pass_is(model, chains, formula)


for d in (1, 2, 3):
    section.property(
        f"theorem-1/trained-d{d}",
        title=f"The loss of a trained layer, d = {d}",
        given={"prompt": prompts(d)},
        trials=25,
        needs="torch",
        model=partial(one_layer, d),
        cost=2,
    )(near_the_optimum)
    section.property(
        f"proposition-3/any-network-d{d}",
        title=f"The forward pass of layers, trained or not, d = {d}",
        given={"prompt": prompts(d)},
        trials=50,
        uses=["proposition-3/corrected"],
        needs="torch",
        model=partial(lsa, reference=f"layers-d{d}", d=d, variants=("preconditioned",)),
    )(runs_gradient_descent)


def with_training_set(path: Path | None) -> models.Checkpoint:
    model = one_layer(1, path)
    assume(model.config.has_statistics, "it needs a model trained on a fixed set of prompts")
    X1, X2, X3 = sample_optimum(model)[0]
    assume(X2**2 >= 4 * X1 * X3, "it needs a sample whose optimum real weights can reach")
    return model


@section.property(
    "lemma-1/trained-optimum",
    title="Training reaches X*, up to sampling error",
    given={"seed": st.integers(0, 2**32)},
    trials=3,
    remark=f"a Wald test with error rate {ERROR_RATE:g}; each seed draws {FRESH_PROMPTS:,} prompts "
    "to estimate the covariance",
    needs="torch",
    model=with_training_set,
)
def _(model: models.Checkpoint, seed: int) -> Iterator[Comparison]:
    """For d = 1 the trained weights are the optimum of their training set, and that lies within
    sampling error of X*."""
    from scipy.special import chdtri

    sample_X, exact = sample_optimum(model)[0], population(model)
    distance = abs(coefficients(model) - sample_X).max()
    yield at_most(distance, 0.01, tolerance=0, label="the distance to the sample's optimum")
    # At X*, the training set's mean gradient is a mean of independent terms with expectation 0.
    xstar, fresh = floats(exact.xstar), models.draw_prompts(model.config, FRESH_PROMPTS, seed=seed)
    features = numerics.lsa_features(np.dstack([fresh.x, fresh.y]))
    terms = features * (features @ xstar - fresh.y[:, -1])[:, None]
    gradient = model.data["H"] @ (xstar - sample_X)
    statistic = (
        model.config.training.examples * gradient @ np.linalg.solve(np.cov(terms.T), gradient)
    )
    yield at_most(statistic, chdtri(3, ERROR_RATE), tolerance=0, label="the Wald statistic")
