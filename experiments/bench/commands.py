"""Times a whole command, as a user's shell would."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from packsum.errors import SolverError

PACKSUM = (sys.executable, "-m", "packsum")


class Cost(NamedTuple):
    seconds: float
    peak_mb: float
    """Of its largest process."""


def time_command(command: Sequence[object], folder: Path, cores: int | None = None) -> Cost:
    # An installed package has its bytecode.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    with (folder / "log.txt").open("w+") as log:
        start = time.perf_counter()
        with subprocess.Popen(
            list(map(str, command)),
            cwd=folder,
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=log,
            preexec_fn=partial(hold_to_cores, cores) if cores else None,
        ) as process:
            try:
                _, status, usage = os.wait4(process.pid, 0)
            except BaseException:
                process.terminate()
                raise
        seconds = time.perf_counter() - start
        if status:
            raise SolverError(f"a timed command failed: {Path(log.name).read_text()[-300:]}")
    return Cost(seconds, megabytes(usage.ru_maxrss))


def hold_to_cores(cores: int) -> None:
    """This process and its children. Only Linux can."""
    if sys.platform == "linux":
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])


def megabytes(peak_resident: int) -> float:
    return peak_resident / (2**20 if sys.platform == "darwin" else 2**10)
