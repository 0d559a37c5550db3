"""TOML and JSON Lines cut into records, one for each claim, that remember their lines."""

import re
from dataclasses import dataclass
from typing import Any

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.record_syntax import BACKSLASH_ADVICE, SyntaxFault, load_json, load_toml

Problem = tuple[int, str]  # a line, and what is wrong there

TOML_START = re.compile(r"""^[ \t]*\[\[[ \t]*["']?claim["']?[ \t]*\]\]""", re.I | re.M)
JSONL_START = re.compile(r"^[ \t]*[^\s#/]", re.M)

# What `\frac`, `\beta`, `\tau`, `\nu`, `\rho` or `\exp` becomes in a string that has escapes.
_EATEN = re.compile(
    r"[\b\f\r\x1b][a-z]+|\t(au|heta|imes|frac|ext|anh?|ilde|op|riangle|[or]\b)|"
    r"\n(u|e[qg]?|ot(in)?|abla|orm|[lg]eq|mid)(?![a-z])"
)
_ESCAPES = str.maketrans(
    dict(zip("\b\f\t\n\r\x1b", [r"\b", r"\f", r"\t", r"\n", r"\r", r"\e"], strict=True))
)


@dataclass(frozen=True)
class Record:
    """The keys and values of one claim or table, with the `source` text that starts at `line`."""

    fields: dict[str, Any]
    line: int
    source: str

    def line_of(self, key: str) -> int:
        pattern = rf"""^[ \t]*(\[(claim\.)?)?["']?{re.escape(key)}["']?[ \t]*[=.\]]"""
        found = re.search(pattern, self.source, re.I | re.M)
        return self.line + (self.source.count("\n", 0, found.start()) if found else 0)

    def eaten_command(self, formulas: list[str]) -> str:
        """What to say if a LaTeX command of these formulas was read as an escape, or nothing."""
        for eaten in _EATEN.finditer(" ".join(formulas)):
            if (command := eaten[0].translate(_ESCAPES)) in self.source:
                return f"{command} is an escape; {BACKSLASH_ADVICE}"
        return ""


def toml_records(text: str, problems: list[Problem]) -> tuple[Record, list[Record]]:
    """The keys outside every claim, and the claims. Syntax errors are added to `problems`."""
    starts = [0, *(header.start() for header in TOML_START.finditer(text))]
    blocks, line = [], 1
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        blocks.append((line, text[start:end]))
        line += text.count("\n", start, end)
    faults: list[Problem] = []
    tables = [_load_toml(source, line, faults) for line, source in blocks]
    if faults and (whole := _load_toml(text, 1, [])):  # `[[claim]]` stood inside a string
        blocks, tables, faults = [(1, text)], [whole], []
    problems += faults
    outside, records = {}, []
    for (line, source), table in zip(blocks, tables, strict=True):
        for key, value in table.items():
            listed = isinstance(value, list) and all(isinstance(item, dict) for item in value)
            if key.lower() == "claim" and listed:
                records += [Record(fields, line, source) for fields in value]
            else:
                outside[key] = value
    return Record(outside, 1, text), records


def _load_toml(source: str, line: int, problems: list[Problem]) -> dict[str, Any]:
    try:
        return load_toml(source)
    except SyntaxFault as fault:
        problems.append((line + fault.line - 1, fault.cause))
        return {}


def jsonl_records(text: str, problems: list[Problem]) -> list[Record]:
    """One record a line. Empty lines and comments are passed over."""
    if re.match(r"\s*(\[|\{[ \t]*\n)", text):
        problems.append((1, "JSON Lines has each claim whole on its own line, and no outer [ ]"))
        return []
    records = []
    for line, source in enumerate(text.split("\n"), 1):
        source = source.lstrip("\ufeff")
        if not source.strip() or source.lstrip().startswith(("#", "//")):
            continue
        try:
            records.append(Record(_load_object(source), line, source))
        except SyntaxFault as fault:
            problems.append((line, fault.cause))
        except InputError as error:
            problems.append((line, str(error)))
    return records


def _load_object(source: str) -> dict[str, Any]:
    value = load_json(source)
    if not isinstance(value, dict):
        raise InputError('each line must be an object, such as {"id": "a", "claim": "x^2 >= 0"}')
    return value
