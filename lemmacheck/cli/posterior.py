"""`lemmacheck posterior`: the posterior over Markov tasks, to any number of digits."""

import argparse

from lemmacheck.cli.options import add_common, positive_int, print_json
from lemmacheck.cli.sequence import given_sequence, print_length


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "tasks", metavar="TASKS", help="a JSON file of matrices, or a CSV with columns p and q"
    )
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--sequence", help="digits, or states separated by commas or spaces")
    source.add_argument("--sequence-file", metavar="FILE", help="a file that holds the sequence")
    parser.add_argument(
        "--digits", type=positive_int, metavar="N", help="significant digits (default: 30)"
    )
    add_common(parser)


def run(args: argparse.Namespace) -> int:
    from lemmacheck.numerics.markov.posteriors import DEFAULT_DIGITS, posterior
    from lemmacheck.theory import read_tasks

    tasks = read_tasks(args.tasks)
    sequence = given_sequence(args, tasks.states)
    result = posterior(tasks, sequence, digits=args.digits or DEFAULT_DIGITS)
    if args.json:
        print_json(result.to_json() | {"length": len(sequence)})
    else:
        print_length(args, sequence)
        print(result)
    return 0
