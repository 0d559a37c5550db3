"""argparse, taught that formulas may start with a minus sign, and to complain in one line."""

import argparse
import re
from typing import Any, NoReturn

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.spelling import suggestion

_OPTION = re.compile(r"-h|--[A-Za-z][\w-]*(=.*)?", re.DOTALL)


class Parser(argparse.ArgumentParser):
    """The parser of the program, and of each of its commands."""

    def _parse_optional(self, arg_string: str) -> Any:
        """`-x <= 1` and `-1/2` are values. argparse has no public way to say so."""
        return super()._parse_optional(arg_string) if _OPTION.fullmatch(arg_string) else None

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Leave nothing over, so that the command that was given is the one to complain."""
        parsed, extra = super().parse_known_args(args, namespace)
        if extra:
            self.error(self._unexpected(extra[0]))
        return parsed, extra

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{' '.join(message.split()):.400} (see `{self.prog} --help`)")

    def _unexpected(self, word: str) -> str:
        if re.fullmatch(r"[^<>=]*\.[A-Za-z]{2,5}", word):
            return f"unexpected argument {word!r:.60}; give one file at a time"
        if not _OPTION.fullmatch(word):
            return f"unexpected argument {word!r:.60}; put a value that has spaces in quotes"
        name = word.partition("=")[0][:60]
        options = re.findall(r"--[\w-]+", self.format_usage())
        return f"unknown option {name}{suggestion(name, options)}"
