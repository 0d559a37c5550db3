"""Configs as people write and save them, and what a broken one is told."""

from pathlib import Path

import pytest

from lemmacheck import InputError
from lemmacheck.models import read_config

EXAMPLES = Path(__file__).parents[2] / "examples"
CLEAN = '# Zwei Zustände\n[model]\nkind = "lsa"\n\n[data]\nn = 20\np = 0.25\n'


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("latin-1"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\n\n").encode(),
        CLEAN.replace(" ", "\N{NO-BREAK SPACE}").encode(),
        CLEAN.upper().encode(),
        CLEAN.replace("0.25", '"1/4"').replace("20", "2e1").encode(),
    ],
)
def test_every_way_of_saving_gives_the_same_config(saved, tmp_path):
    (tmp_path / "run.toml").write_bytes(saved)
    config = read_config(tmp_path / "run.toml")
    assert config == read_config({"model": {"kind": "lsa"}, "data": {"n": 20, "p": 0.25}})
    assert (config.kind, config.data.n, config.data.p) == ("lsa", 20, 0.25)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "model.kind is missing"),
        (CLEAN.replace("0.25", "0,25"), r"line 7.*decimal point"),
        ("My run\n" + CLEAN, r"line 1.*title.*#"),
        (CLEAN.replace('"lsa"', "lsa"), r"line 3.*in quotes"),
        (CLEAN.replace("0.25", '"0,25"'), "data.p must be a number"),
        (CLEAN + "N = 3\n", "'data.N' appears twice"),
        ("format = 2\nlater = true\n" + CLEAN, "format 2 is newer.*reads format 1"),
        ("steps = 5\n" + CLEAN, r"'steps'.*under \[training\]"),
        (CLEAN + "rate = 5\n", r"'data.rate'.*under \[training\]"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("seed = " + "9" * 5000, "not valid TOML"),
    ],
)
def test_a_broken_file_is_named_with_the_cause(text, message, tmp_path):
    (tmp_path / "run.toml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=f"run.toml: .*{message}"):
        read_config(tmp_path / "run.toml")


@pytest.mark.parametrize(
    ("kind", "table", "entries", "message"),
    [
        ("transformer", "model", {"widht": 8}, "'model.widht'; did you mean 'width'"),
        ("transformer", "model", {"variant": "dense"}, "unknown key 'model.variant'"),
        ("transformer", "model", {"heads": 3}, "model.width must be a multiple of model.heads"),
        ("transformer", "model", {"layers": 1.5}, "model.layers must be a whole number"),
        ("transformer", "model", {"layers": True}, "model.layers must be a number"),
        ("transformer", "model", {"norm": "post"}, "model.norm must be one of pre, none"),
        ("transformer", "model", {"start_token": 1}, "model.start_token must be one of true"),
        ("transformer", "model", {"width": 8192, "layers": 96}, "parameters, the limit"),
        ("transformer", "data", {"chains": [0.3, 0.7]}, "data.chains must be a list"),
        ("transformer", "data", {"chains": [[0.3, 1]]}, "data.chains must be from"),
        ("transformer", "data", {"chains": [[0.3, 0.5]], "tasks": 2}, "data.tasks differs"),
        ("transformer", "data", {"states": 100}, "data.margin must be below"),
        ("transformer", "data", {"states": 64, "order": 16}, "numbers, the limit"),
        ("transformer", "data", {"length": 8192}, "smaller training.micro_batch"),
        ("transformer", "training", {"rate": float("nan")}, "training.rate must be a number"),
        ("transformer", "training", {"warmup": 0.6}, "add to at most 1"),
        ("transformer", "training", {"optimizer": "statistics"}, "one layer of linear attention"),
        ("lsa", "training", {"restarts": 2}, "training.restarts needs"),
        ("lsa", "training", {"examples": "many"}, "training.examples must be a number"),
        ("lsa", "training", {"optimizer": "statistics", "clip": 1}, "training.clip = 0"),
        ("lsa", "training", {"examples": 10**7}, "training.examples gives over"),
        ("lsa", "data", {"p": 1.5}, "data.p must be from 0 to 1"),
        ("lsa", "data", {"low": 1}, "data.low must be below data.high"),
        ("gpt", "model", {"size": "huge"}, "tiny, small, standard"),
        ("gpt", "data", {"first_n": 101}, "data.first_n must be at most"),
    ],
)
def test_a_bad_value_names_its_key(kind, table, entries, message):
    tables = {"model": {"kind": kind}}
    tables.setdefault(table, {}).update(entries)
    with pytest.raises(InputError, match=message):
        read_config(tables)


@pytest.mark.parametrize("file", sorted(EXAMPLES.glob("train_*.toml")), ids=lambda file: file.stem)
def test_a_config_reads_back_from_its_tables(file):
    config = read_config(file)
    again, reseeded = read_config(config.tables()), read_config(config.tables() | {"seed": 1})
    assert again == config
    assert again.fingerprint() == config.fingerprint() != reseeded.fingerprint()
