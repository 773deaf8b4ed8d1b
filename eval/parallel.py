"""Runs jobs on several cores, once they have proved slow enough to repay starting workers."""

import contextlib
import tempfile
from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

from packsum.errors import InputError, SolverError
from packsum.oracle.kernel import working_seconds

T = TypeVar("T")

_ALONE_SECONDS = 2.0


def run_jobs(jobs: Sequence[Callable[[], T]], workers: int | None) -> Generator[T, None, None]:
    """Their results, in order. None is a worker for each core."""
    if workers is not None and not (isinstance(workers, int) and workers > 0):
        raise InputError(f"jobs must be a whole number above zero, not {workers!r}")
    start = working_seconds()
    for done, job in enumerate(jobs):
        if workers != 1 and len(jobs) - done > 1 and working_seconds() - start > _ALONE_SECONDS:
            yield from _in_workers(jobs[done:], workers)
            return
        yield job()


def _in_workers(jobs: Sequence[Callable[[], T]], workers: int | None) -> Generator[T, None, None]:
    import joblib
    from joblib.externals.loky import BrokenProcessPool

    pool = joblib.Parallel(workers or -1, return_as="generator", max_nbytes=None)
    # Workers are killed on an error or Ctrl-C, so this process owns their temporary files.
    with tempfile.TemporaryDirectory(prefix="packsum-") as scratch:
        calls = (joblib.delayed(_with_scratch)(job, scratch) for job in jobs)
        try:
            with contextlib.closing(pool(calls)) as results:
                yield from results
        except BrokenProcessPool:
            raise SolverError("a worker process died; if memory ran out, try --jobs 1") from None


def _with_scratch(job: Callable[[], T], scratch: str) -> T:
    usual, tempfile.tempdir = tempfile.tempdir, scratch
    try:
        return job()
    finally:
        tempfile.tempdir = usual
