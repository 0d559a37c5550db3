"""`lemmacheck audit`: a verdict for every statement and step of a paper."""

import argparse
import os

from lemmacheck.cli.options import add_common, add_jobs
from lemmacheck.cli.output import add_report_options, run_and_report
from lemmacheck.cli.parser import takes_no_file
from lemmacheck.proofs_checks.papers import BUNDLED
from lemmacheck.theory.errors import InputError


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


def _check_paper(args: argparse.Namespace) -> None:
    """Refuse a report's name that was taken for the paper."""
    name = args.paper or ""
    for flag, suffix in (("json", ".json"), ("markdown", ".md")):
        if getattr(args, flag) and name.endswith(suffix) and not os.path.exists(name):
            raise InputError(takes_no_file(f"--{flag}", name))


def run(args: argparse.Namespace) -> int:
    _check_paper(args)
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
