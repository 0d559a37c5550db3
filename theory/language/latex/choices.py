"""Where a formula has two honest readings, it is read both ways and refused."""

from collections.abc import Callable
from typing import TypeVar

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.errors import printable

T = TypeVar("T")
_LONGEST_READING = 300


class Unreadable(InputError):
    """A fault at an offset of the formula, which does not yet name the column."""

    def __init__(self, offset: int, cause: str) -> None:
        super().__init__(cause)
        self.offset = offset


class Choices:
    """Answers every question with no, or else the first one with yes, and remembers that one."""

    def __init__(self, first_answer: bool) -> None:
        self._first_answer = first_answer
        self.first: tuple[int, str] | None = None

    def ask(self, offset: int, question: str) -> bool:
        if self.first is not None:
            return False
        self.first = (offset, question)
        return self._first_answer


def only_reading(
    read: Callable[[Choices], T], show: Callable[[T], str], message: Callable[[int, str], str]
) -> T:
    """What `read` makes of a formula, provided that it had no choice to make.

    `show` writes a reading, and `message` words an error from its offset and its cause.
    """
    choices = Choices(False)
    try:
        reading = read(choices)
        if choices.first is None:
            return reading
        readings = (show(reading), show(read(Choices(True))))
    except Unreadable as error:
        raise InputError(message(error.offset, printable(str(error), 300))) from None
    offset, question = choices.first
    one, other = (printable(shown, _LONGEST_READING) for shown in readings)
    raise InputError(message(offset, f"ambiguous, since {question}; it is `{one}` or `{other}`"))
