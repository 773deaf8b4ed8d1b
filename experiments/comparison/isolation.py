"""Runs jobs in worker processes, so that whatever a solver does harms only its own run."""

import tempfile
import time
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import loky

from packsum.experiments.comparison.entrants import Entrant
from packsum.experiments.comparison.runs import FAILED, OVERRUN, Job, Run, Stamps, perform
from packsum.runtime.workers.local import local_pool

_POLL_SECONDS = 0.05


def run_isolated(
    jobs: Sequence[Job], processes: int | None, grace: float
) -> Generator[tuple[int, Run, Stamps], None, None]:
    """Each job's place and its run, as they end. One is killed `grace` seconds past its limit."""
    waiting = deque(enumerate(jobs))
    busy: dict[_Worker, tuple[int, Future[tuple[Run, Stamps]]]] = {}
    with tempfile.TemporaryDirectory(prefix="packsum-") as scratch, ExitStack() as stack:
        idle = [_Worker(Path(scratch, str(n))) for n in range(processes or loky.cpu_count())]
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

    def __init__(self, alarm: Path) -> None:
        self._alarm, self._process = alarm, ExitStack()
        self._entrant: Entrant | None = None

    def start(self, job: Job, grace: float) -> Future[tuple[Run, Stamps]]:
        if job.entrant is not self._entrant:
            self.end()
            self._entrant, self._started = job.entrant, time.time()
            self._pool = self._process.enter_context(local_pool(1))
        self._alarm.write_bytes(b"")
        return self._pool.submit(partial(perform, job, grace, self._alarm, self._started))

    def outcome(self, future: Future[tuple[Run, Stamps]]) -> tuple[Run, Stamps] | None:
        """None while the run goes on."""
        stamps: Stamps = {}
        if self._alarm.stat().st_size:
            run = Run(FAILED, OVERRUN)
        elif not future.done():
            return None
        elif isinstance(error := future.exception(), loky.BrokenProcessPool):
            run = Run(FAILED, "its process died")
        elif error:
            run = Run(FAILED, f"{type(error).__name__}: {error}")
        else:
            run, stamps = future.result()
        if run.status == FAILED:
            self.end()
        return run, stamps

    def end(self) -> None:
        self._entrant = None
        self._process.close()
