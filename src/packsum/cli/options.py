"""The options that commands share, each declared once."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from packsum import defaults
from packsum.budget import Budget
from packsum.corpora.meeting import REFERENCE_KINDS
from packsum.oracle.solvers import RATIO_METHODS, SOLVERS

Command = TypeVar("Command", bound=Callable[..., None])

source = click.argument("source", metavar="INPUT")
budget = click.option(
    "--budget",
    required=True,
    type=Budget.parse,
    metavar="B",
    help="Words or utterances, as a number or a share: 350w, 12.7%w, 3u, 4.2%u; or none.",
)
metric = click.option(
    "--metric",
    default=defaults.METRIC,
    show_default=True,
    metavar="M",
    help="rouge-1 or rouge-2, with :r for recall (the default) or :f for F; wp; wr.",
)
ngrams = click.option(
    "--ngrams",
    default=defaults.NGRAMS,
    show_default=True,
    metavar="[text|utterance|distinct]",
    help="Only `text` lets n-grams cross utterances, as published ROUGE scores do.",
)
refs = click.option(
    "--refs",
    type=click.Choice(list(REFERENCE_KINDS), case_sensitive=False),
    default=defaults.REFS,
    show_default=True,
    help="Which of a corpus's references to use.",
)
clean = click.option(
    "--clean/--no-clean",
    default=None,
    help="Drop markup, fillers, fragments and repeats.  [default: for corpora, not for files]",
)
solver = click.option(
    "--solver",
    type=click.Choice(list(SOLVERS), case_sensitive=False),
    default=defaults.SOLVER,
    show_default=True,
    help="`auto` is the fastest exact one. `genetic` and `greedy` prove nothing.",
)
method = click.option(
    "--method",
    type=click.Choice(RATIO_METHODS, case_sensitive=False),
    help="For wp and F.  [default: dinkelbach]",
)
fill = click.option(
    "--fill",
    metavar="[full|none|N%]",
    help="How much of the budget an extract must use.  [default: full for wp, else none]",
)
time_limit = click.option(
    "--time-limit",
    type=float,
    default=defaults.TIME_LIMIT,
    show_default=True,
    metavar="S",
    help="Seconds for each document.",
)
seed = click.option(
    "--seed", type=int, default=defaults.SEED, show_default=True, help="For `random` and `genetic`."
)
corpus = click.option(
    "--corpus", "--input", metavar="INPUT", help="Other data than the script's own, such as sample."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print a JSON line per document.")


def out(default: str) -> Callable[[Command], Command]:
    return click.option(
        "--out",
        type=click.Path(file_okay=False, path_type=Path),
        default=default,
        show_default=True,
        help="The folder for the results.",
    )
