"""A file that holds one sequence: its title is skipped, and a table or a gap is refused."""

import os
import re
import warnings

from lemmacheck.theory.errors import InputError, InputWarning
from lemmacheck.theory.files import read_text
from lemmacheck.theory.markov.numbered_states import numbered_states
from lemmacheck.theory.markov.printed_lists import unwrap_printed
from lemmacheck.theory.markov.sequences import Tokens, as_tokens

_LEAST_WRAP = 8  # shorter lines of separated states look like the rows of a table
_LEAST_WIDTH = 50  # characters; no editor wraps narrower lines
_BLANK_LINES = re.compile(r"(?:[ \t,;]*+\n)*+")
_LINE = re.compile(r'(?:[\s,;]|""(?=[\s,;]))*+([^\n]{1,1000})\n')
_VALUE = re.compile(
    r"""["'#<(]*(np\.|pd\.)?((na|n/a|nan|null|none|inf|true|false)_?|\w+(/0)?[!?])(\W|$)"""
    r"""|["']?(missing|undefined|nil)\W*$|[\w.]*\(?\[|(np\.\w+|tensor|array|c)\(""",
    re.I,
)
_WHOLE = re.compile(r"""(?<![^\s,;])"?\d++"?(?![^\s,;])""")
_LABEL = re.compile(r"""("?\d{1,9}"?)[ \t]*[\s,;]\s*(?="?(\d+\.|true|false))""", re.I)
_TWO_ROWS = re.compile(r"""[\d.,;" \t]++\n[\d.,;" \t]++$""", re.MULTILINE)
_HEADING = re.compile(r"""["']?[^\W\d]\w*["']?[\s,;]*""")
_NUMBERS = re.compile(r"\d[\d,;\s./:-]*")
_SEVERAL_STATES = re.compile(r"""[\d.eE]["']?[ \t,;]+["']?[\dtTfF]""")
_QUOTED_GAP = re.compile(r"""(?<![^\s,;])(""|'')(?![^\s,;])""")
_EMPTY_LINE = re.compile(r"\n[ \t,;]*\n")
_SINGLE_SPACED = re.compile(r"[^\s,;][ \t,;]*+\n[ \t,;]*+[^\s,;]")


def read_sequence(path: str | os.PathLike[str], *, states: int = 2) -> Tokens:
    """The one sequence in a text file. Lines of words above it are a title, and are skipped."""
    text = read_text(path)
    doubts: list[str] = []
    try:
        tokens = _tokens(text, states, doubts)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    for doubt in doubts:
        warnings.warn(f"{path}: {doubt}", InputWarning, stacklevel=2)
    return tokens


def _tokens(text: str, states: int, doubts: list[str]) -> Tokens:
    start = 0
    while True:
        blank = _BLANK_LINES.match(text, start)
        if numbered := numbered_states(text, blank.end() if blank else start, states):
            return as_tokens(numbered, states)
        if not (line := _LINE.match(text, start)) or not _is_title(line[1], states):
            break
        if _ends_in_a_state(line[1], states):
            cause = f"{line[1]!r:.40} ends in a state"
            if start:
                raise InputError(f"{cause}; start the line with '# ' if it is a title")
            doubts.append(f"{cause}, but was taken for a title")
        start = line.end()
    body = text[start:].lstrip(" \t\n")
    if start and not body:
        raise InputError(f"there are only words, and the states are 0 to {states - 1}")
    if (label := _LABEL.match(body)) and not _WHOLE.search(body, label.end()):
        doubts.append(f"the first {label[1]} is unlike the other states, and was taken for a label")
        body = body[label.end() :]
    first_line = 1 + text.count("\n", 0, len(text) - len(body))
    try:
        tokens = as_tokens(body, states)
    except InputError:
        if _TWO_ROWS.match(body):  # a table explains the fault better than its first odd cell
            _check_layout(body, first_line, doubts)
        raise
    if unwrap_printed(body) is None:
        _check_layout(body, first_line, doubts)
        if states <= 10 and re.match(r"""["']?\d{2,}+["']?[ \t]*\n\s*\S""", body):
            doubts += _doubts_of_joining(body)
    return tokens


def _is_title(line: str, states: int) -> bool:
    """A comment, or words. Not `prompt: 0110` or `0 1 NA`, which may hold part of the sequence."""
    if line.startswith("# "):
        return True
    if line[0].isdigit() or _VALUE.match(line):
        return False
    if _HEADING.fullmatch(line) and not re.search(r"\d\d", line):
        return True
    for numbers in _NUMBERS.finditer(line):
        digits = [int(digit) for digit in numbers[0] if digit.isdigit()]
        announced = line[: numbers.start()].rstrip().endswith((":", "="))
        if (len(digits) > 1 or announced) and max(digits) < states:
            return False
    return re.search(r"[^\W\d_]{2}", line) is not None


def _ends_in_a_state(title: str, states: int) -> bool:
    last = re.search(r"""[\s,;]([0-9]{1,9})["'\s,;]*$""", title)
    return last is not None and int(last[1]) < states and not title.startswith("# ")


def _check_layout(body: str, first_line: int, doubts: list[str]) -> None:
    """The states must be a row, a column, or a row that was wrapped, with none left out."""
    text = body.rstrip(" \t\n,;")
    gap = _QUOTED_GAP.search(text) if '""' in text or "''" in text else None
    if not gap and (empty := _EMPTY_LINE.search(text)):
        double_spaced = text.count("\n") > 2 and not _SINGLE_SPACED.search(text)
        gap = None if double_spaced else empty
    if gap:
        line = first_line + text.count("\n", 0, gap.start() + 1)
        raise InputError(
            f"line {line} has a gap: a state is missing there, or a second sequence starts"
        )
    if not any(separator in text for separator in " \t,;"):
        return
    if "," in text and re.search(r"\d,\d", text) and re.search(r"\d[ \t]+\d", text):
        raise InputError("the states are set apart by spaces, and have commas; write 1, not 1,0")
    if "\n" in text and (row := _SEVERAL_STATES.search(text)):
        if ",," in body or ";;" in body or not _is_wrapped(text):
            line = first_line + text.count("\n", 0, row.start())
            raise InputError(
                f"line {line} holds several states, and is not the only line: this may be a table, "
                "or decimal commas; write the sequence as one row, one column, or inside [ ]"
            )
        doubts += _doubts_of_joining(text)


def _doubts_of_joining(text: str) -> list[str]:
    """Only several wide lines of one width, and then a shorter one, are plainly one sequence."""
    *full, last = [len(bare) for line in text.split("\n") if (bare := line.strip(" \t,;"))]
    if len(full) > 1 and min(full) >= max(_LEAST_WIDTH, 0.9 * max(full)) and last < min(full):
        return []
    return [
        f"{len(full) + 1:,} lines were joined, though each may be a sequence of its own; "
        "put the states inside [ ] if they are one"
    ]


def _is_wrapped(text: str) -> bool:
    """Lines of nearly one width and then a shorter one, or lines that end in a comma."""
    *full, last = [line.rstrip() for line in text.split("\n") if line.strip()]
    widths = set(map(len, full))
    if all(line.endswith(",") for line in full):
        return len(last) < max(widths)
    first = re.split(r"[ \t,;]+", full[0])
    regular = max(widths) - min(widths) < max(map(len, first)) + 2
    shorter = len(re.split(r"[ \t,;]+", last)) < len(first) and len(last) < max(widths)
    return len(first) >= _LEAST_WRAP and regular and shorter
