"""`lemmacheck optimum`: the true minimum of one-layer linear self-attention."""

import argparse

from lemmacheck.cli.derive_lsa import add_setting
from lemmacheck.cli.options import add_common, print_json


def configure(parser: argparse.ArgumentParser) -> None:
    add_setting(parser, required=True)
    add_common(parser)


def run(args: argparse.Namespace) -> int:
    from lemmacheck.numerics import optimum

    best = optimum(args.d, n=args.n, p=args.p, prior=args.prior, seed=args.seed)
    if args.json:
        print_json(best.to_json())
    else:
        print(best)
    return 0
