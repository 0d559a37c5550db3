"""The entry point: picks the command, and turns expected faults into one line."""

import importlib
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TextIO

from lemmacheck.cli.parser import Parser
from lemmacheck.theory.errors import InputError, InputWarning

# Each name is a module here with `configure(parser)` and `run(args) -> int`.
# Only the chosen one is imported.
COMMANDS = {
    "check": "prove or refute a claim, a claim file or a LaTeX document",
    "verify": "replay the certificates and witnesses of a JSON report",
    "audit": "audit the bundled papers, or a paper of your own",
    "derive": "derive LSA moments or a marginal likelihood in closed form",
    "posterior": "compute the posterior over Markov tasks to any number of digits",
    "optimum": "find and certify the true minimum of one-layer LSA",
    "train": "train a model from a TOML config",
    "reproduce": "regenerate the papers' figures",
}
BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def _parser(chosen: str | None) -> Parser:
    parser = Parser(
        prog="lemmacheck",
        description="Machine-check the mathematics of machine-learning theory papers.",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = importlib.import_module(f"lemmacheck.cli.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def _dispatch(argv: Sequence[str]) -> int:
    parser = _parser(argv[0] if argv else None)
    if argv and argv[0] not in COMMANDS and COMMANDS.keys() & set(argv) and "-h" not in argv[0]:
        parser.error(f"the command comes first, before {argv[0]!r:.60}")
    args = parser.parse_args(argv)
    if args.version:
        from importlib.metadata import version

        print("lemmacheck", version("lemmacheck"))
        return 0
    if args.command is None:
        parser.print_help(sys.stderr)
        return BAD_INPUT
    status: int = args.run(args)
    sys.stdout.flush()
    return status


def _abandon(stream: TextIO | None) -> None:
    """Keep the interpreter's last flush from failing again."""
    if stream is None:
        return
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _say(message: object) -> None:
    """A line on stderr. A file's name may hold control characters, which are spelt out."""
    shown = "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in str(message))
    if sys.stderr is not None:
        print(f"lemmacheck: {shown}", file=sys.stderr)


def _say_warnings() -> None:
    usual = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if category is InputWarning:
            _say(message)
        else:
            usual(message, category, *place, **more)

    warnings.simplefilter("always", InputWarning)
    warnings.showwarning = show


def _fail(message: object, status: int = BAD_INPUT) -> int:
    """The status stands even if there is nowhere to say why."""
    with suppress(OSError):
        _say(message)
    return status


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    try:
        if sys.stdout is None:
            raise InputError("the standard output is closed; send it to a file, or to /dev/null")
        with warnings.catch_warnings():
            _say_warnings()
            return _dispatch(sys.argv[1:] if argv is None else argv)
    except InputError as error:
        return _fail(error)
    except KeyboardInterrupt:
        return _fail("interrupted", INTERRUPTED)
    except BrokenPipeError:
        _abandon(sys.stdout)
        return PIPE_CLOSED
    except OSError as error:
        _abandon(sys.stdout)
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"{place}{error.strerror or error}")
    except MemoryError:
        return _fail("out of memory; try a smaller size")
    finally:
        _abandon(sys.stderr)
