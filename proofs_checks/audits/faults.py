"""Where in an audit's own files something was declared or went wrong."""

import traceback
from pathlib import Path

from lemmacheck.theory.errors import InputError

_TOOL = Path(__file__).resolve().parent
CASE_NOTE = "in the case "  # begins the note on an exception that names its arguments


def place(filename: str, line: int | None) -> str:
    """`file:line`, the same on every machine for a bundled audit."""
    path = Path(filename).resolve()
    for base in (_TOOL.parent.parent, Path.cwd()):
        if path.is_relative_to(base):
            return f"{path.relative_to(base).as_posix()}:{line}"
    return f"{filename}:{line}"


def caller() -> str:
    """The line outside this package that is declaring an item."""
    for frame, line in traceback.walk_stack(None):
        if Path(frame.f_code.co_filename).resolve().parent != _TOOL:
            return place(frame.f_code.co_filename, line)
    return "?"


def describe_error(error: BaseException, filename: str, fallback: str) -> str:
    """One line: the last place in the file that the error passed through, and its cause."""
    target = Path(filename).resolve()
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if Path(frame.filename).resolve() == target]
    cause = " ".join(str(error).split())
    if isinstance(error, SyntaxError) and error.filename:
        return f"{place(error.filename, error.lineno)}: {type(error).__name__}: {error.msg}"
    if not isinstance(error, InputError):
        cause = f"{type(error).__name__}: {cause}".removesuffix(": ")
    cases = [note for note in getattr(error, "__notes__", ()) if note.startswith(CASE_NOTE)]
    where = place(filename, lines[-1]) if lines else fallback
    return ", ".join([f"{where}: {cause:.400}", *cases[:1]])
