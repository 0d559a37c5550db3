"""The weights of markov-mixture's Theorem 2: two layers that compute the Bayes predictor.

The residual stream has 13 + K coordinates, counted here from 0. The first layer copies the previous
token and marks which transition took place. The second averages the marks into counts, and turns
those into each task's log-likelihood. The readout is a softmax over the tasks.
"""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING

import numpy as np

from lemmacheck.models.extra import require_torch
from lemmacheck.models.sections import TransformerShape
from lemmacheck.numerics.markov.arrays import TasksLike, float_tasks, token_batch
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.records import read_word

if TYPE_CHECKING:
    from lemmacheck.models.transformer import Transformer

TOKEN, ONE, PREVIOUS, IS_TOKEN, PREVIOUS_IS_TOKEN = range(5)
MARKS, SHARES, LOGITS = slice(5, 9), slice(9, 13), slice(13, None)
GATES = [[-1, -1, -1, 1, 1], [1, -2, -1, 1, 1], [-1, -2, 1, 1, 1], [1, -3, 1, 1, 1]]  # (45), (46)
VARIANTS = ("repaired", "equation-43", "equation-24")


@dataclass(frozen=True)
class BayesConstruction:
    """Theorem 2's network for two-state tasks, on prompts of at most `length` tokens.

    `scale` is the paper's beta. The variant "equation-43" has the printed weights, which serve
    prompts of exactly that length. "equation-24" puts them into the architecture of appendix A,
    where they fail. "repaired" fits appendix A, and serves every length.
    """

    tasks: TasksLike
    _: KW_ONLY
    length: int
    scale: float = 60.0
    variant: str = "repaired"

    def __post_init__(self) -> None:
        object.__setattr__(self, "variant", read_word(self.variant, "the variant", VARIANTS))
        family = float_tasks(self.tasks)
        if family.matrices.shape[1:] != (2, 2) or family.matrices.min() <= 0:
            raise InputError("Theorem 2 needs two-state tasks of order 1, with no zero entry")
        if np.ptp(family.prior) > 0:
            raise InputError("Theorem 2 needs a uniform prior on the tasks")
        if self.length < 1:
            raise InputError(f"the length must be at least 1, not {self.length}")

    def weights(self) -> dict[str, np.ndarray]:
        """The matrices, under their names in `Transformer`. This needs no Torch."""
        logs = np.log(float_tasks(self.tasks).matrices).reshape(-1, 4)
        d = LOGITS.start + len(logs)
        embedding = np.zeros((3, d))  # of the start token, 0 and 1
        embedding[2, TOKEN], embedding[:, ONE], embedding[1:, IS_TOKEN] = 1, 1, 1
        first, second = self._zeros(d, head_width=2), self._zeros(d, head_width=d)

        first["attention.W_Q.weight"][0, ONE] = 1
        if self.variant == "repaired":  # the encoding must pass through W_K, by an empty coordinate
            first["attention.W_K.weight"][0, PREVIOUS] = 1
            first["attention.p_K"][1, PREVIOUS] = self.scale
        else:
            first["attention.p_K"][1, 0] = self.scale
        first["attention.W_V.weight"][[0, 1], [TOKEN, IS_TOKEN]] = 1
        first["attention.W_O.weight"][[PREVIOUS, PREVIOUS_IS_TOKEN], [0, 1]] = 1
        first["W_1.weight"][:, : MARKS.start] = GATES
        first["W_2.weight"][MARKS] = np.eye(4)

        second["attention.W_V.weight"][:4, MARKS] = np.eye(4)
        second["attention.W_O.weight"][SHARES, :4] = np.eye(4)
        second["W_1.weight"][:, SHARES] = np.eye(4)
        second["W_2.weight"][LOGITS] = logs * (1 if self.variant == "repaired" else self.length + 1)
        return {"embedding.weight": embedding} | {
            f"blocks.{index}.{name}": matrix
            for index, layer in enumerate((first, second))
            for name, matrix in layer.items()
        }

    def _zeros(self, d: int, head_width: int) -> dict[str, np.ndarray]:
        encoding = (self.length + 1, head_width if self.variant == "equation-43" else d)
        shapes = {f"attention.W_{name}.weight": (head_width, d) for name in "QKV"}
        shapes |= {"attention.W_O.weight": (d, head_width)}
        shapes |= {"attention.p_K": encoding, "attention.p_V": encoding}
        shapes |= {"W_1.weight": (4, d), "W_2.weight": (d, 4)}
        return {name: np.zeros(shape) for name, shape in shapes.items()}

    def network(self) -> Transformer:
        """These weights in the class that `train` uses, in float64."""
        require_torch("Theorem 2's network")
        import torch

        from lemmacheck.models.mixture_readout import MixtureReadout
        from lemmacheck.models.networks import load_weights
        from lemmacheck.models.transformer import Transformer

        matrices, weights = float_tasks(self.tasks).matrices, self.weights()
        shape = TransformerShape(
            width=LOGITS.start + len(matrices),
            ff_width=4,
            norm="none",
            positions="keys-values" if self.variant == "equation-43" else "inputs",
            scale_scores=False,
        )
        readout = MixtureReadout(matrices, find_length=self.variant == "repaired")
        with torch.random.fork_rng(devices=[]):
            network = Transformer(
                shape, states=2, length=self.length, head_widths=(2, shape.width), readout=readout
            )
        load_weights(network.double(), weights)
        return network.requires_grad_(False)

    def predict(self, sequences: np.ndarray) -> np.ndarray:
        """(B, T) states -> (B, T, 2) probabilities of the next state, after every prefix."""
        network, batch = self.network(), token_batch(sequences, 2, 1).astype(np.int64)
        import torch

        if batch.shape[1] > self.length:
            raise InputError(f"this network takes at most {self.length} tokens")
        return network(torch.from_numpy(batch)).softmax(dim=-1).numpy()
