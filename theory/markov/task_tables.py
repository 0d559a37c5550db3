"""A CSV of tasks, cut into its header and its rows of cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice

from lemmacheck.theory.errors import InputError

NUMBER = re.compile(r"[+-]?[.,]?\d[\d.,/eE+ %-]*")
_DELIMITERS = ",;\t| "
_TITLE_LINES = 50
_SPREADSHEET_FAULT = re.compile(r"#(N/A|[A-Z/0]+[!?]|##+)")
_SCALAR = re.compile(
    r"(?:(?:np\.\w+|(?:\w+\.)?(?:tensor|array|decimal))\(|\[)[\[']*([^\[\]'()]+?)[\]']*"
    r"(?:,\s*\w+=.*|\))?",
    re.IGNORECASE,
)

Row = tuple[int, list[str]]


def task_rows(text: str) -> tuple[list[str], int, Iterator[Row]]:
    """The header, its line, and the rows under it, without those that are surely comments."""
    delimiter, above, header = _header(text)
    rows = (row for row in _rows(text, delimiter) if row[0] > above and any(row[1]))
    first = list(islice(rows, _TITLE_LINES))
    plain = [cells for _, cells in first if not may_be_comment(cells)]
    names = {cells[0] for cells in plain if _is_named(cells, header)}
    if delimiter != "," and 0 < len(names) == len(plain):
        header = ["", *header]
    return header, above, (row for row in chain(first, rows) if not _is_comment(header, row[1]))


def may_be_comment(cells: list[str]) -> bool:
    """Whether a row starts with `#`, which may also begin a label such as `#1` or `#1f77b4`."""
    return cells[0].startswith("#") and not (
        _SPREADSHEET_FAULT.fullmatch(cells[0]) and (any(cells[1:]) or cells[0].strip("#"))
    )


def unwrap_scalar(cell: str) -> str:
    """The number in `tensor(0.9)`, `np.float64(0.9)` or `[0.9]`. Any other cell as it is."""
    scalar = _SCALAR.fullmatch(cell)
    return scalar[1] if scalar else cell


def _is_comment(header: list[str], cells: list[str]) -> bool:
    """A comment that cannot be a task with a label."""
    if not may_be_comment(cells) or re.fullmatch(r"#\d+", cells[0]):
        return False
    has_label = header[0] not in ("p", "q", "prior") and re.match(r"#[^\s#]", cells[0])
    is_full = len(cells) >= _width(header) and _count_numbers(cells[1:]) > 0
    return not (has_label and is_full)


def _is_named(cells: list[str], header: list[str]) -> bool:
    """Whether a row starts with a number or a name that the header leaves no room for."""
    is_name = cells[0].isdigit() or not NUMBER.fullmatch(cells[0])
    return is_name and _width(cells) == _width(header) + 1


def _width(cells: list[str]) -> int:
    return max(place for place, cell in enumerate(cells, 1) if cell)


def _header(text: str) -> tuple[str, int, list[str]]:
    """Of the lines above the first task that name p and q, the one most like a header."""
    found, faults = [], []
    for delimiter in _DELIMITERS:
        try:
            for line, cells in islice(_rows(text, delimiter), _TITLE_LINES):
                names = [cell.lstrip("# ").lower() for cell in cells]
                if delimiter == " " and names[:1] == [""] and cells[0]:  # the comment's mark
                    del names[0]
                if {"p", "q"} <= set(names):
                    found.append((delimiter, line, names, cells[0].startswith("#")))
        except InputError as fault:  # perhaps only because this is the wrong delimiter
            faults.append(str(fault))
    if not found:
        expected = "expected JSON, or a CSV whose header names the columns p and q"
        raise InputError("; ".join([expected, *faults[:1]]))
    end, task = _first_task(text, min(line for _, line, _, _ in found))

    def rank(candidate: tuple[str, int, list[str], bool]) -> tuple[int, ...]:
        delimiter, line, names, is_comment = candidate
        likeness = (delimiter not in task, is_comment, _DELIMITERS.index(delimiter), len(names))
        return (line >= end, *likeness, -line if is_comment else line)

    return min(found, key=rank)[:3]


def _first_task(text: str, above: int) -> tuple[int, str]:
    """The first line below `above` that holds two numbers and is no comment, and its number."""
    lines = text.split("\n", 2 * _TITLE_LINES)[above : 2 * _TITLE_LINES]
    for number, line in enumerate(lines, above + 1):
        if not line.startswith("# ") and _count_numbers(re.split(r"[\s,;|]+", line)) > 1:
            return number, line
    return len(text), ""


def _count_numbers(cells: list[str]) -> int:
    return sum(1 for cell in cells if NUMBER.fullmatch(unwrap_scalar(cell.strip('" '))))


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    """Each row and its first line. A quoted cell may go on over lines, unless in a comment."""
    lines, number = io.StringIO(text), 1
    for line in lines:
        source = [line.rstrip("\n")] if line.lstrip().startswith("#") else chain([line], lines)
        reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
        try:
            cells = next(reader)
        except csv.Error:
            raise InputError(f"line {number} has a quote left open, or too long a cell") from None
        for cell in cells if reader.line_num > 1 else ():
            parts = cell.replace("\n", delimiter).split(delimiter)
            if "\n" in cell and delimiter in cell and _count_numbers(parts) > 1:
                raise InputError(f"line {number} opens a quote that takes in the rows below it")
        yield number, [cell.strip() for cell in cells]
        number += reader.line_num
