"""Typed settings: a dataclass field states its range once, and bad values name their key."""

import dataclasses
import difflib
import numbers
from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeVar

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational

Section = TypeVar("Section")


def whole(default: int, low: int, high: int) -> Any:
    """A field for an integer from `low` to `high`."""

    def read(value: object, key: str) -> int:
        found = rational(value, key)
        if found.denominator != 1 or not low <= found <= high:
            raise InputError(
                f"{key} must be a whole number from {low:,} to {high:,}, not {value!r:.40}"
            )
        return int(found)

    return dataclasses.field(default=default, metadata={"read": read})


def real(default: float, low: float, high: float) -> Any:
    """A field for a number from `low` to `high`, which may be written as "3/10"."""
    return dataclasses.field(
        default=default, metadata={"read": lambda value, key: read_real(value, key, low, high)}
    )


def read_real(value: object, key: str, low: float, high: float) -> float:
    found = rational(value, key)
    if not rational(low) <= found <= rational(high):
        raise InputError(f"{key} must be from {low:g} to {high:g}, not {value!r:.40}")
    return float(found)


def choice(default: str, *others: str) -> Any:
    """A field for one of some words, in any letter case."""
    words = (default, *others)
    return dataclasses.field(
        default=default, metadata={"read": lambda value, key: read_word(value, key, words)}
    )


def read_word(value: object, key: str, words: Collection[str]) -> str:
    word = value.strip().lower() if isinstance(value, str) else ""
    if word not in words:
        raise InputError(f"{key} must be one of {', '.join(words)}, not {value!r:.40}")
    return word


def switch(default: bool) -> Any:
    """A field for true or false."""

    def read(value: object, key: str) -> bool:
        if isinstance(value, bool):
            return value
        return read_word(value, key, ("true", "false")) == "true"

    return dataclasses.field(default=default, metadata={"read": read})


def read_list(value: object, key: str, example: str) -> list[Any]:
    if isinstance(value, str | Mapping | numbers.Number) or not isinstance(value, Iterable):
        raise InputError(f"{key} must be a list such as {example}, not {value!r:.40}")
    return list(value)


def read_keys(
    table: object, name: str, known: Iterable[str], homes: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """A table's entries under their standard spelling. An unknown key is told the table that
    `homes` gives it, or else the nearest known key."""
    if not isinstance(table, Mapping):
        raise InputError(f"{name or 'the config'} must be a table of keys, not {table!r:.40}")
    known, entries = list(known), {}
    for written, value in table.items():
        key = str(written).strip().lower().replace("-", "_")
        place = f"{name}.{written}" if name else str(written)
        if key in entries:
            raise InputError(f"{place} is given twice")
        if key not in known:
            if homes and key in homes:
                raise InputError(f"the key {place!r:.60} belongs under [{homes[key]}]")
            near = difflib.get_close_matches(key, known, 1)
            hint = f"did you mean {near[0]}?" if near else f"the keys are {', '.join(known)}"
            raise InputError(f"unknown key {place!r:.60}; {hint}")
        entries[key] = value
    return entries


def read_section(section: type[Section], table: object, name: str) -> Section:
    """Build a dataclass of the fields above from a table, checking every entry."""
    fields = {field.name: field for field in dataclasses.fields(section)}  # type: ignore[arg-type]
    entries = read_keys(table, name, fields)
    return section(
        **{
            key: fields[key].metadata["read"](value, f"{name}.{key}")
            for key, value in entries.items()
        }
    )
