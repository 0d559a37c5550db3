"""`lemmacheck reproduce`: regenerate the papers' figures, and say whether their findings held."""

from __future__ import annotations

import argparse
import sys
import textwrap
from typing import TYPE_CHECKING, Any

from lemmacheck.cli.options import add_common, add_jobs, print_json
from lemmacheck.cli.train import add_device
from lemmacheck.proofs_checks.figures.figure import PRESETS

if TYPE_CHECKING:
    from lemmacheck.proofs_checks.results.report import Report


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "figure",
        nargs="?",
        metavar="FIGURE",
        help="an id such as markov-mixture/figure-1, a paper, or a glob (default: all)",
    )
    parser.add_argument(
        "--preset",
        choices=PRESETS,
        default="quick",
        help="the size of the runs; `paper` is the papers' own (default: quick)",
    )
    parser.add_argument(
        "--out",
        default="runs/figures",
        metavar="DIR",
        help="the folder for pictures, data and models (default: runs/figures)",
    )
    parser.add_argument(
        "--estimate", action="store_true", help="print what the training will cost, and stop"
    )
    add_device(parser)
    add_common(parser)
    add_jobs(parser)


def run(args: argparse.Namespace) -> int:
    from lemmacheck.proofs_checks.figures.runner import estimate_cost, reproduce
    from lemmacheck.proofs_checks.results.report import Interrupted
    from lemmacheck.reports.progress import progress_display

    options = {"out": args.out, "preset": args.preset, "seed": args.seed, "device": args.device}
    if args.estimate:
        cost = estimate_cost(args.figure, **options)
        if args.json:
            print_json(cost)
        else:
            print(_cost_text(cost))
        return 0
    if args.preset == "paper":
        cost = estimate_cost(args.figure, **options)
        print(_cost_text(cost), "Ctrl-C stops; a later run resumes.", file=sys.stderr, flush=True)
    try:
        with progress_display("training") as progress:
            report = reproduce(
                args.figure, **options, jobs=args.jobs, scheduler=args.scheduler, progress=progress
            )
    except Interrupted as interruption:
        _print(interruption.report, args)
        raise
    _print(report, args)
    return report.exit_status()


def _cost_text(cost: dict[str, Any]) -> str:
    from lemmacheck.proofs_checks.figures.cost import duration_text

    return (
        f"Runs to train: {cost['runs']}. Estimated cost: about "
        f"{duration_text(cost['seconds'])} on one worker of this machine."
    )


def _print(report: Report, args: argparse.Namespace) -> None:
    from lemmacheck.proofs_checks.figures.sheet import finding_text

    if args.json:
        print(report.to_json())
        return
    for result in report:
        print(f"{result.id}  {result.verdict}  {result.statement}")
        for line in [*map(finding_text, result.findings), *filter(None, [result.reason])]:
            print(textwrap.fill(line, 100, initial_indent="  ", subsequent_indent="    "))
        for file in result.files:
            print(f"  {file}")
    held = [finding["held"] for result in report for finding in result.findings]
    print(f"{sum(held)} of {len(held)} findings held at preset {args.preset}")
