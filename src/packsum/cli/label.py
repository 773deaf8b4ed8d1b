"""`packsum label`."""

import logging
from pathlib import Path
from typing import Any

import click

from packsum import api, defaults, limits
from packsum.cli import options
from packsum.cli.display import release_notes


@click.command()
@options.input_options
@options.metric(defaults.LABEL_METRIC)
@options.budget
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path),
    metavar="FILE",
    help="JSON Lines, Parquet if it is named *.parquet, or - for standard output. "
    "The same command goes on with an unfinished file.",
)
@click.option(
    "--top",
    metavar="K|ties",
    help=f"Add the K best extracts or all optimal ones, up to {limits.RANKED:,}; and soft labels.",
)
@click.option("--keep-fields", is_flag=True, help="Copy each record's own fields into its line.")
@click.option("--skip-bad", is_flag=True, help="Give a bad record a line with its error.")
@options.solving
@options.jobs
@options.scheduler
def label(**settings: Any) -> None:
    """Label a training set with each document's best extract, proven.

    INPUT is read as a stream, and the output has a line for each document, in order.
    """
    labels = api.label(**settings)
    release_notes()
    logging.getLogger(__name__).info("%s", labels)
