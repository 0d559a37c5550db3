"""States that a table numbers: a column beside row numbers, or a row under numbered headings.

Numbers are told from states by a heading, or because they count past the last state.
"""

import re
from itertools import islice

from lemmacheck.theory.errors import InputError

_ROW = r'[ \t]*+"?(\d{1,9})"?(?:[ \t]*+[,;]|[ \t])[ \t]*+([^\s,;]++)[ \t]*+$'
_NUMBERED_ROW = re.compile(_ROW, re.MULTILINE)
_UNNAMED = re.compile(r'(?:"")?[,;\t]')
_ONE_HEADING = re.compile(rf"{_UNNAMED.pattern}[^\n,;]{{1,1000}}\n+(?={_ROW})", re.MULTILINE)
_NUMBERED_HEADING = re.compile(r'"?([^\W\d]{0,40})(\d{1,9})"?')
_CELL = re.compile(r"[^\s,;]+")
_LINE = re.compile(r".+")


def numbered_states(text: str, start: int, states: int) -> str | None:
    """The states, as a row, of a numbered table that begins at `start`. None for other text."""
    if heading := _ONE_HEADING.match(text, start):
        return _column(text, heading.end())
    if _counts_past(states, text, start):
        return _column(text, start)
    return _row(text, start, states)


def _counts_past(states: int, text: str, start: int) -> bool:
    if not (first := _NUMBERED_ROW.match(text, start)):
        return False
    lines = islice(_LINE.finditer(text, start), states + 1)
    numbers = [row and int(row[1]) for row in (_NUMBERED_ROW.match(line[0]) for line in lines)]
    return numbers == list(range(int(first[1]), int(first[1]) + states + 1))


def _column(text: str, start: int) -> str:
    cells: list[str] = []
    first = None
    for line in _LINE.finditer(text, start):
        row = _NUMBERED_ROW.match(line[0])
        if row and first is None:
            first = int(row[1])
        expected = (first or 0) + len(cells)
        if row and int(row[1]) == expected and row[2].strip("\"'"):
            cells.append(row[2])
        elif _CELL.search(line[0]):
            raise InputError(
                f"line {_line_of(text, line.start())} should hold the row number {expected} and "
                f"one state, not {line[0]!r:.30}"
            )
    return ",".join(cells) + ","


def _row(text: str, start: int, states: int) -> str | None:
    end = text.find("\n", start)
    if end < 0 or not (count := _count_headings(text, start, end, states)):
        return None
    row, _, rest = text[end:].strip("\n").partition("\n")
    if _UNNAMED.match(text, start):
        row = re.sub(r"^[^,;\t]*[,;\t]", "", row)
    cells = [cell for cell in _CELL.findall(row) if cell.strip("\"'")]
    line = _line_of(text, start)
    if _CELL.search(rest):
        raise InputError(f"line {line} heads a table of several rows; give one sequence at a time")
    if len(cells) != count:
        raise InputError(f"line {line} has {count:,} headings, but {len(cells):,} states follow")
    return row


def _count_headings(text: str, start: int, end: int, states: int) -> int:
    """How many headings count upwards, as `t1,t2,t3` or `0,1,2` do. 0 for any other line."""
    unnamed = _UNNAMED.match(text, start)
    stem, first, count = "", 0, 0
    for cell in _CELL.finditer(text, unnamed.end() if unnamed else start, end):
        if not (heading := _NUMBERED_HEADING.fullmatch(cell[0])):
            return 0
        if not count:
            stem, first = heading[1], int(heading[2])
        if (heading[1], int(heading[2])) != (stem, first + count):
            return 0
        count += 1
    is_last = not _CELL.search(text, end)
    return count if count > (1 if stem else states) and not is_last else 0


def _line_of(text: str, place: int) -> int:
    return 1 + text.count("\n", 0, place)
