"""Which of a folder's or an archive's files is the document."""

import os
import re
from collections.abc import Iterable, Iterator

from lemmacheck.theory.documents.archives import MAX_MEMBERS
from lemmacheck.theory.documents.sources import MAX_DOCUMENT_BYTES, Files
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.errors import printable

TEX, MARKDOWN = (".tex", ".ltx"), (".md", ".markdown", ".mmd", ".txt")

_COMMENT = re.compile(r"(?<!\\)%.*")
_CLASS = re.compile(r"\\document(?:class|style)\s*(?:\[[^\]]{0,999}\])?\s*\{([^{}]*)\}")
_BEGIN = re.compile(r"\\begin\s*\{document\}")
_INPUT = re.compile(r"\\(?:input|include|subfile)\b\s*\{?([^{}\s]+)")
_MOST_LISTED = 20


def files_under(folder: str) -> Iterator[str]:
    count = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        count += len(names) + len(folders)
        if count > MAX_MEMBERS:
            limit = f"the folder has more files than the limit of {MAX_MEMBERS:,}"
            raise InputError(f"{folder}: {limit}; name the main file")
        paths = (os.path.join(parent, name) for name in names if not name.startswith("._"))
        yield from map(os.path.normpath, paths)


def find_main(files: Files, paths: Iterable[str], place: str) -> str:
    """The one file that is a whole document and no other's part. Several are listed."""
    paths = sorted(filter(files.exists, paths))
    found = _documents(files, [path for path in paths if path.lower().endswith(TEX)], place)
    if not found:
        texts = (path for path in paths if path.lower().endswith(MARKDOWN))
        found = [path for path in texts if not re.search(r"(?i)readme|licen[cs]e", _stem(path))]
    if len(found) == 1:
        return found[0]
    if not found:
        raise InputError(f"{place}: there is no .tex or .md file in it")
    listed = [f"  {printable(path, 300)}" for path in found[:_MOST_LISTED]]
    more = [f"  and {len(found) - _MOST_LISTED} more"] * (len(found) > _MOST_LISTED)
    lead = f"{place}: several files could be the main one; give one of these paths"
    raise InputError("\n".join([lead, *listed, *more]))


def _stem(path: str) -> str:
    return os.path.basename(path).removesuffix(".tex")


def _documents(files: Files, paths: list[str], place: str) -> list[str]:
    ranks, inputs, size = {}, set(), 0
    for path in paths:
        try:
            text = _COMMENT.sub("", files.read(path))
        except InputError:  # it is reported if the document reads it
            text = ""
        if (size := size + len(text)) > MAX_DOCUMENT_BYTES:
            raise InputError(f"{place}: its text is over the limit of {MAX_DOCUMENT_BYTES:,} bytes")
        declared = _CLASS.search(text)
        is_part = declared and declared[1].strip() in ("subfiles", "standalone")
        ranks[path] = 1 if is_part else 2 if declared or _BEGIN.search(text) else 0
        inputs.update({_stem(name) for name in _INPUT.findall(text)} - {_stem(path)})
    highest = max(ranks.values(), default=0)
    best = [path for path in paths if ranks[path] == highest]
    return [path for path in best if _stem(path) not in inputs] or best
