"""GPT-2 blocks between a linear read-in and a linear read-out: section 4 of lsa-optimality."""

import torch
from torch import Tensor, nn

from lemmacheck.models.sections import GPTShape


class Block(nn.Module):
    """Pre-norm causal attention, then a GELU layer four times as wide."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.attention_norm, self.ff_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv, self.projection = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.ff = nn.Sequential(nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width))

    def forward(self, x: Tensor) -> Tensor:
        q, k, v = self._heads(x)
        mixed = nn.functional.scaled_dot_product_attention(q, k, v, is_causal=True)
        x = x + self.projection(mixed.transpose(1, 2).flatten(2))
        return x + self.ff(self.ff_norm(x))

    def weights(self, x: Tensor) -> Tensor:
        """The attention weights that `forward` uses without storing them: (B, heads, T, T)."""
        q, k, _ = self._heads(x)
        future = x.new_full((x.shape[1],) * 2, -torch.inf).triu(1)
        return (q @ k.mT * q.shape[-1] ** -0.5 + future).softmax(dim=-1)

    def _heads(self, x: Tensor) -> Tensor:
        """Queries, keys and values: (3, B, heads, T, width / heads)."""
        qkv = self.qkv(self.attention_norm(x))
        return qkv.unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)


class GPT(nn.Module):
    """Maps (B, T, features) tokens to (B, T) outputs.

    An output is the predicted label under the squared loss, and the log-odds of a 1 under the
    cross-entropy.
    """

    def __init__(self, shape: GPTShape, *, features: int, length: int) -> None:
        super().__init__()
        self.read_in = nn.Linear(features, shape.width)
        self.positions = nn.Parameter(0.02 * torch.randn(length, shape.width))
        self.blocks = nn.ModuleList(Block(shape.width, shape.heads) for _ in range(shape.layers))
        self.final_norm = nn.LayerNorm(shape.width)
        self.read_out = nn.Linear(shape.width, 1)

    def forward(self, tokens: Tensor) -> Tensor:
        x = self._embed(tokens)
        for block in self.blocks:
            x = block(x)
        return self.read_out(self.final_norm(x)).squeeze(-1)

    def scores(self, tokens: Tensor) -> Tensor:
        """Attention weights by prompt, layer, query and key, averaged over the heads."""
        x, maps = self._embed(tokens), []
        for block in self.blocks:
            maps.append(block.weights(x).mean(dim=1))  # type: ignore[operator]
            x = block(x)
        return torch.stack(maps, dim=1)

    def _embed(self, tokens: Tensor) -> Tensor:
        return self.read_in(tokens) + self.positions[: tokens.shape[1]]
