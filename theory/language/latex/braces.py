"""Finding the arguments of commands in LaTeX source."""

import re

_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_ARGUMENT = re.compile(r"\s*(\\[A-Za-z@]+|\\?[^\s}])", re.DOTALL)


class Braces:
    """A text whose braces have all been paired, in one pass."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.closing: dict[int, int] = {}
        opened = []
        for found in _BRACE.finditer(text):
            if found[0] == "{":
                opened.append(found.start())
            elif found[0] == "}" and opened:
                self.closing[opened.pop()] = found.start()

    def argument(self, position: int) -> tuple[int, int, int]:
        """Where the next argument's content starts and ends, and where the text goes on.

        An argument is a group or one token. A missing one is empty.

        >>> Braces(r" {a{b}} c").argument(0)
        (2, 6, 7)
        """
        found = _ARGUMENT.match(self.text, position)
        if not found:
            return position, position, position
        start = found.start(1)
        if start in self.closing:
            return start + 1, self.closing[start], self.closing[start] + 1
        return start, found.end(), found.end()

    def argument_text(self, position: int) -> tuple[str, int]:
        """The next argument's content, and where the text goes on."""
        start, end, after = self.argument(position)
        return self.text[start:end], after
