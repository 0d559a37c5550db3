"""`lemmacheck check` against four general-purpose peers, and how fast the command starts."""

import json
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import BASELINES, CORPUS, LEMMACHECK, Row, run, seconds

EASY = ["check", "(a + b)^2 <= 2*(a^2 + b^2)"]
VERDICTS = {True: "proved", False: "refuted"}


def corpus_rows(corpus=CORPUS):
    """The peers' times are CPU time after their imports; ours are wall time, imports included."""
    cases = [json.loads(line) for line in corpus.read_text().splitlines()]
    right = {case["id"]: VERDICTS[case["truth"]] for case in cases}
    with tempfile.TemporaryDirectory() as folder:
        total, ours = _ours(cases, Path(folder))
        peers = _peers(corpus, Path(folder))
    fastest = {}
    for name, answers in peers.items():
        if times := [a["seconds"] for a in answers.values() if a["verdict"] == right[name]]:
            fastest[name] = min(times)
    decided = sum(ours[name]["verdict"] == verdict for name, verdict in right.items())
    peers_total = sum(a["seconds"] for answers in peers.values() for a in answers.values())
    return [
        Row(
            f"`check` on {len(cases)} claims, one worker",
            "SymPy, z3, cvc5 and Hypothesis",
            total,
            peers_total,
            f"{decided} right, the peers together {len(fastest)}",
        ),
        Row(
            "the median claim, of those that a peer gets right",
            "the fastest right peer",
            statistics.median(ours[name]["seconds"] for name in fastest),
            statistics.median(fastest.values()),
        ),
    ]


def _ours(cases, folder):
    path, output = folder / "claims.jsonl", []
    keys = ("id", "claim", "vars", "assume")
    path.write_text("\n".join(json.dumps({key: case[key] for key in keys}) for case in cases))
    command = [*LEMMACHECK, "check", path, "--json", "--no-cache", "--jobs", "1"]
    total = seconds(lambda: output.append(run(*command, allowed=(0, 1))))
    return total, {result["id"]: result for result in json.loads(output[0])["results"]}


def _peers(corpus, folder):
    """They fork, so their libraries must not have started threads."""
    script, out = BASELINES / "run_peers.py", folder / "peers.json"
    run("env", "OPENBLAS_NUM_THREADS=1", sys.executable, script, corpus, out)
    return json.loads(out.read_text())


def easy_claim_rows():
    return [_beside_an_import("one easy claim, the whole command", *EASY)]


def help_rows():
    return [_beside_an_import("`lemmacheck --help`", "--help")]


def _beside_an_import(work, *arguments):
    """The least of seven times. The two commands take turns, so that both meet the same load."""
    commands = ([*LEMMACHECK, *arguments], [sys.executable, "-c", "import sympy"])
    times = [[seconds(partial(run, *command)) for command in commands] for _ in range(7)]
    return Row(work, '`python -c "import sympy"`', *map(min, zip(*times, strict=True)))
