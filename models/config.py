"""A training config: read from TOML, checked as a whole, and stored in every checkpoint."""

import dataclasses
import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lemmacheck.models.rules import MAX_STATISTICS_D, check_together
from lemmacheck.models.sections import (
    GPTShape,
    LSAShape,
    MixtureData,
    PromptData,
    Training,
    TransformerShape,
)
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational
from lemmacheck.theory.files import read_text
from lemmacheck.theory.record_syntax import load_toml
from lemmacheck.theory.records import check_format, read_keys, read_record, read_word

FORMAT = 1
MAX_CONFIG_BYTES = 1_000_000

SHAPES: dict[str, Any] = {shape.kind: shape for shape in (TransformerShape, LSAShape, GPTShape)}
_TABLES = {"model": SHAPES.values(), "data": (MixtureData, PromptData), "training": (Training,)}
_HOMES = {"kind": "model"} | {
    field.name: table
    for table, sections in _TABLES.items()
    for section in sections
    for field in dataclasses.fields(section)
}

# Where a config is silent, LSA and GPT train as lsa-optimality's sections 3.3 and 4 do.
_FRESH_LSA_BATCH = 256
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
        return _from_tables(load_toml(text))
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def _from_tables(tables: Mapping[str, Any]) -> Config:
    check_format(tables, FORMAT)
    top = read_keys(tables, ["format", "seed", *_TABLES], "", _HOMES)
    seed = rational(top.get("seed", 0), "seed")
    if seed.denominator != 1 or not 0 <= seed < 2**63:
        raise InputError("seed must be a whole number from 0 to 2^63 - 1")
    model = _read_model(top.get("model", {}))
    data_table = MixtureData if model.kind == "transformer" else PromptData
    data = read_keys(top.get("data", {}), _keys("data"), "data", _HOMES)
    config = Config(
        model=model,
        data=read_record(data_table, data, "data"),
        training=_read_training(top.get("training", {}), model.kind),
        seed=int(seed),
    )
    check_together(config)
    return config


def _keys(table: str) -> list[str]:
    return [key for key, home in _HOMES.items() if home == table]


def _read_model(table: object) -> Any:
    entries = read_keys(table, _keys("model"), "model", _HOMES)
    if "kind" not in entries:
        raise InputError(f"model.kind is missing; it is one of {', '.join(SHAPES)}")
    kind = read_word(entries.pop("kind"), "model.kind", SHAPES)
    return read_record(SHAPES[kind], entries, "model")


def _read_training(table: object, kind: str) -> Training:
    entries = _TRAINING_DEFAULTS[kind] | read_keys(table, _keys("training"), "training", _HOMES)
    training = read_record(Training, entries, "training")
    if kind == "lsa" and "batch" not in entries:  # the whole training set at each step
        return dataclasses.replace(training, batch=training.examples or _FRESH_LSA_BATCH)
    return training
