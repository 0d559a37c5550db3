"""CPU time and peak memory on large generated inputs, and on a tenth of each. Linux only."""

import json
import os
import random
import resource
import tempfile
from pathlib import Path

from harness import LEMMACHECK, usage

MEMORY_BYTES = 2 * 2**30
PROSE = "These words fill the page, and say nothing of any formula. " * 37


def cost(*arguments):
    seconds, megabytes = usage(*LEMMACHECK, *arguments)
    return f"{seconds:.3g} s, {megabytes:.0f} MB"


def claims(folder, count, first=0):
    path = folder / "claims.jsonl"
    constants = [first, *range(1, count)]
    cases = ({"claim": f"x^2 + {k + 2} >= 2*x", "vars": {"x": "real"}} for k in constants)
    path.write_text("\n".join(map(json.dumps, cases)))
    return cost("check", path, "--jobs", 1)


def document(folder, count, prose=""):
    path = folder / "paper.tex"
    step = "\\begin{{proof}} {} \\[ (x + {k})^2 = x^2 + {}x + {} . \\] \\end{{proof}}\n\n"
    body = "".join(step.format(prose, 2 * k, k * k, k=k) for k in range(1, count + 1))
    path.write_text(f"\\documentclass{{article}}\\begin{{document}}\n{body}\\end{{document}}")
    return cost("check", path, "--jobs", 1, "--no-cache")


def posterior(folder, count):
    rng = random.Random(0)
    tasks, sequence = folder / "tasks.csv", folder / "sequence.txt"
    pairs = (f"{rng.uniform(0.01, 0.99):.6f},{rng.uniform(0.01, 0.99):.6f}" for _ in range(count))
    tasks.write_text("\n".join(["p,q", *pairs]))
    with sequence.open("w") as file:
        file.writelines("".join(rng.choices("01", k=1000)) for _ in range(count))
    return cost("posterior", tasks, "--sequence-file", sequence)


def costs(tenths):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["LEMMACHECK_CACHE_DIR"] = str(folder / "cache")
        return {
            "10,000 easy claims": claims(folder, 1000 * tenths),
            "the same from the cache, after one edit": claims(folder, 1000 * tenths, first=-1),
            "a 5 MB `.tex` with 2,240 displays": document(folder, 224 * tenths, PROSE),
            "a `.tex` with 10,000 easy steps": document(folder, 1000 * tenths),
            "a posterior for 10,000 tasks and 10^7 tokens": posterior(folder, 1000 * tenths),
        }


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    small, large = costs(1), costs(10)
    print("| input | a tenth of it | all of it |\n|---|---|---|")
    for work in large:
        print(f"| {work} | {small[work]} | {large[work]} |")
