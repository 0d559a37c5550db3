"""The states inside a list, an array or a tensor, as Python, R or MATLAB prints it."""

import re

from lemmacheck.theory.errors import InputError

_NAMED = re.compile(r"[A-Za-z_][\w.]{0,99}\s*(?:=|<-)\s*")
_CALL = re.compile(r"(?:\w{1,20}\.)?(?:array|tensor)\((\[.*\])(?:,\s*\w+=[^\[\]]*)?\)", re.DOTALL)
_INNERMOST = re.compile(r"\[([^\[\]]*)\]")
_POSITION = re.compile(r"[ \t]*\[(\d{1,9})\][ \t]+([^\s\[,].*)")


def unwrap_printed(text: str) -> str | None:
    """What is inside a printed list, which may be a matrix of one row or column. Otherwise None.

    >>> unwrap_printed("tensor([[0, 1]])"), unwrap_printed("[1] 0 1"), unwrap_printed("0 1")
    ('0, 1', '0 1', None)
    """
    text = text.strip().removesuffix(";")
    if _POSITION.match(text):
        return _after_positions(text)
    if named := _NAMED.match(text):
        text = text[named.end() :]
    if call := _CALL.fullmatch(text):
        text = call[1]
    if text.startswith("c("):
        text = text[1:]
    if text[:1] + text[-1:] not in ("[]", "()"):
        return None
    inside = text[1:-1].strip()
    return _one_row_or_column(text) if "[" in inside else inside


def _one_row_or_column(text: str) -> str:
    if stray := re.search(r"[^\s,\[\]()]{1,20}", _INNERMOST.sub("", text)):
        raise InputError(f"{stray[0]!r} stands outside the inner [ ] of the sequence")
    rows = [row.strip() for row in _INNERMOST.findall(text)]
    if len(rows) > 1 and not all(re.fullmatch(r"[^\s,;]+", row) for row in set(rows)):
        raise InputError(f"there are {len(rows):,} lists of states; give one sequence at a time")
    return " ".join(rows)


def _after_positions(text: str) -> str:
    """R starts each line with the position of its first entry, as in `[26] 0 1`."""
    rows, position = [], 1
    for line in text.split("\n"):
        row = _POSITION.fullmatch(line)
        if not row or int(row[1]) != position:
            raise InputError(f"expected [{position}] and more states, not {line!r:.30}")
        rows.append(row[2])
        position += len(row[2].split())
    return " ".join(rows)
