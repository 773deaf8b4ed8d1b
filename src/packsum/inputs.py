"""`load`: from the name of a file, folder or corpus to documents."""

import os
import re
from dataclasses import replace
from pathlib import Path

from packsum import defaults, readers
from packsum.corpora import CORPORA, read_corpus
from packsum.corpora.meeting import REFERENCE_KINDS
from packsum.corpora.nxt.local import is_archive, read_archive
from packsum.document import Document
from packsum.errors import InputError
from packsum.registry import look_up
from packsum.text import cleanup

_CORPUS_AND_PART = re.compile(r"[\w-]{2,}:[\w, -]*")


def load(
    source: str | os.PathLike[str], *, refs: str = defaults.REFS, clean: bool | None = None
) -> list[Document]:
    """Read a JSON Lines file, a folder of them, or a corpus such as `sample` or `icsi:test`.

    The path of an NXT archive of ICSI or AMI, zipped or unpacked, counts as a corpus.
    `refs` picks a corpus's references: `abstract`, `full-abstract`, `extract` or `linked`.
    `clean` drops markup, fillers, fragments and repeats. It is on for corpora and off for files.
    """
    if source == "":
        raise InputError("the input's name is empty")
    kind = look_up(REFERENCE_KINDS, refs, "kind of reference")
    path = Path(os.path.expanduser(source))  # noqa: PTH111
    name = source if isinstance(source, str) and names_corpus(source) else None
    if name or is_archive(path):
        meetings = read_corpus(name) if name else read_archive(path)
        documents = [meeting.document(kind, name or str(path)) for meeting in meetings]
        if clean is not False:
            documents = [_cleaned(each, references=kind.extractive) for each in documents]
    else:
        if kind.name != defaults.REFS:
            raise InputError(f"{source}: only a corpus has {refs!r} references; a file has its own")
        documents = list(readers.read(path))
        if clean:
            # A file does not say whether its references are extracts, and prose loses little.
            documents = [_cleaned(each, references=True) for each in documents]
    if not documents:
        raise InputError(f"{source}: no documents found")
    _refuse_repeated_ids(documents)
    return documents


def names_corpus(source: str) -> bool:
    if not os.path.exists(source):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        return source.casefold() in CORPORA or bool(_CORPUS_AND_PART.fullmatch(source))
    if source.casefold() == "sample":
        raise InputError(
            f"{source!r} is both a path here and packsum's sample; write ./{source} or sample:all"
        )
    return False


def _cleaned(document: Document, *, references: bool) -> Document:
    utterances = tuple(replace(each, text=cleanup.clean(each.text)) for each in document.utterances)
    if references:
        cleaned = tuple(tuple(map(cleanup.clean, each)) for each in document.references)
        document = replace(document, references=cleaned)
    return replace(document, utterances=utterances, cleaned=True)


def _refuse_repeated_ids(documents: list[Document]) -> None:
    first: dict[str, Document] = {}
    for document in documents:
        if first.setdefault(document.id, document) is not document:
            raise document.error(f"repeated id, first seen in {first[document.id].origin}")
