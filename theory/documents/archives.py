"""The files of a `.zip`, `.tar.gz` or `.gz`, read into memory. Nothing is written to disk."""

import gzip
import io
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from lemmacheck.theory.documents.sources import MAX_DOCUMENT_BYTES, PDF_ADVICE
from lemmacheck.theory.errors import InputError

MAX_ARCHIVE_BYTES = 300_000_000  # packed, and also unpacked if it is a tar file
MAX_MEMBERS = 10_000
SUFFIXES = (".zip", ".tar.gz", ".tgz", ".gz", ".tar")

_PICTURES = (".pdf", ".png", ".jpg", ".jpeg", ".eps", ".ps", ".gif", ".svg", ".tif", ".tiff")
_NOT_TEXT = (
    *_PICTURES,
    *SUFFIXES,
    ".ttf",
    ".otf",
    ".mp4",
    ".npy",
    ".npz",
    ".pt",
    ".csv",
    ".ipynb",
    ".bib",
)
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, OverflowError)
_Member = tuple[str, int, Callable[[], IO[bytes] | None]]  # its name and size, and how to open it


def read_archive(path: str) -> dict[str, bytes]:
    """Contents by `path/member`. Pictures, links and names that lead outside are left out."""
    contents: dict[str, bytes] = {}
    room = MAX_DOCUMENT_BYTES
    try:
        if os.path.getsize(path) > MAX_ARCHIVE_BYTES:
            raise InputError(f"the archive is over the limit of {MAX_ARCHIVE_BYTES:,} bytes")
        for count, (name, size, opened) in enumerate(_members(path)):
            if count >= MAX_MEMBERS:
                raise InputError(f"the archive has more files than the limit of {MAX_MEMBERS:,}")
            name = os.path.normpath(name.replace("\\", "/"))
            parts = name.split(os.sep)
            foreign = parts[0] in ("", "..", "__MACOSX") or parts[-1].startswith("._")
            if foreign or name.lower().endswith(_NOT_TEXT):
                continue
            if (room := room - size) < 0:
                raise InputError(f"its text is over the limit of {MAX_DOCUMENT_BYTES:,} bytes")
            if file := opened():
                contents[os.path.join(os.path.normpath(path), name)] = file.read(size)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (OSError, EOFError, ValueError, RuntimeError, *_DAMAGE) as error:
        cause = getattr(error, "strerror", None) or f"the archive cannot be unpacked: {error}"
        raise InputError(f"{path}: {cause!s:.200}") from None
    return contents


def _members(path: str) -> Iterator[_Member]:
    """By its content, since a browser may unpack a download and keep its name."""
    with open(path, "rb") as file:
        start = file.read(4)
        file.seek(0)
        if start.startswith(b"PK"):
            yield from _zipped(zipfile.ZipFile(file))
            return
        data = (gzip.GzipFile(fileobj=file) if start[:2] == b"\x1f\x8b" else file).read(
            MAX_ARCHIVE_BYTES + 1
        )
    if len(data) > MAX_ARCHIVE_BYTES:
        raise InputError(f"unpacked, the archive is over the limit of {MAX_ARCHIVE_BYTES:,} bytes")
    if data.startswith(b"%PDF"):
        raise InputError(PDF_ADVICE)
    if data[257:262] == b"ustar":
        archive = tarfile.TarFile(fileobj=io.BytesIO(data))
        for member in archive:
            opened = partial(archive.extractfile, member) if member.isfile() else lambda: None
            yield member.name, member.size * member.isfile(), opened
    else:  # arXiv packs a source of one file by itself
        stem = os.path.basename(path).removesuffix(".gz")
        name = stem if stem.lower().endswith((".tex", ".md", ".txt")) else "main.tex"
        yield name, len(data), lambda: io.BytesIO(data)


def _zipped(archive: zipfile.ZipFile) -> Iterator[_Member]:
    for member in archive.infolist():
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("it is packed by an unusual method; unpack it, and give the folder")
        is_link = member.external_attr >> 28 == 0o12
        skipped = member.is_dir() or is_link
        yield (
            member.filename,
            member.file_size,
            (lambda: None) if skipped else partial(archive.open, member),
        )
