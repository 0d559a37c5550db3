"""Asking a callable or a Torch module for its prediction on one prompt."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from lemmacheck.theory.errors import InputError


@contextmanager
def predictor(model: Any) -> Iterator[Callable[[Any], Any]]:
    """A function of one prompt. A module gets a batch of one, in evaluation mode."""
    if not callable(model):
        raise InputError(f"the model must be a callable or a torch.nn.Module, not {model!r:.40}")
    torch = sys.modules.get("torch")
    if torch is None or not isinstance(model, torch.nn.Module):
        yield model
        return
    tensors = [t for t in (*model.parameters(), *model.buffers()) if t.is_floating_point()]
    like = tensors[0] if tensors else torch.empty(0)

    def forward(prompt: Any) -> Any:
        dtype = torch.long if isinstance(prompt, tuple) else like.dtype
        output = model(torch.tensor(prompt, dtype=dtype, device=like.device)[None])
        return output[0, -1] if getattr(output, "ndim", 0) == 3 else output

    modes = {module: module.training for module in model.modules()}
    model.eval()
    try:
        with torch.no_grad():
            yield forward
    finally:
        for module, training in modes.items():
            module.training = training


def prediction(output: Any, size: int, logits: bool) -> np.ndarray:
    """An output as `size` floats. For two states, one number stands for state 1."""
    try:
        values = np.array(output.tolist() if hasattr(output, "tolist") else output, dtype=float)
    except (TypeError, ValueError):
        values = np.empty(0)
    if output is None or values.size not in ({1, 2} if size == 2 else {size}):
        found = f"shape {values.shape}" if values.size > 1 else f"{output!r:.40}"
        wanted = "one number" if size == 1 else f"a number for each of {size} states"
        raise InputError(f"the model must return {wanted}, and returned {found}")
    values = values.ravel()
    if values.size < size:
        values = np.array([0 if logits else 1 - values[0], values[0]])
    if logits:
        with np.errstate(invalid="ignore"):
            values = np.exp(values - values.max())
        values /= values.sum()
    return values
