"""Reading text as people save it, and writing files whole or not at all."""

import itertools
import math
import os
import re
import secrets
import shutil
import warnings
from pathlib import Path

from lemmacheck.theory.errors import InputError, InputWarning

MAX_BYTES = 200_000_000
# In the order of preference. The library's own ranking is made for prose, and takes a short file
# of mathematical signs in UTF-8 for a code page.
_ENCODINGS = ["utf_8", "cp1252", "latin_1", "utf_16", "utf_32", "utf_16_le", "utf_16_be"]


def read_text(
    path: str | os.PathLike[str], max_bytes: int = MAX_BYTES, *, warn: bool = False
) -> str:
    """A file's text, as `decode_text` gives it."""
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
    return decode_text(b"".join(chunks), path, warn=warn)


def decode_text(data: bytes, name: str | os.PathLike[str], *, warn: bool = False) -> str:
    """Text with `\\n` line ends, from UTF-8, UTF-16, UTF-32 or a Western code page.

    Any bytes can be read in that code page, so `warn` says when they were. It is taken only for
    the lines that are not UTF-8, since one pasted name often spoils a file that is.
    """
    from charset_normalizer import from_bytes

    readings = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    for reading in sorted(readings, key=lambda found: min(_ENCODINGS.index(found.encoding), 3)):
        # Any bytes are some text in UTF-16, where ours would have a NUL with most characters.
        is_stray = 0 < data.count(0) < len(data) / 4 and not reading.bom
        if "\0" not in (text := str(reading)) and not is_stray:
            if not reading.encoding.startswith("utf"):
                text = _line_by_line(data, reading.encoding, name if warn else None)
            return text.replace("\r\n", "\n").replace("\r", "\n")
    line = data.count(b"\n", 0, data.find(0)) + 1
    raise InputError(f"{name}: this is not a text file; save it as UTF-8 (line {line} has a NUL)")


def _line_by_line(data: bytes, code_page: str, name: str | os.PathLike[str] | None) -> str:
    lines, strays = [], []
    for number, line in enumerate(data.splitlines(keepends=True), 1):
        try:
            lines.append(line.decode("utf_8_sig"))
        except UnicodeDecodeError:
            lines.append(line.decode(code_page))
            strays.append(number)
    if name and strays:
        cause = f"{name}:{strays[0]}: this line is not UTF-8, and such lines are read as Latin-1"
        warnings.warn(cause, InputWarning, stacklevel=3)
    return "".join(lines)


def occurs_over(limit: int, pattern: re.Pattern[str], text: str, start: int = 0) -> bool:
    """Whether there are more matches than `limit`: a refusal that need not parse the text."""
    return any(itertools.islice(pattern.finditer(text, start), limit, None))


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse now a file that `write_atomically` would refuse at the end of a long run."""
    import tempfile

    if os.path.exists(path) and not os.path.isfile(path):
        return
    folder = next(filter(os.path.exists, Path(os.path.realpath(path)).parents))
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace a file in one step, so that a kill or a full disk never leaves half of it.

    A link stays a link, to the new content, and the file keeps its permissions.
    """
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device: in place
            Path(path).write_bytes(data)
            return
        target = Path(os.path.realpath(path))
        draft = target.parent / f".{target.name}.{secrets.token_hex(4)}.tmp"
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "wb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
