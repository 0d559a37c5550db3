"""`lemmacheck check`: prove or refute a claim, a claim file or a LaTeX document."""

import argparse
import atexit
import gc
import os
import re

from lemmacheck.cli.options import add_common, add_jobs, positive_seconds
from lemmacheck.cli.output import add_report_options, run_and_report
from lemmacheck.theory.errors import InputError

_EXAMPLES = r"""examples:
  lemmacheck check 'log(1+x) <= x' --assume 'x > -1'
  lemmacheck check '(1-p)^n <= exp(-n*p)' --var 'p: real (0, 1)' --var 'n: int [1, oo)'
  lemmacheck check 'dot(x, y) <= norm(x)*norm(y)' --var 'x, y: vector'
  lemmacheck check --latex '\log(1+x) \le x' --assume 'x > -1'
  lemmacheck check paper.tex --html report.html"""
_FILE_NAME = re.compile(
    r"[^<>=≤≥≠]*\.[A-Za-z]+|.*\.(toml|jsonl|tex|md|txt|zip|tar|t?gz|pdf)", re.IGNORECASE
)
_PATH = re.compile(r"[\w~-]*[./][\w.~/-]*|.*/")  # no claim: it has no relation, or ends in a slash


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = _EXAMPLES, argparse.RawDescriptionHelpFormatter
    parser.add_argument(
        "claim", metavar="CLAIM", help="a formula, a .toml or .jsonl file, or a paper's source"
    )
    parser.add_argument(
        "--var",
        action="append",
        default=[],
        metavar="'NAME: DOMAIN'",
        help="declare a variable, as in 'p: real (0, 1)' or 'n, k: int [1, oo)'",
    )
    parser.add_argument(
        "--assume", action="append", default=[], metavar="RELATION", help="add a hypothesis"
    )
    parser.add_argument("--latex", action="store_true", help="read the claim as LaTeX")
    parser.add_argument(
        "--timeout",
        type=positive_seconds,
        default=10.0,
        metavar="SECONDS",
        help="time limit for each claim (default: 10)",
    )
    parser.add_argument("--best", metavar="CONSTANT", help="find this constant's sharpest value")
    parser.add_argument("--no-cache", action="store_true", help="neither use nor keep results")
    parser.add_argument(
        "--notation", metavar="FILE", help="a paper's notation (default: lemmacheck.toml beside it)"
    )
    parser.add_argument(
        "--strict", action="store_true", help="exit 1 on an alarm under inferred hypotheses too"
    )
    parser.add_argument(
        "--brief", action="store_true", help="print one line for each alarm, as a compiler would"
    )
    add_jobs(parser)
    add_report_options(parser)
    add_common(parser)


def _is_path(text: str) -> bool:
    """Whether it names what is there. A file named like a formula, as `x=1` is, does not count."""
    is_formula = re.search("[<>=≤≥≠≲≳]", text) and not re.search(r"/|\.[A-Za-z]", text)
    return os.path.isdir(text) or (not is_formula and os.path.isfile(text))


def _warm_up(args: argparse.Namespace, is_file: bool) -> None:
    """A worker loads the provers while this process loads the readers, and reads."""
    from lemmacheck.proofs_checks.jobs.job import YOUNG_OBJECTS
    from lemmacheck.proofs_checks.jobs.worker import WORKERS

    gc.set_threshold(YOUNG_OBJECTS)
    atexit.register(gc.freeze)  # nothing is gained by a last collection
    if args.scheduler is None and not args.claim.lower().endswith((".toml", ".jsonl")):
        module = "steps.answering" if is_file else "deciding.engine"
        WORKERS.warm_up(f"lemmacheck.proofs_checks.{module}")


def run(args: argparse.Namespace) -> int:
    is_file = _FILE_NAME.fullmatch(args.claim) or _is_path(args.claim)
    if not is_file and _PATH.fullmatch(args.claim):
        raise InputError(
            f"{args.claim:.200}: no such file or folder, and not a claim, such as x <= 1"
        )
    _warm_up(args, bool(is_file))
    from lemmacheck.proofs_checks.deciding.checking import check, check_file
    from lemmacheck.proofs_checks.results.report import Report
    from lemmacheck.theory.language.claims import read_declarations

    shared = {name: getattr(args, name) for name in ("timeout", "seed", "best", "scheduler")}
    if not is_file:
        if args.notation is not None:
            raise InputError("--notation goes with a document; a single claim takes --var")
        vars = read_declarations(args.var)
        return run_and_report(
            args,
            lambda _: Report([check(args.claim, vars, args.assume, latex=args.latex, **shared)]),
        )
    if args.var or args.assume:
        raise InputError("--var and --assume go with a single claim; a file states its own")
    shared |= {"jobs": args.jobs, "cache": not args.no_cache}
    shared |= {"notation": args.notation, "strict": args.strict}
    return run_and_report(
        args, lambda progress: check_file(args.claim, progress=progress, **shared)
    )
