"""How `check` and `audit` show their progress and write their reports."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lemmacheck.proofs_checks.report import Progress, Report


def add_report_options(parser: argparse.ArgumentParser) -> None:
    """The options that `run_and_report` reads, beside the common `--json`."""
    parser.add_argument("--html", metavar="FILE", help="also write one self-contained page")
    parser.add_argument(
        "--markdown", action="store_true", help="print the findings, to paste into a review"
    )
    parser.add_argument(
        "--require-proof", action="store_true", help="count `tested` and `skipped` as wrong too"
    )


def run_and_report(args: argparse.Namespace, run: Callable[[Progress], Report]) -> int:
    """Call `run(progress)`, write its report as the options ask, and return the exit status."""
    from lemmacheck.proofs_checks.report import Interrupted

    try:
        with _progress() as progress:
            report = run(progress)
    except Interrupted as interruption:
        _write(interruption.report, args)
        raise
    _write(report, args)
    return report.exit_status(args.require_proof)


@contextmanager
def _progress() -> Iterator[Progress]:
    yield lambda done, total, latest: None


def _write(report: Report, args: argparse.Namespace) -> None:
    from lemmacheck.proofs_checks.report import tally

    if args.json:
        print(report.to_json())
        return
    for r in report:
        print(f"{r.verdict:9} {r.id}: {r.statement}")
        for line in [*r.proof, r.witness, r.values, r.coverage, r.reason]:
            if line:
                print("   ", line)
    print(tally(report.results))
    sys.stdout.flush()
