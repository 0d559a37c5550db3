"""`lemmacheck derive marginal`: a Markov chain integrated out under a Dirichlet prior."""

import argparse

from lemmacheck.cli.options import add_common, positive_int, print_json
from lemmacheck.cli.sequence import given_sequence, print_length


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
    from lemmacheck.theory import derive_marginal
    from lemmacheck.theory.markov.counts import check_size

    check_size(args.states, args.order)
    is_formula = args.sequence is None and args.sequence_file is None
    sequence = None if is_formula else given_sequence(args, args.states)
    marginal = derive_marginal(sequence, states=args.states, order=args.order, alpha=args.alpha)
    if args.json:
        fields = marginal.to_json() | ({} if sequence is None else {"length": len(sequence)})
        print_json(fields | ({"latex": marginal.to_latex()} if args.latex else {}))
    elif args.latex:
        print(marginal.to_latex())
    else:
        if sequence is not None:
            print_length(args, sequence)
        print(marginal)
    return 0
