"""The table of docs/reference/benchmarks.md, or the rows that are named. `make bench` runs this."""

import argparse
import importlib

import harness

# Each is a module here and its function that returns rows. Only the chosen ones are imported.
BENCHMARKS = {
    "claims": ("check", "corpus_rows"),
    "easy-claim": ("check", "easy_claim_rows"),
    "help": ("check", "help_rows"),
    "functions": ("functions", "rows"),
    "verify": ("verify", "rows"),
    "derive-3": ("derive", "small_rows"),
    "derive-8": ("derive", "large_rows"),
    "posterior": ("posterior", "rows"),
    "classes": ("classes", "rows"),
    "lsa-training": ("lsa_training", "rows"),
    "paper": ("papers", "rows"),
    "audit": ("audit", "rows"),
}


def measure(names):
    for module, function in map(BENCHMARKS.get, names):
        yield from getattr(importlib.import_module(module), function)()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(BENCHMARKS))
    chosen = parser.parse_args().rows
    if unknown := set(chosen) - set(BENCHMARKS):
        parser.error(f"unknown row {min(unknown)}; the rows are {', '.join(BENCHMARKS)}")
    harness.compile_source()
    harness.print_table(measure(chosen or BENCHMARKS))
