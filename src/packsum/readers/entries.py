"""What a reader yields: a record that is found, but not yet parsed.

So a stream holds one record at a time, the parsing can go to another process, and a bad record
need not end the stream.
"""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from packsum import limits
from packsum.document import Document
from packsum.errors import InputError

_OVERHEAD = 150  # The bytes that an utterance takes beside its text.


class Parsed(NamedTuple):
    documents: Sequence[Document]
    """One, but for QMSum's queries. Empty for a line that is blank in all of some aligned files."""
    fields: Mapping[Any, object] | None = None
    """The record as the input had it, if the format has records."""
    guessed: str = ""
    """Which fields were taken without being named, for telling the user."""


Entry = Callable[[], Parsed]
"""It raises `InputError` for a bad record, and it can be pickled."""


def ready(document: Document) -> Entry:
    return partial(Parsed, [document])


def failing(error: InputError) -> Entry:
    return partial(or_raise, error)


def or_raise(value: Any) -> Any:
    """An error that was met while reading ahead is raised when its record's turn comes."""
    if isinstance(value, InputError):
        raise value
    return value


def documents_of(entries: Iterable[Entry]) -> list[Document]:
    """All at once, with no id twice. It says which fields were guessed."""
    documents: dict[str, Document] = {}
    guesses, characters, last = dict[str, None](), 0, None
    for entry in entries:
        parsed = entry()
        guesses[parsed.guessed] = None
        for document in parsed.documents:
            if document.id in documents:
                raise document.error(f"repeated id, first seen in {documents[document.id].origin}")
            documents[document.id] = document
            if document.utterances is not last:  # The queries of one meeting share them.
                last = document.utterances
                characters += sum(map(len, document.texts)) + _OVERHEAD * len(last)
            if characters > limits.LOADED_CHARACTERS:
                limit = f"the limit of {limits.LOADED_CHARACTERS >> 30} GB held at once"
                raise document.error(f"the input passes {limit}; split it, or use label")
    announce_guesses(guesses)
    return list(documents.values())


def announce_guesses(guesses: Iterable[str]) -> None:
    if told := "; elsewhere ".join(filter(None, guesses)):
        logging.getLogger(__name__).info("took %s", told)
