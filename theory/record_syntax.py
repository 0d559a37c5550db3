"""TOML and JSON as people type them. A syntax error names its line and the likeliest remedy."""

import json
import re
import tomllib
from collections.abc import Iterable
from typing import Any

from lemmacheck.theory.errors import InputError

MAX_KEY_PARTS = 50  # tomllib needs memory in the square of this
BACKSLASH_ADVICE = "double each backslash, or in TOML put LaTeX in 'single quotes'"

_TOML_PLACE = re.compile(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", re.S)
_QUOTED = re.compile(
    r'''("""(?:[^\\]|\\.)*?(?:"{3,5}|\Z)|\'\'\'.*?(?:'{3,5}|\Z)'''
    r"""|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|\#[^\n]*+)""",
    re.S,
)
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+[\w-]++[ \t]*+){{{MAX_KEY_PARTS}}}")
_REMEDIES = [
    ("^ *```", "remove the lines of ```"),
    ("[“”‘’]", "use straight quotes"),
    (r'"[^"]*(?<!\\)\\[A-Za-z,;!{]', BACKSLASH_ADVICE),
    (r"^[^=:\[\]{}\"]*$", "start a title or a comment with # (a .json file can have neither)"),
    (
        r"^[^\"']*=\s*[-+]?[\d.]+[, ]\d",
        "write numbers with a decimal point and no commas or spaces",
    ),
    (r"[=:\[,]\s*[\d.]+ ?/ ?\d", 'put a fraction in quotes, as "1/3"'),
    (r"^[^\"']*=\s*[^\W\d]", "put words and formulas in quotes"),
]


class SyntaxFault(InputError):
    """A text is not TOML, or not JSON. `line` counts from 1."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line, self.cause = line, cause

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}"


def load_toml(text: str) -> dict[str, Any]:
    """The tables of a TOML text.

    >>> load_toml("p = 0,25")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    lemmacheck.theory.record_syntax.SyntaxFault: line 1: not valid TOML at column 6: ...
    """
    if text.count(".") >= MAX_KEY_PARTS and _LONG_KEY.search(_QUOTED.sub("_", text)):
        raise SyntaxFault(1, f"a key has more parts than the limit of {MAX_KEY_PARTS}")
    try:
        return tomllib.loads(_with_plain_spaces(text))
    except (ValueError, RecursionError) as error:
        found = _TOML_PLACE.fullmatch(str(error))
    if not found:
        raise SyntaxFault(1, "not valid TOML: a value is too long, or nested too deeply")
    raise _fault(text, "TOML", found[1], int(found[2] or len(text)), found[3])


def load_json(text: str, **number_readers: Any) -> Any:
    """The value of a JSON text. `number_readers` are those of `json.loads`."""
    try:
        return json.loads(_with_plain_spaces(text), object_pairs_hook=_unique, **number_readers)
    except json.JSONDecodeError as error:
        if error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated"):
            raise SyntaxFault(error.lineno, "not valid JSON: it is cut short") from None
        raise _fault(text, "JSON", error.msg, error.lineno, error.colno) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None
    except InputError:
        raise
    except (ValueError, ArithmeticError):
        raise InputError("a JSON number is too long, or its exponent too large") from None


def _with_plain_spaces(text: str) -> str:
    """A no-break space, as pasting from a web page leaves it, is a space outside quotes."""
    if "\N{NO-BREAK SPACE}" not in text:
        return text
    parts = _QUOTED.split(text)
    parts[::2] = [part.replace("\N{NO-BREAK SPACE}", " ") for part in parts[::2]]
    return "".join(parts)


def _unique(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A JSON object, refused if it repeats a key: a reader might see one value and we the other."""
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise InputError(f"the key {key!r:.40} appears twice")
        fields[key] = value
    return fields


def _fault(text: str, syntax: str, cause: str, line: int, column: str | int | None) -> SyntaxFault:
    rows = text.rstrip("\n").split("\n", line)[:line]
    start = max(0, int(column or 0) - 200)
    near = rows[-1][start : start + 400]
    remedy = next((f"; {advice}" for pattern, advice in _REMEDIES if re.search(pattern, near)), "")
    if syntax == "JSON" and re.match(r"[\]}]|,\s*[\]}]", rows[-1][int(column or 1) - 1 :]):
        remedy = "; look for a comma with nothing after it"
    where = f" at column {column}" if column else ""
    return SyntaxFault(len(rows), f"not valid {syntax}{where}: {cause:.100}{remedy}")
