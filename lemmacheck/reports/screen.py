"""Lines on their way out: coloured and wrapped on a terminal, plain and whole in a pipe."""

import textwrap
from collections.abc import Iterable
from typing import NamedTuple, TextIO

from lemmacheck.proofs_checks.results.wording import printable

_NARROWEST_TEXT = 16


class Line(NamedTuple):
    """A label, and text that wraps to its right. The styles are Rich's."""

    label: str = ""
    text: str = ""
    label_style: str = ""
    text_style: str = ""
    wrap: bool = True
    hang: int = 0  # how much further a wrapped line is indented, where there is room


BLANK = Line()


def encodable(text: str, stream: TextIO) -> str:
    """Text with an escape for each character that the stream's encoding lacks."""
    encoding = stream.encoding or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def show(lines: Iterable[Line], stream: TextIO) -> None:
    safe = (line._replace(text=encodable(printable(line.text), stream)) for line in lines)
    if stream.isatty():
        _show_on_terminal(safe, stream)
    else:
        stream.writelines(f"{line.label}{line.text}\n" for line in safe)


def _show_on_terminal(lines: Iterable[Line], stream: TextIO) -> None:
    from rich.console import Console
    from rich.segment import Segment, Segments
    from rich.style import Style

    console = Console(file=stream)
    width = console.width
    segments = []
    for line in lines:
        label = line.label
        for piece in _pieces(line, width):
            segments += [
                Segment(label, Style.parse(line.label_style)),
                Segment(piece, Style.parse(line.text_style)),
                Segment.line(),
            ]
            label = " " * len(label)
    console.print(Segments(segments), crop=False)


def _pieces(line: Line, width: int) -> list[str]:
    """A long number is never broken, so that it can be copied."""
    room = max(width - len(line.label), _NARROWEST_TEXT)
    if not line.wrap or len(line.text) <= room:
        return [line.text]
    indent = " " * (line.hang if room - line.hang >= 2 * _NARROWEST_TEXT else 0)
    wrapper = textwrap.TextWrapper(
        room, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return wrapper.wrap(line.text) or [""]
