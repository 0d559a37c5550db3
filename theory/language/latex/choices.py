"""Where a formula has two honest readings, it is read both ways."""

from collections.abc import Callable, Collection
from typing import TypeVar

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.language.errors import printable

T = TypeVar("T")
_LONGEST_READING = 300
Question = tuple[int, str]  # where it is asked, and its words
EVERYWHERE = -1


class Unreadable(InputError):
    """A fault at an offset of the formula, which does not yet name the column."""

    def __init__(self, offset: int, cause: str) -> None:
        super().__init__(cause)
        self.offset = offset


class Choices:
    """Answers yes to the questions in `yes` and no to others, and remembers what was asked."""

    def __init__(self, yes: Collection[Question] = ()) -> None:
        self._yes, self.answers_yes = yes, bool(yes)
        self.asked: dict[Question, None] = {}

    def ask(self, offset: int, question: str) -> bool:
        self.asked[offset, question] = None
        return (offset, question) in self._yes or (EVERYWHERE, question) in self._yes


def only_reading(
    read: Callable[[Choices], T], show: Callable[[T], str], message: Callable[[int, str], str]
) -> T:
    """What `read` makes of a formula, provided that it had no choice to make.

    `show` writes a reading, and `message` words an error from its offset and its cause.
    """
    choices = Choices()
    try:
        reading = read(choices)
        if not choices.asked:
            return reading
        offset, question = first = next(iter(choices.asked))
        readings = (show(reading), show(read(Choices([first]))))
    except Unreadable as error:
        raise InputError(message(error.offset, printable(str(error), 300))) from None
    one, other = (printable(shown, _LONGEST_READING) for shown in readings)
    raise InputError(message(offset, f"ambiguous, since {question}; it is `{one}` or `{other}`"))
