"""A run's results, and the rule for which of them count as wrong."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.errors import InputError

FORMAT = 1
FAULTS = ("refuted", "undefined", "failed")
UNDECIDED = ("tested", "skipped")

# Called with how many checks are done, how many there are, and the id of the latest.
Progress = Callable[[int, int, str], None]


def is_wrong(result: Result, *, require_proof: bool = False) -> bool:
    """Whether a result makes a command exit with 1.

    A result under inferred hypotheses never does, and one with `expect` does when it differs.
    """
    if result.inferred:
        return False
    if result.error:
        return True
    if result.expect is not None:
        return result.verdict != result.expect
    undecided = require_proof and result.verdict in UNDECIDED
    return result.verdict in FAULTS or result.vacuous or undecided


def is_alarm(result: Result) -> bool:
    """Whether a document's link is false or suspect, and has not been dismissed."""
    found = result.verdict in ("refuted", "undefined") or bool(result.suspect)
    return found and not result.accepted


@dataclass(repr=False)
class Report:
    """The results of `check` or `audit`, in order. Index it by position or by id."""

    results: list[Result]
    _: dataclasses.KW_ONLY
    source: str | None = None  # the file that was checked
    displays: dict[str, int] | None = None  # a document's displays: "checked" and "total"
    links: dict[str, int] | None = None  # "total", "claims", "read", "proved" and "alarms"
    undecided: dict[str, int] | None = None  # how many claims were left for each cause
    graph: list[dict[str, Any]] | None = None  # a document's statements, and what each rests on
    strict: bool = False  # an alarm under inferred hypotheses counts as wrong too
    interrupted: bool = False
    # Of the libraries that wrote a stored report. None stands for those of this run.
    versions: dict[str, str] | None = dataclasses.field(default=None, compare=False)

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, key: int | str) -> Result:
        if isinstance(key, int):
            return self.results[key]
        for result in self.results:
            if result.id == key:
                return result
        raise KeyError(key)

    def __repr__(self) -> str:
        return f"<Report: {tally(self.results)}>"

    def _repr_markdown_(self) -> str:
        from lemmacheck.proofs_checks.results.notebook import report_markdown

        return report_markdown(self)

    @property
    def ok(self) -> bool:
        """Whether the run was whole, with nothing wrong."""
        return self.exit_status() == 0 and not self.interrupted

    def exit_status(self, require_proof: bool = False) -> int:
        """1 if a result counts as wrong, and otherwise 0."""
        alarmed = self.strict and any(result.inferred and is_alarm(result) for result in self)
        return int(alarmed or any(is_wrong(result, require_proof=require_proof) for result in self))

    def to_json(self) -> str:
        """The report as `--json` prints it and `verify` reads it. Unset keys are left out."""
        results = [_set_fields(result) for result in self]
        versions = installed_versions() if self.versions is None else self.versions
        fields = _set_fields(dataclasses.replace(self, versions=versions or None))
        return json.dumps({"format": FORMAT, **fields, "results": results})


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run. `report` holds the results so far."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = dataclasses.replace(report, interrupted=True)


class ClusterLost(InputError):
    """The cluster went away during a run. `report` holds the results so far."""

    report = Report([], interrupted=True)


@contextlib.contextmanager
def keeping_results(so_far: Callable[[], Report]) -> Iterator[None]:
    """Let what cuts a run short carry the report of the results so far."""
    try:
        yield
    except KeyboardInterrupt:
        raise Interrupted(so_far()) from None
    except ClusterLost as loss:
        loss.report = dataclasses.replace(so_far(), interrupted=True)
        raise


def tally(results: list[Result]) -> str:
    """Such as `3 proved, 1 refuted`."""
    verdicts: list[str] = [result.verdict for result in results]
    counts = [(verdicts.count(verdict), verdict) for verdict in ("proved", *FAULTS, *UNDECIDED)]
    return ", ".join(f"{count} {verdict}" for count, verdict in counts if count) or "no results"


@functools.cache
def installed_versions() -> dict[str, str]:
    """The versions of what a verdict may rest on."""
    from importlib.metadata import PackageNotFoundError, version

    versions = {"python": sys.version.split()[0]}
    for library in ("lemmacheck", "python-flint", "lark", "z3-solver", "sympy"):
        with contextlib.suppress(PackageNotFoundError):
            versions[library] = version(library)
    return versions


def _set_fields(record: Result | Report) -> dict[str, Any]:
    fields = {}
    for entry in dataclasses.fields(record):
        value, factory = getattr(record, entry.name), entry.default_factory
        default = entry.default if factory is dataclasses.MISSING else factory()
        if value != default or entry.name == "seconds":
            fields[entry.name] = value
    if isinstance(record, Result) and record.links:
        fields["links"] = [_set_fields(link) for link in record.links]
    return fields
