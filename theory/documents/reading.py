"""From a path to the tree of its document."""

import os

from lemmacheck.theory.documents.references import References
from lemmacheck.theory.documents.sources import Files
from lemmacheck.theory.documents.structure import Structure
from lemmacheck.theory.documents.tex.loading import typeset
from lemmacheck.theory.documents.tex.macros import Macro
from lemmacheck.theory.documents.tree import Document, Unread
from lemmacheck.theory.errors import InputError


def read_document(path: str | os.PathLike[str]) -> Document:
    """The tree of a `.tex` file, with all that it includes."""
    path, files = os.fspath(path), Files()
    return read_source(files, path, files.read(path))


def read_source(files: Files, path: str, text: str) -> Document:
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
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
