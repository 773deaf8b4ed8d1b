"""Each command's first run, with an empty cache of compiled code, and its second."""

import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from packsum.experiments.bench.commands import PACKSUM, time_command

COLUMNS = ["command", "cores", "first s", "second s", "compiling s", "time ratio"]
LABELS = 1

_COMMANDS = (
    "label --budget 3u --out -",
    "oracle --budget 100w",
    "evaluate --metric standard --budget 100w --no-cache --out report",
)


def rows(corpus: str | None) -> Iterator[list[str]]:
    source = Path(corpus).resolve() if corpus and Path(corpus).exists() else corpus or "sample"
    for command, cores in product(_COMMANDS, (1, 2)):
        with tempfile.TemporaryDirectory(prefix="packsum-") as name:
            words = ["env", f"NUMBA_CACHE_DIR={name}", *PACKSUM, *command.split(), source]
            first, second = (time_command(words, Path(name), cores).seconds for _ in range(2))
        numbers = first, second, first - second, first / second
        yield [command.split()[0], str(cores), *(f"{each:.1f}" for each in numbers)]
