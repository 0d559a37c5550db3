"""From a path to the tree of its document."""

import os
import re
from dataclasses import replace
from pathlib import Path

from lemmacheck.theory.documents.archives import SUFFIXES, read_archive
from lemmacheck.theory.documents.main_file import MARKDOWN, TEX, files_under, find_main
from lemmacheck.theory.documents.markdown import as_latex, is_latex
from lemmacheck.theory.documents.references import References
from lemmacheck.theory.documents.sources import PDF_ADVICE, Files, HeldFiles, other_format
from lemmacheck.theory.documents.structure import (
    MAX_DISPLAYS,
    MAX_INLINE,
    TOO_MANY_DISPLAYS,
    TOO_MANY_INLINE,
    Structure,
)
from lemmacheck.theory.documents.tex.loading import typeset
from lemmacheck.theory.documents.tex.macros import Macro
from lemmacheck.theory.documents.tree import Document, Unread
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.files import occurs_over

_INLINE = re.compile(r"(?<![\\$])\$[^$]{1,999}\$|(?<!\\)\\\(")
_DISPLAY = re.compile(r"(?<!\\)\\\[|\\begin\{(equation|align)\*?\}|\$\$[^$]{1,999}\$\$")
_SIGNATURES = (b"\x1f\x8b", b"PK\x03\x04", b"%PDF")  # a download from arXiv may have no suffix


def is_document(path: str) -> bool:
    """Whether a path is for `read_document`, if only to be told why it cannot be read."""
    named = path.lower().endswith((*TEX, *MARKDOWN, *SUFFIXES, ".pdf"))
    return named or os.path.isdir(path) or _start(path).startswith(_SIGNATURES)


def _start(path: str) -> bytes:
    try:
        with open(path if os.path.isfile(path) else os.devnull, "rb") as file:
            return file.read(4)
    except OSError:
        return b""


def archive_of(path: str) -> str | None:
    """The archive that a path names, or that it leads into, as `paper.zip/main.tex` does."""
    if path.lower().endswith(SUFFIXES) or _start(path).startswith(_SIGNATURES[:2]):
        return None if os.path.isdir(path) else path
    return next((str(parent) for parent in Path(path).parents if os.path.isfile(parent)), None)


def read_document(path: str | os.PathLike[str]) -> Document:
    """The tree of a `.tex` or Markdown file, or of the main file of a folder or an archive."""
    path, files = os.fspath(path), Files()
    if path.lower().endswith(".pdf") or _start(path) == b"%PDF":
        raise InputError(f"{path}: {PDF_ADVICE}")
    if os.path.isdir(path):
        path = find_main(files, files_under(path), path)
    elif archive := archive_of(path):
        files = read_archive(archive)
        path = find_main(files, files.paths(), path) if path == archive else os.path.normpath(path)
    text = files.read(path)
    if cause := other_format(text):
        raise InputError(f"{path}: {cause}")
    if not path.lower().endswith(MARKDOWN) or is_latex(text):
        return read_source(files, path, text)
    _refuse_too_many(path, text)
    latex, unread = as_latex(text, path)
    document = read_source(HeldFiles({}), path, latex)
    return replace(document, unread=(*unread, *document.unread))


def _refuse_too_many(path: str, text: str) -> None:
    """This is known at once, before anything is expanded."""
    if occurs_over(MAX_DISPLAYS, _DISPLAY, text):
        raise InputError(f"{path}: {TOO_MANY_DISPLAYS}")
    if occurs_over(MAX_INLINE, _INLINE, text):
        raise InputError(f"{path}: {TOO_MANY_INLINE}")


def read_source(files: Files, path: str, text: str) -> Document:
    """The tree of this LaTeX text, which is taken to stand at `path` among `files`."""
    _refuse_too_many(path, text)
    engine = typeset(files, path, text)
    within = engine.meanings.get("\\within@equation")
    level = "".join(map(str, within.body)) if isinstance(within, Macro) else ""
    structure = Structure(engine.theorems, level)
    structure.read(engine.scopes[0].group.items)
    structure.outline.flush()
    references = References(structure.outline.root)
    stray = [
        Unread(a.location, "no display follows this annotation") for a in structure.annotations
    ]
    children = references.frozen(structure.outline.root.children)
    return Document(
        path, children, references.frozen(structure.title), (*engine.unread, *stray[:1])
    )
