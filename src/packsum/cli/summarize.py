"""`packsum summarize`."""

import click

from packsum.budget import Budget
from packsum.cli import options
from packsum.cli.display import show
from packsum.eval.summarizers import SUMMARIZERS, find_summarizer
from packsum.eval.transcripts import require_words
from packsum.inputs import load


@click.command()
@options.source
@click.option("--system", required=True, metavar=f"[{'|'.join(SUMMARIZERS)}]", help="Who selects.")
@options.budget
@options.clean
@options.seed
@options.as_json
def summarize(
    source: str, system: str, budget: Budget, clean: bool | None, seed: int, as_json: bool
) -> None:
    """Summarize each document with a built-in system.

    INPUT is a JSON Lines file, a folder of them, or a corpus. It needs no references.
    """
    summarizer, documents = find_summarizer(system), load(source, clean=clean)
    for document in documents:
        require_words(document)
    for document in documents:
        show(summarizer.extract(document, budget, seed), summarizer.name, budget, as_json=as_json)
