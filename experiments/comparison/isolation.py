"""Runs jobs in worker processes, so that whatever a solver does harms only its own run."""

import time
import warnings
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, suppress
from functools import partial

import loky
import psutil

from packsum.experiments.comparison.entrants import Entrant
from packsum.experiments.comparison.runs import (
    FAILED,
    OVERRUN,
    Job,
    Run,
    Stamps,
    perform,
    whereabouts,
)
from packsum.runtime.workers.local import local_pool
from packsum.terminal import cause_of

_POLL_SECONDS = 0.05
_DIED = Run(FAILED, "its process died")


def run_isolated(
    jobs: Sequence[Job], processes: int | None, grace: float
) -> Generator[tuple[int, Run, Stamps], None, None]:
    """Each job's place and its run, as they end. One is killed `grace` seconds past its limit."""
    waiting = deque(enumerate(jobs))
    busy: dict[_Worker, tuple[int, Future[tuple[Run, Stamps]]]] = {}
    idle = [_Worker() for _ in range(processes or loky.cpu_count())]
    with warnings.catch_warnings(), ExitStack() as stack:
        # loky replaces a process whose memory has grown much, between two runs, and says so.
        warnings.filterwarnings("ignore", "A worker (stopped|was restarted) while")
        for worker in idle:
            stack.callback(worker.end)
        while waiting or busy:
            while waiting and idle:
                (place, job), worker = waiting.popleft(), idle.pop()
                busy[worker] = place, worker.start(job, grace)
            wait([future for _, future in busy.values()], _POLL_SECONDS, FIRST_COMPLETED)
            for worker, (place, future) in list(busy.items()):
                if outcome := worker.outcome(future):
                    del busy[worker]
                    idle.append(worker)
                    yield place, *outcome


class _Worker:
    """Its process serves one solver, and ends, with its children, at that solver's failure."""

    def __init__(self) -> None:
        self._process = ExitStack()
        self._entrant: Entrant | None = None

    def start(self, job: Job, grace: float) -> Future[tuple[Run, Stamps]]:
        if job.entrant is self._entrant:
            with suppress(loky.BrokenProcessPool):  # It has died since its last run.
                return self._submit(job, grace)
        self.end()
        self._entrant, self._started = job.entrant, time.time()
        self._pool = self._process.enter_context(local_pool(1))
        return self._submit(job, grace)

    def outcome(self, future: Future[tuple[Run, Stamps]]) -> tuple[Run, Stamps] | None:
        """None while the run goes on."""
        stamps: Stamps = {}
        if not future.done():
            if not (run := self._fault()):
                return None
        elif isinstance(error := future.exception(), loky.BrokenProcessPool):
            run = _DIED
        elif error:
            run = Run(FAILED, cause_of(error))
        else:
            run, stamps = future.result()
        if run.status == FAILED:
            self.end()
        return run, stamps

    def end(self) -> None:
        self._entrant = None
        self._process.close()

    def _submit(self, job: Job, grace: float) -> Future[tuple[Run, Stamps]]:
        self._whereabouts = self._pool.submit(whereabouts)
        return self._pool.submit(partial(perform, job, grace, self._started))

    def _fault(self) -> Run | None:
        if not self._whereabouts.done() or self._whereabouts.exception():
            return None
        pid, alarm = self._whereabouts.result()
        if alarm.stat().st_size:
            return Run(FAILED, OVERRUN)
        with suppress(psutil.NoSuchProcess):  # loky misses a death while a forked child lives on.
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return _DIED
        return None
