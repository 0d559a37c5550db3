"""The predictors in float64, at every prefix of a batch of sequences.

Each takes tokens of shape (sequences, length) and returns (sequences, length, states). Entry
[b, t] is the law of the next token given `tokens[b, : t + 1]`, and NaN where there is none.
"""

import numpy as np
from numpy.typing import ArrayLike

from lemmacheck.numerics.markov.arrays import Floats, TasksLike, float_tasks, token_batch
from lemmacheck.theory.markov.counts import block_numbers, check_size
from lemmacheck.theory.markov.predictors import concentration

_BLOCK = 1 << 18  # log-weights held at once


def bayes_prefixes(tasks: TasksLike, tokens: ArrayLike) -> Floats:
    """The Bayes predictor of a task family. Weights are kept as logarithms, and never underflow.

    >>> bayes_prefixes([[[0.7, 0.3], [0.7, 0.3]], [[0.4, 0.6], [0.4, 0.6]]], [[0, 1]]).round(3)
    array([[[0.55, 0.45],
            [0.5 , 0.5 ]]])
    """
    family = float_tasks(tasks)
    states, order = family.states, family.order
    batch = token_batch(tokens, states, order).astype(np.int64)
    contexts = block_numbers(batch, states, order)
    by_context = np.ascontiguousarray(family.matrices.transpose(1, 2, 0))  # (context, state, task)
    predictions = np.full((*batch.shape, states), np.nan)
    height = max(1, _BLOCK // len(family.prior))
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.log(by_context)
        for top in range(0, len(batch), height):
            rows = slice(top, top + height)
            log_weights = np.log(family.initial[contexts[rows, :1]]) + np.log(family.prior)
            for t, context in enumerate(contexts[rows].T, order - 1):
                log_weights -= log_weights.max(1, keepdims=True)
                masses = np.einsum("bk,bjk->bj", np.exp(log_weights), by_context[context])
                predictions[rows, t] = masses / masses.sum(1, keepdims=True)
                if t + 1 < batch.shape[1]:
                    log_weights += logs[context, batch[rows, t + 1]]
    return predictions


def add_one_prefixes(
    tokens: ArrayLike, *, states: int = 2, order: int = 1, alpha: object = 1
) -> Floats:
    """Laplace's rule: the counts after the current context, each raised by alpha."""
    smoothed = _current_counts(tokens, states, order) + float(concentration(alpha))
    return smoothed / smoothed.sum(2, keepdims=True)


def empirical_prefixes(tokens: ArrayLike, *, states: int = 2, order: int = 1) -> Floats:
    """The frequencies after the current context; NaN where that context is new."""
    counts = _current_counts(tokens, states, order)
    with np.errstate(invalid="ignore"):
        return counts / counts.sum(2, keepdims=True)


def _current_counts(tokens: ArrayLike, states: int, order: int) -> Floats:
    """How often each state has followed each prefix's last context. Sorting a sequence's positions
    by context brings the visits to one context together, where a running sum counts them."""
    check_size(states, order)
    batch = token_batch(tokens, states, order)
    contexts = block_numbers(batch, states, order)
    followers = np.zeros((*contexts.shape, states))
    followers[:, :-1] = batch[:, order:, None] == np.arange(states)
    rows, visits = np.arange(len(batch))[:, None], np.argsort(contexts, axis=1, kind="stable")
    followers = followers[rows, visits]
    earlier = followers.cumsum(1) - followers
    first_visit = np.diff(contexts[rows, visits], axis=1, prepend=-1) != 0
    earlier -= np.maximum.accumulate(earlier * first_visit[..., None], axis=1)
    counts = np.full((*batch.shape, states), np.nan)
    counts[rows, visits + order - 1] = earlier
    return counts
