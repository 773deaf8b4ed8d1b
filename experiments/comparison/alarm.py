"""How a worker tells that its run is overdue."""

import faulthandler
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from numba.core import event

from packsum.runtime.clock import working_seconds


@contextmanager
def alarm_after(path: Path, seconds: float) -> Iterator[None]:
    """Write to `path` if the block takes longer. Like a deadline, it leaves out compiling.

    faulthandler's thread needs no interpreter lock, so an endless loop in C cannot silence it.
    """
    with path.open("w") as file:
        alarm = _Alarm(file, working_seconds() + seconds)
        with event.install_listener("numba:compiler_lock", alarm):
            alarm.set()
            try:
                yield
            finally:
                faulthandler.cancel_dump_traceback_later()


class _Alarm(event.Listener):  # type: ignore[misc]
    def __init__(self, file: IO[str], end: float) -> None:
        self._file, self._end, self._depth = file, end, 0

    def set(self) -> None:
        left = max(self._end - working_seconds(), 0.001)
        faulthandler.dump_traceback_later(left, file=self._file)

    def on_start(self, locking: Any) -> None:
        self._depth += 1
        faulthandler.cancel_dump_traceback_later()

    def on_end(self, locking: Any) -> None:
        self._depth -= 1
        if not self._depth:
            self.set()
