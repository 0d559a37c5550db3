"""Task families and batches of sequences as checked NumPy arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.markov.sequences import Tokens
from lemmacheck.theory.markov.tasks import MarkovTasks

Floats = NDArray[np.float64]
TasksLike = MarkovTasks | ArrayLike
_ROW_TOLERANCE = 1e-6  # rows may have passed through float32


@dataclass(frozen=True)
class FloatTasks:
    """`matrices` is (tasks, contexts, states), `initial` (contexts,) and `prior` (tasks,)."""

    matrices: Floats
    initial: Floats
    prior: Floats
    states: int
    order: int


def float_tasks(tasks: TasksLike) -> FloatTasks:
    """Exact tasks, rounded; or an array of matrices, with a uniform start and prior."""
    if isinstance(tasks, MarkovTasks):
        exact = (tasks.matrices, tasks.initial, tasks.prior)
        matrices, initial, prior = (np.array(part, np.float64) for part in exact)
        return FloatTasks(matrices, initial, prior, tasks.states, tasks.order)
    shape_error = InputError("tasks must be an array of shape (tasks, states^order, states)")
    try:
        matrices = np.asarray(tasks, np.float64)
    except (TypeError, ValueError):
        raise shape_error from None
    if matrices.ndim != 3 or matrices.size == 0 or matrices.shape[2] < 2:
        raise shape_error
    count, contexts, states = matrices.shape
    order = max(1, round(np.log(contexts) / np.log(states)))
    if states**order != contexts:
        raise shape_error
    if not ((matrices >= 0).all() and (abs(matrices.sum(2) - 1) <= _ROW_TOLERANCE).all()):
        raise InputError("each row of a task must be probabilities that sum to 1")
    initial, prior = np.full(contexts, 1 / contexts), np.full(count, 1 / count)
    return FloatTasks(matrices, initial, prior, states, order)


def token_batch(tokens: ArrayLike, states: int, order: int) -> Tokens:
    """A batch of sequences as an integer array (sequences, length)."""
    shape_error = InputError("tokens must be an integer array of shape (sequences, length)")
    try:
        batch = np.asarray(tokens)
    except ValueError:
        raise shape_error from None
    if batch.ndim != 2 or batch.dtype.kind not in "iu":
        raise shape_error
    if batch.shape[1] < order:
        raise InputError(f"a chain of order {order} needs sequences of at least {order} tokens")
    if batch.size and not (batch.min() >= 0 and batch.max() < states):
        raise InputError(f"the batch has an unknown state; the states are 0 to {states - 1}")
    return batch
