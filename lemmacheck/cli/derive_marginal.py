"""`lemmacheck derive marginal`: a Markov chain integrated out under a Dirichlet prior."""

import argparse

from lemmacheck.cli.options import add_common, positive_int, print_json


def configure(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--sequence", help="such as 0110 (default: a formula in the counts)")
    source.add_argument("--sequence-file", metavar="FILE", help="a file that holds the sequence")
    parser.add_argument("--states", type=positive_int, default=2, metavar="S", help="default: 2")
    parser.add_argument("--order", type=positive_int, default=1, metavar="M", help="default: 1")
    parser.add_argument(
        "--alpha",
        default="1",
        metavar="A",
        help="the Dirichlet parameter (default: 1, uniform), or one for each cell: '1,2;3,4'. "
        "'alpha' keeps it a symbol, and 'cells' gives each cell its own",
    )
    parser.add_argument("--latex", action="store_true", help="print LaTeX")
    add_common(parser)


def run(args: argparse.Namespace) -> int:
    from lemmacheck.theory import derive_marginal, read_sequence

    sequence = args.sequence
    if args.sequence_file is not None:
        sequence = read_sequence(args.sequence_file, states=args.states)
    marginal = derive_marginal(sequence, states=args.states, order=args.order, alpha=args.alpha)
    if args.json:
        print_json(marginal.to_json() | ({"latex": marginal.to_latex()} if args.latex else {}))
    else:
        print(marginal.to_latex() if args.latex else marginal)
    return 0
