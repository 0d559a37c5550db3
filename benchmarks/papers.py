"""How far `check` gets on whole papers, and how long it takes: afresh, and after one edit."""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from harness import LEMMACHECK, ROOT, Row, compile_source, run, seconds

RELATION = re.compile(rb"(=|\\[lg]eq?\b)(?!\s*&)")


def measure(main):
    """The counts of links, and the seconds of each run, in a copy of the main file's folder."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(
            shutil.copytree(main.parent, f"{scratch}/paper", copy_function=shutil.copyfile)
        )
        os.environ["LEMMACHECK_CACHE_DIR"] = f"{scratch}/cache"
        reports = []

        def check():
            output = run(*LEMMACHECK, "check", folder / main.name, "--json", allowed=(0, 1))
            reports.append(json.loads(output))

        count = Counter(first=seconds(check)) + Counter(reports[0]["links"])
        if edit_one_link(folder, reports[0]):
            count["second"] = seconds(check)
    return count


def edit_one_link(folder, report):
    """Adds a 0 to the right side of a claim in the middle of the paper."""
    links = [link for result in report["results"] for link in result.get("links", [])]
    places = [link["location"].rpartition(":") for link in links if link["role"] == "claim"]
    for file, _, number in places[len(places) // 2 :]:
        lines = (folder / file).read_bytes().split(b"\n")
        lines[int(number) - 1], found = RELATION.subn(rb"\1 0 + ", lines[int(number) - 1], count=1)
        if found:
            return (folder / file).write_bytes(b"\n".join(lines))
    return False


def rows():
    count = measure(ROOT / "examples" / "paper" / "paper.tex")
    work = "`check examples/paper` again, after one edit"
    return [Row(work, "its first run", count["second"], count["first"])]


def line(name, count):
    cells = [count[key] for key in ("claims", "read", "proved", "alarms")]
    cells += [f"{count[key]:.1f} s" for key in ("first", "second")]
    return "| " + " | ".join(map(str, [name, *cells])) + " |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mains", nargs="+", type=Path, metavar="MAIN.tex")
    compile_source()
    total = Counter()
    print("| paper | claims | read | proved | alarms | time | after one edit |")
    print("|---|---|---|---|---|---|---|")
    for main in parser.parse_args().mains:
        total += (count := measure(main))
        print(line(main, count), flush=True)
    unit = seconds(lambda: run(sys.executable, "-c", "import sympy"), repeats=5)
    print(
        line("all", total), f"\nThat is {total['first'] / unit:.0f} times `import sympy`.", sep="\n"
    )
