"""A model that `train` did not make, in the shape of a checkpoint, for the papers' checks."""

import os
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lemmacheck.models.calling import Caller
from lemmacheck.models.checkpoint import Arrays, Checkpoint
from lemmacheck.models.config import read_config
from lemmacheck.models.data import Prompts, network_inputs
from lemmacheck.numerics.markov.arrays import TasksLike, float_tasks, token_batch
from lemmacheck.theory.errors import InputError

_UNKNOWN_MARGIN = 1e-9  # any margin but 0 keeps away the theorems about uniform tasks
_SUM_TOLERANCE = 1e-2  # half precision


@dataclass(kw_only=True, eq=False)
class _Wrapped(Checkpoint):
    """Of its config, only the model's kind and the table `data` describe the model."""

    caller: Caller = field(repr=False)
    step: int = 0
    history: Arrays = field(repr=False, default_factory=dict)

    def network(self) -> Any:
        return self.caller.model

    def predict(self, inputs: Any) -> np.ndarray:
        with self.caller.evaluating():
            if self.config.kind == "lsa":
                return self.caller.each(list(network_inputs(self.config, inputs)))[:, 0]
            return self._next_states(inputs)

    def _next_states(self, inputs: Any) -> np.ndarray:
        data = self.config.data
        batch = token_batch(inputs, data.states, data.order)
        laws = self.caller.at_every_prefix(batch, data.order)
        if laws is None:
            laws = np.full((*batch.shape, data.states), np.nan)
            for n in range(data.order, batch.shape[1] + 1):
                laws[:, n - 1] = self.caller.each(list(map(tuple, batch[:, :n].tolist())))
        asked = laws[:, data.order - 1 :]
        if (asked < 0).any() or (abs(asked.sum(axis=-1) - 1) > _SUM_TOLERANCE).any():
            raise InputError(
                "the model's outputs are not probabilities; if logits, pass logits=True"
            )
        return laws / laws.sum(axis=-1, keepdims=True)

    def attention(self, prompts: Prompts) -> np.ndarray:
        raise InputError("a wrapped model has no attention maps")

    def save(self, path: str | os.PathLike[str]) -> None:
        raise InputError("a wrapped model cannot be saved as a checkpoint")


def wrap_markov(
    model: Any,
    *,
    tasks: TasksLike,
    length: int,
    logits: bool = False,
    first_position: int = 1,
    uniform_tasks: bool = False,
) -> Checkpoint:
    """A module or a callable that predicts the next state, for markov-mixture's checks.

    It was trained on sequences of `length` states from `tasks`, with a loss on the prefixes from
    `first_position` on. `uniform_tasks` says that each row of each task was drawn uniformly.

    >>> coin = wrap_markov(lambda prompt: 0.25, tasks=[[[0.75, 0.25]] * 2], length=16)
    >>> coin.predict([[0, 1]]).tolist()
    [[[0.75, 0.25], [0.75, 0.25]]]
    """
    family = float_tasks(tasks)
    if family.matrices.min() <= 0 or np.ptp(family.prior) or np.ptp(family.initial):
        raise InputError("the theorems need tasks with no entry 0, and a uniform prior and start")
    data = {"tasks": len(family.matrices), "states": family.states, "order": family.order}
    data |= {"length": length, "first_position": first_position}
    config = read_config(
        {
            "model": {"kind": "transformer"},
            "data": {**data, "margin": 0 if uniform_tasks else _UNKNOWN_MARGIN},
            "training": {"batch": 1},
        }
    )
    caller = Caller(model, family.states, logits=logits)
    return _Wrapped(config=config, weights={}, data={"tasks": family.matrices}, caller=caller)


def wrap_lsa(
    model: Any, *, P: Any, Q: Any, n: int, p: Any, low: Any = 0, high: Any = 1
) -> Checkpoint:
    """A module or a callable that is linear self-attention, for lsa-optimality's checks.

    `P` and `Q` are its weights in the paper's equation 7: (d + 1, d + 1), or one such matrix for
    each layer. It was trained on `n` chains that start at 1 with chance `p`, and whose transition
    chances are uniform from `low` to `high`.
    """
    P, Q = (np.array(M.tolist() if hasattr(M, "tolist") else M, float, ndmin=3) for M in (P, Q))
    if P.shape != Q.shape or P.ndim != 3 or not 2 <= P.shape[1] == P.shape[2]:
        raise InputError("P and Q must both have shape (d + 1, d + 1), or (layers, d + 1, d + 1)")
    if not np.isfinite([P, Q]).all():
        raise InputError("P and Q must be finite")
    variant = "sparse" if Q[:, -1].any() else "preconditioned"
    if P[:, :-1].any() or Q[:, :, -1].any():
        variant = "dense"
    config = read_config(
        {
            "model": {"kind": "lsa", "layers": len(P), "variant": variant},
            "data": {"d": P.shape[1] - 1, "n": n, "p": p, "low": low, "high": high},
            "training": {"examples": 0, "batch": 1, "precision": "float32"},
        }
    )
    return _Wrapped(
        config=config, weights={"P": P, "Q": Q}, data={}, caller=Caller(model, 1, logits=False)
    )
