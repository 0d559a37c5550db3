"""Random task families, and random sequences from a family."""

import numpy as np

from lemmacheck.numerics.markov.arrays import Floats, TasksLike, float_tasks
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.markov.counts import check_size
from lemmacheck.theory.markov.sequences import Tokens

Seed = int | np.random.Generator


def sample_tasks(
    count: int, *, states: int = 2, order: int = 1, margin: float = 0.0, seed: Seed = 0
) -> Floats:
    """Matrices (count, states^order, states), each row uniform among those with no entry below
    `margin`. With two states, p and q are then uniform on (margin, 1 - margin)."""
    check_size(states, order)
    if count < 1:
        raise InputError(f"the number of tasks must be at least 1, not {count}")
    if not 0 <= margin <= 1 / states:
        raise InputError(f"the margin must lie between 0 and 1/{states}, not {margin}")
    rows = np.random.default_rng(seed).dirichlet(np.ones(states), (count, states**order))
    return margin + (1 - states * margin) * rows


def sample_sequences(
    tasks: TasksLike, count: int, length: int, *, balanced: bool = False, seed: Seed = 0
) -> Tokens:
    """Sequences (count, length), each from a task drawn from the prior.

    With `balanced` the tasks take turns instead: sequence i comes from task i mod K.
    """
    family, random = float_tasks(tasks), np.random.default_rng(seed)
    if count < 0 or length < family.order:
        raise InputError(f"cannot draw {count} sequences of length {length} from these tasks")
    size, contexts, states = family.matrices.shape
    chosen = np.arange(count) % size if balanced else random.choice(size, count, p=family.prior)
    context = random.choice(contexts, count, p=family.initial)
    tokens = np.empty((count, length), np.int64)
    tokens[:, : family.order] = np.transpose(np.unravel_index(context, (states,) * family.order))
    thresholds = family.matrices.cumsum(2)
    thresholds /= thresholds[..., -1:]
    for t in range(family.order, length):
        tokens[:, t] = (random.random((count, 1)) >= thresholds[chosen, context]).sum(1)
        context = (context * states + tokens[:, t]) % contexts
    return tokens
