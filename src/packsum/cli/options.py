"""The options that commands share, each declared once."""

import click

from packsum import defaults
from packsum.budget import Budget
from packsum.corpora.meeting import REFERENCE_KINDS
from packsum.oracle.solvers import SOLVERS

source = click.argument("source", metavar="INPUT")
budget = click.option(
    "--budget",
    required=True,
    type=Budget.parse,
    metavar="B",
    help="Words or utterances, as a number or a share: 350w, 12.7%w, 3u, 4.2%u.",
)
metric = click.option(
    "--metric",
    default=defaults.METRIC,
    show_default=True,
    metavar="M",
    help="rouge-1 or rouge-2: recall, with the references pooled.",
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
    help="All are exact; `auto` is by far the fastest.",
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
    "--seed", type=int, default=defaults.SEED, show_default=True, help="For the system `random`."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print a JSON line per document.")
