"""Finding audits: a bundled paper by its name, or a user's Python file."""

import functools
import hashlib
import importlib
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType

from lemmacheck.proofs_checks.audits.faults import describe_error
from lemmacheck.proofs_checks.audits.outline import Outline
from lemmacheck.proofs_checks.bundled import BUNDLED
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.files import read_text
from lemmacheck.theory.spelling import suggestion

MAX_AUDIT_BYTES = 10_000_000


def load_papers(source: str | os.PathLike[str]) -> list[Outline]:
    """The papers of an audit. A file is run as Python, and each `Paper` at its top level counts."""
    name = os.fspath(source)
    if name in BUNDLED:
        return _papers(importlib.import_module(BUNDLED[name]), name)
    if not name.lower().endswith(".py"):
        known = ", ".join(BUNDLED)
        hint = suggestion(name, list(BUNDLED)) or f"; give one of {known}, or a .py file"
        if os.path.exists(name):
            hint = "; a document or a claim file goes to `lemmacheck check`"
        raise InputError(f"unknown paper {name!r}{hint}")
    path = str(Path(name).resolve())
    papers = _papers(_run_file(path, read_text(name, MAX_AUDIT_BYTES)), path)
    if not papers:
        raise InputError(f"{name}: no Paper with an item in it is defined at the top level")
    return papers


@functools.lru_cache(maxsize=8)
def _run_file(path: str, text: str) -> ModuleType:
    """Run a file as a script is run, with its folder on the path, but not as `__main__`."""
    module = ModuleType(f"lemmacheck_audit_{hashlib.sha256(os.fsencode(path)).hexdigest()[:12]}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    if (folder := os.path.dirname(path)) not in sys.path:
        sys.path.insert(0, folder)
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(text, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(describe_error(error, path, path)) from error
    return module


def _papers(module: ModuleType, source: str) -> list[Outline]:
    """One paper for each name, holding the items of all its sections."""
    merged: dict[str, Outline] = {}
    sections = [
        value for value in vars(module).values() if isinstance(value, Outline) and value.ids
    ]
    for section in sorted(sections, key=lambda section: -len(section.ids)):
        paper = merged.setdefault(section.name, type(section)(section.name))
        paper.title, paper.source = paper.title or section.title, source
        paper.include(section)
    return [merged[name] for name in dict.fromkeys(section.name for section in sections)]
