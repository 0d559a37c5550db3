"""Claim files in TOML and JSON Lines. Every error in a file is reported at once."""

import difflib
import itertools
import os
import re
from collections.abc import Callable, Iterable
from typing import Any, get_args

from lemmacheck.proofs_checks.inputs.claim_records import (
    BACKSLASH_ADVICE,
    JSONL_START,
    TOML_START,
    Problem,
    Record,
    jsonl_records,
    toml_records,
)
from lemmacheck.proofs_checks.inputs.entries import Entry
from lemmacheck.proofs_checks.results.result import Verdict
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.files import occurs_over, read_text
from lemmacheck.theory.language.claims import ClaimError, read_claim
from lemmacheck.theory.language.errors import LimitError, printable

FORMAT = 1
MAX_FILE_BYTES = 50_000_000
MAX_CLAIMS = 100_000
MAX_ERRORS_SHOWN = 100

_VERDICTS = get_args(Verdict)
_SYNONYMS = {"name": "id", "statement": "claim", "domain": "vars", "hypotheses": "assume"}
_SYNONYMS |= {"remark": "note", "comment": "note", "verdict": "expect", "version": "format"}
# What `\frac`, `\beta`, `\tau`, `\nu` or `\rho` becomes in a string that has escapes.
_EATEN = re.compile(r"[\b\f\r][a-z]+|\t(au|heta|imes|frac|ext|anh?|ilde)|\n(u|eq?|ot)\b")


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


# Each key's test of a value, and what that test asks for.
_KEYS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "id": (lambda v: type(v) in (str, int) and bool(str(v).strip()), "a name in quotes"),
    "claim": (_is_text, "a formula in quotes"),
    "latex": (_is_text, "a formula in quotes"),
    "vars": (
        lambda v: isinstance(v, dict) and all(map(_is_text, v.values())),
        'a table that gives each name a domain, such as "real (0, 1)"',
    ),
    "assume": (
        lambda v: _is_text(v) or (isinstance(v, list) and all(map(_is_text, v))),
        'a list of formulas, such as ["x > 0"]',
    ),
    "expect": (lambda v: _is_text(v) and v.lower() in _VERDICTS, "one of " + ", ".join(_VERDICTS)),
    "note": (_is_text, "text in quotes"),
    "format": (lambda v: type(v) is int and v >= 1, f"the number {FORMAT}"),
}


def read_claim_file(path: str | os.PathLike[str]) -> list[Entry]:
    """The claims of a `.toml` or `.jsonl` file. One past a size limit is an entry with a reason."""
    name, text = os.fspath(path), read_text(path, MAX_FILE_BYTES)
    is_toml = name.lower().endswith(".toml")
    too_many = InputError(f"{name}: the file has more claims than the limit of {MAX_CLAIMS:,}")
    if occurs_over(MAX_CLAIMS, TOML_START if is_toml else JSONL_START, text):
        raise too_many
    problems: list[Problem] = []
    if is_toml:
        outside, records = toml_records(text, problems)
        _refuse_newer(name, outside)
        _checked_fields(outside, ["format"], problems)
    else:
        records = jsonl_records(text, problems)
    if len(records) > MAX_CLAIMS:  # TOML can also list them inline
        raise too_many
    for record in records:
        _refuse_newer(name, record)
    entries = _entries(name, [r for r in records if list(r.fields) != ["format"]], problems)
    if problems:
        raise InputError(_listing(name, problems))
    if not entries:
        raise InputError(f"{name}: the file holds no claims")
    return entries


def _refuse_newer(name: str, record: Record) -> None:
    for key, value in record.fields.items():
        if key.lower() == "format" and type(value) is int and value > FORMAT:
            raise InputError(
                f"{name}:{record.line_of(key)}: format {value} is newer than this lemmacheck "
                f"reads ({FORMAT}); upgrade lemmacheck"
            )


def _entries(name: str, records: list[Record], problems: list[Problem]) -> list[Entry]:
    entries = []
    first_lines: dict[str, int] = {}
    for number, record in enumerate(records, 1):
        fields = _checked_fields(record, _KEYS, problems)
        id = str(fields.get("id") or f"claim-{number}").strip()
        if id in first_lines:
            cause = f'the id "{printable(id)}" is already used on line {first_lines[id]}'
            problems.append((record.line_of("id"), cause))
        first_lines.setdefault(id, record.line_of("id"))
        entry = Entry(
            id=id,
            expect=(fields.get("expect") or "").lower() or None,  # type: ignore[arg-type]
            note=fields.get("note"),
            location=f"{name}:{record.line}",
            **_claim_or_reason(record, fields, problems),
        )
        entries.append(entry)
    return entries


def _checked_fields(record: Record, keys: Iterable[str], problems: list[Problem]) -> dict[str, Any]:
    """A record's fields under lower-case keys. A value of the wrong kind is left as None."""
    fields: dict[str, Any] = {}
    for written, value in itertools.islice(record.fields.items(), MAX_ERRORS_SHOWN):
        key, cause = written.strip().lower(), None
        if key not in keys:
            cause = _explain_key(written, keys)
        elif key in fields:
            cause = f"the key {key} stands twice"
        elif value is not None and not _KEYS[key][0](value):
            cause, fields[key] = f"{key} must be {_KEYS[key][1]}", None
        elif value is not None:
            fields[key] = str(value) if key == "id" else value
        if cause:
            problems.append((record.line_of(written), cause))
    return fields


def _explain_key(written: str, keys: Iterable[str]) -> str:
    unknown = f'unknown key "{printable(written)}"'
    if "claim" not in keys:
        return f"{unknown} outside a claim; each claim starts with the line [[claim]]"
    nearest = difflib.get_close_matches(written.lower()[:40], [*keys, *_SYNONYMS], n=1, cutoff=0.5)
    if nearest:
        return f'{unknown}; did you mean "{_SYNONYMS.get(nearest[0], nearest[0])}"?'
    return f"{unknown}; the keys are {', '.join(keys)}"


def _claim_or_reason(
    record: Record, fields: dict[str, Any], problems: list[Problem]
) -> dict[str, Any]:
    given = [key for key in ("claim", "latex") if key in fields]
    if len(given) != 1:
        problems.append((record.line, 'give exactly one of the keys "claim" and "latex"'))
    if len(given) != 1 or fields[given[0]] is None:
        return {}
    key, assume = given[0], fields.get("assume") or []
    assume = [assume] if isinstance(assume, str) else assume
    for eaten in _EATEN.finditer(" ".join([fields[key], *assume])):
        command = eaten[0].replace("\b", r"\b").replace("\f", r"\f")
        command = command.replace("\t", r"\t").replace("\n", r"\n").replace("\r", r"\r")
        if command in record.source:
            problems.append((record.line_of(key), f"{command} is an escape; {BACKSLASH_ADVICE}"))
            return {}
    try:
        return {"claim": read_claim(fields[key], fields.get("vars"), assume, latex=key == "latex")}
    except LimitError as error:
        return {"text": printable(fields[key], 200), "reason": str(error)}
    except ClaimError as error:
        for part, cause in error.faults:
            problems.append((record.line_of(key if part == "claim" else part), cause))
        return {}


def _listing(name: str, problems: list[Problem]) -> str:
    ordered = sorted(problems, key=lambda problem: problem[0])
    lines = [f"{name}:{line}: {cause}" for line, cause in ordered[:MAX_ERRORS_SHOWN]]
    if len(problems) > MAX_ERRORS_SHOWN:
        lines.append(f"and {len(problems) - MAX_ERRORS_SHOWN:,} more")
    return lines[0] if len(lines) == 1 else "\n".join([f"{len(problems):,} errors", *lines])
