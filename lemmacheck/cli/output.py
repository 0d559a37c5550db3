"""How `check` and `audit` show their progress and write their reports."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from lemmacheck.theory.errors import InputError

if TYPE_CHECKING:
    from lemmacheck.proofs_checks.results.report import Progress, Report

_PAGE_START = b"<!doctype html"


def add_report_options(parser: argparse.ArgumentParser) -> None:
    """The options that `run_and_report` reads, beside the common `--json`."""
    parser.add_argument("--html", metavar="FILE", help="also write one self-contained page")
    parser.add_argument(
        "--markdown", action="store_true", help="print the findings, to paste into a review"
    )
    parser.add_argument("--verbose", action="store_true", help="print every step, with its proof")
    parser.add_argument(
        "--require-proof", action="store_true", help="count `tested` and `skipped` as wrong too"
    )


def run_and_report(args: argparse.Namespace, run: Callable[[Progress], Report]) -> int:
    """Call `run(progress)`, write its report as the options ask, and return the exit status."""
    from lemmacheck.proofs_checks.results.report import ClusterLost, Interrupted
    from lemmacheck.reports.progress import progress_display

    _check_options(args)
    try:
        with progress_display() as progress:
            report = run(progress)
    except (Interrupted, ClusterLost) as interruption:
        _print(interruption.report, args)
        if args.html:
            _write_page(interruption.report, args, plots=False)
        raise
    try:
        _print(report, args)
    finally:  # a reader who leaves early, as `head` does, still gets the page
        if args.html:
            _write_page(report, args, plots=True)
    return report.exit_status(args.require_proof)


def _check_options(args: argparse.Namespace) -> None:
    """Refuse now what would otherwise spoil a long run at its end."""
    if args.json and args.markdown:
        raise InputError("--json and --markdown both print the report; choose one")
    if getattr(args, "brief", False) and (args.json or args.markdown):
        raise InputError("--brief is another way to print the report; choose one")
    if args.html is None:
        return
    if os.path.basename(args.html) in ("", ".", "..") or os.path.isdir(args.html):
        raise InputError(f"--html needs the name of a file, not {args.html!r}")
    given = os.path.realpath(getattr(args, "claim", ""))
    if _holds_something_else(args.html) or os.path.realpath(args.html) == given:
        raise InputError(f"--html would overwrite {args.html}; name the page, as in report.html")
    from lemmacheck.theory.files import check_writable

    check_writable(args.html)


def _holds_something_else(path: str) -> bool:
    """Whether a file is there that is not empty, and is a page neither by name nor by content."""
    if not os.path.isfile(path) or os.path.realpath(path).lower().endswith((".html", ".htm")):
        return False
    with open(path, "rb") as file:
        return file.read(len(_PAGE_START)).lower() not in (b"", _PAGE_START)


def _print(report: Report, args: argparse.Namespace) -> None:
    from lemmacheck.reports.screen import encodable, show

    if args.json:
        print(report.to_json())
    elif getattr(args, "brief", False):
        from lemmacheck.reports.brief import brief_lines

        for line in brief_lines(report, require_proof=args.require_proof):
            print(encodable(line, sys.stdout))
    elif args.markdown:
        from lemmacheck.reports.markdown import to_markdown

        print(encodable(to_markdown(report, require_proof=args.require_proof), sys.stdout), end="")
    else:
        from lemmacheck.reports.terminal import terminal_lines

        lines = terminal_lines(report, verbose=args.verbose, require_proof=args.require_proof)
        show(lines, sys.stdout)
    sys.stdout.flush()


def _write_page(report: Report, args: argparse.Namespace, *, plots: bool) -> None:
    from lemmacheck.reports.html.page import to_html
    from lemmacheck.theory.files import write_atomically

    write_atomically(args.html, to_html(report, require_proof=args.require_proof, plots=plots))
