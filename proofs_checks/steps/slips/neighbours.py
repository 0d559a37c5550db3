"""What the rows around a link say of it. A slip that is carried on raises one alarm."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from lemmacheck.proofs_checks.results.report import is_alarm
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.proofs_checks.steps.lines import Line
from lemmacheck.proofs_checks.steps.slips import reasons
from lemmacheck.proofs_checks.steps.slips.copies import CONTEXT, flickers, is_copy, small_change
from lemmacheck.proofs_checks.steps.slips.ranking import (
    CONFIRMED,
    FLICKER,
    HIGHEST,
    RESTATED,
    UNPAIRED,
)
from lemmacheck.theory.language.tree import Expr, Relation, size

NEAR = 3  # links


@dataclass(frozen=True)
class _Row:
    link: Relation
    head: Expr  # the first side of its chain
    bounded: bool  # its chain has an inequality, up to here
    line: Line
    result: Result


def settle_alarms(lines: Sequence[Line], results: Mapping[int, Result]) -> None:
    """Raise the alarms that take several rows to see, and merge those that have one cause."""
    answered = [
        (line, results[line.number])
        for line in lines
        if line.number in results and not line.display.annotations
    ]
    for line, result in answered:
        if result.cause == "unread" and not line.link.doubt:
            _check_brackets(line, result)
    for rows in _runs(answered):
        for place in range(1, len(rows) - 1):
            _check_copy(rows[place - 1], rows[place], rows[place + 1 :])
        for before, row in pairwise(rows):
            _check_restated(before, row)
    _merge(answered)


def _check_brackets(line: Line, result: Result) -> None:
    """Square brackets count as round ones, for the sake of half-open intervals."""
    for name, side in (("left", line.link.left), ("right", line.link.right)):
        text = side.text
        round_, square = (text.count(a) - text.count(b) for a, b in ("()", "[]"))
        if round_ and round_ + square and not (name == "left" and line.link.chained):
            result.suspect = {"reason": reasons.unpaired(name, round_), "score": UNPAIRED}


def _runs(answered: list[tuple[Line, Result]]) -> Iterator[list[_Row]]:
    """Links that were read, one after the other in one proof."""
    rows: list[_Row] = []
    for line, result in answered:
        if rows and (line.step is None or line.within != rows[-1].line.within):
            yield rows
            rows = []
        if line.step:
            link = line.step.goals[0].relation
            last = rows[-1] if rows and line.link.chained else None
            head, bounded = (last.head, last.bounded) if last else (link.left, False)
            rows.append(_Row(link, head, bounded or link.op != "==", line, result))
    yield rows


def _check_restated(before: _Row, row: _Row) -> None:
    """A display that has only bounded a side cannot go on to equate it with much the same bound."""
    result, link = row.result, row.link
    open_ = result.verdict == "skipped" and result.role == "claim" and not result.suspect
    again = row.line.display is before.line.display and not row.line.link.chained
    equated = before.bounded and link.op == "==" and link.left == before.head
    if open_ and again and equated and is_copy(before.link.right, link.right):
        result.suspect = {"reason": reasons.ONLY_BOUNDED, "score": RESTATED}


def _check_copy(before: _Row, row: _Row, later: list[_Row]) -> None:
    """A change that the next row takes back was not meant, unless both steps follow."""
    results = (row.result, later[0].result)
    if any(map(is_alarm, results)) or all(one.verdict == "proved" for one in results):
        return
    assert row.line.step is not None
    for side, old, new in _taken_back(before, row, later):
        reason = reasons.taken_back(side, old, new, row.line.step.goals[0].sorts)
        blamed = row.result if row.result.verdict != "proved" else later[0].result
        if blamed is not row.result:
            reason = reasons.after_flicker(old, new, row.line.step.goals[0].sorts)
        if blamed.role == "claim" and (side == "right" or blamed is row.result):
            blamed.suspect = {"reason": reason, "score": FLICKER}
        return


def _taken_back(before: _Row, row: _Row, later: list[_Row]) -> Iterator[tuple[str, Expr, Expr]]:
    link, after = row.link, later[0].link.right
    restated = not row.line.link.chained and is_copy(before.link.right, link.right)
    earlier = before.link.right if restated else link.left
    if is_copy(earlier, link.right) and is_copy(link.right, after):
        yield from (("right", old, new) for old, new in flickers(earlier, link.right, after))
    following = next((one for one in later if not one.line.link.chained), None)
    framed = restated and following is not None and following.head == before.head
    if framed and size(link.left) >= CONTEXT and small_change(before.head, link.left):
        yield "left", before.head, link.left


def _merge(answered: list[tuple[Line, Result]]) -> None:
    """Where one slip breaks two links in a row, keep the first alarm and rank it higher."""
    last: tuple[Line, Result] | None = None
    for line, result in answered:
        if not result.suspect:
            continue
        if last is None or result.verdict != "skipped" or not _repeats(line, result, *last):
            last = line, result
            continue
        first = last[1]
        assert first.suspect is not None
        score = round(min(HIGHEST, first.suspect["score"] + CONFIRMED), 2)
        first.suspect = first.suspect | {"score": score}
        result.suspect = None
        result.reason = f"it carries on the slip at {first.location}"
        last = line, first


def _repeats(line: Line, result: Result, before: Line, first: Result) -> bool:
    assert result.suspect is not None and first.suspect is not None
    if line.within != before.within or line.number - before.number > NEAR:
        return False
    own, other = result.suspect.get("edit"), first.suspect.get("edit")
    next_row = line.link.chained and line.number == before.number + 1
    if next_row and other and other["side"] == "right":
        return True  # it starts from the side that is wrong
    if not (own and other):
        return bool(result.suspect["reason"] == first.suspect["reason"])
    return own["side"] != "relation" and all(own[key] == other[key] for key in ("old", "new"))
