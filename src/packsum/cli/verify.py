"""`packsum verify`."""

import json
import logging
from typing import Any

import click
from click.core import ParameterSource

from packsum import api, defaults
from packsum.api.verifying import GENERAL_SOLVERS
from packsum.cli import options
from packsum.cli.display import echo, release_notes


@click.command()
@options.input_options
@click.option(
    "--results",
    required=True,
    metavar="FILE",
    help="The lines of label or oracle --json, or - for standard input.",
)
@click.option(
    "--solver",
    default=GENERAL_SOLVERS[0],
    show_default=True,
    metavar=f"[{'|'.join(GENERAL_SOLVERS)}]",
    help="The general solver that looks for a better extract.",
)
@options.time_limit
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Check N lines at random.")
@click.option("--seed", type=int, default=defaults.SEED, show_default=True, help="For --sample.")
@click.option("--stemmer", metavar="porter:FILE", help="For results that used such a file.")
@click.option("--encoder", metavar="NAME_OR_FOLDER", help="For embedding, if not the default one.")
@click.option("--length-tokenizer", metavar="NAME_OR_FILE", help="For results that used one.")
@click.option(
    "--digests/--no-digests",
    default=True,
    help="Whether a label's digest must be its document's.",
)
@click.option("--json", "as_json", is_flag=True, help="Print a JSON line for each line checked.")
@options.jobs
@click.pass_context
def verify(context: click.Context, /, as_json: bool, **settings: Any) -> None:
    """Recheck results with a general solver, and none of packsum's own search.

    Each line is rescored from INPUT under its own signature. It is confirmed,
    refuted or undecided, and the exit code is 0 only if all are confirmed.
    """
    if context.get_parameter_source("refs") is ParameterSource.DEFAULT:
        del settings["refs"]  # The signature has them.

    def show(check: Any) -> None:
        if as_json or check.verdict != "confirmed":
            echo(json.dumps(check.to_dict()) if as_json else check)

    verification = api.verify(each=show, **settings)
    if as_json:
        release_notes()
        logging.getLogger(__name__).info("%s", verification)
    else:
        echo(verification)
    context.exit(0 if verification.passed else 1)
