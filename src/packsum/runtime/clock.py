"""A clock that leaves out compiling and loading kernels, so no time limit is spent on that."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class _Pauses(threading.local):
    depth, since, total = 0, 0.0, 0.0


_pauses = _Pauses()


def working_seconds() -> float:
    """Seconds from an arbitrary start, less this thread's pauses."""
    return time.monotonic() - _pauses.total


def pause() -> None:
    """Stop this thread's clock until `resume`. Pauses may nest."""
    if not _pauses.depth:
        _pauses.since = time.monotonic()
    _pauses.depth += 1


def resume() -> None:
    _pauses.depth -= 1
    if not _pauses.depth:
        _pauses.total += time.monotonic() - _pauses.since


@contextmanager
def paused() -> Iterator[None]:
    """No time limit pays for this block."""
    pause()
    try:
        yield
    finally:
        resume()
