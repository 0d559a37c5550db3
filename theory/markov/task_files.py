"""Task files: JSON for any chain, or a CSV of two-state tasks."""

import os
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any

from lemmacheck.theory.errors import InputError, InputWarning
from lemmacheck.theory.exact import rational, rational_text
from lemmacheck.theory.files import occurs_over, read_text
from lemmacheck.theory.markov.task_tables import (
    NUMBER,
    Row,
    may_be_comment,
    task_rows,
    unwrap_scalar,
)
from lemmacheck.theory.markov.tasks import MAX_ENTRIES, MarkovTasks, check_entries, probability
from lemmacheck.theory.record_syntax import load_json
from lemmacheck.theory.records import check_format, read_record
from lemmacheck.theory.spelling import suggestion

FORMAT = 1
MAX_TASK_BYTES = 50_000_000
_COLUMNS = ("p", "q", "prior")
_LABELS = ("task", "name", "id", "k", "index", "label")
_ROW = re.compile(r"^[^#\n\d]*\d", re.MULTILINE)
_NUMBER_OR_COLOUR = re.compile(r"#(\d|([0-9a-f]{3}){1,2}$)", re.IGNORECASE)


class _Number(Decimal):
    """A number of a JSON file, which a message shows as it was written."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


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
        is_json = re.match(r"\s*(\{|\[\s*[\[\]{])", text) or str(path).lower().endswith(".json")
        return tasks_from_data(_json(text)) if is_json else _from_csv(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def tasks_from_data(data: Any) -> MarkovTasks:
    """Tasks from what a JSON task file holds, or from a list of matrices or of records alone."""
    if isinstance(data, list) and data and all(isinstance(task, Mapping) for task in data):
        return _from_records(data)
    if not isinstance(data, Mapping):
        return MarkovTasks(data)
    check_format(data, FORMAT)
    given = read_record(_TaskKeys, data)
    return MarkovTasks(given.tasks, initial=given.initial, prior=given.prior)


def _json(text: str) -> Any:
    """JSON whose numbers keep every digit that was written."""
    check_entries(max(text.count(","), text.count("[")) * 3 // 4)  # a prior may add a quarter
    return load_json(text, parse_float=_Number, parse_int=_Number)


def _from_records(records: list[Mapping[str, Any]]) -> MarkovTasks:
    """Objects such as `{"p": 0.3, "q": 0.7}`, which are the rows of a table."""
    keys = list(records[0])
    header = [str(key).strip().lower() for key in keys]
    if not {"p", "q"} <= set(header):
        raise InputError("task 1 must be a matrix, or have the keys p and q")
    for k, record in enumerate(records, 1):
        if record.keys() != set(keys):
            raise InputError(f"task {k} must have the same keys as task 1")
    rows = [(k, [str(record[key]) for key in keys]) for k, record in enumerate(records, 1)]
    return _family(_numbers(header, rows, "task"))


def _from_csv(text: str) -> MarkovTasks:
    header, above, rows = task_rows(text)
    start = sum(len(line) + 1 for line in text.split("\n", above)[:above])
    if occurs_over(MAX_ENTRIES // 4, _ROW, text, start):
        check_entries(MAX_ENTRIES + 1)
    table = list(islice(rows, MAX_ENTRIES // 4 + 1))
    check_entries(4 * len(table))
    plain = [row for row in table if not may_be_comment(row[1])]
    if len(plain) in (0, len(table)):
        return _family(_numbers(header, table, "line"))
    tasks = _numbers(header, plain, "line")
    if sum(task.get("prior", 0) for task in tasks) != 1:  # else no weight is left for the others
        _set_aside([row for row in table if may_be_comment(row[1])])
    return _family(tasks)


def _set_aside(rows: list[Row]) -> None:
    """Whole rows that start with `#` are comments, unless that may begin a label."""
    for line, cells in rows:
        if _NUMBER_OR_COLOUR.match(cells[0]):
            advice = "start a comment with '# ', and a label without #"
            raise InputError(f"line {line} may be a task or a comment; {advice}")
    more = f", as were {len(rows) - 1:,} more" if rows[1:] else ""
    cause = f"line {rows[0][0]} of the tasks starts with #, and was taken for a comment{more}"
    warnings.warn(cause, InputWarning, stacklevel=2)


def _numbers(header: list[str], rows: list[Row], place: str) -> list[dict[str, Fraction]]:
    _check_header(header)
    tasks = []
    for number, cells in rows:
        try:
            tasks.append(_values(header, cells))
        except InputError as error:
            raise InputError(f"{place} {number}: {error}") from None
    return tasks


def _family(tasks: list[dict[str, Fraction]]) -> MarkovTasks:
    prior = [rational_text(task["prior"]) for task in tasks if "prior" in task]
    return MarkovTasks.binary([(task["p"], task["q"]) for task in tasks], prior=prior or None)


def _check_header(header: list[str]) -> None:
    for name in header:
        if name in _COLUMNS and header.count(name) > 1:
            raise InputError(f"the column {name!r} appears twice")


def _values(header: list[str], cells: list[str]) -> dict[str, Fraction]:
    named = max(place for place, name in enumerate(header, 1) if name)
    if any(cells[named:]):
        raise InputError(
            "there are more cells than columns; give each column a heading, "
            "and with decimal commas separate the cells by semicolons"
        )
    cells = list(map(unwrap_scalar, cells))
    row = dict(zip(header, cells, strict=False))
    for place, (name, cell) in enumerate(zip(header, cells, strict=False), 1):
        # A column of text is a label, whatever its name. One of numbers may be a misspelt prior.
        if not NUMBER.fullmatch(cell) or name in _COLUMNS + _LABELS:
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
