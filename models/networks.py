"""The network that a config describes: building it, its loss, and running it on NumPy arrays."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from lemmacheck.models.checkpoint import Arrays, check_shapes
from lemmacheck.models.config import Config
from lemmacheck.models.data import WEIGHTS, Prompts, first_target, network_inputs, stream
from lemmacheck.models.gpt import GPT
from lemmacheck.models.lsa import LSA, SoftmaxAttention
from lemmacheck.models.transformer import Transformer
from lemmacheck.numerics.markov.arrays import token_batch
from lemmacheck.theory.errors import InputError

_SCORES_AT_ONCE = 1 << 20


def build_network(config: Config, restart: int = 0) -> nn.Module:
    """The untrained network. Torch's global generator is left as it was."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(int(stream(config, WEIGHTS, restart).integers(2**63)))
        return _architecture(config).to(_dtype(config))


def _architecture(config: Config) -> nn.Module:
    shape, data = config.model, config.data
    if config.kind == "transformer":
        return Transformer(shape, states=data.states, length=data.length - 1)
    if config.kind == "gpt":
        features = 1 if data.task == "tokens" else 2 * data.d + 1
        return GPT(shape, features=features, length=data.n + 1)
    if shape.variant == "softmax":
        return SoftmaxAttention(data.d, layers=shape.layers, init_scale=shape.init_scale)
    return LSA(data.d, layers=shape.layers, variant=shape.variant, init_scale=shape.init_scale)


def _dtype(config: Config) -> torch.dtype:
    return torch.float64 if config.training.precision == "float64" else torch.float32


def as_tensor(config: Config, array: np.ndarray) -> Tensor:
    """States stay integers; other numbers take the network's type."""
    tensor = torch.from_numpy(np.ascontiguousarray(array))
    return tensor.to(_dtype(config)) if tensor.is_floating_point() else tensor


def weights_of(network: nn.Module) -> Arrays:
    return {name: value.cpu().numpy().copy() for name, value in network.state_dict().items()}


def load_weights(network: nn.Module, weights: Arrays) -> nn.Module:
    shapes = {name: tuple(value.shape) for name, value in network.state_dict().items()}
    check_shapes("weights", weights, shapes)
    network.load_state_dict({name: torch.from_numpy(value) for name, value in weights.items()})
    return network


def loss(config: Config, outputs: Tensor, targets: Tensor) -> Tensor:
    """Equation 2 of markov-mixture for a transformer, and equation 13 of lsa-optimality else."""
    if config.kind == "transformer":
        logits = outputs[:, first_target(config) - 1 :].transpose(1, 2)
        return functional.cross_entropy(logits, targets.movedim(-1, 1))
    if _predicts_log_odds(config):
        return functional.binary_cross_entropy_with_logits(outputs, targets)
    return functional.mse_loss(outputs, targets)


def _predicts_log_odds(config: Config) -> bool:
    return config.kind == "gpt" and config.model.loss == "cross-entropy"


@torch.no_grad()
def predict(config: Config, network: nn.Module, inputs: Any) -> np.ndarray:
    outputs = torch.cat([network(chunk) for chunk in _chunks(config, inputs)]).double()
    if config.kind == "transformer":
        return outputs.softmax(dim=-1).numpy()
    return (outputs.sigmoid() if _predicts_log_odds(config) else outputs).numpy()


@torch.no_grad()
def mean_attention(config: Config, network: Any, prompts: Prompts) -> np.ndarray:
    if config.kind == "transformer":
        raise InputError("attention maps are for LSA and GPT checkpoints")
    total: Any = sum(network.scores(chunk).sum(dim=0) for chunk in _chunks(config, prompts))
    return total.double().numpy() / len(prompts.x)


def _chunks(config: Config, inputs: Any) -> Iterator[Tensor]:
    """The checked inputs, in batches whose attention scores fit a cache."""
    data = config.data
    if config.kind == "transformer":
        array = token_batch(inputs, data.states, 1).astype(np.int64)
        length, longest = array.shape[1], data.length - 1
    else:
        d = 1 if data.task == "tokens" else data.d
        if not isinstance(inputs, Prompts) or inputs.x.shape[2:] != (d,):
            raise InputError(f"this model takes Prompts whose inputs have length {d}")
        array, length = network_inputs(config, inputs), inputs.x.shape[1]
        longest = data.n + 1 if config.kind == "gpt" else length
    if length > longest:
        raise InputError(f"this model was trained on at most {longest} positions, not {length}")
    yield from as_tensor(config, array).split(max(1, _SCORES_AT_ONCE // length**2))
