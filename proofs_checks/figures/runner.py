"""`reproduce`: train what the figures need, then draw each one."""

import os
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lemmacheck.models.checkpoint import load_checkpoint
from lemmacheck.models.config import Config, read_config
from lemmacheck.models.extra import require_torch
from lemmacheck.models.training import choose_device
from lemmacheck.proofs_checks.figures.catalogue import bundled_figures
from lemmacheck.proofs_checks.figures.cost import training_seconds
from lemmacheck.proofs_checks.figures.devices import Gpu, fitted, gpu_of
from lemmacheck.proofs_checks.figures.figure import PRESETS, Figure
from lemmacheck.proofs_checks.figures.sheet import STYLE, Sheet, as_csv, as_png, finding_text
from lemmacheck.proofs_checks.figures.sweep import run_folder, sweep, unfinished
from lemmacheck.proofs_checks.jobs import Job, JobFailure, run_jobs
from lemmacheck.proofs_checks.results.report import Progress, Report, keeping_results
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.files import check_writable, write_atomically
from lemmacheck.theory.records import read_word

Figures = str | Figure | Sequence[Figure] | None


@dataclass(frozen=True)
class _Plan:
    """One figure at one preset, with the configs of its models."""

    figure: Figure
    configs: dict[Any, Config]
    preset: str
    seed: int
    out: Path


def reproduce(
    figure: Figures = None,
    *,
    out: str | os.PathLike[str],
    preset: str = "quick",
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    device: str | None = None,
    progress: Progress | None = None,
) -> Report:
    """Write each figure as `out/ID.png` and `out/ID.csv`, and report on its findings.

    `figure` is an id, a paper, a glob, or `Figure` objects of your own; by default, all. Models are
    kept in `out/runs`, and only the missing ones are trained. A figure is `tested` if all its
    findings held, and `failed` otherwise.
    """
    gpu = _gpu_for(preset, device, remote=scheduler is not None)
    plans, runs = _plans(figure, preset, seed, out, gpu), Path(out) / "runs"
    pending = _pending(plans, runs)
    if device and not scheduler:
        choose_device(device)
    check_writable(Path(out) / "figure.png")
    runs.mkdir(parents=True, exist_ok=True)
    advance = _counter(progress, len(pending) + len(plans))
    failures: dict[Config, JobFailure] = {}
    results: dict[str, Result] = {}

    def report() -> Report:
        return Report([results[plan.figure.id] for plan in plans if plan.figure.id in results])

    with keeping_results(report):
        trainers = jobs or (1 if gpu else None)  # a run is sized to have the GPU alone
        trained = sweep(pending, runs, workers=trainers, scheduler=scheduler, device=device)
        with closing(trained):
            for config, failure in trained:
                if failure:
                    failures[config] = failure
                advance(run_folder(runs, config).name)
        with closing(_draw_all(plans, failures, jobs)) as drawn:
            for result in drawn:
                results[result.id] = result
                advance(result.id)
    return report()


def estimate_cost(
    figure: Figures = None,
    *,
    out: str | os.PathLike[str],
    preset: str = "quick",
    seed: int = 0,
    device: str | None = None,
) -> dict[str, Any]:
    """How many `runs` `reproduce` has yet to train, and their `seconds` on one worker here."""
    gpu = _gpu_for(preset, device, remote=False)
    pending = _pending(_plans(figure, preset, seed, out, gpu), Path(out) / "runs")
    return {"runs": len(pending), "seconds": training_seconds(pending, device)}


def _gpu_for(preset: str, device: str | None, *, remote: bool) -> Gpu | None:
    """Only the papers' own sizes are fitted to a device. The others are the same everywhere."""
    require_torch("reproducing figures", "matplotlib", "sklearn")
    is_paper = read_word(preset, "the preset", PRESETS) == "paper"
    return gpu_of(device, remote=remote) if is_paper else None


def _plans(
    figure: Figures, preset: str, seed: int, out: str | os.PathLike[str], gpu: Gpu | None
) -> list[_Plan]:
    preset = read_word(preset, "the preset", PRESETS)
    if not 0 <= seed < 2**63:
        raise InputError("the seed must be from 0 to 2^63 - 1")
    if figure is None or isinstance(figure, str):
        figure = bundled_figures(figure)
    plans = []
    for each in [figure] if isinstance(figure, Figure) else figure:
        runs = each.runs(preset) if each.runs else {}
        configs = {name: read_config({**tables, "seed": seed}) for name, tables in runs.items()}
        for name, config in configs.items():
            if gpu and not run_folder(Path(out) / "runs", config).exists():  # a begun run is kept
                configs[name] = fitted(config, gpu)
        plans.append(_Plan(replace(each, runs=None), configs, preset, seed, Path(out)))
    return plans


def _pending(plans: list[_Plan], runs: Path) -> list[Config]:
    return unfinished((config for plan in plans for config in plan.configs.values()), runs)


def _counter(progress: Progress | None, total: int) -> Callable[[str], None]:
    done = iter(range(1, total + 1))
    return lambda latest: progress(next(done), total, latest) if progress else None


def _draw_all(
    plans: list[_Plan], failures: dict[Config, JobFailure], workers: int | None
) -> Generator[Result, None, None]:
    """Drawing always runs on this machine, which holds the models."""
    ready = []
    for plan in plans:
        if lost := [failures[config] for config in plan.configs.values() if config in failures]:
            yield _not_drawn(plan, f"a training run did not finish: {lost[0].reason}")
        else:
            ready.append(plan)
    jobs = [Job(_draw, (plan,), None) for plan in ready]
    with closing(run_jobs(jobs, workers=workers)) as outcomes:
        for index, outcome in outcomes:
            failed = isinstance(outcome, JobFailure)
            yield _not_drawn(ready[index], outcome.reason) if failed else outcome


def _not_drawn(plan: _Plan, reason: str) -> Result:
    figure = plan.figure
    return Result(
        id=figure.id, statement=figure.title, verdict="skipped", reason=reason, error=True
    )


def _draw(plan: _Plan) -> Result:
    import matplotlib

    start, figure = time.perf_counter(), plan.figure
    models = {
        name: load_checkpoint(run_folder(plan.out / "runs", config))
        for name, config in plan.configs.items()
    }
    picture, table = (plan.out / f"{figure.id}.{suffix}" for suffix in ("png", "csv"))
    with matplotlib.rc_context(STYLE):
        sheet = Sheet(figure, plan.preset, models, plan.seed)
        figure.draw(sheet)
        if not sheet.findings:
            return _not_drawn(plan, "the figure states no finding")
        write_atomically(picture, as_png(sheet))
    write_atomically(table, as_csv(sheet))
    return Result(
        id=figure.id,
        statement=figure.title,
        verdict="tested" if all(finding["held"] for finding in sheet.findings) else "failed",
        seconds=time.perf_counter() - start,
        coverage=" ".join([f"At preset {plan.preset}.", *map(finding_text, sheet.findings)]),
        note=" ".join(sheet.notes) or None,
        findings=sheet.findings,
        files=[str(picture), str(table)],
    )
