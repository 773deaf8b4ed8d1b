"""The options that commands share, each declared once."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

import click

from packsum import defaults
from packsum.api.options import CHOICES
from packsum.budget import Budget

Command = TypeVar("Command", bound=Callable[..., None])


def choice(name: str, description: str, **more: Any) -> Callable[[Command], Command]:
    """An option that takes one of the API's names, which the API checks."""
    return click.option(
        f"--{name}", metavar=f"[{'|'.join(CHOICES[name])}]", help=description, **more
    )


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """One decorator, as if these stood one above the other."""
    return lambda command: reduce(lambda inner, option: option(inner), options[::-1], command)


BUDGET_HELP = (
    "Words, utterances, bytes or a model's tokens, as a number or a share: 350w, 12.7%w, 3u, 665b, "
    "512t; a share of the references' words: 100%r; or none."
)
METRIC_HELP = (
    "rouge-1 to rouge-4, rouge-su4, rouge-l or rouge-lsum, with :r for recall (implied) or :f; wp "
    "or wr, on the input's links; concepts, on its weighted concepts; embedding, with --encoder "
    "and --against; or a sum such as 0.5*rouge-1:f+rouge-2:f."
)

budget = click.option("--budget", required=True, type=Budget.parse, metavar="B", help=BUDGET_HELP)
jobs = click.option(
    "--jobs", type=click.IntRange(1), help="Processes.  [default: one for each core]"
)
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Use this Dask scheduler's workers, not local processes."
)
solver = choice(
    "solver",
    "`auto` is the fastest exact one. `genetic`, `greedy` and `bertsum` prove nothing. Your own is "
    "module:name, or its entry point's name.",
    default=defaults.SOLVER,
    show_default=True,
)
method = choice("method", "For wp and F.  [default: dinkelbach]")
scoring = together(
    choice("ngrams", "Only text, the default, lets n-grams cross utterances."),
    choice(
        "stemmer",
        "porter is ROUGE-1.5.5's, and porter:FILE adds WordNet's exceptions; nltk is "
        "rouge-score's; snowball has --language.",
    ),
    choice("tokenizer", "Letters of any script (the default), a to z alone, or as spaced."),
    choice("multi-ref", "Pool the references (the default), or take the best."),
    choice("preset", "Match that tool's numbers. It sets no stemmer."),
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
    "--seed",
    type=int,
    default=defaults.SEED,
    show_default=True,
    help="For `random`, `genetic` and your own solver.",
)
corpus = click.option(
    "--corpus", "--input", metavar="INPUT", help="Other data than the script's own, such as sample."
)
embedding = together(
    click.option(
        "--encoder",
        metavar="NAME_OR_FOLDER",
        help="For embedding: a model that sentence-transformers loads.  "
        f"[default: {defaults.ENCODER}]",
    ),
    choice(
        "against",
        "For embedding: what an extract is to be near to.  [default: for the metric, the "
        "reference; for the system, the query or else the document]",
    ),
)
limits = together(
    click.option(
        "--length-tokenizer",
        metavar="NAME_OR_FILE",
        help="For budgets such as 512t: a Hugging Face name, or a tokenizer.json or its folder.  "
        "[default: each utterance's length field]",
    ),
    click.option(
        "--within", metavar="B", help="Exclude the utterances that end past this, such as 512t."
    ),
)
solving = together(limits, fill, scoring, embedding, solver, time_limit, seed)
as_json = click.option("--json", "as_json", is_flag=True, help="Print a JSON line per document.")
file_options = together(
    click.option("--encoding", metavar="NAME", help="Such as cp1252.  [default: utf-8]"),
    click.option(
        "--language", metavar="CODE", help="For the splitter and snowball.  [default: en]"
    ),
    click.option(
        "--reference-field",
        multiple=True,
        metavar="NAME",
        help="The field with references; repeatable.  [default: by name and content]",
    ),
    click.option(
        "--id-field",
        metavar="NAME",
        help="The one with the id.  [default: a common name, else the document's place]",
    ),
)
input_options = together(
    click.argument("source", metavar="INPUT"),
    choice("format", "In place of the guess from the file's name and content."),
    click.option(
        "--text-field",
        metavar="NAME",
        help="The field with the text, or a path such as a.b.  [default: by name and content]",
    ),
    file_options,
    click.option(
        "--query-field",
        metavar="NAME|none",
        help="The one with the query, for mmr and embedding.  [default: query, or question]",
    ),
    click.option(
        "--whole-meeting",
        is_flag=True,
        help="QMSum: read the specific queries, each with all turns and not only its marked ones.",
    ),
    click.option(
        "--split/--no-split",
        default=None,
        help="Whether the items of a list are texts to split, or utterances.",
    ),
    click.option(
        "--reference",
        multiple=True,
        metavar="FILE",
        help="References, a line for each document, or a folder with a file for each; repeatable. "
        "With a file, plain-text INPUT has a document a line too.",
    ),
    choice(
        "refs", "Which of a corpus's references to use.", default=defaults.REFS, show_default=True
    ),
    click.option(
        "--clean/--no-clean",
        default=None,
        help="Drop markup, fillers, fragments and repeats.  [default: for corpora, not for files]",
    ),
)


def metric(default: str | list[str]) -> Callable[[Command], Command]:
    """With a list as its default, it may be repeated."""
    many = isinstance(default, list)
    return click.option(
        "--metric", default=default, multiple=many, show_default=True, metavar="M", help=METRIC_HELP
    )


def out(default: str | None) -> Callable[[Command], Command]:
    """Required where there is no default."""
    folder = click.Path(file_okay=False, path_type=Path)
    if default is None:
        return click.option("--out", type=folder, required=True, help="The folder for the results.")
    return click.option("--out", type=folder, default=default, help=f"[default: {default}]")
