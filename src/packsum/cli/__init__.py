"""The `packsum` command, a file for each subcommand."""

import click

from packsum.cli.evaluate import evaluate
from packsum.cli.fetch import fetch
from packsum.cli.label import label
from packsum.cli.oracle import oracle
from packsum.cli.score import score
from packsum.cli.summarize import summarize
from packsum.version import __version__


@click.group(commands=[evaluate, label, oracle, score, summarize, fetch])
@click.version_option(__version__, prog_name="packsum")
def packsum() -> None:
    """Find the best extract that a budget allows, and prove it.

    Try: packsum oracle sample --metric rouge-2 --budget 100w
    """
