"""The transformers of section 5 at each preset, and the test set that its figures share."""

import math
from typing import Any

import numpy as np

from lemmacheck.models import Checkpoint
from lemmacheck.proofs_checks import Sheet

from ..measures import unseen_sequences

TEST_TASKS, TEST_SEQUENCES = 50, 20
BAYES, ADD_ONE, MODEL = "K-task Bayes predictor", "add-one estimator", "trained transformer"

_PAPER_MODEL = {"kind": "transformer", "positions": "keys-values"}
_PAPER_TRAINING: dict[str, Any] = {"batch": 512, "micro_batch": 32, "rate": 1e-3, "beta2": 0.999}
_PAPER_TRAINING |= {"targets": "sampled", "clip": 0, "decay": 0}
_EPOCHS, _SEQUENCES_PER_TASK = 400, 200


def small_run(steps: int, **data: Any) -> dict[str, Any]:
    return {"model": {"kind": "transformer"}, "data": data, "training": {"steps": steps}}


def sweep_run(preset: str, tasks: int, states: int) -> dict[str, Any]:
    """Section 5.1, which trains on a fixed set of 200 sequences for each task."""
    if preset != "paper":
        steps, length = (600, 64) if preset == "quick" else (2000, 128)
        return small_run(steps, tasks=tasks, states=states, length=length)
    examples = _SEQUENCES_PER_TASK * tasks
    schedule = {"examples": examples, "steps": _steps(tasks), "warmup": 10 / _EPOCHS}
    return {
        "model": _PAPER_MODEL | {"layers": 4, "heads": 4, "width": 128, "ff_width": 128},
        "data": {"tasks": tasks, "states": states, "first_position": 20},
        "training": _PAPER_TRAINING | schedule,
    }


def theory_run(preset: str, tasks: int, **data: Any) -> dict[str, Any]:
    """Section 5.2, which draws fresh sequences at each step."""
    if preset != "paper":
        return small_run(800 if preset == "quick" else 2000, tasks=tasks, **data)
    return {
        "model": _PAPER_MODEL | {"layers": 8, "heads": 8, "width": 256, "ff_width": 512},
        "data": {"tasks": tasks, **data},
        "training": _PAPER_TRAINING | {"steps": _steps(tasks), "warmup": 0},
    }


def _steps(tasks: int) -> int:
    return _EPOCHS * math.ceil(_SEQUENCES_PER_TASK * tasks / 512)


def describe(sheet: Sheet, model: Checkpoint) -> None:
    """State the model's size, and what we chose where the paper is silent."""
    shape, training = model.config.model, model.config.training
    size = f"{shape.layers} layers of width {shape.width}, T = {model.config.data.length}"
    if sheet.preset == "paper":
        sheet.note(
            f"{size}. Our choices: {_EPOCHS} epochs of {_SEQUENCES_PER_TASK} K sequences, "
            f"{shape.heads} heads, pre-norm, a start token, and positions as in equation 43."
        )
    else:
        sheet.note(f"{size}, {training.steps} steps on fresh sequences with soft targets.")


def unseen_prompts(sheet: Sheet, model: Checkpoint) -> np.ndarray:
    """20 full-length sequences from each of 50 unseen tasks, which take turns."""
    return unseen_sequences(model, TEST_TASKS, TEST_TASKS * TEST_SEQUENCES, sheet.rng)


def by_task(values: np.ndarray) -> np.ndarray:
    """Group the rows of `unseen_prompts` by task: (tasks, sequences, ...)."""
    return values.reshape(TEST_SEQUENCES, TEST_TASKS, *values.shape[1:]).swapaxes(0, 1)
