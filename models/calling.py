"""Asking somebody else's callable or Torch module for its predictions."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from lemmacheck.theory.errors import InputError

_SCORES_AT_ONCE = 1 << 22  # a batch's attention scores, if the module has any
_ROWS_AT_ONCE = 1024
_PROBED_ROWS = 8
_ROUNDING = 1e-4  # between two ways of asking the same question

Prompt = tuple[int, ...] | np.ndarray  # states, or an LSA matrix


class Caller:
    """A model whose prediction is `size` numbers. For two states, one number stands for state 1.

    A module is asked in batches, and about all prefixes at once, where that is seen to give what
    it says of each prompt alone.
    """

    def __init__(self, model: Any, size: int, *, logits: bool, name: str = "the model") -> None:
        if not callable(model):
            raise InputError(f"{name} must be a callable or a torch.nn.Module, not {model!r:.40}")
        self.model, self.size, self.logits, self.name = model, size, logits, name
        self._torch: Any = sys.modules.get("torch")
        self.is_module = self._torch is not None and isinstance(model, self._torch.nn.Module)
        self._batches = self._causal = self.is_module

    @contextmanager
    def evaluating(self) -> Iterator[None]:
        """A module in evaluation mode, without gradients. Its modes are put back."""
        if not self.is_module:
            yield
            return
        modes = {module: module.training for module in self.model.modules()}
        self.model.eval()
        try:
            with self._torch.no_grad():
                yield
        finally:
            for module, training in modes.items():
                module.training = training

    def one(self, prompt: Prompt) -> np.ndarray:
        """The prediction after one prompt. A module gets a batch of one."""
        try:
            output = self._forward(np.array([prompt])) if self.is_module else self.model(prompt)
        except Exception as error:
            error.add_note(
                f"{self.name.capitalize()} raised this on the prompt {text(prompt):.400}"
            )
            raise
        if self.is_module and getattr(output, "ndim", 0) == 3:
            output = output[0, -1]
        try:
            values = np.array(output.tolist() if hasattr(output, "tolist") else output, dtype=float)
        except (TypeError, ValueError):
            values = np.empty(0)
        if output is None or not self._fits(values.size):
            found = f"shape {values.shape}" if values.size > 1 else f"{output!r:.40}"
            wanted = "one number" if self.size == 1 else f"a number for each of {self.size} states"
            raise InputError(f"{self.name} must return {wanted}, and returned {found}")
        return self._completed(values.ravel())

    def each(self, prompts: Sequence[Prompt]) -> np.ndarray:
        """The predictions after prompts of one length: (prompts, size)."""
        if self._batches and len(prompts) > 1:
            outputs = self._batched(np.array(prompts))
            if outputs is not None:
                last = outputs[:, -1] if outputs.ndim == 3 else outputs
                if _agree(last[-1], self.one(prompts[-1])):
                    return last
            self._batches = False
        return np.array([self.one(prompt) for prompt in prompts])

    def at_every_prefix(self, batch: np.ndarray, shortest: int) -> np.ndarray | None:
        """(sequences, length, size) from one pass. None unless this is a causal module."""
        outputs = self._batched(batch) if self._causal else None
        if outputs is not None and outputs.shape[:-1] == batch.shape:
            cuts = {int(cut) for cut in np.linspace(shortest, batch.shape[1], 5)}
            rows = batch[:: max(1, len(batch) // _PROBED_ROWS)][:_PROBED_ROWS].tolist()
            whole = outputs[:: max(1, len(batch) // _PROBED_ROWS)][:_PROBED_ROWS]
            if all(
                _agree(whole[:, cut - 1], self.each([tuple(row[:cut]) for row in rows]))
                for cut in sorted(cuts)
            ):
                return outputs
        self._causal = False
        return None

    def _batched(self, batch: np.ndarray) -> np.ndarray | None:
        """None where the module cannot take a batch. A true fault shows again on one prompt."""
        rows = max(1, min(_ROWS_AT_ONCE, _SCORES_AT_ONCE // batch.shape[-1] ** 2))
        with suppress(Exception):
            parts = [self._forward(batch[top : top + rows]) for top in range(0, len(batch), rows)]
            values = self._torch.cat(parts).cpu().double().numpy()
            values = values[:, None] if values.ndim == 1 else values
            if len(values) == len(batch) and self._fits(values.shape[-1]):
                return self._completed(values)
        return None

    def _forward(self, batch: np.ndarray) -> Any:
        torch, model = self._torch, self.model
        tensors = (t for kind in (model.parameters(), model.buffers()) for t in kind)
        like = next((t for t in tensors if t.is_floating_point()), torch.empty(0))
        dtype = torch.long if batch.dtype.kind in "iu" else like.dtype
        output = model(torch.tensor(batch, dtype=dtype, device=like.device))
        return getattr(output, "logits", output)

    def _fits(self, count: int) -> bool:
        return count == self.size or (count, self.size) == (1, 2)

    def _completed(self, values: np.ndarray) -> np.ndarray:
        """Outputs along the last axis, as probabilities of all the states."""
        if values.shape[-1] < self.size:
            rest = np.zeros_like(values) if self.logits else 1 - values
            values = np.concatenate([rest, values], axis=-1)
        if self.logits:
            with np.errstate(invalid="ignore"):
                values = np.exp(values - values.max(axis=-1, keepdims=True))
            values /= values.sum(axis=-1, keepdims=True)
        return values


def text(prompt: Prompt, states: int = 2) -> str:
    """A prompt as a witness shows it."""
    if isinstance(prompt, np.ndarray):
        return str(prompt.astype(int).tolist())
    return ("" if states <= 10 and max(prompt) < 10 else ",").join(map(str, prompt))


def _agree(first: np.ndarray, second: np.ndarray) -> bool:
    return np.allclose(first, second, rtol=0, atol=_ROUNDING, equal_nan=True)
