"""A file that holds one sequence: its title is skipped, and a table or a gap is refused."""

import os
import re
import warnings

from lemmacheck.theory.errors import InputError, InputWarning
from lemmacheck.theory.files import read_text
from lemmacheck.theory.markov.sequences import Tokens, as_tokens, unwrap_printed

_LEAST_WRAP = 8  # shorter lines of separated states look like the rows of a table
_LINE = re.compile(r'(?:[\s,;]|""(?=[\s,;]))*+([^\n]{1,1000})\n')
_VALUE = re.compile(
    r"""["'#]*(na|n/a|nan|null|none|inf|true|false|\w+(/0)?[!?])(\W|$)|[\w.]*\(?\[""", re.I
)
_HEADING = re.compile(r"""["']?[^\W\d]\w*["']?[\s,;]*""")
_NUMBERS = re.compile(r"\d[\d,;\s./:-]*")
_SEVERAL_STATES = re.compile(r"""[\d.eE]["']?[ \t,;]+["']?[\dtTfF]""")
_QUOTED_GAP = re.compile(r"""(?<![^\s,;])(""|'')(?![^\s,;])""")
_EMPTY_LINE = re.compile(r"\n[ \t,;]*\n")
_SINGLE_SPACED = re.compile(r"[^\s,;][ \t,;]*+\n[ \t,;]*+[^\s,;]")


def read_sequence(path: str | os.PathLike[str], *, states: int = 2) -> Tokens:
    """The one sequence in a text file. Lines of words above it are a title, and are skipped."""
    text = read_text(path)
    start = 0
    while (line := _LINE.match(text, start)) and _is_title(line[1], states):
        if _ends_in_a_state(line[1], states):
            cause = f"{path}: {line[1]!r:.40} ends in a state"
            if start:
                raise InputError(f"{cause}; start the line with '# ' if it is a title")
            warnings.warn(f"{cause}, but was taken for a title", InputWarning, stacklevel=2)
        start = line.end()
    body = text[start:].lstrip(" \t\n")
    try:
        if start and not body:
            raise InputError(f"there are only words, and the states are 0 to {states - 1}")
        tokens = as_tokens(body, states)
        if unwrap_printed(body) is None:
            first_line = 1 + text.count("\n", 0, len(text) - len(body))
            _check_layout(body.rstrip(" \t\n,;"), first_line)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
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


def _check_layout(text: str, first_line: int) -> None:
    """The states must be a row, a column, or a row that was wrapped, with none left out."""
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
    if "\n" in text and (row := _SEVERAL_STATES.search(text)) and not _is_wrapped(text):
        line = first_line + text.count("\n", 0, row.start())
        raise InputError(
            f"line {line} holds several states, and is not the only line: this may be a table, or "
            "decimal commas; write the sequence as one row, one column, or inside [ ]"
        )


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
