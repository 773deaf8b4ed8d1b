"""Runs the parts, and prints and saves the ratios."""

import csv
from collections.abc import Iterator, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path

import click
from tqdm import tqdm

from packsum.cli import options
from packsum.cli.run import run
from packsum.experiments.bench.contenders import require_agreement
from packsum.experiments.bench.races import PARTS, Race
from packsum.experiments.bench.worker import time_alone
from packsum.experiments.comparison.suites import FAMILIES
from packsum.experiments.machine import MACHINE_FILE, machine, write_machine
from packsum.results_folder import ResultsFolder, Writer
from packsum.terminal import text_table

_COLUMNS = ["input", "task", "solver", "proven", "seconds", "times as fast", "peak MB", "memory"]
_TABLES = ["scoring", "labelling", "reporting", "interfaces", "scaling"]
_TABLES += ["compiling", "long", "objectives", "families"]
"""Modules with `COLUMNS`, of which `LABELS` are text, and `rows`."""
_PARTS = [*PARTS, *_TABLES]


@click.command()
@options.corpus
@click.option("--part", "parts", multiple=True, type=click.Choice(_PARTS), default=_PARTS)
@click.option(
    "--half",
    type=click.Choice(["first", "second"]),
    default="second",
    help="Of the problems of the parts long, objectives and families. Tune on the first alone.",
)
@click.option("--documents", type=click.IntRange(1), help="The most of each set, in those parts.")
@click.option(
    "--family",
    "families",
    multiple=True,
    type=click.Choice(list(FAMILIES)),
    help="For the part families; repeatable.  [default: all]",
)
@click.option("--jobs", type=click.IntRange(1), default=2, help="For it too.  [default: 2]")
@options.out("results/bench")
def bench(
    corpus: str | None,
    parts: Sequence[str],
    half: str,
    documents: int | None,
    families: Sequence[str],
    jobs: int,
    out: Path,
) -> None:
    """Time packsum beside its yardsticks."""
    folder = ResultsFolder(out, [MACHINE_FILE, *(f"{part}.csv" for part in parts)])
    click.echo(", ".join(f"{name} {value}" for name, value in machine().items()))
    writers: dict[str, Writer] = {MACHINE_FILE: write_machine}
    asked: dict[str, Sequence[object]] = dict.fromkeys(["long", "objectives"], (half, documents))
    asked["families"] = half, documents, families, jobs
    for part in parts:
        if part in PARTS:
            with tqdm(list(PARTS[part](corpus)), desc=part, unit=" races") as races:
                rows = [row for race in races for row in _rows(race)]
            title, header, labels = PARTS[part].__doc__, _COLUMNS, 3
        else:
            table = import_module(f"packsum.experiments.bench.{part}")
            title, header, labels = table.__doc__, table.COLUMNS, table.LABELS
            rows = list(table.rows(corpus, *asked.get(part, ())))
        click.echo(f"\n{title}\n{text_table(header, rows, labels)}")
        writers[f"{part}.csv"] = partial(_write_csv, [header, *rows])
    folder.save(writers)


def _write_csv(rows: Sequence[Sequence[str]], path: Path) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def _rows(race: Race) -> Iterator[list[str]]:
    problems = race.workload.problems()
    timings = [time_alone(contender, problems) for contender in race.contenders]
    require_agreement(zip(race.contenders, (each.results for each in timings), strict=True))
    yardstick = timings[0]
    for contender, timing in zip(race.contenders, timings, strict=True):
        proofs = [result.proven for result in timing.results]
        yield [
            str(race.workload),
            contender.task,
            contender.label,
            "" if None in proofs else f"{proofs.count(True)}/{len(problems)}",
            f"{timing.seconds:.3f}",
            f"{yardstick.seconds / timing.seconds:.1f}",
            f"{timing.peak_mb:.0f}",
            f"{timing.peak_mb / yardstick.peak_mb:.2f}",
        ]


if __name__ == "__main__":
    run(bench)
