"""`lemmacheck check` against four general-purpose peers, and how fast the command starts."""

import json
import statistics
import sys
import tempfile
from pathlib import Path

import harness
from harness import LEMMACHECK, ROOT, Row, run, seconds

CORPUS = ROOT / "tests" / "data" / "appendix.jsonl"
EASY = ["check", "(a + b)^2 <= 2*(a^2 + b^2)"]
VERDICTS = {True: "proved", False: "refuted"}


def rows(baselines):
    return corpus_rows(CORPUS, baselines) + start_up_rows()


def corpus_rows(corpus, baselines):
    """The peers' times are CPU time after their imports; ours are wall time, imports included."""
    cases = [json.loads(line) for line in corpus.read_text().splitlines()]
    right = {case["id"]: VERDICTS[case["truth"]] for case in cases}
    with tempfile.TemporaryDirectory() as folder:
        total, ours = _ours(cases, Path(folder))
        peers = _peers(corpus, baselines, Path(folder)) if baselines else {}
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
            peers_total or None,
            5,
            f"{decided} right" + (f", the peers together {len(fastest)}" if peers else ""),
        ),
        Row(
            "the median claim, of those that a peer gets right",
            "the fastest right peer",
            statistics.median(ours[name]["seconds"] for name in fastest or ours),
            statistics.median(fastest.values()) if fastest else None,
            0.5,
        ),
    ]


def _ours(cases, folder):
    path, output = folder / "claims.jsonl", []
    keys = ("id", "claim", "vars", "assume")
    path.write_text("\n".join(json.dumps({key: case[key] for key in keys}) for case in cases))
    command = [*LEMMACHECK, "check", path, "--json", "--no-cache", "--jobs", "1"]
    total = seconds(lambda: output.append(run(*command, allowed=(0, 1))))
    return total, {result["id"]: result for result in json.loads(output[0])["results"]}


def _peers(corpus, baselines, folder):
    run(sys.executable, baselines / "run_peers.py", corpus, folder / "peers.json")
    return json.loads((folder / "peers.json").read_text())["results"]


def start_up_rows():
    def best(*command):
        return seconds(lambda: run(*command), repeats=7)

    against, sympy = '`python -c "import sympy"`', best(sys.executable, "-c", "import sympy")
    return [
        Row("one easy claim, the whole command", against, best(*LEMMACHECK, *EASY), sympy, 0.5),
        Row("`lemmacheck --help`", against, best(*LEMMACHECK, "--help"), sympy, 2),
    ]


if __name__ == "__main__":
    harness.main(rows)
