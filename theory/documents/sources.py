"""Where a document's files come from: the disk, or an archive that is held in memory."""

import os
import re
import unicodedata
from collections.abc import Mapping
from pathlib import PurePath

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.files import decode_text, read_text

MAX_DOCUMENT_BYTES = 50_000_000  # all files together
PDF_ADVICE = (
    "a PDF cannot be checked. Give its LaTeX source (on arXiv, the link named TeX Source), or"
    " convert it to Markdown with TeX mathematics and give the .md file"
)
_OTHER_FORMATS = {
    r"\Z": "the file is empty",
    r"%PDF-": PDF_ADVICE,
    r"%!PS": "this is PostScript, which cannot be checked. Give its LaTeX source",
    r"%auto-ignore\s*\Z": "this is arXiv's mark for a paper that was withdrawn or has no source",
    r"(?i:<!doctype html|<html|<\?xml)": "this is a web page, as a failed download leaves one",
    r"version https://git-lfs": "this is a pointer of Git LFS; `git lfs pull` fetches the file",
}


def other_format(text: str) -> str:
    """What a file is that only has the name of a document. Empty if it may be one."""
    causes = (cause for start, cause in _OTHER_FORMATS.items() if re.match(r"\s*+" + start, text))
    return next(causes, "")


def folded(path: str) -> str:
    """The same for all the names that macOS takes for one file."""
    return unicodedata.normalize("NFC", path).casefold()


class Files:
    """The files on disk."""

    def exists(self, path: str) -> bool:
        return os.path.isfile(path)

    def identity(self, path: str) -> str:
        return os.path.realpath(path)

    def read(self, path: str) -> str:
        return read_text(path, MAX_DOCUMENT_BYTES)


class HeldFiles(Files):
    """Files by their paths. No other file can be reached through them.

    A name may differ in letter case or in how its accents are stored, if only one file then fits.
    `withheld` has the files that are there but cannot be read, each with the reason.
    """

    def __init__(
        self, contents: Mapping[str, bytes], withheld: Mapping[str, str] | None = None
    ) -> None:
        self._contents, self._withheld = contents, withheld or {}
        self._spellings: dict[str, list[str]] = {}
        for path in self.paths():
            self._spellings.setdefault(folded(path), []).append(path)

    def paths(self) -> list[str]:
        return list({**self._contents, **self._withheld})

    def exists(self, path: str) -> bool:
        return self.identity(path) in self._contents or bool(self._why_withheld(path))

    def identity(self, path: str) -> str:
        fitting = self._spellings.get(folded(path), [])
        return fitting[0] if len(fitting) == 1 else path

    def read(self, path: str) -> str:
        if (data := self._contents.get(self.identity(path))) is None:
            raise InputError(f"{path}: {self._why_withheld(path) or 'there is no such file'}")
        return decode_text(data, path)

    def _why_withheld(self, path: str) -> str:
        """A link may stand for a folder."""
        places = (self.identity(path), *map(str, PurePath(path).parents))
        return next(filter(None, map(self._withheld.get, places)), "")
