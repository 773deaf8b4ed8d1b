"""Worker processes on this machine. However the run ends, none of them is left."""

import contextlib
import logging
import os
import shutil
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any

import loky

from packsum.errors import SolverError
from packsum.runtime import process
from packsum.runtime.workers.pool import Pool


@contextlib.contextmanager
def local_pool(processes: int | None) -> Iterator[Pool]:
    width = processes or loky.cpu_count()
    threads = max(1, loky.cpu_count() // width)  # Or torch would take every core in each worker.
    is_talkative = logging.getLogger("packsum").isEnabledFor(logging.INFO)
    # Workers are killed on an error or Ctrl-C, so this process owns their temporary files.
    with tempfile.TemporaryDirectory(prefix="packsum-") as scratch:
        if os.name == "posix":
            # Starting this helper unblocks Ctrl-C, so it must be running before a worker starts.
            with _interrupts_blocked():
                resource_tracker.ensure_running()
        with _interrupts_blocked():
            executor = loky.ProcessPoolExecutor(
                width,
                initializer=_prepare,
                initargs=(scratch, os.getpid(), is_talkative),
                env={"OMP_NUM_THREADS": os.environ.get("OMP_NUM_THREADS", str(threads))},
            )

        def submit(job: Callable[[], Any]) -> Future[Any]:
            with _interrupts_blocked():
                future: Future[Any] = executor.submit(job)
            return future

        try:
            yield Pool(submit, lambda: width)
        except loky.BrokenProcessPool:
            raise SolverError("a worker process died; if memory ran out, try --jobs 1") from None
        finally:
            executor.shutdown(kill_workers=True)
            for mark in Path(scratch).glob("*.pid"):
                _kill_group(int(mark.stem))


@contextlib.contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """Workers and loky's own helper inherit this, so a terminal's signals reach only the parent."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _prepare(scratch: str, parent: int, is_talkative: bool) -> None:
    """A worker leads a process group, so that its solver can be found even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    process.tune()
    tempfile.tempdir = scratch
    if hasattr(os, "setsid"):
        os.setsid()
        Path(scratch, f"{os.getpid()}.pid").touch()
        threading.Thread(target=_end_with, args=(parent, scratch), daemon=True).start()
    if is_talkative:
        process.log_to_standard_error(logging.INFO if _is_first(scratch) else logging.WARNING)


def _is_first(scratch: str) -> bool:
    """That the kernels are compiling need be said only once."""
    with contextlib.suppress(FileExistsError):
        Path(scratch, "first").touch(exist_ok=False)
        return True
    return False


def _end_with(parent: int, scratch: str) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    shutil.rmtree(scratch, ignore_errors=True)
    _kill_group(os.getpid())


def _kill_group(leader: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)
