"""Reading text as people save it, and writing files whole or not at all."""

import codecs
import itertools
import os
import re
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lemmacheck.theory.errors import InputError

MAX_BYTES = 200_000_000
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
]


def read_text(path: str | os.PathLike[str], max_bytes: int = MAX_BYTES) -> str:
    """A file's text with `\\n` line ends, from UTF-8, UTF-16, UTF-32 or a Western code page."""
    try:
        with open(path, "rb") as file:
            too_big = os.fstat(file.fileno()).st_size > max_bytes
            chunks, size = [], 0
            while not too_big and (chunk := file.read(1 << 22)):
                chunks.append(chunk)
                size += len(chunk)
                too_big = size > max_bytes
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if too_big:
        raise InputError(f"{path}: the file is over the limit of {max_bytes:,} bytes")
    text = _decode(b"".join(chunks))
    if text is None or "\0" in text:
        raise InputError(f"{path}: this is not a text file; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str | None:
    encodings = [name for mark, name in _MARKS if data.startswith(mark)][:1]
    if not encodings:
        head = data[:400]
        if head[1::2].count(0) > len(head) / 4:
            encodings = ["utf-16-le"]
        elif head[::2].count(0) > len(head) / 4:
            encodings = ["utf-16-be"]
        else:
            encodings = ["utf-8", "cp1252", "latin-1"]
    for encoding in encodings:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return None


def occurs_over(limit: int, pattern: re.Pattern[str], text: str, start: int = 0) -> bool:
    """Whether there are more matches than `limit`: a refusal that need not parse the text."""
    return any(itertools.islice(pattern.finditer(text, start), limit, None))


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace a file in one step, so that a kill or a full disk never leaves half of it."""
    target = Path(path)
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    draft = target.parent / f".{target.name}.{secrets.token_hex(4)}.tmp"
    try:
        if target.exists() and not target.is_file():  # a pipe or a device is written in place
            target.write_bytes(data)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def unique_keys(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A JSON object, refused if it repeats a key: a reader might see one value and we the other."""
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise InputError(f"the key {key!r:.40} appears twice")
        fields[key] = value
    return fields
