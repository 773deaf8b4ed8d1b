"""Runs every race on every workload, one process at a time, and prints and saves the ratios."""

import csv
import logging
import platform
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import click

from packsum.cli.run import run
from packsum.errors import SolverError
from packsum.eval.layout import text_table
from packsum.experiments.bench.races import RACES, Race
from packsum.experiments.bench.worker import time_alone
from packsum.experiments.bench.workloads import WORKLOADS, Workload
from packsum.files import staged

_log = logging.getLogger("packsum.experiments")

_COLUMNS = ["input", "task", "solver", "proven", "seconds", "times as fast", "peak MB", "memory"]


@click.command()
@click.option("--corpus", help="Time this corpus alone, such as sample.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default="results/bench")
def bench(corpus: str | None, out: Path) -> None:
    """Time packsum beside its yardsticks."""
    workloads = [Workload(corpus)] if corpus else WORKLOADS
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numba", "pulp", "ortools"))
    click.echo(f"{platform.machine()}, Python {platform.python_version()}, {libraries}")
    saved = []
    for race in RACES:
        rows = [row for workload in workloads for row in _rows(race, workload)]
        click.echo(f"\n{race.title}\n{text_table(_COLUMNS, rows, labels=3)}")
        saved += rows
    with staged(out) as scratch, (scratch / "bench.csv").open("w", newline="") as file:
        csv.writer(file).writerows([_COLUMNS, *saved])


def _rows(race: Race, workload: Workload) -> Iterator[list[str]]:
    _log.info("timing %s", workload)
    problems = workload.problems()
    timings = [time_alone(contender, problems) for contender in race.contenders]
    proven: dict[tuple[str, int], float] = {}
    for contender, timing in zip(race.contenders, timings, strict=True):
        optima = {at: score for at, score in enumerate(timing.optima) if score is not None}
        for at, score in optima.items():
            if proven.setdefault((contender.task, at), score) != score:
                document, budget = problems[at]
                raise SolverError(f"two optima for {contender.task} on {document.id} at {budget}")
        yield [
            str(workload),
            contender.task,
            contender.label,
            f"{len(optima)}/{len(problems)}",
            f"{timing.seconds:.2f}",
            f"{timings[0].seconds / timing.seconds:.1f}",
            f"{timing.peak_mb:.0f}",
            f"{timing.peak_mb / timings[0].peak_mb:.2f}",
        ]


if __name__ == "__main__":
    run(bench)
