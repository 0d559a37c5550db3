"""`derive lsa`, as a whole command, against expanding and integrating each entry in SymPy."""

import sys

import harness

BASELINE = "naive_sympy.py"


def derive(d):
    return [*harness.LEMMACHECK, "derive", "lsa", "--d", str(d), "--json"]


def row(d, baseline_d, remark=""):
    ours = harness.seconds(lambda: harness.run(*derive(d)), repeats=3)
    script = harness.BASELINES / BASELINE
    theirs = harness.seconds(lambda: harness.run(sys.executable, script, baseline_d))
    work = f"`derive lsa --d {d}`, symbolic in n and p"
    return harness.Row(work, f"{BASELINE} at d = {baseline_d}", ours, theirs, remark)


def small_rows():
    return [row(3, 3)]


def large_rows():
    _, megabytes = harness.usage(*derive(8))
    return [row(8, 2, f"{megabytes:.0f} MB at its peak")]
