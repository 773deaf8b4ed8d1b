"""The INPUT argument and every option that says how to load it."""

import functools
from collections.abc import Callable
from typing import Any

import click

from packsum import defaults
from packsum.corpora.meeting import REFERENCE_KINDS
from packsum.inputs import load

_PARAMETERS = {
    "source": click.argument("source", metavar="INPUT"),
    "text_field": click.option(
        "--text-field",
        metavar="NAME",
        help="The field or column with the text.  [default: a common name, such as article]",
    ),
    "reference_field": click.option(
        "--reference-field",
        multiple=True,
        metavar="NAME",
        help="One with references; repeatable.  [default: a common name, such as summary]",
    ),
    "id_field": click.option(
        "--id-field",
        metavar="NAME",
        help="The one with the id.  [default: a common name, else the document's place]",
    ),
    "reference": click.option(
        "--reference",
        multiple=True,
        metavar="FILE",
        help="References, a line for each document, or a folder with a file for each; repeatable. "
        "With a file, plain-text INPUT has a document a line too.",
    ),
    "refs": click.option(
        "--refs",
        type=click.Choice(list(REFERENCE_KINDS), case_sensitive=False),
        default=defaults.REFS,
        show_default=True,
        help="Which of a corpus's references to use.",
    ),
    "clean": click.option(
        "--clean/--no-clean",
        default=None,
        help="Drop markup, fillers, fragments and repeats.  [default: for corpora, not for files]",
    ),
}


def input_options(command: Callable[..., None]) -> Callable[..., None]:
    """Hands the command `read`, which loads the documents, so that it can check settings first."""

    @functools.wraps(command)
    def with_reader(**parameters: Any) -> None:
        loading = {name: parameters.pop(name) for name in _PARAMETERS}
        command(read=functools.partial(load, **loading), **parameters)

    decorated: Callable[..., None] = with_reader
    for declare in reversed(_PARAMETERS.values()):
        decorated = declare(decorated)
    return decorated
