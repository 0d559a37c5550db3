"""`lemmacheck audit`: a verdict for every statement and step of a paper."""

import argparse

from lemmacheck.cli.options import add_common, add_jobs
from lemmacheck.cli.output import add_report_options, run_and_report
from lemmacheck.proofs_checks.papers import BUNDLED


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paper",
        nargs="?",
        metavar="PAPER | FILE.py",
        help=f"{', '.join(BUNDLED)}, or an audit of your own (default: every bundled paper)",
    )
    parser.add_argument(
        "--only",
        action="append",
        metavar="GLOB",
        help="report only the ids that match, such as 'lemma-3*'; may be repeated",
    )
    parser.add_argument(
        "--model", metavar="CHECKPOINT", help="run the trained-model checks on this checkpoint"
    )
    add_common(parser)
    add_jobs(parser)
    add_report_options(parser)


def run(args: argparse.Namespace) -> int:
    from lemmacheck.proofs_checks.audits.running import audit

    return run_and_report(
        args,
        lambda progress: audit(
            args.paper,
            only=args.only,
            model=args.model,
            seed=args.seed,
            jobs=args.jobs,
            scheduler=args.scheduler,
            progress=progress,
        ),
    )
