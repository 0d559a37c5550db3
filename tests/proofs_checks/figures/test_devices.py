"""The settings that the `paper` preset takes on a GPU. No test here needs one."""

import numpy as np
import pytest
import torch

from lemmacheck.models import read_config
from lemmacheck.models.descent import Descent
from lemmacheck.proofs_checks import Figure
from lemmacheck.proofs_checks.figures import runner
from lemmacheck.proofs_checks.figures.devices import Gpu, fitted, gpu_of
from lemmacheck.proofs_checks.figures.sweep import run_folder
from lemmacheck.proofs_checks.papers.markov_mixture.figures.setup import theory_run

PAPER = read_config(theory_run("paper", 8))
LARGE = Gpu(80 << 30, bfloat16=True)


@pytest.mark.parametrize(
    ("gpu", "settings"), [(LARGE, (512, "bfloat16")), (Gpu(16 << 30, False), (128, "float32"))]
)
def test_a_batch_is_cut_to_the_memory(gpu, settings):
    training = fitted(PAPER, gpu).training
    assert (training.micro_batch, training.precision) == settings


def test_the_estimate_of_memory_covers_what_backpropagation_keeps():
    one = read_config(PAPER.tables() | {"training": {"batch": 2}})
    kept = {}

    def note(tensor):
        if tensor.grad_fn is not None:
            kept[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
        return tensor

    with torch.autograd.graph.saved_tensors_hooks(note, lambda tensor: tensor):
        Descent(one, torch.device("cpu"), None).step(0)
    gpu = Gpu(4 << 30, bfloat16=False)
    assert sum(kept.values()) / 2 * fitted(PAPER, gpu).training.micro_batch < gpu.memory / 2


def test_fitted_settings_follow_the_same_losses():
    tables = {"model": {"kind": "transformer", "positions": "keys-values"}, "data": {"length": 16}}
    plain = read_config(tables | {"training": {"batch": 64, "micro_batch": 8, "steps": 20}})
    learners = [Descent(c, torch.device("cpu"), None) for c in (plain, fitted(plain, LARGE))]
    losses = [[learner.step(step) for step in range(20)] for learner in learners]
    assert np.allclose(*losses, atol=0.01)


def test_a_run_that_was_begun_keeps_its_settings(tmp_path):
    figure = Figure(id="a", title="A", draw=print, runs=lambda preset: {"m": PAPER.tables()})
    assert runner._plans(figure, "paper", 0, tmp_path, LARGE)[0].configs["m"] != PAPER
    run_folder(tmp_path / "runs", PAPER).mkdir(parents=True)
    assert runner._plans(figure, "paper", 0, tmp_path, LARGE)[0].configs["m"] == PAPER


def test_only_a_named_device_means_a_gpu_on_a_cluster():
    assert gpu_of("cpu") is gpu_of(None, remote=True) is None
    assert gpu_of("cuda", remote=True).bfloat16 is False
