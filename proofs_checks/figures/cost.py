"""What a sweep will cost, from timing a few steps of each kind of model on this machine."""

import dataclasses
import functools
import time
from collections.abc import Iterable

from lemmacheck.models.config import Config
from lemmacheck.models.sections import MixtureData, PromptData
from lemmacheck.models.training import choose_device, make_learner, torch_threads

_TRIAL_BATCH = {"transformer": 16, "gpt": 16, "lsa": 1000}
_TRIAL_SECONDS = 0.1


def training_seconds(configs: Iterable[Config], device: str | None = None) -> float:
    """The time of all these runs, one after another. A step is timed on a small batch and scaled,
    at the full prompt length, so this is good to a factor of about two."""
    total, on_gpu = 0.0, choose_device(device).type != "cpu"
    for config in configs:
        trial, training = _trial(config, on_gpu), config.training
        scale = 1 if training.optimizer == "statistics" else training.batch / trial.training.batch
        total += _step_seconds(trial, device) * scale * training.steps
    return total


def _trial(config: Config, on_gpu: bool) -> Config:
    """A short run with the same work for each example. Runs that differ only in their data's law
    share one."""
    old, data = config.training, config.data
    # A small batch leaves a GPU idle, so it gets a whole micro-batch.
    batch = min(old.batch, (old.micro_batch or old.batch) if on_gpu else _TRIAL_BATCH[config.kind])
    training = dataclasses.replace(old, batch=batch, examples=batch, steps=1, rate=1e-9, warmup=0)
    data = (
        MixtureData(states=data.states, order=data.order, length=data.length)
        if config.kind == "transformer"
        else PromptData(task=data.task, d=data.d, n=data.n)
    )
    return dataclasses.replace(config, data=data, training=training, seed=0)


@functools.cache
def _step_seconds(trial: Config, device: str | None) -> float:
    with torch_threads(trial.training.threads):
        learner = make_learner(trial, choose_device(device))
        learner.step(0)  # the first step also draws the data and allocates
        steps, start = 0, time.perf_counter()
        while (elapsed := time.perf_counter() - start) < _TRIAL_SECONDS or not steps:
            learner.step(0)
            steps += 1
    return elapsed / steps


def duration_text(seconds: float) -> str:
    """
    >>> duration_text(50), duration_text(7200), duration_text(4e6)
    ('50 seconds', '2 hours', '46 days')
    """
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.0f} seconds"
