"""What the benchmarks share: a row of the table, timers, and the command line."""

import compileall
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BASELINES = ROOT / "benchmarks" / "baselines"
CORPUS = ROOT / "tests" / "data" / "appendix.jsonl"
LEMMACHECK = [str(Path(sys.executable).with_name("lemmacheck"))]


@dataclass
class Row:
    """Two times in seconds, taken in the same run. Without `theirs` the row was skipped."""

    work: str
    against: str
    ours: float
    theirs: float | None
    remark: str = ""

    def __str__(self):
        if self.theirs is None:
            theirs, ratio = "skipped", ""
        else:
            theirs, ratio = f"{self.theirs:.3g} s", f"{self.theirs / self.ours:.3g}"
        work = f"{self.work} ({self.remark})" if self.remark else self.work
        cells = [work, self.against, f"{self.ours:.3g} s", theirs, ratio]
        return "| " + " | ".join(cells) + " |"


def seconds(function, *, repeats=1):
    """The least wall time of a call."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def compile_source():
    """As pip does for the libraries that we are timed against, even where Python writes none."""
    for folder in ("lemmacheck", "theory", "numerics", "models", "proofs_checks"):
        compileall.compile_dir(ROOT / folder, quiet=1)


def run(*command, allowed=(0,)):
    """A command's output. Any other exit status stops the benchmark."""
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True)
    if done.returncode not in allowed:
        sys.exit(f"{command} exited with {done.returncode}: {done.stderr[-500:]}")
    return done.stdout


def usage(*command):
    """CPU seconds of a command and its workers, and the peak megabytes of the largest of them."""
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command} exited with {process.returncode}")
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return used.ru_utime + used.ru_stime, megabytes


def print_table(rows):
    """Markdown, a row as soon as it is measured."""
    print("| work | against | ours | theirs | theirs / ours |")
    print("|---|---|---|---|---|")
    for row in rows:
        print(row, flush=True)
