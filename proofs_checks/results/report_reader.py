"""Reads a JSON report back, trusting nothing about the file."""

import functools
import json
import math
import os
import types
import typing
from dataclasses import MISSING, fields
from typing import Any, Literal

from lemmacheck.proofs_checks.results.report import FORMAT, Report
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.files import read_text, unique_keys

MAX_REPORT_BYTES = 125_000_000
MAX_REPORT_CONTAINERS = 3_000_000
MAX_REPORT_VALUES = 6_000_000
MAX_REPORT_RESULTS = 200_000
_KINDS = {str: "text", float: "a number", int: "a whole number", bool: "true or false"}


def read_report(path: str | os.PathLike[str]) -> Report:
    """The report that `--json` wrote. Any other file is an `InputError`."""
    return parse_report(read_text(path, MAX_REPORT_BYTES), str(path))


def parse_report(text: str, source: str = "the report") -> Report:
    """The report in a JSON text. Keys that a later release may have added are passed over."""
    try:
        data = _parse_json(text)
        _check_format(data)
        report: Report = _convert(data, Report, "")
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    return report


def _parse_json(text: str) -> Any:
    if not text or text.isspace():
        raise InputError("the file is empty")
    containers = text.count("[") + text.count("{")
    too_many = containers > MAX_REPORT_CONTAINERS or text.count(",") > MAX_REPORT_VALUES
    if too_many or text.count('"verdict"') > MAX_REPORT_RESULTS:
        raise InputError("the report holds too many values; check the claims in several parts")
    try:
        return json.loads(
            text, object_pairs_hook=unique_keys, parse_float=_finite, parse_constant=_finite
        )
    except json.JSONDecodeError as error:
        ended = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = "it is cut short" if ended else f"line {error.lineno}, column {error.colno}"
        raise InputError(f"this is not a whole JSON report ({cause})") from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None
    except InputError:
        raise
    except ValueError:
        raise InputError("a JSON number is too long") from None


def _finite(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise InputError(f"{text:.40} is not a finite number")
    return number


def _check_format(data: Any) -> None:
    version = data.get("format") if isinstance(data, dict) else None
    if type(version) is int and version > FORMAT:
        raise InputError(
            f"this report has format {version!s:.20}, and this release reads {FORMAT}; "
            "upgrade lemmacheck"
        )
    if type(version) is not int or version < 1 or "results" not in data:
        raise InputError("this is not a lemmacheck report; `lemmacheck check --json` writes one")


def _convert(value: Any, hint: Any, place: str) -> Any:
    """A JSON value as the annotation `hint` describes it."""
    origin, args = typing.get_origin(hint), typing.get_args(hint)
    if hint is Any:
        return value
    if origin in (types.UnionType, typing.Union):  # each is one type or None
        return None if value is None else _convert(value, args[0], place)
    if origin is Literal:
        _require(value in args, place, "one of " + ", ".join(args))
        return value
    if origin is list:
        _require(isinstance(value, list), place, "a list")
        return [_convert(item, args[0], f"{place}[{i}]") for i, item in enumerate(value)]
    if origin is dict:
        _require(isinstance(value, dict), place, "an object")
        return {key: _convert(value[key], args[1], f"{place}[{key!r:.40}]") for key in value}
    if hint in (Report, Result):
        return _convert_record(value, hint, place)
    whole_float = hint is float and type(value) is int and abs(value) < 1e300
    _require(type(value) is hint or whole_float, place, _KINDS[hint])
    return value


def _convert_record(value: Any, record: type, place: str) -> Any:
    _require(isinstance(value, dict), place, "an object")
    given = {}
    for name, (hint, required) in _schema(record).items():
        if name in value:
            given[name] = _convert(value[name], hint, f"{place}.{name}".lstrip("."))
        elif required:
            raise InputError(f"{place} has no {name!r}")
    return record(**given)


@functools.cache
def _schema(record: type) -> dict[str, tuple[Any, bool]]:
    """Each field's annotation, and whether it must be present for want of a default."""
    hints = typing.get_type_hints(record)
    return {
        entry.name: (hints[entry.name], entry.default is entry.default_factory is MISSING)
        for entry in fields(record)
    }


def _require(condition: bool, place: str, expected: str) -> None:
    if not condition:
        raise InputError(f"{place} must be {expected}")
