"""Runs jobs in this process, on this machine's cores or on a Dask cluster, all in one way."""

import contextlib
import multiprocessing
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeVar

from packsum.errors import InputError
from packsum.runtime import interrupts
from packsum.runtime.workers.pool import Pool

T = TypeVar("T")
Job = Callable[[], T]

_PATIENCE_SECONDS = 0.05  # The longest that a signal is held back.
_THREADS_SECONDS = 0.01  # Work that is done sooner starts no thread.
_JOBS_AHEAD = 4  # For each worker, so that none waits for its next job.
_FUTURE_BYTES = 4096  # At most, with a small result.


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None
    """How many local processes. None is one for each core."""
    scheduler: str | None = None
    """The address of a Dask scheduler, whose workers take their place."""
    alone_seconds: float = 2.0
    """Local workers start once the jobs have taken so long, which repays starting them."""
    many_bytes: int = 2**24
    """For an input larger than this they start at once."""
    connect_seconds: float = 10.0
    held_bytes: int = 2**27
    """No job starts while results of more than this size wait for an earlier one."""

    def __post_init__(self) -> None:
        if self.jobs is not None and not (isinstance(self.jobs, int) and self.jobs > 0):
            raise InputError(f"jobs must be a whole number above zero, not {self.jobs!r}")
        if self.jobs and self.scheduler:
            raise InputError("--jobs is for local processes; leave it out with --scheduler")

    def may_leave_a_core_idle(self, input_bytes: int = 0) -> bool:
        """Whether the first jobs run in this process, though more cores may be used."""
        return self.jobs != 1 and self.scheduler is None and input_bytes <= self.many_bytes

    def run(
        self, jobs: Iterable[Job[T]], input_bytes: int = 0, size: Callable[[T], int] = lambda _: 0
    ) -> Generator[T, None, None]:
        """Their results, in order, in bounded memory. `size` gives the bytes of a large result."""
        waiting = iter(jobs)
        if self.scheduler is None:
            # A worker of `multiprocessing.Pool` may start no process of its own.
            stays = self.jobs == 1 or multiprocessing.current_process().daemon
            if stays or input_bytes <= self.many_bytes:
                waiting = yield from _alone(waiting, None if stays else self.alone_seconds)
        if first := list(islice(waiting, 1)):
            if not _can_travel(first[0]):
                if self.scheduler:
                    raise InputError("Dask needs functions that can be pickled")
                yield from _alone(chain(first, waiting), None)
                return
            with self._pool() as pool:
                yield from _in_order(pool, chain(first, waiting), size, self.held_bytes)

    def run_in_threads(self, jobs: Iterable[Job[T]]) -> Iterator[T]:
        """The same for jobs that mostly run without the interpreter's lock."""
        waiting = yield from _alone(iter(jobs), None if self.jobs == 1 else _THREADS_SECONDS)
        if first := list(islice(waiting, 1)):
            from loky import cpu_count  # It heeds a container's limits.

            executor = ThreadPoolExecutor(width := self.jobs or cpu_count())
            try:
                pool = Pool(executor.submit, lambda: width)
                yield from _in_order(pool, chain(first, waiting), lambda _: 0, self.held_bytes)
            finally:
                executor.shutdown(cancel_futures=True)

    def _pool(self) -> contextlib.AbstractContextManager[Pool]:
        if self.scheduler is None:
            from packsum.runtime.workers.local import local_pool

            return local_pool(self.jobs)
        from packsum.runtime.workers.cluster import cluster_pool

        return cluster_pool(self.scheduler, self.connect_seconds)


def _can_travel(job: Job[T]) -> bool:
    """A user's tokenizer may hold what cannot be pickled."""
    import cloudpickle

    try:
        cloudpickle.dumps(job)
    except Exception:
        return False
    return True


def _alone(jobs: Iterator[Job[T]], seconds: float | None) -> Generator[T, None, Iterator[Job[T]]]:
    """Run jobs here for so long, and return the rest."""
    start = None
    for job in jobs:
        if seconds is not None and time.monotonic() - (start or time.monotonic()) > seconds:
            return chain([job], jobs)
        yield job()
        start = start or time.monotonic()  # The first job also loads or compiles the kernels.
    return jobs


def _in_order(
    pool: Pool, jobs: Iterator[Job[T]], size: Callable[[T], int], most_bytes: int
) -> Iterator[T]:
    """Results wait behind a slow job, and the others go on, until they hold `most_bytes`.

    A signal's exception could leave a future's lock held, and then the pool could never stop.
    """
    queue, running, held = deque[Future[T]](), set[Future[T]](), 0
    finished: dict[Future[T], int] = {}  # With the bytes that each holds.
    while True:
        has_room = len(running) < _JOBS_AHEAD * pool.width() and held <= most_bytes
        job = next(jobs, None) if has_room else None
        with interrupts.held_back():
            if job is not None:
                queue.append(pool.submit(job))
                running.add(queue[-1])
            elif queue:
                wait(running, _PATIENCE_SECONDS, FIRST_COMPLETED)
            else:
                return
            for future in [each for each in running if each.done()]:
                running.remove(future)
                has_failed = future.cancelled() or future.exception() is not None
                finished[future] = _FUTURE_BYTES + (0 if has_failed else size(future.result()))
                held += finished[future]
        while queue and queue[0] in finished:
            held -= finished.pop(queue[0])
            with interrupts.held_back():
                result = queue.popleft().result()
            yield result
