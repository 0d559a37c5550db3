"""What the links around an alarm say of it. A slip that is carried on raises one alarm."""

from collections.abc import Mapping, Sequence

from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.steps.lines import Line

NEAR = 3  # links
CONFIRMED = 0.1


def settle_alarms(lines: Sequence[Line], results: Mapping[int, Result]) -> None:
    """Where one edit mends two links in a row, keep the first alarm and rank it higher."""
    last: tuple[Line, Result] | None = None
    for line in lines:
        result = results.get(line.number)
        if result is None or not result.suspect:
            continue
        if last is None or result.verdict != "skipped" or not _repeats(line, result, *last):
            last = line, result
            continue
        first = last[1]
        assert first.suspect is not None
        first.suspect = first.suspect | {"score": min(0.99, first.suspect["score"] + CONFIRMED)}
        result.suspect, result.cause = None, "facts"
        result.reason = f"it repeats the slip at {first.location}"
        last = line, first


def _repeats(line: Line, result: Result, before: Line, first: Result) -> bool:
    edits = [(one.suspect or {}).get("edit") for one in (result, first)]
    if not (edits[0] and edits[1]) or line.within != before.within:
        return False
    same = all(edits[0][key] == edits[1][key] for key in ("kind", "old", "new"))
    return same and edits[0]["side"] != "relation" and line.number - before.number <= NEAR
