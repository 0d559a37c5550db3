"""Training by backpropagation. A step depends on its number alone, so a run can resume anywhere."""

import functools
import math

import numpy as np
import torch
from torch import Tensor

from lemmacheck.models import data as sources
from lemmacheck.models.checkpoint import Arrays, Checkpoint, check_shapes
from lemmacheck.models.config import Config
from lemmacheck.models.networks import as_tensor, build_network, load_weights, loss, weights_of
from lemmacheck.models.sections import Training

_POSITIONS_AT_ONCE = 100_000  # fresh examples are drawn for many steps together
_ADAM_STATE = ("step", "exp_avg", "exp_avg_sq")


def learning_rate(training: Training, step: int) -> float:
    """A linear rise over the first share of the steps, and a linear fall over the last."""
    rise = (step + 1) / max(1, training.warmup * training.steps)
    fall = (training.steps - step) / max(1, training.decay * training.steps)
    return training.rate * min(1, rise, fall)


def prompt_length(config: Config, step: int) -> int:
    """The curriculum: n grows from `first_n` to `n` over the first half of the run."""
    first, last = config.data.first_n, config.data.n
    return int(min(last, first + (last - first) * 2 * step // max(1, config.training.steps - 1)))


class Batches:
    """The examples of each step: fresh ones, or a fixed set that each epoch shuffles."""

    def __init__(self, config: Config, data: Arrays, device: torch.device) -> None:
        self.config, self.data, self.device = config, data, device
        self._draw = functools.lru_cache(1)(self._drawn)
        self._shuffle = functools.lru_cache(1)(self._shuffled)

    def __call__(self, step: int) -> list[Tensor]:
        config, size = self.config, self.config.training.batch
        rows: Tensor | slice
        if examples := config.training.examples:
            epoch, index = divmod(step, math.ceil(examples / size))
            tensors = self._draw(sources.TRAINING_SET, 0, examples)
            whole = size >= examples
            rows = slice(None) if whole else self._shuffle(epoch)[index * size : (index + 1) * size]
        else:
            length = config.data.length if config.kind == "transformer" else config.data.n
            steps = max(1, _POSITIONS_AT_ONCE // (size * length))
            block, index = divmod(step, steps)
            tensors = self._draw(sources.FRESH_BLOCK, block, steps * size)
            rows = slice(index * size, (index + 1) * size)
        if config.kind == "gpt" and config.data.first_n:
            return [tensor[rows, : prompt_length(config, step) + 1] for tensor in tensors]
        return [tensor[rows] for tensor in tensors]

    def _drawn(self, purpose: int, index: int, count: int) -> list[Tensor]:
        random = sources.stream(self.config, purpose, index)
        arrays = sources.draw_examples(self.config, self.data, count, random)
        return [as_tensor(self.config, array).to(self.device) for array in arrays]

    def _shuffled(self, epoch: int) -> Tensor:
        random = sources.stream(self.config, sources.SHUFFLE, epoch)
        return torch.from_numpy(random.permutation(self.config.training.examples))


class Descent:
    """AdamW or plain gradient descent on any of the networks."""

    def __init__(self, config: Config, device: torch.device, saved: Checkpoint | None) -> None:
        self.config, self.device = config, device
        self.data = saved.data if saved else sources.kept_data(config)
        self.batches = Batches(config, self.data, device)
        self.network = build_network(config).to(device)
        self.parameters = dict(self.network.named_parameters())
        training, values = config.training, list(self.parameters.values())
        decay = training.weight_decay
        self.optimizer = (
            torch.optim.AdamW(values, betas=(0.9, training.beta2), weight_decay=decay, fused=True)
            if training.optimizer == "adamw"
            else torch.optim.SGD(values, weight_decay=decay)
        )
        if saved:
            self._restore(saved)

    def step(self, number: int) -> np.ndarray:
        """Take one step, and return the loss before it."""
        training, (inputs, targets) = self.config.training, self.batches(number)
        size, shares = training.micro_batch or len(inputs), []
        self.optimizer.zero_grad()
        for some_inputs, some_targets in zip(inputs.split(size), targets.split(size), strict=True):
            with torch.autocast(self.device.type, torch.bfloat16, training.precision == "bfloat16"):
                share = loss(self.config, self.network(some_inputs), some_targets)
            share = share * (len(some_inputs) / len(inputs))
            share.backward()
            shares.append(share.detach())
        if training.clip:
            torch.nn.utils.clip_grad_norm_(self.parameters.values(), training.clip)
        self.optimizer.param_groups[0]["lr"] = learning_rate(training, number)
        self.optimizer.step()
        return np.array([sum(torch.stack(shares).tolist())])  # the one wait for a GPU

    def watched(self) -> Arrays:
        """What the history records beside the loss."""
        return {}

    def weights(self) -> Arrays:
        return weights_of(self.network)

    def state(self) -> Arrays:
        return {
            f"{name}/{key}": value.cpu().numpy().copy()
            for name, parameter in self.parameters.items()
            for key, value in self.optimizer.state[parameter].items()
        }

    def _restore(self, saved: Checkpoint) -> None:
        load_weights(self.network, saved.weights)
        if self.config.training.optimizer != "adamw":
            return
        shapes = {
            f"{name}/{key}": () if key == "step" else tuple(parameter.shape)
            for name, parameter in self.parameters.items()
            for key in _ADAM_STATE
        }
        check_shapes("state", saved.state, shapes)
        state = {
            index: {key: torch.from_numpy(saved.state[f"{name}/{key}"]) for key in _ADAM_STATE}
            for index, name in enumerate(self.parameters)
        }
        self.optimizer.load_state_dict({**self.optimizer.state_dict(), "state": state})
