"""argparse, taught that formulas may start with a minus sign, and to complain in one line."""

import argparse
import os
import re
from itertools import pairwise
from typing import Any, NoReturn

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.spelling import suggestion

_OPTION = re.compile(r"-h|--[A-Za-z][\w-]*(=.*)?", re.DOTALL)
_SHORT_OPTION = re.compile(r"-[A-Za-z][\w-]*")
_FILE_NAME = re.compile(r"[^<>=]*\.[A-Za-z]{2,5}")
_PRINTING = ("--json", "--markdown", "--brief", "--numpy")


class Parser(argparse.ArgumentParser):
    """The parser of the program, and of each of its commands."""

    def _parse_optional(self, arg_string: str) -> Any:
        """`-x <= 1` and `-1/2` are values. argparse has no public way to say so."""
        return super()._parse_optional(arg_string) if _OPTION.fullmatch(arg_string) else None

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Leave nothing over, so that the command that was given is the one to complain."""
        parsed, extra = super().parse_known_args(args, namespace)
        if extra:
            self.error(self._unexpected(extra, list(args or ())))
        return parsed, extra

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{' '.join(message.split()):.400} (see `{self.prog} --help`)")

    def _unexpected(self, extra: list[str], words: list[str]) -> str:
        word = extra[0]
        options = re.findall(r"--[\w-]+", self.format_usage())
        if _OPTION.fullmatch(word):
            name = word.partition("=")[0][:60]
            return f"unknown option {name}{suggestion(name, options)}"
        in_formula = any(re.search(r"[<>=]", other) for other in extra)
        for before, short in pairwise(["", *words]):
            is_spare = short in extra or not _OPTION.fullmatch(before)
            if _SHORT_OPTION.fullmatch(short) and is_spare and not in_formula:
                hint = suggestion(f"-{short}", options) if short[2:] else ""
                return f"unknown option {short:.60}{hint or '; options are words after two dashes'}"
        for flag, name in pairwise(words):
            is_output = name in extra or not os.path.exists(name)
            if flag in _PRINTING and _FILE_NAME.fullmatch(name) and is_output:
                return takes_no_file(flag, name)
        if _FILE_NAME.fullmatch(word):
            return f"unexpected argument {word!r:.60}; give one file at a time"
        return f"unexpected argument {word!r:.60}; put a value that has spaces in quotes"


def takes_no_file(flag: str, name: str) -> str:
    return f"{flag} prints, and takes no file such as {name!r:.60}; save the output with `> FILE`"
