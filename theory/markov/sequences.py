"""Sequences of states, read from text and arrays."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lemmacheck.theory.errors import InputError
from lemmacheck.theory.exact import rational
from lemmacheck.theory.markov.printed_lists import unwrap_printed

MAX_TOKENS = 100_000_000
_CHUNK = 1 << 20
_LEAST_WRAP = 4  # shorter lines of digits look like states, one to a line
_SEPARATOR = re.compile(r"[\s,;]")
_SCALAR = re.compile(r"(?:np\.\w+|tensor|array)\((.+)\)|np\.(True|False)_|(\d+)L")
_TRUTH = {"false": 0, "true": 1}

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
    if (inside := unwrap_printed(text)) is not None:
        text = inside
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
    if ";" in text and " " in text and re.search(r"\d +\d[\d.]*\s*;\s*\d", text):
        raise InputError("the sequence mixes spaces and semicolons, as the rows of a matrix do")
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
    if scalar := _SCALAR.fullmatch(word):
        word = scalar[1] or scalar[2] or scalar[3]
    if word.lower() in _TRUTH:
        return _TRUTH[word.lower()]
    if not re.fullmatch(r"(0|[1-9]\d{0,8})(\.\d{0,30})?([eE]\+?\d{1,2})?", word, re.ASCII):
        return -1
    value = rational(word)
    return int(value) if value.denominator == 1 and value < states else -1


def _unknown_state(shown: str, place: int, states: int) -> InputError:
    return InputError(
        f"unknown state {shown} at position {place + 1:,} of the sequence; "
        f"the states are 0 to {states - 1}"
    )
