"""Turns a short description of conditions into a command that prints and writes their report."""

import functools
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import click

from packsum import defaults
from packsum.budget import Budget
from packsum.cli import options
from packsum.cli.run import run
from packsum.eval.best import Oracle
from packsum.eval.harness import Condition, measure
from packsum.eval.metrics import parse_metric
from packsum.eval.systems import Optimizing, baselines
from packsum.experiments.tables import Published, tables
from packsum.inputs import load

_log = logging.getLogger("packsum.experiments")


@dataclass(frozen=True)
class Setting:
    """A condition, in the words of the command line."""

    name: str
    metric: str
    refs: str
    budget: str


@dataclass(frozen=True)
class Experiment:
    name: str
    title: str
    corpus: str
    settings: Sequence[Setting]
    optima: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """Systems beside the baselines and the oracle: the optimum of a (metric, n-gram mode)."""
    published: Published | None = None

    def main(self) -> None:
        @click.command(help=self.title)
        @click.option("--corpus", default=self.corpus, show_default=True, help="Such as sample.")
        @click.option(
            "--out",
            type=click.Path(file_okay=False, path_type=Path),
            default=f"results/{self.name}",
            show_default=True,
            help="The folder for gaps.csv and summary.csv.",
        )
        @options.solver
        @options.time_limit
        @options.seed
        def command(corpus: str, out: Path, solver: str, time_limit: float, seed: int) -> None:
            self._run(corpus, out, Oracle(solver, time_limit), seed)

        run(command)

    def _run(self, corpus: str, out: Path, oracle: Oracle, seed: int) -> None:
        documents = functools.cache(lambda refs: load(corpus, refs=refs))
        conditions = [
            Condition(
                setting.name,
                documents(setting.refs),
                parse_metric(setting.metric, defaults.NGRAMS),
                Budget.parse(setting.budget),
            )
            for setting in self.settings
        ]
        systems = baselines(seed)
        for name, objective in self.optima.items():
            systems[name] = Optimizing(parse_metric(*objective), oracle)

        report = measure(conditions, systems, oracle, progress=True)
        # The paper's figures are about its own data.
        published = self.published if corpus.casefold() == self.corpus else None
        click.echo(f"{self.title}\n{corpus}, {len(conditions[0].documents)} documents\n")
        click.echo(tables(report, conditions, published))
        report.write(out)
        _log.info("wrote %s and %s", out / "gaps.csv", out / "summary.csv")
