"""Checkpoints: one safetensors file, whose header holds the versioned config as JSON.

The arrays come in groups: `weights/`, `data/` (what the model was trained on), `history/`, and,
in an unfinished run, `state/` (the optimiser's). No pickle is written or read.
"""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lemmacheck.models.config import Config, read_config
from lemmacheck.models.data import Prompts, data_shapes
from lemmacheck.models.extra import require_torch
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.files import write_atomically

if TYPE_CHECKING:
    from torch import nn

FORMAT = 1
MAX_CHECKPOINT_BYTES = 8_000_000_000
FINISHED = "model.safetensors"
REFERENCE = Path(__file__).with_name("reference")
_GROUPS = ("weights", "data", "history", "state")

Arrays = dict[str, np.ndarray]


@dataclass(kw_only=True, eq=False)
class Checkpoint:
    """A model after `step` steps of training. Only the methods below load Torch."""

    config: Config
    step: int
    weights: Arrays = field(repr=False)
    data: Arrays = field(repr=False)
    history: Arrays = field(repr=False)
    state: Arrays = field(repr=False, default_factory=dict)

    @cached_property
    def tasks(self) -> np.ndarray:
        """A transformer's training tasks: (K, contexts, states)."""
        rows = self.data["tasks"].astype(np.float64)
        return rows / rows.sum(axis=-1, keepdims=True)

    def network(self) -> nn.Module:
        """The Torch module, with these weights."""
        from lemmacheck.models.networks import build_network, load_weights

        return load_weights(build_network(self.config), self.weights).eval()

    def predict(self, inputs: np.ndarray | Prompts) -> np.ndarray:
        """A transformer maps (B, T) states to (B, T, states) probabilities. Given `Prompts`, LSA
        predicts the query's label, (B,), and GPT each label from what precedes it, (B, n + 1).
        """
        from lemmacheck.models.networks import predict

        return predict(self.config, self.network(), inputs)

    def attention(self, prompts: Prompts) -> np.ndarray:
        """The mean attention map: LSA's by key and query, GPT's by layer, query and key."""
        from lemmacheck.models.networks import mean_attention

        return mean_attention(self.config, self.network(), prompts)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file whole or not at all."""
        from safetensors.numpy import save

        arrays = {
            f"{group}/{name}": np.asarray(array, order="C")
            for group in _GROUPS
            for name, array in getattr(self, group).items()
        }
        header = {"format": FORMAT, "step": self.step, "config": self.config.tables()}
        write_atomically(path, save(arrays, {"lemmacheck": json.dumps(header, sort_keys=True)}))


def load_checkpoint(path: str | os.PathLike[str] | Checkpoint) -> Checkpoint:
    """Read a checkpoint, or the finished one in a folder that `train` wrote.

    One that is in memory already is returned, so an audit's loader takes either.
    """
    if isinstance(path, Checkpoint):
        return path
    require_torch("reading a checkpoint")
    file = Path(path) / FINISHED if os.path.isdir(path) else Path(path)
    try:
        header, groups = _read(file)
        checkpoint = Checkpoint(config=read_config(header["config"]), step=header["step"], **groups)
        _check(checkpoint)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    return checkpoint


def reference_checkpoint(name: str) -> Checkpoint:
    """One of the small trained models that ship with the package, such as "markov-2"."""
    names = sorted(file.stem for file in REFERENCE.glob("*.safetensors"))
    if name not in names:
        raise InputError(f"no reference model is called {name!r:.40}; there are {', '.join(names)}")
    return load_checkpoint(REFERENCE / f"{name}.safetensors")


def _read(file: Path) -> tuple[dict[str, Any], dict[str, Arrays]]:
    from safetensors import SafetensorError, safe_open

    if not file.is_file():
        raise InputError("there is no such file")
    if file.stat().st_size > MAX_CHECKPOINT_BYTES:
        raise InputError(f"the file is over the limit of {MAX_CHECKPOINT_BYTES:,} bytes")
    groups: dict[str, Arrays] = {group: {} for group in _GROUPS}
    try:
        with safe_open(file, framework="np") as stored:
            header = _header((stored.metadata() or {}).get("lemmacheck"))
            for key in sorted(stored.keys()):
                group, _, name = key.partition("/")
                if group not in groups:
                    raise InputError(f"the array {key!r:.60} has no place in a checkpoint")
                groups[group][name] = np.array(stored.get_tensor(key))
    except (SafetensorError, OSError, TypeError, AttributeError) as error:
        raise InputError(
            f"this is not a whole safetensors file of NumPy's number types ({error}); "
            "pickled files such as .pt are never loaded"
        ) from None
    return header, groups


def _header(text: str | None) -> dict[str, Any]:
    if text is None:
        raise InputError("the file holds no config, so `lemmacheck train` did not write it")
    try:
        header = json.loads(text)
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict):
        raise InputError("the stored config is not a JSON object")
    if header.get("format") != FORMAT:
        found = f"{header.get('format')!r:.20}"
        raise InputError(
            f"the checkpoint has format {found}; this lemmacheck reads format {FORMAT}"
        )
    for key, expected in (("config", dict), ("step", int)):
        if not isinstance(header.get(key), expected):
            raise InputError(f"the header's key {key!r} is missing or of the wrong type")
    return header


def _check(checkpoint: Checkpoint) -> None:
    """Everything but the weights' shapes, which `network` checks."""
    if not 0 <= checkpoint.step <= checkpoint.config.training.steps:
        raise InputError("the header's step lies outside 0 to training.steps")
    for group in _GROUPS:
        for name, array in getattr(checkpoint, group).items():
            if not np.isfinite(array).all():
                raise InputError(f"{group}/{name} holds a value that is not finite")
    check_shapes("data", checkpoint.data, data_shapes(checkpoint.config))
    if "tasks" in checkpoint.data:
        tasks = checkpoint.data["tasks"]
        if tasks.min() <= 0 or not np.allclose(tasks.sum(axis=-1), 1):
            raise InputError("each row of data/tasks must be positive and sum to 1")
    records = {array.shape[:1] for array in checkpoint.history.values()}
    if not {"step", "loss"} <= checkpoint.history.keys() or len(records) != 1:
        raise InputError("history/step and history/loss must be there, with equal lengths")


def check_shapes(group: str, arrays: Arrays, shapes: dict[str, tuple[int, ...]]) -> None:
    """Raise unless the arrays have exactly these names and shapes."""
    for name in sorted(arrays.keys() | shapes.keys()):
        if name not in arrays:
            raise InputError(f"{group}/{name} is missing")
        if name not in shapes:
            raise InputError(f"{group}/{name} is not a part of the model in the config")
        if arrays[name].shape != shapes[name]:
            found, wanted = arrays[name].shape, shapes[name]
            raise InputError(f"{group}/{name} has shape {found}, but the config gives {wanted}")
