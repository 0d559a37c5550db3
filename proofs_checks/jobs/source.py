"""Which lemmacheck this is. A verdict is only as good as the code that gave it."""

import hashlib
import os
import time
from pathlib import Path

from lemmacheck import models, numerics, proofs_checks, theory
from lemmacheck.proofs_checks.jobs.job import LOADED_AT


def source_hash() -> str:
    """A hash of all the code that has a part in a verdict, whatever its line ends."""
    digest = hashlib.sha256()
    for path in _files():
        digest.update(path.name.encode() + path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:32]


def is_stale() -> bool:
    """Whether the code was replaced under this process, whose workers may still run the old."""
    now = time.time()
    return any(LOADED_AT < path.stat().st_mtime <= now for path in _files())


def _files() -> list[Path]:
    return [
        Path(folder, name)
        for package in (theory, numerics, models, proofs_checks)
        for folder, _, names in sorted(os.walk(package.__path__[0]))
        for name in sorted(names)
        if name.endswith((".py", ".lark"))
    ]
