"""Claim files in TOML and JSON Lines. Every error in a file is reported at once."""

import os
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from lemmacheck.proofs_checks.inputs.claim_records import (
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
from lemmacheck.theory.language.claims import ClaimError, read_statement
from lemmacheck.theory.language.errors import NotCheckable, printable
from lemmacheck.theory.records import check_format, read_fields

FORMAT = 1
MAX_FILE_BYTES = 50_000_000
MAX_CLAIMS = 100_000
MAX_ERRORS_SHOWN = 100


@dataclass(frozen=True)
class _ClaimKeys:
    """What a claim may say."""

    id: Annotated[str | int | None, "a name in quotes"] = None
    claim: Annotated[str | None, "a formula in quotes"] = None
    latex: Annotated[str | None, "a formula in quotes"] = None
    vars: Annotated[
        dict[str, str] | None, 'a table that gives each name a domain, such as "real (0, 1)"'
    ] = None
    assume: Annotated[str | list[str] | None, 'a list of formulas, such as ["x > 0"]'] = None
    expect: Verdict | None = None
    note: Annotated[str | None, "text in quotes"] = None
    format: Any = FORMAT

    synonyms: ClassVar[dict[str, str]] = {
        "name": "id",
        "statement": "claim",
        "domain": "vars",
        "hypotheses": "assume",
        "remark": "note",
        "comment": "note",
        "verdict": "expect",
        "version": "format",
    }


def read_claim_file(path: str | os.PathLike[str]) -> list[Entry]:
    """The claims of a `.toml` or `.jsonl` file. One past a size limit is an entry with a reason."""
    name, text = os.fspath(path), read_text(path, MAX_FILE_BYTES, warn=True)
    is_toml = name.lower().endswith(".toml")
    too_many = InputError(f"{name}: the file has more claims than the limit of {MAX_CLAIMS:,}")
    if occurs_over(MAX_CLAIMS, TOML_START if is_toml else JSONL_START, text):
        raise too_many
    problems: list[Problem] = []
    if is_toml:
        outside, records = toml_records(text, problems)
        _refuse_newer(name, outside)
        problems += _strays(outside)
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
    try:
        check_format(record.fields, FORMAT)
    except InputError as error:
        raise InputError(f"{name}:{record.line_of('format')}: {error}") from None


def _strays(outside: Record) -> list[Problem]:
    advice = "outside a claim; each claim starts with the line [[claim]]"
    keys = [key for key in outside.fields if key.lower() != "format"][:MAX_ERRORS_SHOWN]
    return [(outside.line_of(key), f"unknown key {key!r:.60} {advice}") for key in keys]


def _entries(name: str, records: list[Record], problems: list[Problem]) -> list[Entry]:
    entries = []
    first_lines: dict[str, int] = {}
    for number, record in enumerate(records, 1):
        fields, faults = read_fields(_ClaimKeys, record.fields)
        problems += [(record.line_of(key), cause) for key, cause in faults]
        id = f"claim-{number}" if fields.get("id") is None else str(fields["id"]).strip()
        if not id:
            problems.append((record.line_of("id"), "id must be a name in quotes"))
        if id in first_lines:
            cause = f'the id "{printable(id)}" is already used on line {first_lines[id]}'
            problems.append((record.line_of("id"), cause))
        first_lines.setdefault(id, record.line_of("id"))
        entry = Entry(
            id=id,
            expect=fields.get("expect"),
            note=fields.get("note"),
            location=f"{name}:{record.line}",
            **_claim_or_reason(record, fields, problems),
        )
        entries.append(entry)
    return entries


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
    if cause := record.eaten_command([fields[key], *assume]):
        problems.append((record.line_of(key), cause))
        return {}
    try:
        return {
            "claim": read_statement(fields[key], fields.get("vars"), assume, latex=key == "latex")
        }
    except NotCheckable as error:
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
