"""Measuring a trained transformer against the paper's predictors, in floats."""

from itertools import product

import numpy as np

from lemmacheck import numerics
from lemmacheck.models import Checkpoint


def kl(reference: np.ndarray, prediction: np.ndarray) -> np.ndarray:
    """KL(reference || prediction) in nats, over the last axis. The reference is positive."""
    with np.errstate(divide="ignore"):
        return (reference * np.log(reference / prediction)).sum(axis=-1)


def first_scored(model: Checkpoint) -> int:
    """The shortest prompt that is scored: the paper's 50 of 128, or that share of another T."""
    data = model.config.data
    return int(max(50 * data.length // 128, data.order, data.first_position))


def unseen_sequences(
    model: Checkpoint, tasks: int, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Sequences of the training length T, from new tasks of section 5's law, which take turns."""
    data = model.config.data
    margin = min(0.01, 0.5 / data.states)
    family = numerics.sample_tasks(
        tasks, states=data.states, order=data.order, margin=margin, seed=rng
    )
    return numerics.sample_sequences(family, count, data.length, balanced=True, seed=rng)


def binary_sequences(length: int) -> np.ndarray:
    """All 2^length sequences, in the order of the numbers that they spell."""
    return np.array(list(product((0, 1), repeat=length)))
