"""Times one contender in a process of its own, so that its peak memory is its own too."""

import contextlib
import os
import pickle
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from packsum.document import Document
from packsum.errors import SolverError
from packsum.experiments.bench.races import Contender
from packsum.inputs import load


class Timing(NamedTuple):
    seconds: float
    peak_mb: float
    optima: list[float | None]


def time_alone(contender: Contender, problems: Sequence[tuple[Document, str]]) -> Timing:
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
    # Untimed, so that imports and the loading of compiled code are left out for everyone.
    for document in load("sample:all", refs="extract"):
        contender.optimum(document, "20%w")
    start = time.perf_counter()
    optima = [contender.optimum(document, budget) for document, budget in problems]
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak_mb = peak / (2**20 if sys.platform == "darwin" else 2**10)
    Path("timing").write_bytes(pickle.dumps((seconds, peak_mb, optima)))


if __name__ == "__main__":
    _work()
