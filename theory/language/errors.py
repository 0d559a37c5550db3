"""Errors that point into a formula."""

from lemmacheck.theory.errors import InputError

_CONTEXT = 30  # characters quoted on each side of a fault


class NotCheckable(InputError):
    """A formula is well written, but gets no verdict. In a file, this costs that one claim."""


class LimitError(NotCheckable):
    """A formula is past a size limit."""


def place(text: str, offset: int) -> str:
    """Name a position in a formula, and quote its surroundings.

    >>> place("x + * 2", 4)
    'column 5 of "x + * 2"'
    """
    start = text.rfind("\n", 0, offset) + 1
    end = text.find("\n", offset)
    line, column = text[start : end if end >= 0 else None], offset - start
    low, high = max(0, column - _CONTEXT), column + _CONTEXT
    quoted = ("..." if low else "") + line[low:high] + ("..." if high < len(line) else "")
    row = text.count("\n", 0, offset) + 1
    where = f"row {row}, column {column + 1}" if row > 1 else f"column {column + 1}"
    return f'{where} of "{printable(quoted)}"'


def printable(text: str, limit: int = 80) -> str:
    """A user's text, cut short and without control characters, for a one-line message."""
    shown = "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text[:limit])
    return shown + ("..." if len(text) > limit else "")
