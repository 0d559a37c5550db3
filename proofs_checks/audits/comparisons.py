"""What a check hands back: its two sides, so that the tool can decide and measure the gap."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypedDict, Unpack

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational


class Details(TypedDict, total=False):
    tolerance: float | Fraction | str  # absolute
    at: Mapping[str, Any]  # values that join the witness
    label: str  # which part of the statement this is
    names: tuple[str, str]  # what reports call the two sides


@dataclass(slots=True)
class Comparison:
    op: str
    left: Any
    right: Any
    tolerance: Fraction | None = None
    at: Mapping[str, Any] | None = None
    label: str | None = None
    names: tuple[str, str] = ("left", "right")


class Unmet(Exception):
    """A case does not meet the statement's hypotheses."""


def at_most(left: Any, right: Any, **details: Unpack[Details]) -> Comparison:
    """`left <= right`, entry by entry if the sides are lists, arrays or matrices."""
    return _compare("<=", left, right, **details)


def at_least(left: Any, right: Any, **details: Unpack[Details]) -> Comparison:
    """`left >= right`."""
    return _compare(">=", left, right, **details)


def less_than(left: Any, right: Any, **details: Unpack[Details]) -> Comparison:
    """`left < right`."""
    return _compare("<", left, right, **details)


def equal(left: Any, right: Any, **details: Unpack[Details]) -> Comparison:
    """`left == right`."""
    return _compare("==", left, right, **details)


def undefined(part: str, *, at: Mapping[str, Any] | None = None) -> Comparison:
    """The statement speaks of `part`, which has no value in this case."""
    return Comparison("undefined", None, None, at=at, label=part)


def assume(condition: object, hypothesis: str = "the hypotheses") -> None:
    """Leave this case out unless `condition` is true. The report counts what was left out."""
    if not condition:
        raise Unmet(hypothesis)


def _compare(
    op: str,
    left: Any,
    right: Any,
    *,
    tolerance: float | Fraction | str | None = None,
    at: Mapping[str, Any] | None = None,
    label: str | None = None,
    names: tuple[str, str] = ("left", "right"),
) -> Comparison:
    slack = None if tolerance is None else rational(tolerance, "the tolerance")
    if slack is not None and slack < 0:
        raise InputError(f"the tolerance must not be negative, and is {tolerance}")
    return Comparison(op, left, right, slack, at, label, names)
