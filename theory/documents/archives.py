"""The files of a `.zip`, `.tar.gz` or `.gz`, read into memory. Nothing is written to disk."""

import contextlib
import gzip
import io
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from lemmacheck.theory.documents.sources import MAX_DOCUMENT_BYTES, HeldFiles, other_format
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
_LINK = "it is a link, and links in an archive are not followed; unpack it, and give the folder"
_Opener = Callable[[], IO[bytes] | None]
_Member = tuple[str, int, _Opener | None]  # its name and size, and how to open it unless a link


def read_archive(path: str) -> HeldFiles:
    """Files by `path/member`. Pictures and links are only named, and nothing leads outside."""
    contents: dict[str, bytes] = {}
    withheld: dict[str, str] = {}
    room = MAX_DOCUMENT_BYTES
    try:
        if os.path.getsize(path) > MAX_ARCHIVE_BYTES:
            raise InputError(f"the archive is over the limit of {MAX_ARCHIVE_BYTES:,} bytes")
        for count, (name, size, opened) in enumerate(_members(path)):
            if count >= MAX_MEMBERS:
                raise InputError(f"the archive has more files than the limit of {MAX_MEMBERS:,}")
            name = os.path.normpath(name.replace("\\", "/"))
            parts = name.split(os.sep)
            if parts[0] in ("", "..", "__MACOSX") or parts[-1].startswith("._"):
                continue
            name = os.path.join(os.path.normpath(path), name)
            if opened is None:
                withheld[name] = _LINK
            elif name.lower().endswith(_NOT_TEXT):
                withheld[name] = "pictures, data and archives are not read from an archive"
            elif (room := room - size) < 0:
                raise InputError(f"its text is over the limit of {MAX_DOCUMENT_BYTES:,} bytes")
            elif file := opened():
                contents[name] = file.read(size)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (OSError, EOFError, ValueError, RuntimeError, *_DAMAGE) as error:
        cause = getattr(error, "strerror", None) or f"the archive cannot be unpacked: {error}"
        raise InputError(f"{path}: {cause!s:.200}") from None
    return HeldFiles(contents, withheld)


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
    if data[257:262] == b"ustar":
        archive = tarfile.TarFile(fileobj=io.BytesIO(data))
        for member in archive:
            opened = partial(archive.extractfile, member) if member.isfile() else lambda: None
            is_link = member.issym() or member.islnk()
            yield member.name, member.size * member.isfile(), None if is_link else opened
        return
    if cause := other_format(data[:1_000_000].decode("latin_1")):
        raise InputError(cause)
    name = os.path.basename(path).removesuffix(".gz")  # arXiv packs a source of one file by itself
    if not name.lower().endswith((".tex", ".md", ".txt")):
        name = "main.tex"
        if b"\\" not in data and b"$" not in data:
            raise InputError("this is neither an archive nor a LaTeX source")
    yield name, len(data), lambda: io.BytesIO(data)


def _zipped(archive: zipfile.ZipFile) -> Iterator[_Member]:
    for member in archive.infolist():
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("it is packed by an unusual method; unpack it, and give the folder")
        name, is_link = member.filename, member.external_attr >> 28 == 0o12
        if not member.flag_bits & 0x800:  # the flag for UTF-8, which Info-ZIP and macOS leave out
            with contextlib.suppress(UnicodeError):
                name = name.encode("cp437").decode("utf-8")
        opened = (lambda: None) if member.is_dir() else partial(archive.open, member)
        yield name, member.file_size, None if is_link else opened
