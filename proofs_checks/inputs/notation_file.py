"""The notation file: what a reader knows of a document, said without editing its source."""

import os
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

from lemmacheck.proofs_checks.inputs.claim_records import Record
from lemmacheck.theory.documents.archives import read_archive
from lemmacheck.theory.documents.reading import archive_of
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.files import read_text
from lemmacheck.theory.language.claims import ClaimError, read_statement
from lemmacheck.theory.language.errors import printable
from lemmacheck.theory.language.statement import Statement, as_statement
from lemmacheck.theory.record_syntax import load_toml
from lemmacheck.theory.records import check_format, read_fields

FORMAT = 1
NAME = "lemmacheck.toml"
MAX_FILE_BYTES = 1_000_000
_LOG_BASES = ("2", "10", "e")


@dataclass(frozen=True)
class _Keys:
    format: Any = FORMAT
    vars: Annotated[dict[str, str], 'a table that gives each name a domain, such as "vector d"'] = (
        field(default_factory=dict)
    )
    assume: Annotated[str | list[str], 'a list of formulas, such as ["x > 0"]'] = ""
    log_base: Annotated[int | str | None, '2, 10 or "e"'] = None
    accept: Annotated[str | list[str], 'a list of ids or places, such as ["main.tex:40"]'] = ""

    synonyms: ClassVar[dict[str, str]] = {
        "variables": "vars",
        "hypotheses": "assume",
        "base": "log_base",
        "ignore": "accept",
        "version": "format",
    }


@dataclass(frozen=True)
class NotationFile:
    """`setting` has its sorts and assumptions. `path` is empty where there is no file."""

    path: str = ""
    setting: Statement = Statement(())
    log_base: str | None = None
    accept: tuple[str, ...] = ()


def read_notation(document: str, named: str | os.PathLike[str] | None = None) -> NotationFile:
    """The file that is `named`, or the one beside the document, or in its folder or archive."""
    archive = archive_of(document)
    if named is None:
        folder = document if os.path.isdir(document) else os.path.dirname(archive or document)
        named = os.path.join(folder, NAME)
        if not os.path.isfile(named):
            return _in_archive(archive) if archive else NotationFile()
    return _parsed(os.fspath(named), read_text(named, MAX_FILE_BYTES))


def _in_archive(archive: str) -> NotationFile:
    files = read_archive(archive)
    path = min((p for p in files.paths() if os.path.basename(p) == NAME), key=len, default=None)
    if path is None:
        return NotationFile()
    if len(text := files.read(path)) > MAX_FILE_BYTES:
        raise InputError(f"{path}: the file is over the limit of {MAX_FILE_BYTES:,} bytes")
    return _parsed(path, text)


def _parsed(path: str, text: str) -> NotationFile:
    try:
        table = load_toml(text)
        check_format(table, FORMAT)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    record = Record(table, 1, text)
    for key in ("format", "assume", "log_base", "accept"):
        if isinstance(table.get("vars"), dict) and key in table["vars"]:
            raise InputError(f"{path}:{record.line_of(key)}: {key} must stand above [vars]")
    values, faults = read_fields(_Keys, table)
    keys = _Keys(**{key: value for key, value in values.items() if value is not None})
    base = None if keys.log_base is None else str(keys.log_base).strip()
    if base not in (None, *_LOG_BASES):
        faults.append(("log_base", f'log_base is 2, 10 or "e", not {printable(str(base))}'))
    assume = _listed(keys.assume)
    for key, formulas in (
        ("assume", _entries(keys.assume)),
        ("vars", [*keys.vars, *keys.vars.values()]),
    ):
        if cause := record.eaten_command(formulas):
            raise InputError(f"{path}:{record.line_of(key)}: {cause}")
    try:
        setting = read_statement("0 == 0", keys.vars, assume, latex="\\" in "".join(assume))
    except ClaimError as error:
        faults += error.faults
    except InputError as error:
        faults.append(("assume" if keys.assume else "vars", str(error)))
    if faults:
        lines = (f"{path}:{record.line_of(key)}: {cause}" for key, cause in faults[:100])
        raise InputError("\n".join(lines))
    return NotationFile(path, as_statement(setting), base, _listed(keys.accept))


def _entries(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def _listed(value: str | list[str]) -> tuple[str, ...]:
    return tuple(entry.strip() for entry in _entries(value) if entry.strip())
