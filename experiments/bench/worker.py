"""Times one contender in a process of its own, so that its peak memory is its own too."""

import contextlib
import logging
import os
import pickle
import resource
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from packsum.errors import SolverError
from packsum.experiments.bench.commands import hold_to_cores, megabytes
from packsum.experiments.bench.contenders import Contender, Result
from packsum.experiments.bench.workloads import Problems


class Timing(NamedTuple):
    seconds: float
    peak_mb: float
    results: list[Result]


def time_alone(contender: Contender, problems: Problems) -> Timing:
    with tempfile.TemporaryDirectory(prefix="packsum-") as name:
        folder = Path(name)
        (folder / "job").write_bytes(pickle.dumps((contender, problems)))
        command = [sys.executable, "-m", __name__]
        with subprocess.Popen(command, cwd=folder, start_new_session=True) as worker:
            try:
                worker.wait()
            finally:  # The whole group, because PuLP leaves CBC running when it is interrupted.
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(worker.pid, signal.SIGKILL)
        if worker.returncode:
            raise SolverError(f"{contender.label} ended with the code {worker.returncode}")
        return Timing(*pickle.loads((folder / "timing").read_bytes()))


def _work() -> None:
    contender, problems = pickle.loads(Path("job").read_bytes())
    logging.disable(logging.WARNING)  # The table says what was not proven.
    hold_to_cores(1)
    contender.warm_up(problems)
    start = time.perf_counter()
    results = [contender.solve(document, budget) for document, budget in problems]
    seconds = time.perf_counter() - start
    peak_mb = megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    Path("timing").write_bytes(pickle.dumps((seconds, peak_mb, results)))


if __name__ == "__main__":
    _work()
