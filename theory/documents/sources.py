"""Where a document's files come from: the disk, or an archive that is held in memory."""

import os
from collections.abc import Mapping

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.files import decode_text, read_text

MAX_DOCUMENT_BYTES = 50_000_000  # all files together
PDF_ADVICE = (
    "a PDF cannot be checked. Give its LaTeX source (on arXiv, the link named TeX Source), or"
    " convert it to Markdown with TeX mathematics and give the .md file"
)


class Files:
    """The files on disk."""

    def exists(self, path: str) -> bool:
        return os.path.isfile(path)

    def identity(self, path: str) -> str:
        return os.path.realpath(path)

    def read(self, path: str) -> str:
        return read_text(path, MAX_DOCUMENT_BYTES)


class HeldFiles(Files):
    """Files by their paths. No other file can be reached through them."""

    def __init__(self, contents: Mapping[str, bytes]) -> None:
        self.contents = contents

    def exists(self, path: str) -> bool:
        return path in self.contents

    def identity(self, path: str) -> str:
        return path

    def read(self, path: str) -> str:
        if path not in self.contents:
            raise InputError(f"{path}: there is no such file")
        return decode_text(self.contents[path], path)
