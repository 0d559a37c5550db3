"""One worker process, as its parent sees it, and the warm ones kept between calls."""

import atexit
import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from typing import IO, cast

from lemmacheck.proofs_checks.jobs.job import READY, JobFailure, receive, send

START_UP_SECONDS = 300.0
_THREAD_COUNTS = ["OMP", "OPENBLAS", "MKL", "BLIS", "NUMEXPR", "RAYON"]


def _library_path() -> list[str]:
    """The standard library, then wherever the caller finds libraries, but not its own folders."""
    main_file = getattr(sys.modules.get("__main__"), "__file__", None) or "."
    own = {os.path.realpath("."), os.path.dirname(os.path.realpath(main_file))}
    folders = [folder for folder in map(os.path.realpath, sys.path) if folder not in own]
    return [os.path.dirname(os.__file__), *folders]


def _environment() -> dict[str, str]:
    """One thread a worker, since every core has a worker, and one order of sets."""
    return {
        **os.environ,
        **{f"{library}_NUM_THREADS": "1" for library in _THREAD_COUNTS},
        "VECLIB_MAXIMUM_THREADS": "1",
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": os.pathsep.join(_library_path()),
    }


def _start(modules: Sequence[str]) -> subprocess.Popen[bytes]:
    """Start a worker outside the terminal's process group: Ctrl-C is for its parent to handle."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "lemmacheck.proofs_checks.jobs.serve", *modules],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=_environment(),
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


class Worker:
    """A process that runs one job at a time. It imports `modules` before its first."""

    def __init__(self, modules: Sequence[str] = ()) -> None:
        self._modules = modules
        self._replies: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        started: queue.SimpleQueue[subprocess.Popen[bytes] | OSError] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=(started,), daemon=True).start()
        process = started.get()
        if isinstance(process, OSError):
            raise process
        self._process = process

    def _listen(self, started: queue.SimpleQueue[subprocess.Popen[bytes] | OSError]) -> None:
        """Linux ties a worker's life to the thread that started it, so this thread does."""
        try:
            process = _start(self._modules)
        except OSError as error:
            started.put(error)
            return
        started.put(process)
        with cast(IO[bytes], process.stdout) as pipe:
            for line in pipe:  # a start-up hook may have printed before the worker took over
                if line.endswith(READY):
                    break
            while (reply := receive(pipe)) is not None:
                self._replies.put(reply)
        self._replies.put(None)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(self, request: bytes, timeout: float | None) -> bytes:
        """The pickled outcome of a packed job. The clock starts once its modules are loaded."""
        with contextlib.suppress(OSError, ValueError):  # a death shows as the end of the replies
            send(cast(IO[bytes], self._process.stdin), request)
        for limit in (START_UP_SECONDS, timeout):
            start = time.monotonic()
            try:
                reply = self._replies.get(timeout=limit)
            except queue.Empty:
                self.kill()
                reason = f"stopped at the time limit of {limit:g} s"
                return pickle.dumps(JobFailure("timeout", reason, time.monotonic() - start))
            if reply is None:
                return pickle.dumps(JobFailure("died", self._death(), time.monotonic() - start))
        return cast(bytes, reply)

    def _death(self) -> str:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self.kill()
        status = self._process.returncode
        cause = signal.strsignal(-status) if -signal.NSIG < status < 0 else f"exit status {status}"
        return f"its worker process died ({cause})"

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            cast(IO[bytes], self._process.stdin).close()


class Workers:
    """Every worker of this process: the idle ones, and the busy ones by the batch they serve."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """Start afresh, as a forked child must: the workers are still its parent's."""
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._busy: dict[Worker, str] = {}
        self._cancelled: set[str] = set()

    def warm_up(self, *modules: str, count: int = 1) -> None:
        """Start workers now, so that they do their imports while the caller is busy."""
        with self._lock:
            while len(self._idle) < count:
                self._idle.append(Worker(modules))

    def run(self, batch: str, request: bytes, timeout: float | None) -> bytes | None:
        """Run a job on a warm worker, or else a new one. None if its batch was cancelled."""
        with self._lock:
            if batch in self._cancelled:
                return None
            while self._idle and not self._idle[-1].alive:
                self._idle.pop().kill()
            worker = self._idle.pop() if self._idle else Worker()
            self._busy[worker] = batch
        outcome = worker.run(request, timeout)
        with self._lock:
            del self._busy[worker]
            if worker.alive:
                self._idle.append(worker)
        return outcome

    def cancel(self, batch: str) -> None:
        """Kill the jobs of a batch, and start no more of them."""
        with self._lock:
            self._cancelled.add(batch)
            for worker, served in self._busy.items():
                if served == batch:
                    worker.kill()

    def close(self) -> None:
        with self._lock:
            self._cancelled.update(self._busy.values())
            for worker in [*self._idle, *self._busy]:
                worker.kill()


WORKERS = Workers()
atexit.register(WORKERS.close)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=WORKERS.forget)
