"""Times a whole command, as a user's shell would."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from packsum.errors import SolverError

PACKSUM = (sys.executable, "-m", "packsum")

# A process starts with its parent's peak memory as its own, so the parent must be small.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""


class Cost(NamedTuple):
    seconds: float
    peak_mb: float
    """Of its largest process."""


def time_command(command: Sequence[object], folder: Path, cores: int | None = None) -> Cost:
    # An installed package has its bytecode.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    with (folder / "log.txt").open("wb") as log:
        launcher = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _LAUNCHER, *map(str, command)],
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=log,
            preexec_fn=partial(_hold_to_cores, cores) if cores else None,
            start_new_session=True,
        )
    try:
        printed, _ = launcher.communicate()
    finally:  # The whole group, because PuLP leaves CBC running when it is interrupted.
        with contextlib.suppress(ProcessLookupError):
            os.killpg(launcher.pid, signal.SIGKILL)
    if launcher.returncode:
        raise SolverError(f"a timed command failed: {(folder / 'log.txt').read_text()[-300:]}")
    seconds, peak = map(float, printed.split())
    return Cost(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


def _hold_to_cores(cores: int) -> None:
    """This process and its children. Only Linux can."""
    if sys.platform == "linux":
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
