"""`lemmacheck derive`: closed forms, with one subcommand for each kind."""

import argparse

from lemmacheck.cli import derive_lsa, derive_marginal

_KINDS = {
    "lsa": (derive_lsa, "the moments H and b of one-layer linear self-attention, and X*"),
    "marginal": (derive_marginal, "a Markov chain's marginal likelihood and predictive law"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="kind", required=True, metavar="KIND")
    for name, (module, summary) in _KINDS.items():
        module.configure(kinds.add_parser(name, help=summary, description=summary))


def run(args: argparse.Namespace) -> int:
    status: int = _KINDS[args.kind][0].run(args)
    return status
