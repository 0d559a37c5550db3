"""Witnesses and values as text: exact where they are exact."""

import dataclasses
import numbers
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from lemmacheck.theory.exact import rational_text

MAX_LINES = 12


def show(value: Any) -> str:
    """Any argument of a check, written out in full.

    >>> show([(Fraction(1, 3), 2), {"n": 0.5}])
    '[[1/3, 2], {n: 0.5}]'
    """
    if isinstance(value, str | bool):
        return str(value)
    if isinstance(value, numbers.Rational):
        return rational_text(Fraction(int(value.numerator), int(value.denominator)))
    if hasattr(value, "tolist"):
        return show(value.tolist())
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{show(k)}: {show(v)}" for k, v in value.items()) + "}"
    if type(value).__str__ is object.__str__:
        if dataclasses.is_dataclass(value):
            return show({f.name: getattr(value, f.name) for f in dataclasses.fields(value)})
        if hasattr(value, "_asdict"):
            return show(value._asdict())
        if isinstance(value, list | tuple):
            return "[" + ", ".join(map(show, value)) + "]"
    return str(value)


def show_case(case: Mapping[str, Any]) -> dict[str, str]:
    return {str(name): show(value) for name, value in case.items()}


def show_point(case: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in show_case(case).items())


def first_lines(lines: list[str]) -> list[str]:
    more = len(lines) - MAX_LINES
    return [*lines[:MAX_LINES], f"and {more:,} more"] if more > 0 else lines
