"""Linear self-attention and its softmax variant: equations 5 to 7 of lsa-optimality.

A prompt is a matrix Z of d + 1 rows and n + 1 columns. Each column is an example (x, y), and the
last is the query, with 0 for its label. The prediction is the last layer's bottom-right entry.
"""

import torch
from torch import Tensor, nn


class LSA(nn.Module):
    """Z <- Z + P Z M (Z^T Q Z) / n in each layer, where M hides the query's column.

    The variant says which entries of P and Q are free; the others stay zero.

    - "dense": all of them.
    - "sparse" (equation 9): P's last row v, and Q's first d columns A. One layer then
      predicts v^T G A x, with G the examples' Gram matrix.
    - "preconditioned" (equation 12): as "sparse", with Q's last row zero too.
    """

    free_P: Tensor
    free_Q: Tensor

    def __init__(
        self, d: int, *, layers: int = 1, variant: str = "sparse", init_scale: float = 1.0
    ) -> None:
        super().__init__()
        free_P, free_Q = torch.ones(2, d + 1, d + 1)
        if variant != "dense":
            free_P[:d], free_Q[:, d] = 0, 0
        if variant == "preconditioned":
            free_Q[d] = 0
        self.register_buffer("free_P", free_P.clone(), persistent=False)
        self.register_buffer("free_Q", free_Q.clone(), persistent=False)
        self.P = nn.Parameter(init_scale * torch.rand(layers, d + 1, d + 1) * free_P)
        self.Q = nn.Parameter(init_scale * torch.rand(layers, d + 1, d + 1) * free_Q)

    def forward(self, Z: Tensor) -> Tensor:
        """(B, d + 1, n + 1) prompts -> (B,) predictions."""
        n = Z.shape[-1] - 1
        for P, Q in zip(self.P * self.free_P, self.Q * self.free_Q, strict=True):
            G = Z[..., :n] @ Z[..., :n].mT / n  # Z M Z^T / n: no (n+1) x (n+1) matrix is needed
            Z = Z + P @ G @ Q @ Z
        return Z[:, -1, -1]

    def scores(self, Z: Tensor) -> Tensor:
        """The first layer's scores Z^T Q Z, indexed by prompt, key and query."""
        return Z.mT @ (self.Q[0] * self.free_Q) @ Z


class SoftmaxAttention(nn.Module):
    """Z <- Z + W_v Z M softmax(Z^T W_k^T W_q Z) in each layer; the softmax runs over the keys."""

    def __init__(self, d: int, *, layers: int = 1, init_scale: float = 1.0) -> None:
        super().__init__()
        self.W_k, self.W_q, self.W_v = (
            nn.Parameter(init_scale * torch.rand(layers, d + 1, d + 1)) for _ in range(3)
        )

    def forward(self, Z: Tensor) -> Tensor:
        """(B, d + 1, n + 1) prompts -> (B,) predictions."""
        n = Z.shape[-1] - 1
        for layer, W_v in enumerate(self.W_v):
            Z = Z + W_v @ Z[..., :n] @ self.scores(Z, layer)[:, :n]
        return Z[:, -1, -1]

    def scores(self, Z: Tensor, layer: int = 0) -> Tensor:
        """The attention weights, indexed by prompt, key and query."""
        return ((self.W_q[layer] @ Z).mT @ (self.W_k[layer] @ Z)).softmax(dim=-1).mT
