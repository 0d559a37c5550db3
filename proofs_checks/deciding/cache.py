"""Decided results, kept so that checking a file again redoes only what has changed.

The cache belongs to the user and never lies beside the file, so a folder that arrives from
somebody else cannot bring verdicts with it. Any fault in reading or writing it is only a miss.
"""

import contextlib
import hashlib
import json
import os
import re
import shutil
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from lemmacheck.proofs_checks.jobs.source import is_stale, source_hash
from lemmacheck.proofs_checks.results.report import Report, installed_versions
from lemmacheck.proofs_checks.results.report_reader import parse_report
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.language.printing import claim_fields
from lemmacheck.theory.language.statement import Statement
from lemmacheck.theory.language.tree import Claim

KEPT_VERDICTS = ("proved", "refuted", "undefined")
KEPT_DAYS = 30  # how long the results of another version stay after its last new result


class Cache:
    """A folder of JSON texts for this source code, each under a checksum."""

    def __init__(self, options: dict[str, Any]) -> None:
        self._circumstances = json.dumps([options, installed_versions()])
        self._folder = None if is_stale() else cache_folder(f"claims-{source_hash()}")

    def get(self, claim: Claim | Statement) -> Result | None:
        return self.load(claim_fields(claim))

    def put(self, claim: Claim | Statement, result: Result) -> None:
        if result.verdict in KEPT_VERDICTS:
            self.store(claim_fields(claim), result)

    def load(self, key: object) -> Result | None:
        """The result under a key, which is any JSON value."""
        with contextlib.suppress(ValueError):
            if report := self.read(key):
                return replace(parse_report(report).results[0], cached=True, seconds=0.0)
        return None

    def store(self, key: object, result: Result) -> None:
        self.write(key, Report([result]).to_json())

    def read(self, key: object) -> str | None:
        if self._folder is None:
            return None
        path = self._folder / self._name(key)
        with contextlib.suppress(OSError, ValueError):
            checksum, _, text = path.read_text(encoding="ascii").partition("\n")
            if checksum == _digest(path.name + text):
                return text
        return None

    def write(self, key: object, text: str) -> None:
        if self._folder is None:
            return
        path = self._folder / self._name(key)
        with contextlib.suppress(OSError):
            if not self._folder.exists():
                self._folder.mkdir(parents=True, exist_ok=True)
                _drop_old_versions(self._folder.parent)
            path.write_text(f"{_digest(path.name + text)}\n{text}", encoding="ascii")

    def _name(self, key: object) -> str:
        return _digest(json.dumps(key) + self._circumstances)


def _drop_old_versions(cache: Path) -> None:
    oldest = time.time() - KEPT_DAYS * 24 * 3600
    for folder in cache.iterdir():
        if re.fullmatch("claims-[0-9a-f]{32}", folder.name) and folder.stat().st_mtime < oldest:
            shutil.rmtree(folder, ignore_errors=True)


def cache_folder(name: str = "") -> Path | None:
    """A place in `LEMMACHECK_CACHE_DIR`, or else in the user's cache. None if there is no home."""
    chosen = os.path.expanduser(os.environ.get("LEMMACHECK_CACHE_DIR", ""))
    if chosen and not chosen.startswith("~"):
        return Path(chosen, name)
    bases = [os.environ.get(variable, "") for variable in ("XDG_CACHE_HOME", "LOCALAPPDATA")]
    base = next(filter(os.path.isabs, [*bases, os.path.expanduser("~/.cache")]), None)
    return Path(base, "lemmacheck", name) if base else None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
