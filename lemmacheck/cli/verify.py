"""`lemmacheck verify`."""

import argparse
import sys
from dataclasses import asdict

from lemmacheck.cli.options import add_common, print_json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("report", metavar="REPORT.json", help="what `check --json` printed")
    add_common(parser)


def run(args: argparse.Namespace) -> int:
    from lemmacheck.proofs_checks.deciding.verifying import verify
    from lemmacheck.reports.replays import replay_lines
    from lemmacheck.reports.screen import show

    replays = verify(args.report)
    ok = all(replay.replayed is not False for replay in replays)
    if args.json:
        print_json({"ok": ok, "results": [asdict(replay) for replay in replays]})
    else:
        show(replay_lines(replays), sys.stdout)
    return int(not ok)
