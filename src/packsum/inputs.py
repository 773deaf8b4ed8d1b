"""`load` and `stream`: from a file, a folder, a corpus or records to documents."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TypedDict, Unpack

from packsum import defaults, limits, readers
from packsum.corpora import CORPORA, read_corpus
from packsum.corpora.meeting import REFERENCE_KINDS
from packsum.corpora.nxt.local import is_archive, read_archive
from packsum.document import Document
from packsum.errors import InputError
from packsum.readers.entries import Entry, Parsed, ready
from packsum.readers.fields import FieldNames
from packsum.readers.objects import read_objects
from packsum.readers.reference_files import attach_references
from packsum.readers.sources import STANDARD_INPUT, name_of
from packsum.registry import look_up
from packsum.text import cleanup

_CORPUS_AND_PART = re.compile(r"[\w-]{2,}:[\w, -]*")
_OVERHEAD = 150  # The bytes that an utterance takes beside its text.

PathName = str | os.PathLike[str]


class LoadingOptions(TypedDict, total=False):
    """How to read an input, with the names and values of the command's options."""

    refs: str
    clean: bool | None
    text_field: str | None
    reference_field: str | Sequence[str] | None
    id_field: str | None
    reference: PathName | Sequence[PathName] | None


def load(source: PathName | Iterable[Any], **options: Unpack[LoadingOptions]) -> list[Document]:
    """Read a file, a folder, a corpus such as `sample` or `icsi:test`, a DataFrame, or dicts.

    The path of an NXT archive of ICSI or AMI, zipped or unpacked, counts as a corpus.
    `refs` picks a corpus's references: `abstract`, `full-abstract`, `extract` or `linked`.
    `clean` drops markup, fillers, fragments and repeats. It is on for corpora and off for files.
    `text_field`, `reference_field` and `id_field` name fields or columns that have no common name.
    `reference` is a file with a line for each document, a folder with a file for each, or several.
    """
    documents, characters = [], 0
    for entry in stream(source, **options):
        for document in entry().documents:
            documents.append(document)
            characters += sum(map(len, document.texts)) + _OVERHEAD * len(document.utterances)
            if characters > limits.LOADED_CHARACTERS:
                limit = f"the limit of {limits.LOADED_CHARACTERS >> 30} GB held at once"
                raise document.error(f"the input passes {limit}; split it, or use label")
    refuse_repeated_ids(documents)
    return documents


def stream(
    source: PathName | Iterable[Any],
    *,
    refs: str = defaults.REFS,
    clean: bool | None = None,
    text_field: str | None = None,
    reference_field: str | Sequence[str] | None = None,
    id_field: str | None = None,
    reference: PathName | Sequence[PathName] | None = None,
) -> Iterator[Entry]:
    """The records of an input, one at a time. It has at least one."""
    kind = look_up(REFERENCE_KINDS, refs, "kind of reference")
    names = FieldNames(text_field, tuple(_listed(reference_field)), id_field)
    references = [path_of(each) for each in _listed(reference)]
    path = path_of(source) if isinstance(source, str | os.PathLike) else None
    label = name_of(path) if path else "the input"
    if [path, *references].count(STANDARD_INPUT) > 1:
        raise InputError("standard input can be only one of the files")
    name = source if isinstance(source, str) and names_corpus(source) else None
    entries: Iterable[Entry]
    if path and (name or is_archive(path)):
        names.refuse_for(label)
        if references:
            raise InputError(f"{label}: a corpus has its own references; choose them with --refs")
        meetings = read_corpus(name) if name else read_archive(path)
        entries = (ready(meeting.document(kind, name or str(path))) for meeting in meetings)
        clean, with_references = clean is not False, kind.extractive
    elif kind.name != defaults.REFS:
        raise InputError(f"{label}: only a corpus has {refs!r} references; a file has its own")
    else:
        entries = readers.read(path, names, references) if path else read_objects(source, names)
        if references and not path:
            entries = attach_references(list(entries).__iter__, names, references)
        # A file does not say whether its references are extracts, and prose loses little.
        with_references = True
    if clean:
        entries = (partial(_parse_cleaned, each, references=with_references) for each in entries)
    entries = iter(entries)
    if (first := next(entries, None)) is None:
        raise InputError(f"{label}: no documents found")
    return chain([first], entries)


def names_corpus(source: str) -> bool:
    if not os.path.exists(source):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        return source.casefold() in CORPORA or bool(_CORPUS_AND_PART.fullmatch(source))
    if source.casefold() == "sample":
        raise InputError(
            f"{source!r} is both a path here and packsum's sample; write ./{source} or sample:all"
        )
    return False


def path_of(name: PathName) -> Path:
    if name == "":
        raise InputError("a file's name is empty")
    return Path(os.path.expanduser(name))  # noqa: PTH111


def _listed(one_or_many: Any) -> list[Any]:
    if one_or_many is None:
        return []
    return [one_or_many] if isinstance(one_or_many, str | os.PathLike) else list(one_or_many)


def _parse_cleaned(entry: Entry, *, references: bool) -> Parsed:
    documents, fields = entry()
    return Parsed([_cleaned(each, references=references) for each in documents], fields)


def _cleaned(document: Document, *, references: bool) -> Document:
    utterances = tuple(replace(each, text=cleanup.clean(each.text)) for each in document.utterances)
    if references:
        cleaned = tuple(tuple(map(cleanup.clean, each)) for each in document.references)
        document = replace(document, references=cleaned)
    return replace(document, utterances=utterances, cleaned=True)


def refuse_repeated_ids(documents: list[Document]) -> None:
    first: dict[str, Document] = {}
    for document in documents:
        if first.setdefault(document.id, document) is not document:
            raise document.error(f"repeated id, first seen in {first[document.id].origin}")
