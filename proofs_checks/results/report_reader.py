"""Reads a JSON report back, trusting nothing about the file."""

import math
import os
from typing import Any

from lemmacheck.proofs_checks.results.report import FORMAT, Report
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.files import read_text
from lemmacheck.theory.record_syntax import load_json
from lemmacheck.theory.records import check_format, read_record

MAX_REPORT_BYTES = 125_000_000
MAX_REPORT_CONTAINERS = 3_000_000
MAX_REPORT_VALUES = 6_000_000
MAX_REPORT_RESULTS = 200_000


def read_report(path: str | os.PathLike[str]) -> Report:
    """The report that `--json` wrote. Any other file is an `InputError`."""
    return parse_report(read_text(path, MAX_REPORT_BYTES), str(path))


def parse_report(text: str, source: str = "the report") -> Report:
    """The report in a JSON text. Keys that a later release may have added are passed over."""
    try:
        data = _parse_json(text)
        check_format(data, FORMAT)
        if not isinstance(data, dict) or data.get("format") is None or "results" not in data:
            raise InputError(
                "this is not a lemmacheck report; `lemmacheck check --json` writes one"
            )
        return read_record(Report, {"versions": {}} | data, stored=True)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    except RecursionError:
        raise InputError(f"{source}: the results are nested too deeply") from None


def _parse_json(text: str) -> Any:
    if not text or text.isspace():
        raise InputError("the file is empty")
    containers = text.count("[") + text.count("{")
    too_many = containers > MAX_REPORT_CONTAINERS or text.count(",") > MAX_REPORT_VALUES
    if too_many or text.count('"verdict"') > MAX_REPORT_RESULTS:
        raise InputError("the report holds too many values; check the claims in several parts")
    return load_json(text, parse_float=_finite, parse_constant=_finite)


def _finite(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise InputError(f"{text:.40} is not a finite number")
    return number
