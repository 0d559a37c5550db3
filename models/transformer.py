"""The causal transformer of markov-mixture's appendix A (equations 22 to 26).

B counts sequences, T positions, H heads, and r = t - i is the offset from a query to a key.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from lemmacheck.models.sections import TransformerShape

BIAS_GAIN = 10  # lets the position bias move ten times as fast as the other weights


class Attention(nn.Module):
    """Causal self-attention. `shape.positions` says how the offset r enters.

    - "inputs": W_K (x_i + p_r), as in equations 23 and 24, and likewise for values.
    - "keys-values": W_K x_i + p_r, as in equation 43.
    - "bias": a learnt number for each head and offset is added to the score.
    """

    def __init__(self, shape: TransformerShape, head_width: int, length: int) -> None:
        super().__init__()
        inner = shape.heads * head_width
        self.heads, self.positions = shape.heads, shape.positions
        self.scale = head_width**-0.5 if shape.scale_scores else 1.0
        self.W_Q, self.W_K, self.W_V = (nn.Linear(shape.width, inner, bias=False) for _ in range(3))
        self.W_O = nn.Linear(inner, shape.width, bias=False)
        self.encoded = shape.positions in ("inputs", "keys-values")
        if self.encoded:
            size = shape.width if shape.positions == "inputs" else inner
            self.p_K, self.p_V = (nn.Parameter(torch.zeros(length, size)) for _ in range(2))
        elif shape.positions == "bias":
            self.bias = nn.Parameter(torch.zeros(shape.heads, 1, length))

    def forward(self, x: Tensor) -> Tensor:
        weights = self.weights(x)  # (B, H, T, T)
        mixed = weights @ self._split(self.W_V(x))
        if self.encoded:
            mixed = mixed + _swap_offsets(weights).tril() @ self._encoding(self.p_V, self.W_V, x)
        return self.W_O(mixed.transpose(-3, -2).flatten(-2))

    def weights(self, x: Tensor) -> Tensor:
        """att[t, i], of shape (B, H, T, T)."""
        T = x.shape[1]
        queries = self._split(self.W_Q(x)) * self.scale
        shift = x.new_full((T, T), -torch.inf).triu(1)  # the causal mask
        if self.encoded:
            shift = shift + _swap_offsets(queries @ self._encoding(self.p_K, self.W_K, x).mT)
        elif self.positions == "bias":
            shift = shift + _swap_offsets(BIAS_GAIN * self.bias[..., :T].expand(-1, T, T))
        return (queries @ self._split(self.W_K(x)).mT + shift).softmax(dim=-1)

    def _encoding(self, table: Tensor, projection: nn.Linear, x: Tensor) -> Tensor:
        """What each offset adds to a key or a value: (H, T, head width)."""
        table = table[: x.shape[1]]
        return self._split(projection(table) if self.positions == "inputs" else table)

    def _split(self, x: Tensor) -> Tensor:
        return x.unflatten(-1, (self.heads, -1)).transpose(-3, -2)


def _swap_offsets(table: Tensor) -> Tensor:
    """Turn a table by (t, r) into one by (t, i), or back. Entries with i > t mean nothing."""
    t = torch.arange(table.shape[-1], device=table.device)
    return table.gather(-1, (t[:, None] - t).clamp(min=0).expand_as(table))


class Block(nn.Module):
    """Attention (23), then a ReLU feed-forward layer (25), each added to the residual stream."""

    def __init__(self, shape: TransformerShape, head_width: int, length: int) -> None:
        super().__init__()
        self.attention_norm, self.ff_norm = _norm(shape), _norm(shape)
        self.attention = Attention(shape, head_width, length)
        self.W_1 = nn.Linear(shape.width, shape.ff_width, bias=False)
        self.W_2 = nn.Linear(shape.ff_width, shape.width, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.attention(self.attention_norm(x))
        return x + self.W_2(self.W_1(self.ff_norm(x)).relu())


def _norm(shape: TransformerShape) -> nn.Module:
    return nn.LayerNorm(shape.width) if shape.norm == "pre" else nn.Identity()


def _readout(shape: TransformerShape, states: int) -> nn.Module:
    if shape.readout == "linear":
        return nn.Linear(shape.width, states)
    hidden = shape.ff_width
    return nn.Sequential(nn.Linear(shape.width, hidden), nn.ReLU(), nn.Linear(hidden, states))


class Transformer(nn.Module):
    """Maps sequences of at most `length` states to the next state's logits after every prefix.

    The readout of equation 26 is any module from the last layer to logits. `head_widths`, one for
    each layer, are width / heads unless given.
    """

    def __init__(
        self,
        shape: TransformerShape,
        *,
        states: int,
        length: int,
        head_widths: Sequence[int] | None = None,
        readout: nn.Module | None = None,
    ) -> None:
        super().__init__()
        self.start = int(shape.start_token)
        length += self.start
        head_widths = head_widths or [shape.width // shape.heads] * shape.layers
        self.embedding = nn.Embedding(self.start + states, shape.width)  # the start token is row 0
        self.absolute = nn.Embedding(length, shape.width) if shape.positions == "absolute" else None
        self.blocks = nn.ModuleList(Block(shape, width, length) for width in head_widths)
        self.final_norm = _norm(shape)
        self.readout = _readout(shape, states) if readout is None else readout

    def forward(self, sequences: Tensor) -> Tensor:
        """(B, T) states -> (B, T, states) logits."""
        x = self.embedding(nn.functional.pad(sequences + self.start, (self.start, 0)))
        if self.absolute is not None:
            x = x + self.absolute.weight[: x.shape[1]]
        for block in self.blocks:
            x = block(x)
        return self.readout(self.final_norm(x[:, self.start :]))
