"""Options and output that several commands share."""

import argparse
import json
import math
from typing import Any

JSON_FORMAT = 1


def positive_int(text: str) -> int:
    """An argparse type for counts."""
    if not (text.isascii() and text.isdigit() and len(text) < 30 and int(text) > 0):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def positive_seconds(text: str) -> float:
    """An argparse type for time limits."""
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number of seconds")
    return seconds


def add_common(parser: argparse.ArgumentParser) -> None:
    """The options that every command takes."""
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--seed", type=int, default=0, help="seed of every random choice")


def add_jobs(parser: argparse.ArgumentParser) -> None:
    """The options of commands that run many jobs."""
    parser.add_argument(
        "--jobs", type=positive_int, metavar="N", help="worker processes (default: every core)"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler")


def print_json(fields: dict[str, Any]) -> None:
    """Print a command's one JSON object, with its format version."""
    print(json.dumps({"format": JSON_FORMAT, **fields}, allow_nan=False))
