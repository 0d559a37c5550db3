"""The stored format, the reference models, and what a broken checkpoint is told."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from lemmacheck import InputError
from lemmacheck.models import load_checkpoint, read_config, reference_checkpoint
from lemmacheck.models.checkpoint import REFERENCE
from lemmacheck.models.data import kept_data

FORMAT_1 = Path(__file__).parents[1] / "data" / "checkpoint-format-1.safetensors"


def test_a_format_1_checkpoint_still_predicts_its_chain():
    model = load_checkpoint(FORMAT_1)  # trained on the one chain (p, q) = (0.2, 0.3)
    assert model.tasks[0] == pytest.approx(np.array([[0.8, 0.2], [0.3, 0.7]]))
    assert model.predict([[0, 1, 1, 0]])[0, :, 1] == pytest.approx([0.2, 0.7, 0.7, 0.2], abs=0.01)


def test_the_reference_models_are_small_and_come_from_their_configs():
    configs, files = sorted(REFERENCE.glob("*.toml")), sorted(REFERENCE.glob("*.safetensors"))
    assert [file.stem for file in configs] == [file.stem for file in files] != []
    assert sum(file.stat().st_size for file in files) < 1_000_000
    for file in configs:
        model = reference_checkpoint(file.stem)
        assert model.config == read_config(file)
        for name, array in kept_data(model.config).items():
            np.testing.assert_allclose(model.data[name], array, rtol=1e-6)


def test_an_unknown_reference_lists_the_others():
    with pytest.raises(InputError, match="there are .*markov-2"):
        reference_checkpoint("markov-3")


DAMAGE = {
    "has format 2; this lemmacheck reads format 1": lambda header, _: header.update(format=2),
    "'config' is missing": lambda header, _: header.pop("config"),
    "step lies outside": lambda header, _: header.update(step=-1),
    "model.width must be": lambda header, _: header["config"]["model"].update(width=-1),
    r"weights/.* has shape .*the config gives": lambda h, _: h["config"]["model"].update(width=6),
    "weights/readout.bias is missing": lambda _, arrays: arrays.pop("weights/readout.bias"),
    "weights/x is not a part": lambda _, arrays: arrays.update({"weights/x": np.ones(1)}),
    "'x' has no place": lambda _, arrays: arrays.update(x=np.ones(1)),
    "readout.bias holds a value that is not": lambda _, a: a["weights/readout.bias"].fill(np.nan),
    "data/tasks must be positive": lambda _, arrays: arrays["data/tasks"].fill(0.7),
    "history/step and history/loss": lambda _, arrays: arrays.pop("history/loss"),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_a_damaged_checkpoint_names_the_cause(message, tmp_path):
    with safe_open(FORMAT_1, framework="np") as stored:
        header, arrays = json.loads(stored.metadata()["lemmacheck"]), load_file(FORMAT_1)
    DAMAGE[message](header, arrays)
    save_file(arrays, tmp_path / "bad", {"lemmacheck": json.dumps(header)})
    with pytest.raises(InputError, match=message):
        load_checkpoint(tmp_path / "bad").network()


@pytest.mark.parametrize("keep", [0, 5, 300, -1])
def test_a_cut_file_is_refused(keep, tmp_path):
    (tmp_path / "cut").write_bytes(FORMAT_1.read_bytes()[:keep])
    with pytest.raises(InputError, match="cut: this is not a whole safetensors file"):
        load_checkpoint(tmp_path / "cut")


def test_other_peoples_files_are_refused_and_no_pickle_runs(tmp_path):
    class Touch:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    (tmp_path / "model.pt").write_bytes(pickle.dumps(Touch()))
    with pytest.raises(InputError, match="pickled files .* are never loaded"):
        load_checkpoint(tmp_path / "model.pt")
    assert not (tmp_path / "ran").exists()
    with pytest.raises(InputError, match="model.safetensors: there is no such file"):
        load_checkpoint(tmp_path)
    save_file({"weight": np.ones(2)}, tmp_path / "model.safetensors")
    with pytest.raises(InputError, match="holds no config"):
        load_checkpoint(tmp_path)


@pytest.mark.parametrize(
    ("name", "inputs", "message"),
    [
        ("markov-2", [[0, 2]], "unknown state"),
        ("markov-short", [[0] * 5], "at most 4 positions"),
        ("lsa-d1", [[0, 1]], "takes Prompts"),
    ],
)
def test_inputs_that_a_model_cannot_take_are_refused(name, inputs, message):
    with pytest.raises(InputError, match=message):
        reference_checkpoint(name).predict(inputs)
