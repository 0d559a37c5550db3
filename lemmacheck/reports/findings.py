"""An audit's findings: each cause once, with the results in which it shows."""

import re
from collections import defaultdict
from typing import Literal, NamedTuple

from lemmacheck.proofs_checks.results.report import FAULTS, is_wrong
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.results.wording import (
    point_text,
    side_names,
    verdict_note,
    verdict_text,
    witness_text,
)
from lemmacheck.reports.outline import Outline

Group = Literal["surprise", "main", "minor", "scan"]
HEADINGS: dict[Group, str] = {
    "surprise": "Not as recorded",
    "main": "Findings",
    "minor": "Smaller gaps",
    "scan": "Probably faults of the scan, and not of the paper",
}
_FRACTION = re.compile(r"^(-?\d{1,100})/([1-9]\d{0,100})$", re.ASCII)


class Finding(NamedTuple):
    text: str
    lead: Result  # the result that shows it best
    others: list[Result]
    group: Group


def findings(outline: Outline) -> list[Finding]:
    """Surprises first, and then by weight. True statements follow the faults of their group."""
    explained: dict[str, list[Result]] = defaultdict(list)
    for result in outline.report:
        lead = outline.by_id.get((result.headline or {}).get("lead", ""))
        if lead and _as_recorded(lead) and _as_recorded(result):
            explained[lead.id].append(result)
    told = {result.id for results in explained.values() for result in results}
    found = [
        Finding(_own_words(r), r, [], _group(r)) for r in outline.findings() if r.id not in told
    ]
    for name, results in explained.items():
        lead = outline.by_id[name]
        others = [result for result in results if result is not lead]
        found.append(Finding((lead.headline or {}).get("text", ""), lead, others, _group(lead)))
    return sorted(found, key=_rank)


def evidence(result: Result) -> str:
    """Such as `refuted at n = 3: 9 against 8`."""
    note, witness = verdict_note(result, surprises_only=True), witness_text(result)
    text = verdict_text(result) + (
        f" at {witness}" if witness and result.verdict != "failed" else ""
    )
    if result.verdict != "failed" and (both := sides(result)):
        (name, left), (other, right) = both
        if left == right:
            text += f": both sides are {left}"
        elif name == "left":
            text += f": {left} against {right}"
        else:
            text += f": {name} {left}, {other} {right}"
    elif result.verdict in ("failed", "skipped") and (why := result.reason or result.coverage):
        text += f": {why}"
    return f"{text} ({note})" if note and not result.ours else text


def sides(result: Result) -> list[tuple[str, str]]:
    """Each side's name and value, in decimals where fractions would be hard to compare."""
    if not result.values or result.values.keys() != {"left", "right"}:
        return []
    exact = [
        point_text({"": result.values[side]}).removeprefix(" = ") for side in ("left", "right")
    ]
    rounded = [_FRACTION.sub(lambda m: f"{int(m[1]) / int(m[2]):.8g}", text) for text in exact]
    is_hard = any(re.search(r"\.|/\d{3}", text) for text in exact) and len({*rounded}) == 2
    return list(zip(side_names(result), rounded if is_hard else exact, strict=True))


def _as_recorded(result: Result) -> bool:
    """A sentence of the audit's author stands only while the check bears it out."""
    return not is_wrong(result) and result.verdict != "skipped"


def _own_words(result: Result) -> str:
    if is_wrong(result) and result.expect or not result.correction:
        return result.title or result.statement
    said = result.printed or result.title or result.statement
    return f"{'Printed: ' if result.printed else ''}{said.rstrip('.')}. Repair: {result.correction}"


def _group(result: Result) -> Group:
    if is_wrong(result) and (result.expect or result.error):
        return "surprise"
    if result.origin == "transcription":
        return "scan"
    return "minor" if result.weight == 1 else "main"


def _rank(finding: Finding) -> tuple[int, bool, bool, int]:
    lead = finding.lead
    group = list(HEADINGS).index(finding.group)
    return group, not is_wrong(lead), lead.verdict not in FAULTS, -(lead.weight or 2)
