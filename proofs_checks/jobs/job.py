"""A job, the ways it can fail, and the form in which both travel."""

import os
import pickle
import struct
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, Any, Literal

LOADED_AT = time.time()  # no worker of this process is older
YOUNG_OBJECTS = 100_000  # between collections; at the usual 700 they slow reading and proving
READY = b"lemmacheck worker ready\n"
_LENGTH = struct.Struct("!Q")


@dataclass(frozen=True)
class Job:
    """The call `function(*args)`, killed after `timeout` seconds unless that is None.

    The function must be importable by its name. Its arguments and its value are pickled.
    """

    function: Callable[..., Any]
    args: tuple[Any, ...] = ()
    timeout: float | None = None


@dataclass(frozen=True)
class JobFailure:
    """Why a job gave no value. `reason` is one line, fit to show to a user."""

    kind: Literal["timeout", "died", "error"]
    reason: str
    seconds: float = 0.0
    traceback: str | None = None


def pack(job: Job) -> bytes:
    """A job with the folder and the import path that its caller has now."""
    call = pickle.dumps((job.function, job.args))
    return pickle.dumps((os.getcwd(), sys.path, job.timeout, call))


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(_LENGTH.pack(len(message)) + message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes | None:
    """The next message, or None once the other end has gone."""
    header = pipe.read(_LENGTH.size)
    if len(header) < _LENGTH.size:
        return None
    (length,) = _LENGTH.unpack(header)
    message = pipe.read(length)
    return message if len(message) == length else None
