"""`lemmacheck train`: train one model from a TOML config."""

import argparse
from pathlib import Path

from lemmacheck.cli.options import add_common, positive_seconds, print_json


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", help="such as cpu or cuda:1 (default: a GPU if there is one)")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("config", metavar="CONFIG", help="a TOML file")
    parser.add_argument(
        "--out", required=True, metavar="DIR", help="the run's folder; a run in it is resumed"
    )
    parser.add_argument(
        "--save-every",
        type=positive_seconds,
        default=30.0,
        metavar="SECONDS",
        help="how often an unfinished run saves its state (default: 30)",
    )
    add_device(parser)
    add_common(parser)
    parser.set_defaults(seed=None)  # the config's


def run(args: argparse.Namespace) -> int:
    from lemmacheck.models.checkpoint import FINISHED
    from lemmacheck.models.training import train
    from lemmacheck.reports.progress import progress_display

    with progress_display("training") as progress:
        checkpoint = train(
            args.config,
            args.out,
            seed=args.seed,
            device=args.device,
            save_every=args.save_every,
            progress=progress,
        )
    file, steps = str(Path(args.out) / FINISHED), checkpoint.step
    loss = float(checkpoint.history["loss"][-1].min()) if steps else None
    if args.json:
        config = checkpoint.config.tables()
        print_json({"checkpoint": file, "steps": steps, "loss": loss, "config": config})
    else:
        outcome = "untrained" if loss is None else f"{steps:,} steps, last training loss {loss:.4f}"
        print(f"{file}: {outcome}")
    return 0
