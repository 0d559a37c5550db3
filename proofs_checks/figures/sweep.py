"""Training many models as independent jobs. Each has a folder named after its config."""

import tempfile
from collections.abc import Generator, Iterable
from contextlib import closing
from pathlib import Path

from lemmacheck.models.checkpoint import FINISHED
from lemmacheck.models.config import Config
from lemmacheck.models.training import saved_run, train
from lemmacheck.proofs_checks.jobs import Job, JobFailure, run_jobs
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.files import write_atomically


def run_folder(runs: Path, config: Config) -> Path:
    return runs / f"{config.kind}-{config.fingerprint()}"


def unfinished(configs: Iterable[Config], runs: Path) -> list[Config]:
    """The distinct configs that have no finished model under `runs`."""
    return [
        config
        for config in dict.fromkeys(configs)
        if not saved_run(run_folder(runs, config) / FINISHED, config)
    ]


def sweep(
    configs: list[Config],
    runs: Path,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    device: str | None = None,
) -> Generator[tuple[Config, JobFailure | None], None, None]:
    """Train each config, and yield it as it ends, with the failure if it did not finish."""
    folders = [run_folder(runs, config).absolute() for config in configs]
    jobs = [Job(_train, (*run, device), None) for run in zip(configs, folders, strict=True)]
    with closing(run_jobs(jobs, workers=workers, scheduler=scheduler)) as outcomes:
        for index, outcome in outcomes:
            if isinstance(outcome, JobFailure):
                yield configs[index], outcome
                continue
            if not (folders[index] / FINISHED).exists():
                write_atomically(folders[index] / FINISHED, outcome)
            yield configs[index], None


def _train(config: Config, folder: Path, device: str | None) -> bytes | JobFailure:
    """The finished checkpoint's bytes, since a cluster's worker may not share the caller's disk.
    One that does share it trains in place, so that a killed run resumes."""
    with tempfile.TemporaryDirectory() as scratch:
        place = folder if folder.parent.is_dir() else Path(scratch)
        try:
            train(config, place, device=device)
        except InputError as error:
            return JobFailure("error", str(error))
        return (place / FINISHED).read_bytes()
