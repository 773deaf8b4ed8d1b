"""A first run may need nearly every kernel. So a second core compiles those that it needs last.

They reach the run's own process through numba's cache on disk. If they are late, or this fails,
that process compiles them itself.
"""

import contextlib
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from subprocess import DEVNULL, PIPE

from packsum.inputs import load
from packsum.oracle.solvers import SOLVERS
from packsum.pipeline import Pipeline
from packsum.pipeline.goal import Goal


@contextlib.contextmanager
def compiling_ahead(is_wanted: bool = True) -> Iterator[None]:
    """Within this, the first kernel that is not in the cache starts the other process."""
    if not is_wanted:
        yield
        return
    from packsum.runtime.kernel import when_compiling  # It loads numba.

    started: list[subprocess.Popen[bytes]] = []

    def start() -> None:
        from loky import cpu_count  # It heeds a container's limits.

        if cpu_count() > 1:
            paths = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=PIPE,
                stdout=DEVNULL,
                stderr=DEVNULL,
                env=os.environ | paths,
            )
            started.append(process)

    try:
        with when_compiling(start):
            yield
    finally:
        for process in started:
            with process:
                process.kill()


def _compile() -> None:
    """The Lagrangian search without seams and with them. The scorer and subsets come first."""
    goals = [Goal.parse(metric, "100w") for metric in ("rouge-1:f", "rouge-lsum:f", "rouge-2:f")]
    text = goals[0].tokenize(load("sample")[0])
    without_subsets = SOLVERS["auto"].tuned(ample_work=0, brief_work=0, opening_work=0)
    for goal in goals:
        Pipeline.parse(without_subsets).solve(text, goal)


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _compile()
