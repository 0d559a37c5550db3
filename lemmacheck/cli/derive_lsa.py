"""`lemmacheck derive lsa`: the moments of one-layer linear self-attention."""

import argparse

from lemmacheck.cli.options import add_common, print_json
from lemmacheck.theory.errors import InputError


def add_setting(parser: argparse.ArgumentParser, *, required: bool) -> None:
    """The options that describe the prompts. Their values are checked where they are used."""
    default = "" if required else " (default: a symbol)"
    general = "" if required else ". 'd' gives the formulas for every length"
    parser.add_argument(
        "--d", required=required, help=f"the input's length; a chain has d + 1{general}"
    )
    parser.add_argument("--n", required=required, help=f"chains in the context{default}")
    parser.add_argument("--p", required=required, help=f"the chance of starting at 1{default}")
    parser.add_argument(
        "--prior",
        default="uniform(0,1)",
        help="of p01 and p11: uniform(low,high) or beta(a,b) (default: %(default)s)",
    )


def configure(parser: argparse.ArgumentParser) -> None:
    add_setting(parser, required=False)
    parser.add_argument("--solve", action="store_true", help="also X* and the optimal relaxed loss")
    parser.add_argument(
        "--dependent", action="store_true", help="for d = 1: first states that depend on each other"
    )
    parser.add_argument("--c1", help="the sum of E[x_i x_query] (default: a symbol)")
    parser.add_argument("--c2", help="the sum of E[x_i x_j x_query], i != j (default: a symbol)")
    parser.add_argument(
        "--entry",
        metavar="TIMES",
        help="one entry alone: i,j,s,t,u,v for E[x_i x_j G_st G_uv] of H, or j,s,t for "
        "E[y x_j G_st] of b. Names in place of numbers give the closed form",
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--latex", action="store_true", help="print LaTeX")
    form.add_argument("--numpy", action="store_true", help="print a NumPy function")
    add_common(parser)


def run(args: argparse.Namespace) -> int:
    if args.entry is not None:
        return _run_entry(args)
    from lemmacheck.reports.progress import progress_display
    from lemmacheck.theory import derive_lsa

    if args.d is None:
        raise InputError("derive lsa needs --d: the length of the input, or d for every length")
    if args.numpy and args.d == "d":
        raise InputError("--numpy needs a number for d")
    options = ("n", "p", "prior", "dependent", "c1", "c2", "solve")
    with progress_display("deriving"):
        derived = derive_lsa(args.d, **{name: getattr(args, name) for name in options})
        # X* is solved for when it is first shown, which can take longer than all before it.
        chosen = {"latex": derived.to_latex()} if args.latex else {}
        chosen |= {"numpy": derived.to_numpy_source()} if args.numpy else {}
        shown = derived.to_json() | chosen if args.json else chosen or {"text": str(derived)}
    if args.json:
        print_json(shown)
    else:
        print(*shown.values())
    return 0


def _run_entry(args: argparse.Namespace) -> int:
    from lemmacheck.theory import lsa_entry

    for name in ("solve", "dependent", "c1", "c2", "numpy"):
        if getattr(args, name):
            raise InputError(f"--entry cannot be combined with --{name}")
    times = [time.strip() for time in args.entry.split(",")]
    entry = lsa_entry(*times, d=args.d, n=args.n, p=args.p, prior=args.prior)
    if args.json:
        print_json(entry.to_json() | ({"latex": entry.to_latex()} if args.latex else {}))
    else:
        print(entry.to_latex() if args.latex else entry)
    return 0
