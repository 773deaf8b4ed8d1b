"""`load`: from a file, a folder, a corpus or records to documents."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from packsum import defaults, readers
from packsum.corpora import CORPORA, read_corpus
from packsum.corpora.meeting import REFERENCE_KINDS
from packsum.corpora.nxt.local import is_archive, read_archive
from packsum.document import Document
from packsum.errors import InputError
from packsum.readers.fields import FieldNames
from packsum.readers.objects import read_objects
from packsum.readers.sources import STANDARD_INPUT, name_of
from packsum.registry import look_up
from packsum.text import cleanup

_CORPUS_AND_PART = re.compile(r"[\w-]{2,}:[\w, -]*")

PathName = str | os.PathLike[str]


def load(
    source: PathName | Iterable[Any],
    *,
    refs: str = defaults.REFS,
    clean: bool | None = None,
    text_field: str | None = None,
    reference_field: str | Sequence[str] | None = None,
    id_field: str | None = None,
    reference: PathName | Sequence[PathName] | None = None,
) -> list[Document]:
    """Read a file, a folder, a corpus such as `sample` or `icsi:test`, a DataFrame, or dicts.

    The path of an NXT archive of ICSI or AMI, zipped or unpacked, counts as a corpus.
    `refs` picks a corpus's references: `abstract`, `full-abstract`, `extract` or `linked`.
    `clean` drops markup, fillers, fragments and repeats. It is on for corpora and off for files.
    `text_field`, `reference_field` and `id_field` name fields or columns that have no common name.
    `reference` is a file with a line for each document, a folder with a file for each, or several.
    """
    kind = look_up(REFERENCE_KINDS, refs, "kind of reference")
    names = FieldNames(text_field, tuple(_listed(reference_field)), id_field)
    references = [_path(each) for each in _listed(reference)]
    path = _path(source) if isinstance(source, str | os.PathLike) else None
    label = name_of(path) if path else "the input"
    if [path, *references].count(STANDARD_INPUT) > 1:
        raise InputError("standard input can be only one of the files")
    name = source if isinstance(source, str) and names_corpus(source) else None
    if path and (name or is_archive(path)):
        names.refuse_for(label)
        if references:
            raise InputError(f"{label}: a corpus has its own references; choose them with --refs")
        meetings = read_corpus(name) if name else read_archive(path)
        documents = [meeting.document(kind, name or str(path)) for meeting in meetings]
        if clean is not False:
            documents = [_cleaned(each, references=kind.extractive) for each in documents]
    else:
        if kind.name != defaults.REFS:
            raise InputError(f"{label}: only a corpus has {refs!r} references; a file has its own")
        if path:
            documents = readers.read(path, names, references)
        else:
            documents = readers.attach_references(list(read_objects(source, names)), references)
        if clean:
            # A file does not say whether its references are extracts, and prose loses little.
            documents = [_cleaned(each, references=True) for each in documents]
    if not documents:
        raise InputError(f"{label}: no documents found")
    refuse_repeated_ids(documents)
    return documents


def names_corpus(source: str) -> bool:
    if not os.path.exists(source):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        return source.casefold() in CORPORA or bool(_CORPUS_AND_PART.fullmatch(source))
    if source.casefold() == "sample":
        raise InputError(
            f"{source!r} is both a path here and packsum's sample; write ./{source} or sample:all"
        )
    return False


def _path(name: PathName) -> Path:
    if name == "":
        raise InputError("the input's name is empty")
    return Path(os.path.expanduser(name))  # noqa: PTH111


def _listed(one_or_many: Any) -> list[Any]:
    if one_or_many is None:
        return []
    return [one_or_many] if isinstance(one_or_many, str | os.PathLike) else list(one_or_many)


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
