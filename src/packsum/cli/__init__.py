"""The `packsum` command. Its subcommands are in files like those of the API."""

import click

from packsum import api
from packsum.cli.evaluate import evaluate
from packsum.cli.extracts import oracle, summarize
from packsum.cli.label import label
from packsum.cli.score import score
from packsum.cli.verify import verify
from packsum.version import __version__


@click.group(commands=[evaluate, label, oracle, score, summarize, verify])
@click.version_option(__version__, prog_name="packsum")
def packsum() -> None:
    """Find the best extract that a budget allows, and prove it.

    Try: packsum oracle sample --metric rouge-2 --budget 100w
    """


@packsum.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
def fetch(names: tuple[str, ...]) -> None:
    """Download corpora now, check them, and print their paths.

    NAME is icsi, ami, icsi-nxt or ami-nxt; the default is all. Files go to your cache folder, or
    to the folder that PACKSUM_DATA names.
    """
    for path in api.fetch(names):
        click.echo(path)
