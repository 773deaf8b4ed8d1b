"""Times one contender in a process of its own, so that its peak memory is its own too."""

import logging
import pickle
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from packsum.experiments.bench.commands import time_command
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
        cost = time_command([sys.executable, "-m", __name__], folder, cores=1)
        seconds, results = pickle.loads((folder / "timing").read_bytes())
    return Timing(seconds, cost.peak_mb, results)


def _work() -> None:
    contender, problems = pickle.loads(Path("job").read_bytes())
    logging.disable(logging.WARNING)  # The table says what was not proven.
    contender.warm_up(problems)
    start = time.perf_counter()
    results = [contender.solve(document, budget) for document, budget in problems]
    seconds = time.perf_counter() - start
    Path("timing").write_bytes(pickle.dumps((seconds, results)))


if __name__ == "__main__":
    _work()
