"""Which of a folder's or an archive's files is the document."""

import itertools
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePath

from lemmacheck.theory.documents.archives import MAX_MEMBERS, SUFFIXES
from lemmacheck.theory.documents.sources import MAX_DOCUMENT_BYTES, PDF_ADVICE, Files, folded
from lemmacheck.theory.documents.vocabulary import DISPLAYS
from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.errors import printable

TEX, MARKDOWN = (".tex", ".ltx"), (".md", ".markdown", ".mmd", ".qmd", ".rmd", ".txt")

_COMMENT = re.compile(r"(?<!\\)%.*")
_CLASS = re.compile(r"\\document(?:class|style)\s*(?:\[[^\]]{0,999}\])?\s*\{([^{}]*)\}")
_BEGIN = re.compile(r"\\begin\s*\{document\}")
_END = re.compile(r"\\end\s*\{document\}")
_INPUT = re.compile(
    r"\\(?:input|include|subfile|(?:sub)?import\*?\s*\{([^{}]*)\})(?![A-Za-z])"
    r"\s*(?:\{([^{}]+)|([^{}\s]+))"
)
_DISPLAY = re.compile(rf"\$\$|(?<!\\)\\\[|\\begin\{{({'|'.join(map(re.escape, DISPLAYS))})\}}")
_FORMULA = re.compile(r"\$[^\s${(][^$\n]{0,999}(?<! )\$|\\[(\[]|(```|:::)\{?math")
_MOST_LISTED = 20


def files_under(folder: str) -> Iterator[str]:
    count = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        count += len(names) + len(folders)
        if count > MAX_MEMBERS:
            limit = f"the folder has more files than the limit of {MAX_MEMBERS:,}"
            raise InputError(f"{folder}: {limit}; name the main file")
        yield from (os.path.normpath(os.path.join(parent, name)) for name in names)


def find_main(files: Files, paths: Iterable[str], place: str) -> str:
    """The one file that is a whole document and no other's part. Several are listed."""
    shown = (p for p in paths if not re.search(r"(^|[/\\])\.", os.path.relpath(p, place)))
    paths = sorted(filter(files.exists, shown))
    sources = _texts(files, [path for path in paths if path.lower().endswith(TEX)], place)
    found, are_whole = _roots({path: _COMMENT.sub("", text) for path, text in sources.items()})
    if not are_whole:
        prose = [path for path in paths if path.lower().endswith(MARKDOWN)]
        prose = [p for p in prose if not re.search(r"(?i)readme|licen[cs]e", os.path.basename(p))]
        texts = {path: sources[path] for path in found} | _texts(files, prose, place)
        found = [path for path, text in texts.items() if _has_mathematics(path, text)]
        if not found and not _advice(paths):
            found = [path for path in texts if not path.lower().endswith(".txt")]
    if len(found) == 1:
        return found[0]
    if not found:
        cause = "there is no .tex or .md file in it that could be the paper"
        raise InputError(f"{place}: {cause}{_advice(paths)}")
    listed = [f"  {printable(path, 300)}" for path in sorted(found)[:_MOST_LISTED]]
    more = [f"  and {len(found) - _MOST_LISTED} more"] * (len(found) > _MOST_LISTED)
    lead = f"{place}: several files could be the main one; give one of these paths"
    raise InputError("\n".join([lead, *listed, *more]))


def _texts(files: Files, paths: list[str], place: str) -> dict[str, str]:
    texts, size = {}, 0
    for path in paths:
        try:
            texts[path] = files.read(path)
        except InputError:  # it is reported if the document reads it
            texts[path] = ""
        if (size := size + len(texts[path])) > MAX_DOCUMENT_BYTES:
            raise InputError(f"{place}: its text is over the limit of {MAX_DOCUMENT_BYTES:,} bytes")
    return texts


def _has_mathematics(path: str, text: str) -> bool:
    """A table or a picture in TeX has inline formulas too, so there they do not count."""
    sign = _INPUT if path.lower().endswith(TEX) else _FORMULA
    return bool(_DISPLAY.search(text) or sign.search(text))


def _advice(paths: list[str]) -> str:
    if packed := next((path for path in paths if path.lower().endswith(SUFFIXES)), None):
        return f". It holds the archive {printable(os.path.basename(packed), 300)}; give that"
    return f"; {PDF_ADVICE}" * any(path.lower().endswith(".pdf") for path in paths)


def _roots(sources: Mapping[str, str]) -> tuple[list[str], bool]:
    """The files most like a document that are no part of one another, and whether they are one."""
    by_name = {folded(path): path for path in sources}
    inputs = {path: set(_inputs(path, text, by_name)) - {path} for path, text in sources.items()}
    users: dict[str, set[str]] = {path: set() for path in sources}
    for path, parts in inputs.items():
        for part in parts:
            users[part].add(path)
    ranks = {path: _rank(text) for path, text in sources.items()}
    headers = [path for path in sources if ranks[path] == 2 and not _END.search(sources[path])]
    ranks |= {path: ranks[path] or 2 for path in _reached(headers, users)}
    highest = max(ranks.values(), default=0)
    best = [path for path in sources if ranks[path] == highest]
    parts = _reached(best, inputs)
    return [path for path in best if path not in parts] or best, highest == 2


def _rank(text: str) -> int:
    """2 for the start of a document, 1 for a part that compiles by itself, 0 for a fragment."""
    declared = _CLASS.search(text)
    is_part = declared and declared[1].strip() in ("subfiles", "standalone")
    return 1 if is_part else 2 if declared or _BEGIN.search(text) else 0


def _inputs(path: str, text: str, by_name: Mapping[str, str]) -> Iterator[str]:
    """Each is looked for beside the file, and then in the folders above it."""
    folders = PurePath(path).parents
    for folder, braced, bare in set(_INPUT.findall(text)):
        name = os.path.join(folder, (braced or bare).strip(' "'))
        name = re.sub(r"^.*\\[A-Za-z]+[ /]*", "", name)  # a macro that holds a folder
        places = (os.path.join(above, name + end) for above in folders for end in (".tex", ""))
        found = (by_name.get(folded(os.path.normpath(place))) for place in places)
        yield from itertools.islice(filter(None, found), 1)


def _reached(starts: list[str], edges: Mapping[str, set[str]]) -> set[str]:
    """All that is one step or more from these."""
    reached: set[str] = set()
    waiting = list(starts)
    while waiting:
        new = edges[waiting.pop()] - reached
        reached |= new
        waiting += new
    return reached
