"""Training one model into a folder, so that it can be interrupted and resumed."""

from __future__ import annotations

import dataclasses
import os
import re
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lemmacheck.models.checkpoint import FINISHED, Checkpoint, load_checkpoint
from lemmacheck.models.config import Config, read_config
from lemmacheck.models.extra import require_torch
from lemmacheck.models.sections import Training
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.files import check_writable, read_text, write_atomically

if TYPE_CHECKING:
    import torch

    from lemmacheck.models.descent import Descent
    from lemmacheck.models.statistics import StatisticsDescent

UNFINISHED = "resume.safetensors"
HISTORY, _HISTORY_HEADER = "history.csv", "step,restart,loss\n"
SAVE_SECONDS = 30.0

Progress = Callable[[int, int, str], None]


def train(
    config: str | os.PathLike[str] | Mapping[str, Any] | Config,
    out: str | os.PathLike[str],
    *,
    seed: int | None = None,
    device: str | None = None,
    save_every: float = SAVE_SECONDS,
    progress: Progress | None = None,
) -> Checkpoint:
    """Train a model, and write `model.safetensors` and `history.csv` into the folder `out`.

    A run that was cut short goes on from the state it saved, every `save_every` seconds and at
    Ctrl-C, and a finished one is only read. `seed` overrides the config's. `device` is Torch's
    name for one, by default a GPU if there is one.
    `progress` gets the step, the number of steps and the loss.
    """
    config, folder = read_config(config), Path(out)
    if seed is not None:
        config = read_config(config.tables() | {"seed": seed})
    require_torch("training")
    if finished := saved_run(folder / FINISHED, config):
        return finished
    saved = saved_run(folder / UNFINISHED, config)
    chosen = choose_device(device, config.training.precision)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
    check_writable(folder / FINISHED)
    _refuse_foreign(folder / HISTORY)
    with torch_threads(config.training.threads), _memory_explained():
        run = _Run(config, make_learner(config, chosen, saved), saved)
        result = run.finish(folder / UNFINISHED, save_every, progress)
    write_atomically(folder / HISTORY, _history_csv(result))
    result.save(folder / FINISHED)
    for leftover in (folder / UNFINISHED, *folder.glob(f".{UNFINISHED}.*.tmp")):
        leftover.unlink(missing_ok=True)
    return result


def _refuse_foreign(history: Path) -> None:
    """A file of that name is replaced only if a run wrote it."""
    if history.exists() and not read_text(history).startswith(_HISTORY_HEADER):
        raise InputError(f"{history} is not from a run, and would be lost; choose another folder")


def saved_run(file: Path, config: Config) -> Checkpoint | None:
    """The checkpoint in this file, if there is one. One of another config is never overwritten."""
    if not file.exists():
        return None
    saved = load_checkpoint(file)
    theirs, ours = _flat(saved.config), _flat(config)
    for key, value in ours.items():
        if theirs.get(key) != value:
            raise InputError(
                f"{file} is from a run with {key} = {theirs.get(key)!r:.40}, not {value!r:.40}; "
                "choose another folder"
            )
    return saved


def _flat(config: Config) -> dict[str, Any]:
    tables = config.tables()
    return {"model.kind": config.kind, "seed": config.seed} | {
        f"{name}.{key}": value
        for name in ("model", "data", "training")
        for key, value in tables[name].items()
    }


def choose_device(name: str | None, precision: str = "float32") -> torch.device:
    """The named device, or else a GPU if there is one, once it has held such a number."""
    import torch

    name = name or ("cuda" if torch.cuda.is_available() else "cpu")
    try:
        torch.zeros(1, device=name, dtype=getattr(torch, precision)).item()
    except (RuntimeError, AssertionError, ImportError, TypeError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"cannot use the device {name!r:.40}: {cause:.100}") from None
    return torch.device(name)


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """The thread count is in the config, since the order of a sum decides its last bits."""
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def _memory_explained() -> Iterator[None]:
    """Torch reports a failed allocation as a RuntimeError."""
    try:
        yield
    except RuntimeError as error:
        if not re.search("out of memory|allocate memory|not enough memory", str(error), re.I):
            raise
        raise InputError("out of memory; lower training.micro_batch or the model's size") from None


@contextmanager
def _interrupt_deferred() -> Iterator[list[int]]:
    """The first Ctrl-C is only put in the list, so that no step is left half taken."""
    pressed: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield pressed
        return

    def note(number: int, _frame: object) -> None:
        pressed.append(number)
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, note)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def make_learner(
    config: Config, device: torch.device, saved: Checkpoint | None = None
) -> Descent | StatisticsDescent:
    from lemmacheck.models.descent import Descent
    from lemmacheck.models.statistics import StatisticsDescent

    if config.training.optimizer == "statistics":
        return StatisticsDescent(config, saved)
    return Descent(config, device, saved)


def recorded_steps(training: Training) -> set[int]:
    """Half evenly spaced and half by ratios, so that a curve is smooth on either kind of axis."""
    half, last = training.records // 2, max(1, training.steps)
    steps = np.concatenate([np.geomspace(last, 1, half), np.linspace(last, 1, half)])
    return {round(step) for step in steps}


class _Run:
    """A learner, the number of steps it has taken, and their history."""

    def __init__(
        self, config: Config, learner: Descent | StatisticsDescent, saved: Checkpoint | None
    ) -> None:
        self.config, self.learner = config, learner
        self.step = saved.step if saved else 0
        history = saved.history if saved else {"step": np.zeros(0), "loss": np.zeros(0)}
        self.history = {name: list(rows) for name, rows in history.items()}
        self.recorded = recorded_steps(config.training)

    def finish(self, state_file: Path, save_every: float, progress: Progress | None) -> Checkpoint:
        steps, due = self.config.training.steps, time.monotonic() + save_every
        with _interrupt_deferred() as interrupted:
            while self.step < steps:
                loss = self._advance()
                if progress:
                    progress(self.step, steps, f"loss {loss:.4f}")
                if interrupted or time.monotonic() >= due:
                    self._checkpoint().save(state_file)
                    due = time.monotonic() + save_every
                if interrupted:
                    raise KeyboardInterrupt
        return dataclasses.replace(self._checkpoint(), state={})

    def _advance(self) -> float:
        """Take a step, and return the least loss among the restarts before it."""
        losses = self.learner.step(self.step)
        self.step += 1
        if not np.isfinite(losses).all():
            raise self._diverged()
        if self.step in self.recorded:
            record = {"step": self.step, "loss": losses, **self.learner.watched()}
            for name, value in record.items():
                self.history.setdefault(name, []).append(value)
        return float(losses.min())

    def _checkpoint(self) -> Checkpoint:
        weights = self.learner.weights()
        if not all(np.isfinite(array).all() for array in weights.values()):
            raise self._diverged()
        return Checkpoint(
            config=self.config,
            step=self.step,
            weights=weights,
            data=self.learner.data,
            history={name: np.array(rows) for name, rows in self.history.items()},
            state=self.learner.state(),
        )

    def _diverged(self) -> InputError:
        return InputError(f"training diverged at step {self.step:,}; lower training.rate")


def _history_csv(checkpoint: Checkpoint) -> str:
    rows = zip(checkpoint.history["step"], checkpoint.history["loss"], strict=True)
    return _HISTORY_HEADER + "".join(
        f"{step},{restart},{loss:.9g}\n"
        for step, losses in rows
        for restart, loss in enumerate(losses)
    )
