"""`verify` against the `check` that made its report."""

import json
import tempfile
from pathlib import Path

from harness import CORPUS, LEMMACHECK, Row, run, seconds


def rows():
    """A claim that `check` leaves undecided would use its whole time limit, so it is left out."""
    keys = ("id", "claim", "vars", "assume")
    cases = [
        {key: json.loads(line)[key] for key in keys} for line in CORPUS.read_text().splitlines()
    ]
    with tempfile.TemporaryDirectory() as folder:
        claims, report = Path(folder, "claims.jsonl"), Path(folder, "report.json")

        def check(chosen):
            claims.write_text("\n".join(map(json.dumps, chosen)))
            options = ["--json", "--no-cache", "--jobs", "1"]
            report.write_text(run(*LEMMACHECK, "check", claims, *options, allowed=(0, 1)))

        check(cases)
        results = zip(cases, json.loads(report.read_text())["results"], strict=True)
        decided = [
            case for case, result in results if result["verdict"] not in ("tested", "skipped")
        ]
        checking = seconds(lambda: check(decided))
        verifying = seconds(lambda: run(*LEMMACHECK, "verify", report))
    return [
        Row(f"`verify` on {len(decided)} decided claims", "`check` on them", verifying, checking)
    ]
