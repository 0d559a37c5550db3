"""What the benchmarks share: a row of the table, timers, and the command line."""

import argparse
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LEMMACHECK = [str(Path(sys.executable).with_name("lemmacheck"))]


@dataclass
class Row:
    """`theirs / ours` should be at least `target`. Without `theirs` the row was skipped."""

    work: str
    against: str
    ours: float
    theirs: float | None
    target: float
    remark: str = ""

    def __str__(self):
        if self.theirs is None:
            theirs, ratio, met = "skipped", "", ""
        else:
            theirs, ratio = f"{self.theirs:.3g} s", f"{self.theirs / self.ours:.3g}"
            met = "yes" if self.theirs / self.ours >= self.target else "NO"
        work = f"{self.work} ({self.remark})" if self.remark else self.work
        cells = [work, self.against, f"{self.ours:.3g} s", theirs, ratio, f"{self.target:g}", met]
        return "| " + " | ".join(cells) + " |"


def seconds(function, *, repeats=1):
    """The least wall time of a call."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def run(*command, allowed=(0,)):
    """A command's output. Any other exit status stops the benchmark."""
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True)
    if done.returncode not in allowed:
        sys.exit(f"{command} exited with {done.returncode}: {done.stderr[-500:]}")
    return done.stdout


def main(*benchmarks):
    """Print the rows of each benchmark as a Markdown table."""
    parser = argparse.ArgumentParser()
    parser.add_argument(
        "--baselines",
        type=Path,
        default=ROOT.parent / "shared" / "baselines",
        help="the folder of baseline scripts; rows that need one are skipped without it",
    )
    baselines = parser.parse_args().baselines
    print("| work | against | ours | theirs | theirs / ours | target | met |")
    print("|---|---|---|---|---|---|---|")
    for rows in benchmarks:
        for row in rows(baselines if baselines.is_dir() else None):
            print(row, flush=True)
