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

from lemmacheck import numerics, proofs_checks, theory
from lemmacheck.proofs_checks.results.report import Report
from lemmacheck.proofs_checks.results.report_reader import parse_report
from lemmacheck.proofs_checks.results.result import Result
from lemmacheck.theory.language.printing import claim_fields
from lemmacheck.theory.language.tree import Claim

KEPT_VERDICTS = ("proved", "refuted", "undefined")
KEPT_DAYS = 30  # how long the results of another version stay after its last new result


class Cache:
    """A folder of one-result reports for this source code, each under a checksum."""

    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options
        self._folder = cache_folder() / f"claims-{source_hash()}"

    def get(self, claim: Claim) -> Result | None:
        path = self._path(claim)
        with contextlib.suppress(OSError, ValueError):
            checksum, _, report = path.read_text(encoding="ascii").partition("\n")
            if checksum == _digest(path.name + report):
                kept = parse_report(report, str(path)).results[0]
                return replace(kept, cached=True, seconds=0.0)
        return None

    def put(self, claim: Claim, result: Result) -> None:
        if result.verdict not in KEPT_VERDICTS:
            return
        path, report = self._path(claim), Report([result]).to_json()
        with contextlib.suppress(OSError):
            if not self._folder.exists():
                self._folder.mkdir(parents=True, exist_ok=True)
                self._drop_old_versions()
            path.write_text(f"{_digest(path.name + report)}\n{report}", encoding="ascii")

    def _path(self, claim: Claim) -> Path:
        return self._folder / _digest(json.dumps([claim_fields(claim), self._options]))

    def _drop_old_versions(self) -> None:
        oldest = time.time() - KEPT_DAYS * 24 * 3600
        for folder in self._folder.parent.iterdir():
            if re.fullmatch("claims-[0-9a-f]{32}", folder.name) and folder.stat().st_mtime < oldest:
                shutil.rmtree(folder, ignore_errors=True)


def cache_folder() -> Path:
    """`LEMMACHECK_CACHE_DIR`, or else `lemmacheck` in the user's cache folder."""
    if chosen := os.environ.get("LEMMACHECK_CACHE_DIR"):
        return Path(chosen)
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(base or os.path.expanduser("~/.cache"), "lemmacheck")


def source_hash() -> str:
    """A hash of all the code that has a part in a verdict."""
    digest = hashlib.sha256()
    for package in (theory, numerics, proofs_checks):
        folder = Path(package.__path__[0])
        for path in sorted([*folder.rglob("*.py"), *folder.rglob("*.lark")]):
            digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:32]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
