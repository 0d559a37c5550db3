"""Task files: JSON for any chain, or a CSV of two-state tasks."""

import csv
import io
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational, rational_text
from lemmacheck.theory.files import occurs_over, read_text
from lemmacheck.theory.markov.tasks import MAX_ENTRIES, MarkovTasks, check_entries, probability
from lemmacheck.theory.record_syntax import load_json
from lemmacheck.theory.records import check_format, read_record
from lemmacheck.theory.spelling import suggestion

FORMAT = 1
MAX_TASK_BYTES = 50_000_000
_COLUMNS = ("p", "q", "prior")
_LABELS = ("task", "name", "id", "k", "index", "label")
_TITLE_LINES = 50
_NUMBER = re.compile(r"[+-]?[.,]?\d[\d.,/eE+ %-]*")
# Not `#1`, which may be a label, nor a spreadsheet's `#N/A` or `#DIV/0!`.
_COMMENT = re.compile(r"#(?!\d+$|N/A$|[A-Z/0]+[!?]$)")
_ROW = re.compile(r"^[^#\n\d]*\d", re.MULTILINE)

_Rows = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class _TaskKeys:
    """What a JSON task file may say. `MarkovTasks` checks the numbers."""

    tasks: Any
    initial: Any = None
    prior: Any = None
    format: Any = FORMAT
    name: Any = None
    note: Any = None


def read_tasks(path: str | os.PathLike[str]) -> MarkovTasks:
    """Read `{"tasks": [...], "initial": [...], "prior": [...]}`, or columns p, q and prior."""
    text = read_text(path, MAX_TASK_BYTES)
    try:
        if not text.strip():
            raise InputError("the file is empty")
        is_json = re.match(r"\s*(\{|\[\s*[\[\]])", text) or str(path).lower().endswith(".json")
        return tasks_from_data(_json(text)) if is_json else _from_csv(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def tasks_from_data(data: Any) -> MarkovTasks:
    """Tasks from what a JSON task file holds, or from the list of matrices alone."""
    if not isinstance(data, Mapping):
        return MarkovTasks(data)
    check_format(data, FORMAT)
    given = read_record(_TaskKeys, data)
    return MarkovTasks(given.tasks, initial=given.initial, prior=given.prior)


def _json(text: str) -> Any:
    """JSON whose numbers keep every digit that was written."""
    check_entries(max(text.count(","), text.count("[")) * 3 // 4)  # a prior may add a quarter
    return load_json(text, parse_float=Decimal, parse_int=Decimal)


def _from_csv(text: str) -> MarkovTasks:
    header, above, rows = _table(text)
    start = sum(len(line) + 1 for line in text.split("\n", above)[:above])
    if occurs_over(MAX_ENTRIES // 4, _ROW, text, start):
        check_entries(MAX_ENTRIES + 1)
    filled = (row for row in rows if any(row[1]) and not _is_comment(row[1]))
    table = list(islice(filled, MAX_ENTRIES // 4 + 1))
    check_entries(4 * len(table))
    marked = [line for line, cells in table if re.fullmatch(r"#\d+", cells[0])]
    if 0 < len(marked) < len(table):
        raise InputError(f"line {marked[0]} may be a task or a comment; a comment starts with '# '")
    pairs, prior = [], []
    for line, cells in table:
        try:
            values = _values(header, cells)
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
        pairs.append((values["p"], values["q"]))
        prior.append(rational_text(values.get("prior", 0)))
    return MarkovTasks.binary(pairs, prior=prior if "prior" in header else None)


def _is_comment(cells: list[str]) -> bool:
    too_narrow = set(cells[0]) == {"#"} and len(cells[0]) > 2 and any(cells[1:])  # Excel's ####
    return _COMMENT.match(cells[0]) is not None and not too_narrow


def _table(text: str) -> tuple[list[str], int, _Rows]:
    """The header, its line, and the rows under it. The delimiter is what shows columns p and q."""
    for delimiter in ",;\t| ":
        rows = _rows(text, delimiter)
        for line, cells in islice(rows, _TITLE_LINES):
            header = [cell.lstrip("# ").lower() for cell in cells]
            if {"p", "q"} <= set(header):
                _check_header(header)
                return header, line, rows
    raise InputError("expected JSON, or a CSV whose header names the columns p and q")


def _rows(text: str, delimiter: str) -> _Rows:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None


def _check_header(header: list[str]) -> None:
    for name in header:
        if name in _COLUMNS and header.count(name) > 1:
            raise InputError(f"the column {name!r} appears twice")


def _values(header: list[str], cells: list[str]) -> dict[str, Fraction]:
    named = max(place for place, name in enumerate(header, 1) if name)
    if any(cells[named:]):
        raise InputError(
            "there are more cells than columns; with decimal commas, separate cells by semicolons"
        )
    row = dict(zip(header, cells, strict=False))
    for place, (name, cell) in enumerate(zip(header, cells, strict=False), 1):
        # A column of text is a label, whatever its name. One of numbers may be a misspelt prior.
        if not _NUMBER.fullmatch(cell) or name in _COLUMNS + _LABELS:
            continue
        if not name and not (place == 1 and cell.isdigit()):  # pandas numbers its rows so
            raise InputError(f"column {place} holds numbers, but has no heading")
        if name:
            advice = suggestion(name, _COLUMNS) or f"; the columns are {', '.join(_COLUMNS)}"
            raise InputError(f"unknown column {name!r:.40}{advice}")
    return {name: _cell(row.get(name, ""), name) for name in _COLUMNS if name in header}


def _cell(text: str, column: str) -> Fraction:
    """A probability as a spreadsheet writes it. None has thousands, so a comma is a point."""
    if not text:
        raise InputError(f"{column} is missing")
    if re.fullmatch(r"[+-]?\d*,\d+([eE][+-]?\d+)?\s*%?", text):
        text = text.replace(",", ".")
    scale = 100 if text.endswith("%") else 1
    return probability(rational(text.removesuffix("%"), column) / scale, column)
