"""Sequences of states, read from text, files and arrays."""

import os
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational
from lemmacheck.theory.files import read_text

MAX_TOKENS = 100_000_000
_CHUNK = 1 << 20
_LEAST_WRAP = 4  # shorter lines of digits look like states, one to a line
_SEPARATOR = re.compile(r"[\s,;]")
_LINE = re.compile(r"[\s,;]*([^\n]{1,1000})\n")
_MISSING_VALUE = re.compile(r"""["'#]*(na|n/a|nan|null|none|inf|\w+(/0)?[!?])(\W|$)""", re.I)

Tokens = NDArray[np.integer]
SequenceLike = str | Sequence[int] | Tokens


def as_tokens(sequence: SequenceLike, states: int) -> Tokens:
    """The states 0, ..., `states` - 1 of a sequence, as an array.

    >>> as_tokens("0110", 2).tolist() == as_tokens("0, 1, 1, 0", 2).tolist() == [0, 1, 1, 0]
    True
    """
    tokens = _parse(sequence, states) if isinstance(sequence, str) else _array(sequence)
    if tokens.size == 0:
        raise InputError("the sequence is empty")
    if tokens.size > MAX_TOKENS:
        raise InputError(f"the sequence is over the limit of {MAX_TOKENS:,} tokens")
    if tokens.min() < 0 or tokens.max() >= states:
        place = int(np.argmax((tokens < 0) | (tokens >= states)))
        raise _unknown_state(str(tokens[place]), place, states)
    return tokens


def read_sequence(path: str | os.PathLike[str], *, states: int = 2) -> Tokens:
    """The one sequence in a text file. Lines of words above it are a title, and are skipped."""
    text = read_text(path)
    start = 0
    while (line := _LINE.match(text, start)) and _is_title(line[1], states):
        start = line.end()
    try:
        return as_tokens(text[start:], states)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _is_title(line: str, states: int) -> bool:
    """A comment, or words. Not `prompt: 0110` or `0 1 NA`, which may hold part of the sequence."""
    if line.startswith("# "):
        return True
    if line[0].isdigit() or _MISSING_VALUE.match(line) or not re.search(r"[^\W\d_]{2}", line):
        return False
    tail = line[len(line.rstrip("0123456789,; \t")) :]
    digits = [int(digit) for digit in tail if digit.isdigit()]
    return len(digits) < 2 or max(digits) >= states


def _array(sequence: Sequence[int] | Tokens) -> Tokens:
    try:
        tokens = np.asarray(sequence)
    except ValueError:
        tokens = np.asarray(None)
    if tokens.ndim != 1 or (tokens.size and tokens.dtype.kind not in "iub"):
        raise InputError("a sequence is text such as '0110', or a flat list of whole numbers")
    return tokens if tokens.dtype.kind in "iu" else tokens.astype(np.uint8)


def _parse(text: str, states: int) -> Tokens:
    text = text.replace('"', "").replace("'", "").strip()
    if text[:1] + text[-1:] in ("[]", "()"):
        text = text[1:-1].strip()
    digits = _unwrapped(text) if states <= 10 else text
    run = digits.encode("ascii", "replace")
    if not run.isdigit():  # many times quicker than the searches below
        if _SEPARATOR.search(digits):
            return _separated(text, states)
        if stray := re.search(r"[^0-9]", digits):
            raise _unknown_state(repr(stray[0]), stray.start(), states)
    if states > 10 and re.fullmatch(r"[1-9]\d{1,8}", digits, re.ASCII) and int(digits) < states:
        raise InputError(f"{digits} may be one state or several; end each state with a comma")
    return np.frombuffer(run, np.uint8) - np.uint8(ord("0"))


def _unwrapped(text: str) -> str:
    """One run of digits that an editor wrapped at a fixed width, joined again."""
    if "\n" not in text or not re.match(rf"\d{{{_LEAST_WRAP},}}+[ \t]*\n", text):
        return text
    *full, last = [line.strip() for line in text.split("\n") if line.strip()]
    regular = len(set(map(len, full))) == 1 and len(last) <= len(full[0])
    return "".join(full) + last if regular else text


def _separated(text: str, states: int) -> Tokens:
    if "," in text and ";" in text:
        raise InputError("the sequence mixes commas and semicolons; use one of them")
    if re.search(r"(?:^|\w[ \t]*[,;])[ \t]*[,;][,; \t]*\w", text, re.MULTILINE):
        raise InputError("the sequence has an empty cell, where a state is missing")
    parts: list[Tokens] = []
    start = done = 0
    while start < len(text):
        boundary = _SEPARATOR.search(text, start + _CHUNK)
        end = boundary.end() if boundary else len(text)
        words = text[start:end].replace(",", " ").replace(";", " ").split()
        values = {word: _state(word, states) for word in set(words)}
        part = np.fromiter(map(values.__getitem__, words), np.int32, len(words))
        if (part < 0).any():
            place = int(np.argmax(part < 0))
            raise _unknown_state(f"{words[place]!r:.20}", done + place, states)
        parts.append(part.astype(np.min_scalar_type(states)))
        start, done = end, done + len(words)
    return np.concatenate(parts)


def _state(word: str, states: int) -> int:
    """The state that a word names, or -1. `1.0` is a state; `01` is not, since it may be two."""
    if not re.fullmatch(r"(0|[1-9]\d{0,8})(\.\d{0,30})?([eE]\+?\d{1,2})?", word, re.ASCII):
        return -1
    value = rational(word)
    return int(value) if value.denominator == 1 and value < states else -1


def _unknown_state(shown: str, place: int, states: int) -> InputError:
    return InputError(
        f"unknown state {shown} at position {place + 1:,} of the sequence; "
        f"the states are 0 to {states - 1}"
    )
