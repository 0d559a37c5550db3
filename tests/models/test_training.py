"""Training: each kind learns, the fast paths follow the plain ones, and a cut run resumes."""

import contextlib
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
import torch

from lemmacheck import InputError, train
from lemmacheck.models import draw_prompts, extra, load_checkpoint, read_config
from lemmacheck.models.descent import Descent, learning_rate, prompt_length


def run(kind, model=(), data=(), **training):
    return {"model": {"kind": kind, **dict(model)}, "data": dict(data), "training": training}


SMALL_GPT = {"width": 8, "layers": 1, "heads": 1}
SHORT_RUNS = {
    "fresh": run("transformer", data={"length": 8, "order": 2}, steps=12),
    "epochs": run("transformer", data={"length": 8}, steps=12, examples=40, targets="sampled"),
    "bfloat16": run("transformer", data={"length": 8}, steps=12, precision="bfloat16"),
    "gpt": run("gpt", SMALL_GPT, {"n": 9, "first_n": 2}, steps=12, batch=4),
    "softmax": run("lsa", {"variant": "softmax"}, {"n": 5}, steps=12, examples=20),
    "statistics": run("lsa", steps=12, examples=20, optimizer="statistics", restarts=3),
}


@pytest.mark.parametrize("name", SHORT_RUNS)
def test_a_run_that_is_cut_short_twice_ends_in_the_same_bytes(name, tmp_path):
    train(SHORT_RUNS[name], tmp_path / "whole", device="cpu")
    steps = []

    def interrupt(step, *_):
        steps.append(step)
        if len(steps) in (5, 9):
            raise KeyboardInterrupt

    for _ in range(4):
        with contextlib.suppress(KeyboardInterrupt):
            train(
                SHORT_RUNS[name], tmp_path / "cut", device="cpu", save_every=0, progress=interrupt
            )
    assert steps == [1, 2, 3, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 12]
    assert contents(tmp_path / "cut") == contents(tmp_path / "whole")


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_killed_command_resumes_to_the_same_bytes(tmp_path):
    config, cut = tmp_path / "run.toml", tmp_path / "cut"
    config.write_text('model.kind = "transformer"\ndata.length = 8\ntraining.steps = 400\n')
    arguments = ["train", config, "--out", cut, "--save-every", "1e-9", "--device", "cpu"]
    process = subprocess.Popen([sys.executable, "-m", "lemmacheck", *arguments])
    while not (cut / "resume.safetensors").exists():
        assert process.poll() is None
        time.sleep(0.01)
    time.sleep(0.05)
    process.kill()
    process.wait()
    assert 0 < load_checkpoint(cut / "resume.safetensors").step < 400
    train(config, cut, device="cpu")
    train(config, tmp_path / "whole", device="cpu")
    assert contents(cut) == contents(tmp_path / "whole")


@pytest.mark.parametrize(("variant", "d"), [("sparse", 1), ("dense", 2), ("preconditioned", 3)])
def test_sufficient_statistics_follow_the_literal_models_trajectory(variant, d, tmp_path):
    setting = ("lsa", {"variant": variant}, {"d": d, "n": 10})
    sizes = {"steps": 150, "examples": 200, "rate": 0.02, "records": 300}
    literal = train(run(*setting, **sizes), tmp_path / "literal")
    fast = train(run(*setting, **sizes, optimizer="statistics"), tmp_path / "fast")
    assert len(literal.history["loss"]) == 150
    np.testing.assert_allclose(fast.history["loss"], literal.history["loss"], rtol=1e-10)
    for name in "PQ":
        np.testing.assert_allclose(fast.weights[name], literal.weights[name], atol=1e-10)
    many = train(run(*setting, **sizes, optimizer="statistics", restarts=4), tmp_path / "many")
    np.testing.assert_allclose(many.history["loss"][:, :1], literal.history["loss"], rtol=1e-10)
    assert len(set(many.history["loss"][0])) == 4


def test_micro_batches_add_up_to_the_batch(tmp_path):
    sizes = {"steps": 5, "optimizer": "gd", "precision": "float64"}
    whole, split = (
        train(
            run("transformer", data={"length": 8}, **sizes, micro_batch=size), tmp_path / str(size)
        )
        for size in (0, 5)
    )
    for name, weights in whole.weights.items():
        np.testing.assert_allclose(split.weights[name], weights, atol=1e-12)


@pytest.mark.parametrize("loss", ["mse", "cross-entropy"])
def test_gpt_learns_in_context(loss, tmp_path):
    recipe = {"steps": 250, "batch": 32, "rate": 0.01, "targets": "soft", "decay": 0.5}
    shape = SMALL_GPT | {"width": 16, "heads": 2, "loss": loss}
    model = train(run("gpt", shape, {"d": 3, "n": 12, "p": 0.5}, **recipe), tmp_path)
    prompts = draw_prompts(model.config, 500, seed=1)
    errors = ((model.predict(prompts) - prompts.mean) ** 2).mean(axis=0)
    assert errors[-1] < 1 / 12 / 3 < errors[0]  # guessing 1/2 has an error of 1/12


def test_a_transformer_learns_a_second_order_chain(tmp_path):
    data = {"tasks": 1, "states": 3, "order": 2, "length": 8}
    model = train(run("transformer", data=data, steps=300), tmp_path)
    prompts = [[0, 1, a, b] for a in range(3) for b in range(3)]
    np.testing.assert_allclose(model.predict(prompts)[:, -1], model.tasks[0], atol=0.04)


def test_the_schedules():
    config = read_config(run("gpt", data={"first_n": 26}, steps=100, rate=1, warmup=0.1, decay=0.5))
    rates = [learning_rate(config.training, step) for step in (0, 4, 30, 75, 99)]
    assert rates == pytest.approx([0.1, 0.5, 1, 0.5, 0.02])
    assert [prompt_length(config, step) for step in (0, 25, 50, 99)] == [26, 63, 100, 100]


def test_the_seed_decides_and_torchs_own_state_is_left_alone(tmp_path):
    state, threads = torch.get_rng_state(), torch.get_num_threads()
    config = run("transformer", data={"length": 4}, steps=1, threads=threads + 1)
    first, second = (train(config, tmp_path / str(seed), seed=seed) for seed in (1, 2))
    assert (first.tasks != second.tasks).all()
    assert (first.weights["readout.bias"] != second.weights["readout.bias"]).all()
    assert torch.equal(torch.get_rng_state(), state) and torch.get_num_threads() == threads


def test_another_runs_folder_is_left_as_it_is(tmp_path):
    train(SHORT_RUNS["statistics"], tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match="a run with seed = 0, not 3; choose another folder"):
        train(SHORT_RUNS["statistics"], tmp_path, seed=3)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("optimizer", ["gd", "statistics"])
def test_divergence_names_the_rate(optimizer, tmp_path):
    with pytest.raises(InputError, match="diverged at step .*training.rate"):
        train(run("lsa", examples=20, rate=500, optimizer=optimizer), tmp_path)


@pytest.mark.parametrize("device", ["abacus", "cuda:99", "meta"])
def test_a_missing_device_is_one_line(device, tmp_path):
    with pytest.raises(InputError, match=f"^cannot use the device '{device}': [^\n]*$"):
        train(SHORT_RUNS["fresh"], tmp_path, device=device)


def test_without_torch_the_hint_is_given(monkeypatch, tmp_path):
    monkeypatch.setattr(extra, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"needs torch: pip install 'lemmacheck\[torch\]'"):
        train(SHORT_RUNS["fresh"], tmp_path)


def test_a_failed_allocation_is_one_line(monkeypatch, tmp_path):
    monkeypatch.setattr(Descent, "step", lambda *_: torch.empty(2**60, dtype=torch.uint8))
    with pytest.raises(InputError, match="^out of memory; lower training.micro_batch"):
        train(SHORT_RUNS["fresh"], tmp_path, device="cpu")


def test_ctrl_c_saves_the_step_that_was_running(tmp_path):
    def press(step, *_):
        if step == 5:
            signal.raise_signal(signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            train(SHORT_RUNS["fresh"], tmp_path, device="cpu", progress=press)
    finally:
        assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert load_checkpoint(tmp_path / "resume.safetensors").step == 5


@pytest.mark.skipif(sys.platform != "linux", reason="needs a folder that not even root can write")
def test_a_folder_that_cannot_be_written_is_refused_before_training():
    with pytest.raises(InputError, match="cannot write"):
        train(SHORT_RUNS["fresh"], "/proc", device="cpu", progress=lambda *_: pytest.fail("ran"))
