"""The rules that tie several keys of a config together, and the limits on its sizes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lemmacheck.models.sections import MixtureData
from lemmacheck.theory.errors import InputError

if TYPE_CHECKING:
    from lemmacheck.models.config import Config

MAX_PARAMETERS = 200_000_000
MAX_NUMBERS = 150_000_000  # in the tasks, the training set, or one layer's attention scores
MAX_STATISTICS_D = 10

Rules = Iterator[tuple[bool, str]]  # whether each is broken, and what to say then


def check_together(config: Config) -> None:
    for broken, message in _rules(config):
        if broken:
            raise InputError(message)


def _rules(config: Config) -> Rules:
    model, training = config.model, config.training
    if config.kind != "lsa":
        yield model.width % model.heads != 0, "model.width must be a multiple of model.heads"
        hidden = getattr(model, "ff_width", 4 * model.width)
        yield (
            model.layers * model.width * (4 * model.width + 2 * hidden) > MAX_PARAMETERS,
            f"model.width and model.layers give over {MAX_PARAMETERS:,} parameters, the limit",
        )
    yield from (
        _mixture_rules(config.data) if config.kind == "transformer" else _prompt_rules(config)
    )
    yield from _size_rules(config)
    yield (
        training.warmup + training.decay > 1,
        "training.warmup and training.decay are shares of the run, and add to at most 1",
    )
    if training.optimizer == "statistics":
        yield from _statistics_rules(config)
    else:
        yield training.restarts > 1, 'training.restarts needs training.optimizer = "statistics"'


def _mixture_rules(data: MixtureData) -> Rules:
    if data.chains:
        yield (data.states, data.order) != (2, 1), "data.chains needs two states and order 1"
        yield data.tasks != len(data.chains), "data.tasks differs from the number of data.chains"
    yield data.margin * data.states >= 1, "data.margin must be below 1 / data.states"
    yield data.length <= data.order, "data.length must be above data.order"
    yield data.first_position >= data.length, "data.first_position must be below data.length"


def _prompt_rules(config: Config) -> Rules:
    data = config.data
    yield data.low >= data.high, "data.low must be below data.high"
    yield data.first_n > data.n, "data.first_n must be at most data.n"
    yield bool(data.correlation) and data.p in (0, 1), "data.correlation needs 0 < data.p < 1"
    if config.kind == "lsa":
        yield data.task == "tokens", 'data.task = "tokens" needs model.kind = "gpt"'
        yield data.first_n > 0, 'data.first_n needs model.kind = "gpt"'
    else:
        yield (
            data.task == "regression" and config.model.loss != "mse",
            'data.task = "regression" needs model.loss = "mse"',
        )


def _size_rules(config: Config) -> Rules:
    data, training = config.data, config.training
    over = f"over {MAX_NUMBERS:,} numbers, the limit"
    if config.kind == "transformer":
        length, table = data.length, data.states ** (data.order + 1)
        example = length * data.states
        yield data.tasks * table > MAX_NUMBERS, f"data.tasks, .states and .order give {over}"
    else:
        length = data.n + 1
        features = data.d * (data.d + 1) * (data.d + 2) // 2 if config.has_statistics else 0
        example = length * (data.d + 1) + features
    key = "examples" if training.examples else "batch"
    yield getattr(training, key) * example > MAX_NUMBERS, f"training.{key} gives {over}"
    if config.kind != "lsa" or config.model.variant == "softmax":
        at_once = min(training.batch, training.micro_batch or training.batch)
        yield (
            at_once * getattr(config.model, "heads", 1) * length**2 > MAX_NUMBERS,
            f"a batch's attention scores are {over}; set a smaller training.micro_batch",
        )


def _statistics_rules(config: Config) -> Rules:
    training, needs = config.training, 'training.optimizer = "statistics" needs'
    yield (
        not config.has_statistics,
        f"{needs} one layer of linear attention, training.examples above 0, "
        f"and data.d of at most {MAX_STATISTICS_D}",
    )
    yield training.batch != training.examples, f"{needs} training.batch = training.examples"
    yield training.precision != "float64", f'{needs} training.precision = "float64"'
    for key in ("weight_decay", "clip", "warmup", "decay"):
        yield getattr(training, key) != 0, f"{needs} training.{key} = 0"
    yield (
        training.records * training.restarts * (config.data.d + 1) ** 2 > MAX_NUMBERS,
        f"training.records and .restarts give over {MAX_NUMBERS:,} numbers, the limit",
    )
