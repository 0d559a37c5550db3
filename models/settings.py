"""Typed settings: a dataclass field states its range once, and bad values name their key."""

import dataclasses
import numbers
from collections.abc import Iterable, Mapping
from typing import Any

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational
from lemmacheck.theory.records import read_word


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
