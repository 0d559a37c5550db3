"""The parameters of the Dirichlet prior on a chain's rows: one for all cells, or one for each."""

import re
from fractions import Fraction
from typing import Any

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.markov.predictors import concentration

Table = tuple[tuple[Any, ...], ...]

_BETWEEN_ROWS = re.compile(r"\]\s*,?\s*\[|;")
_BETWEEN_CELLS = re.compile(r"\s*,\s*|(?<!/)\s+(?!/)")


def cells(alpha: object, states: int, order: int) -> Table | None:
    """The entries of `alpha` as given, by context and next state. None if it is a single value.

    A single row stands for every row. In text, commas part the cells and semicolons the rows.

    >>> cells("1, 2; 3, 1/2", 2, 1)
    (('1', '2'), ('3', '1/2'))
    """
    rows = _rows(alpha.tolist() if hasattr(alpha, "tolist") else alpha)
    if rows is None:
        return None
    contexts = states**order
    if any(len(row) != states for row in rows) or len(rows) not in (1, contexts):
        raise InputError(
            f"alpha must be one value, one row of {states}, or {contexts} such rows with "
            f"semicolons between them, not rows of {', '.join(str(len(row)) for row in rows):.40}"
        )
    return tuple(map(tuple, rows)) * (contexts // len(rows))


def _rows(alpha: object) -> list[list[Any]] | None:
    if isinstance(alpha, str):
        lines = _BETWEEN_ROWS.split(alpha.strip().rstrip(";"))
        rows = [_BETWEEN_CELLS.split(line.strip("[] \t\n")) for line in lines]
        return None if len(rows) == len(rows[0]) == 1 else rows
    if not isinstance(alpha, list | tuple):
        return None
    nested = alpha and all(isinstance(row, list | tuple) for row in alpha)
    return [list(row) for row in alpha] if nested else [list(alpha)]


def concentrations(alpha: object, states: int, order: int) -> tuple[tuple[Fraction, ...], ...]:
    """A positive number for each cell."""
    table = cells(alpha, states, order)
    if table is None:
        return ((concentration(alpha),) * states,) * states**order
    return tuple(tuple(map(concentration, row)) for row in table)
