"""Solvers on the same problems, each run in isolation, and reported as the field reports them."""

import logging
import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from packsum import defaults
from packsum.budget import Budget
from packsum.cli import options
from packsum.cli.run import run
from packsum.corpora.nxt.local import is_archive
from packsum.errors import InputError
from packsum.eval.report.csv_files import write_csv
from packsum.experiments.comparison import tables
from packsum.experiments.comparison.entrants import entrants_of
from packsum.experiments.comparison.journal import Journal
from packsum.experiments.comparison.plots import PLOT_FILES, plot_writers
from packsum.experiments.comparison.results import SHIFT_SECONDS, Results
from packsum.experiments.comparison.running import GRACE_SECONDS, Runner, cases_of
from packsum.experiments.comparison.runs import Job
from packsum.experiments.comparison.suites import SUITE_HELP, SUITES
from packsum.experiments.machine import MACHINE_FILE, write_machine
from packsum.experiments.settings import Setting
from packsum.inputs import names_corpus, several
from packsum.metrics import GivenMetric
from packsum.oracle.params import RATIO_METHODS
from packsum.oracle.solvers import GivenSolver
from packsum.pipeline import Pipeline
from packsum.registry import look_up, name_in
from packsum.results_folder import ResultsFolder, Writer
from packsum.runtime.workers import Workers

_SOLVERS = ("auto", "cbc", "cpsat", "highs", "scip", "genetic", "greedy")
_LADDER = (0.1, 1.0, 10.0, 100.0)
_GENETIC_SEEDS = 3
_FRAMES = ("gaps", "summary", "solvers", "runs", "progress")
_FILES = (*(f"{name}.csv" for name in _FRAMES), "table.tex", MACHINE_FILE, *PLOT_FILES)


@dataclass(frozen=True)
class Comparison(Results):
    """It prints as a table. `solvers`, `gaps`, `summary`, `runs` and `progress` are data frames."""

    def __str__(self) -> str:
        return tables.to_text(self)

    def to_latex(self) -> str:
        """The table, for the package booktabs."""
        return tables.to_latex(self)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the frames as CSV files, the table and the plots."""
        writers: dict[str, Writer] = {
            **{f"{name}.csv": partial(write_csv, getattr(self, name)) for name in _FRAMES},
            "table.tex": lambda path: path.write_text(self.to_latex(), encoding="utf-8"),
            MACHINE_FILE: write_machine,
            **plot_writers(self),
        }
        ResultsFolder(Path(folder)).save(writers, outdated=set(_FILES) - set(writers))


def compare(
    solvers: GivenSolver | Sequence[GivenSolver] = _SOLVERS,
    suite: str = "papers",
    *,
    out: str | os.PathLike[str] | None = None,
    time_limit: float = defaults.TIME_LIMIT,
    method: str | None = None,
    seed: int = defaults.SEED,
    seeds: int | None = None,
    jobs: int | None = None,
    ladder: Sequence[float] = _LADDER,
    shift: float = SHIFT_SECONDS,
    grace: float = GRACE_SECONDS,
    fresh: bool = False,
    **changes: Any,
) -> Comparison:
    """Run `solvers`, which are names, functions or objects, on the problems of `suite`.

    The other arguments are the command's options. With `out`, the report is saved there, and a
    later call goes on from the runs that have ended.

    Raises:
        InputError: If a setting or a document cannot be used, or a solver cannot be loaded.
    """
    limit = Pipeline.parse(time_limit=time_limit).seconds
    if not all(0 < seconds < math.inf for seconds in (*ladder, shift, grace)):
        raise InputError("the ladder's limits, the shift and the grace must be seconds above zero")
    if seeds is not None and seeds < 1:
        raise InputError(f"seeds must be a whole number above zero, not {seeds!r}")
    entrants = entrants_of(several(solvers), method and name_in(RATIO_METHODS, method, "method"))
    cases = cases_of(_settings(look_up(SUITES, suite, "suite"), **changes))
    runs = []
    for entrant in entrants:
        count = seeds or _GENETIC_SEEDS if entrant.name == "genetic" else entrant.is_own and seeds
        runs += [Job(entrant, case, limit, seed + n) for case in cases for n in range(count or 1)]
    journal = None if out is None else Journal(ResultsFolder(Path(out), _FILES).path, fresh=fresh)
    checked = Runner(Workers(jobs).jobs, grace, journal).compare(runs, sorted(set(ladder)))
    comparison = Comparison(checked, shift)
    if out is not None:
        comparison.save(out)
    return comparison


def _listed(name: str, description: str) -> Callable[[options.Command], options.Command]:
    """An option that may be repeated, or hold several values with commas between them."""
    return click.option(
        f"--{name}s",
        f"--{name}",
        multiple=True,
        metavar="A,B,...",
        callback=lambda _, __, given: [each for part in given for each in part.split(",")],
        help=description,
    )


def _ladder(_: object, __: object, given: str) -> list[float]:
    try:
        return [] if given.strip().casefold() == "none" else list(map(float, given.split(",")))
    except ValueError:
        raise click.BadParameter("give seconds, as in 0.1,1,10, or none") from None


@click.command()
@click.option("--suite", default="papers", show_default=True, metavar="NAME", help=SUITE_HELP)
@options.corpus
@_listed("condition", "Some of the suite's. Those of papers are 1 to 8; for a file, 1 to 5.")
@_listed("budget", "In place of each condition's budget.")
@click.option("--metric", metavar="M", help="In place of each condition's metric.")
@click.option("--ngrams", metavar="MODE", help="[default: the condition's; with --metric, text]")
@click.option("--refs", metavar="KIND", help="In place of each condition's references.")
@options.fill
@_listed("solver", f"Names, or your own as module:name.  [default: {','.join(_SOLVERS)}]")
@options.method
@options.time_limit
@click.option(
    "--seeds", type=int, help="Runs of genetic and of your own.  [default: 3 for genetic, else 1]"
)
@options.seed
@options.jobs
@click.option(
    "--ladder",
    default=",".join(f"{each:g}" for each in _LADDER),
    show_default=True,
    callback=_ladder,
    metavar="S,S,...",
    help="Shorter limits at which to run again, for the gap against time; or none.",
)
@click.option(
    "--shift", default=SHIFT_SECONDS, show_default=True, metavar="S", help="Of the geometric means."
)
@click.option(
    "--grace",
    default=GRACE_SECONDS,
    show_default=True,
    metavar="S",
    help="A run is killed so long after its limit.",
)
@click.option("--fresh", is_flag=True, help="Repeat the runs that have ended before.")
@options.out("results/compare-solvers")
def compare_solvers(solvers: Sequence[str], out: Path, **choices: Any) -> None:
    """Run solvers on the same problems. It exits with 1 if a built-in one fails."""
    comparison = compare(solvers or _SOLVERS, out=out, **choices)
    logging.getLogger("packsum.experiments").info("wrote the report and plots to %s", out)
    click.echo(comparison)
    comparison.checked.require_sound()


def _settings(
    suite: Sequence[Setting],
    corpus: str | os.PathLike[str] | None = None,
    conditions: Sequence[str] = (),
    budgets: Sequence[str] = (),
    metric: GivenMetric | None = None,
    ngrams: str | None = None,
    refs: str | None = None,
    fill: str | None = None,
) -> list[Setting]:
    """The chosen rows with the user's changes, less those that have become alike."""
    data = corpus and os.fspath(corpus)
    is_file = bool(data and not (names_corpus(str(data)) or is_archive(Path(data))))
    by_name = {row.name: row for row in suite}
    rows = [look_up(by_name, str(name), "condition") for name in several(conditions)]
    for_text = [row for row in suite if not (is_file and row.metric == "wp")]  # It has no links.
    settings: dict[Setting, Setting] = {}
    for row in rows or for_text or suite:
        for budget in map(str, map(Budget.parse, several(budgets) or [row.budget])):
            changed = Setting(
                f"{row.name} at {budget}" if budgets else row.name,
                str(data or row.corpus),
                metric or row.metric,
                budget,
                refs or (defaults.REFS if is_file else row.refs),
                ngrams or (defaults.NGRAMS if metric else row.ngrams),
                fill,
                row.family,
            )
            settings.setdefault(replace(changed, name="", family=""), changed)
    return list(settings.values())


if __name__ == "__main__":
    run(compare_solvers)
