"""Collects claim files and audits as pytest items.

pytest loads this module in every project where lemmacheck is installed. So it imports nothing
heavy until it has found a file that is ours by both its name and its content.
"""

from __future__ import annotations

import json
import re
from pathlib import Path

import pytest

USUAL_NAMES = [
    *("claims*.toml", "*claims.toml", "test_*.toml"),
    *("claims*.jsonl", "*claims.jsonl", "test_*.jsonl"),
    *("audit*.py", "*_audit.py"),
]
_HEAD_BYTES = 200_000
_NOT_ASCII = bytes(range(128, 256))  # the head may end inside a character
_RELATION = r"[<>=≤≥≠]|\\[lgn]e"
_CLAIM_KEYS = {"id", "claim", "latex", "vars", "assume", "expect", "note", "format"}
# What a file must hold, all of it, to be taken for ours.
_SIGNS = {
    ".toml": [
        r"(?im)^[ \t]*\[\[ *claim *\]\]",
        rf"(?im)^[ \t]*(claim|latex) *= *(\"\"\"\s+|'''\s+)?.*({_RELATION})",
    ],
    ".py": [
        r"(?m)^(from|import) lemmacheck\b",
        r"(?m)^\w[\w, :]*=.*\bPaper\(|^paper\b.*=|^from .* import .*\bpaper\b",
    ],
    ".tex": [r"% *lemmacheck"],
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("lemmacheck")
    group.addoption("--lemmacheck-seed", type=int, default=0, help="seed of every random choice")
    group.addoption(
        "--lemmacheck-timeout", type=float, default=10.0, help="seconds for each claim of a file"
    )
    group.addoption("--lemmacheck-model", metavar="CHECKPOINT", help="the model under audit")
    group.addoption(
        "--lemmacheck-require-proof", action="store_true", help="fail `tested` and `skipped` too"
    )
    parser.addini(
        "lemmacheck_files",
        "globs of the claim files and audits to collect, in place of the usual names",
        type="args",
    )


class _Hooks:
    @pytest.hookspec(firstresult=True)
    def pytest_lemmacheck_model(self, config: pytest.Config) -> object:
        """The model for the audits' trained checks, unless --lemmacheck-model names one."""


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(_Hooks)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "lemmacheck: a claim of a file, or an item of an audit")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    is_named_script = file_path.suffix == ".py" and parent.session.isinitpath(file_path)
    return None if is_named_script else _collector(file_path, parent)


def pytest_pycollect_makemodule(
    module_path: Path, parent: pytest.Collector
) -> pytest.Collector | None:
    """pytest would import any `.py` file that is named on its command line as a test module."""
    return _collector(module_path, parent) if parent.session.isinitpath(module_path) else None


if not hasattr(pytest, "version_tuple"):  # before pytest 7, these two would stop every run
    del pytest_collect_file, pytest_pycollect_makemodule


def _collector(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if path.suffix.lower() not in (*_SIGNS, ".jsonl") or not _is_ours(path, parent):
        return None
    from lemmacheck.pytest_items import AuditFile, ClaimFile

    return (AuditFile if path.suffix == ".py" else ClaimFile).from_parent(parent, path=path)


def _is_ours(path: Path, parent: pytest.Collector) -> bool:
    config = parent.config
    chosen = config.getini("lemmacheck_files")
    if any(map(path.match, chosen)):
        return True
    named = parent.session.isinitpath(path) or (not chosen and any(map(path.match, USUAL_NAMES)))
    is_test_module = any(map(path.match, ["conftest.py", *config.getini("python_files")]))
    return named and not is_test_module and _reads_like_ours(path)


def _reads_like_ours(path: Path) -> bool:
    from lemmacheck.theory.errors import InputError
    from lemmacheck.theory.files import decode_text

    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        text = decode_text(head.rstrip(_NOT_ASCII) if len(head) == _HEAD_BYTES else head, path)
    except (OSError, InputError):
        return False
    if path.suffix.lower() == ".jsonl":
        return any(map(_is_claim_record, re.split(r"\n\s*", text.strip())[:2]))
    return all(re.search(sign, text) for sign in _SIGNS[path.suffix.lower()])


def _is_claim_record(line: str) -> bool:
    """Data sets for fact checking have a `claim` too, but they have labels and no domains."""
    try:
        record = {key.lower(): value for key, value in json.loads(line).items()}
    except (ValueError, AttributeError, RecursionError):
        return False
    formula = str(record.get("claim") or record.get("latex"))
    known = record.keys() <= _CLAIM_KEYS or bool(record.keys() & {"vars", "assume"})
    return known and re.search(_RELATION, formula) is not None
