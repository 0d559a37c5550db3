"""A training config: read from TOML, checked as a whole, and stored in every checkpoint."""

import dataclasses
import hashlib
import json
import os
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from lemmacheck.models.sections import (
    GPTShape,
    LSAShape,
    MixtureData,
    PromptData,
    Training,
    TransformerShape,
)
from lemmacheck.models.settings import read_keys, read_section, read_word
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational
from lemmacheck.theory.files import read_text

FORMAT = 1
MAX_CONFIG_BYTES = 1_000_000
MAX_PARAMETERS = 200_000_000
MAX_NUMBERS = 150_000_000  # in the tasks, the training set, or one layer's attention scores
MAX_STATISTICS_D = 10

SHAPES: dict[str, Any] = {shape.kind: shape for shape in (TransformerShape, LSAShape, GPTShape)}

# Where a config is silent, LSA and GPT train as lsa-optimality's sections 3.3 and 4 do.
_PLAIN = {"targets": "sampled", "weight_decay": 0, "clip": 0, "warmup": 0, "decay": 0}
_TRAINING_DEFAULTS: dict[str, dict[str, Any]] = {
    "transformer": {},
    "lsa": _PLAIN
    | {"steps": 25_000, "examples": 10_000, "optimizer": "gd", "rate": 0.07}
    | {"precision": "float64"},
    "gpt": _PLAIN | {"steps": 50_000, "batch": 64, "rate": 1e-4, "beta2": 0.999},
}


@dataclass(frozen=True, kw_only=True)
class Config:
    """All that decides a run's result. Make one with `read_config`."""

    model: Any  # one of SHAPES
    data: Any  # MixtureData for a transformer, else PromptData
    training: Training
    seed: int

    @property
    def kind(self) -> str:
        return str(self.model.kind)

    @property
    def has_statistics(self) -> bool:
        """Whether the training loss is a quadratic form in a few features of the prompts."""
        linear = self.kind == "lsa" and self.model.variant != "softmax" and self.model.layers == 1
        return linear and self.training.examples > 0 and self.data.d <= MAX_STATISTICS_D

    def tables(self) -> dict[str, Any]:
        """The config with every default written out, as `read_config` takes it."""
        tables = dataclasses.asdict(self)
        tables["model"]["kind"] = self.kind
        return {"format": FORMAT, **tables}

    def fingerprint(self) -> str:
        """A short name that equal configs share."""
        return hashlib.sha256(json.dumps(self.tables(), sort_keys=True).encode()).hexdigest()[:12]


def read_config(source: str | os.PathLike[str] | Mapping[str, Any] | Config) -> Config:
    """Read a TOML file, or the same tables as a dictionary.

    >>> config = read_config({"model": {"kind": "gpt", "size": "small"}, "data": {"p": "1/2"}})
    >>> config.model.width, config.data.p, config.training.steps
    (128, 0.5, 50000)
    """
    if isinstance(source, Config):
        return source
    if isinstance(source, Mapping):
        return _from_tables(source)
    text = read_text(source, MAX_CONFIG_BYTES)
    try:
        return _from_tables(tomllib.loads(text))
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source}: this is not valid TOML: {error}") from None


def _from_tables(tables: Mapping[str, Any]) -> Config:
    version = next((value for key, value in tables.items() if str(key).lower() == "format"), FORMAT)
    if rational(version, "format") != FORMAT:
        raise InputError(f"format is {version!r:.20}, but this lemmacheck reads format {FORMAT}")
    top = read_keys(tables, "", ["format", "seed", "model", "data", "training"])
    seed = rational(top.get("seed", 0), "seed")
    if seed.denominator != 1 or not 0 <= seed < 2**63:
        raise InputError("seed must be a whole number from 0 to 2^63 - 1")
    model = _read_model(top.get("model", {}))
    data_table = MixtureData if model.kind == "transformer" else PromptData
    config = Config(
        model=model,
        data=read_section(data_table, top.get("data", {}), "data"),
        training=_read_training(top.get("training", {}), model.kind),
        seed=int(seed),
    )
    for broken, message in _rules(config):
        if broken:
            raise InputError(message)
    return config


def _read_model(table: object) -> Any:
    keys = {field.name for shape in SHAPES.values() for field in dataclasses.fields(shape)}
    entries = read_keys(table, "model", ["kind", *sorted(keys)])
    if "kind" not in entries:
        raise InputError(f"model.kind is missing; it is one of {', '.join(SHAPES)}")
    kind = read_word(entries.pop("kind"), "model.kind", SHAPES)
    return read_section(SHAPES[kind], entries, "model")


def _read_training(table: object, kind: str) -> Training:
    keys = [field.name for field in dataclasses.fields(Training)]
    entries = _TRAINING_DEFAULTS[kind] | read_keys(table, "training", keys)
    if kind == "lsa":  # the whole set at each step, unless the config says otherwise
        entries.setdefault("batch", entries["examples"] or 256)
    return read_section(Training, entries, "training")


Rules = Iterator[tuple[bool, str]]


def _rules(config: Config) -> Rules:
    """Each rule that ties several keys together: whether it is broken, and what to say then."""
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
        example = length * data.states + table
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
