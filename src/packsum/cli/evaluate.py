"""`packsum evaluate`."""

import logging
from typing import Any

import click

from packsum import api, defaults
from packsum.cli import options
from packsum.cli.display import echo


@click.command()
@options.input_options
@options.metric([defaults.METRIC])
@click.option("--budget", multiple=True, required=True, metavar="B", help=options.BUDGET_HELP)
@click.option(
    "--system",
    "systems",
    multiple=True,
    metavar="NAME|FILE|NAME=FILE",
    help="A file of selections, texts, rankings or scores; a system of summarize, such as lexrank, "
    "mmr or embedding-query; or first-words, bertsum, greedy, genetic, greedy:METRIC or "
    "oracle:METRIC.",
)
@click.option(
    "--baselines",
    metavar="A,B|none",
    help="The systems to add, and to test the others against.  [default: random,longest,lead]",
)
@click.option(
    "--block-trigrams",
    is_flag=True,
    help="In packing a ranking, skip an utterance that shares a trigram with one taken.",
)
@click.option("--oracle/--no-oracle", default=True, help="Find each metric's optimum.")
@options.out(None)
@click.option(
    "--page-documents",
    default=defaults.PAGE_DOCUMENTS,
    show_default=True,
    metavar="WHICH",
    help="Those whose text the HTML page holds: telling, first or random, as many as fit or as "
    "in first:50; all; none; or ids:A,B.",
)
@options.solving
@options.jobs
@options.scheduler
@click.option("--cache/--no-cache", default=True, help="Keep proven optima for later runs.")
def evaluate(source: str, **settings: Any) -> None:
    """Report systems as a share of the proven optimum, beside some baselines.

    --metric standard gives the usual table of ROUGE-1, 2 and Lsum F. --metric, --budget and
    --system may each be repeated. The folder gets CSV files, the table in LaTeX and Markdown,
    plots, and an HTML page.
    """
    api.evaluate(source, show=lambda report: echo(report.to_text(styled=True)), **settings)
    logging.getLogger(__name__).info("wrote the report to %s", settings["out"])
