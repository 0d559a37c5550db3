"""The program that a worker process runs: read a job, call it, write the outcome, repeat."""

import contextlib
import faulthandler
import gc
import importlib
import os
import pickle
import queue
import signal
import sys
import threading
import time
from typing import IO

from lemmacheck.proofs_checks.jobs.job import READY, YOUNG_OBJECTS, JobFailure, receive, send
from lemmacheck.theory.errors import InputError

ORPHAN_GRACE_SECONDS = 30
_PR_SET_PDEATHSIG = 1


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the protocol off stdin and stdout, so that a job's prints go to stderr."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2 if sys.stderr else nothing, 1)
    sys.stdout = sys.stderr
    return requests, replies


def _listen(requests: IO[bytes], inbox: queue.SimpleQueue[bytes]) -> None:
    """Pass requests on, and leave the moment that the parent's end closes."""
    while (request := receive(requests)) is not None:
        inbox.put(request)
    os._exit(0)


def _die_with_parent() -> None:
    """On Linux the kernel sees to it, even while C code keeps `_listen` from running."""
    if sys.platform == "linux":
        with contextlib.suppress(ImportError, OSError):
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def _imitate_caller(folder: str, path: list[str]) -> None:
    """The caller's folders come last, so that none of its files shadows a library."""
    with contextlib.suppress(OSError):  # a cluster's machine need not have the folder
        os.chdir(folder)
    sys.path.extend(entry for entry in path if entry not in sys.path)


def _failure(error: BaseException, seconds: float) -> JobFailure:
    import traceback

    cause = "out of memory" if isinstance(error, MemoryError) else type(error).__name__
    detail = " ".join(str(error).split())[:300]
    reason = f"{cause}: {detail}" if detail else cause
    return JobFailure("error", reason, seconds, "".join(traceback.format_exception(error)))


def _answer(request: bytes, replies: IO[bytes], nowhere: IO[str]) -> None:
    """Reply twice: when the job's modules are loaded and its clock starts, and when it ends."""
    folder, path, timeout, call = pickle.loads(request)
    _imitate_caller(folder, path)
    start = None
    try:
        function, args = pickle.loads(call)
        start = time.monotonic()
        send(replies, b"")
        if timeout is not None:  # this watchdog is C, and ends a job that outlives its parent
            limit = timeout + ORPHAN_GRACE_SECONDS
            faulthandler.dump_traceback_later(limit, exit=True, file=nowhere)
        outcome = pickle.dumps(function(*args))
    except InputError as error:
        outcome = pickle.dumps(InputError(str(error)))
    except BaseException as error:
        outcome = pickle.dumps(_failure(error, time.monotonic() - start if start else 0.0))
    faulthandler.cancel_dump_traceback_later()
    if start is None:
        send(replies, b"")
    send(replies, outcome)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(YOUNG_OBJECTS)
    _die_with_parent()
    requests, replies = _take_pipes()
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    for module in sys.argv[1:]:
        importlib.import_module(module)
    gc.freeze()
    try:
        with open(os.devnull, "w") as nowhere:
            replies.write(READY)
            replies.flush()
            while True:
                _answer(inbox.get(), replies, nowhere)
    except OSError:  # the parent has gone
        os._exit(0)


if __name__ == "__main__":
    main()
