"""Ball arithmetic has one precision for the whole process, so threads take turns with it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flint import ctx

# Held by whatever computes with balls in the caller's process. A worker has one thread.
PRECISION_LOCK = threading.RLock()


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """`ctx.workprec`, for code that a user may call from several threads."""
    with PRECISION_LOCK, ctx.workprec(bits):
        yield
