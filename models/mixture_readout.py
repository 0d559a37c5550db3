"""The readout of Theorem 2, which already holds every task."""

import numpy as np
import torch
from torch import Tensor, nn

from lemmacheck.models.construction import LOGITS, SHARES, TOKEN


class MixtureReadout(nn.Module):
    """Mixes the tasks' rows for the current token, by the softmax of the last K coordinates.

    With `find_length`, those coordinates are first multiplied by n + 1. The four shares sum to
    (n - 1)/(n + 1), so the readout can tell n from them.
    """

    matrices: Tensor

    def __init__(self, matrices: np.ndarray, *, find_length: bool) -> None:
        super().__init__()
        self.register_buffer("matrices", torch.tensor(matrices), persistent=False)
        self.find_length = find_length

    def forward(self, x: Tensor) -> Tensor:
        logits, token = x[..., LOGITS], x[..., TOKEN, None]
        if self.find_length:
            logits = logits * 2 / (1 - x[..., SHARES].sum(dim=-1, keepdim=True))
        after_0, after_1 = (logits.softmax(dim=-1) @ self.matrices[:, state] for state in (0, 1))
        return ((1 - token) * after_0 + token * after_1).log()
