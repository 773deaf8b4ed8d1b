"""`load` and `stream`: from a file, a folder, a corpus or records to documents."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

from packsum import defaults, readers
from packsum.corpora import CORPORA, read_corpus
from packsum.corpora.meeting import EXTRACTIVE_KINDS, REFERENCE_KINDS
from packsum.corpora.nxt.local import is_archive, read_archive
from packsum.document import Document, Utterance
from packsum.errors import InputError
from packsum.readers.entries import Entry, Parsed, documents_of, ready
from packsum.readers.formats import FORMATS
from packsum.readers.formats.objects import object_records
from packsum.readers.reading import Reading
from packsum.readers.records import entries_of, qmsum
from packsum.readers.reference_files import attach_references
from packsum.readers.sources import STANDARD_INPUT, name_of
from packsum.registry import name_in, refuse_unknown_options
from packsum.text import cleanup
from packsum.text.sentences import language_code

_CORPUS_AND_PART = re.compile(r"[\w-]{2,}:[\w, -]*")

PathName = str | os.PathLike[str]
Input = PathName | Document | Iterable[Any]


class LoadingOptions(TypedDict, total=False):
    """How to read an input, with the names and values of the command's options."""

    format: str | None
    """Such as `jsonl`, in place of the guess from the file's name and content."""
    encoding: str | None
    language: str | None
    """A code such as `de`, for the splitter and the stemmer `snowball`."""
    text_field: str | None
    """The name of the field or column with the text, or a path such as `meta.body`."""
    reference_field: str | Sequence[str] | Literal[False] | None
    """False reads no references."""
    id_field: str | None
    query_field: str | Literal[False] | None
    """False, or `none`, reads no query."""
    whole_meeting: bool | None
    """Whether QMSum's specific queries come with the whole meeting, or only their marked turns."""
    split: bool | None
    """Whether the items of a list are texts to split, or else utterances."""
    reference: PathName | Sequence[PathName] | None
    """A file with a line for each document, or a folder with a file for each."""
    refs: str
    """A corpus's references: `abstract`, `full-abstract`, `extract` or `linked`."""
    clean: bool | None
    """Drop markup, fillers, fragments and repeats. It is on for corpora and off for files."""


def load(source: Input, **options: Unpack[LoadingOptions]) -> list[Document]:
    """Read all the documents of an input.

    Args:
        source: A file, a folder, `-` for standard input, a corpus such as `sample` or `icsi:test`,
            the path of an NXT archive of ICSI or AMI, a DataFrame, or dicts or documents.
        **options: `format`, `encoding`, `language`, `text_field`, `reference_field`, `id_field`,
            `query_field`, `whole_meeting`, `split`, `reference`, `refs` and `clean`, as
            `LoadingOptions` describes them.

    Returns:
        The documents, in order.

    Raises:
        InputError: If a record cannot be read, or could be read in two ways.
    """
    return documents_of(stream(source, **options))


def reading_of(**options: Unpack[LoadingOptions]) -> Reading:
    """The options that concern files and records, checked."""
    refuse_unknown_options(options, LoadingOptions.__annotations__)
    named_format, named_fields = options.get("format"), options.get("reference_field")
    query_field, whole_meeting = options.get("query_field"), bool(options.get("whole_meeting"))
    reads_query = query_field is not False and str(query_field or "").casefold() != "none"
    if whole_meeting and not named_fields:  # The others have the whole meeting anyway.
        named_fields = qmsum.SPECIFIC
    # References from other files replace the records' own, so those need no guess.
    is_guessed = not (named_fields or named_fields is False or options.get("reference"))
    return Reading(
        format=name_in(FORMATS, named_format, "format") if named_format else None,
        encoding=options.get("encoding") or defaults.ENCODING,
        language=language_code(options.get("language") or defaults.LANGUAGE),
        text_field=options.get("text_field"),
        reference_fields=None if is_guessed else tuple(several(named_fields or ())),
        id_field=options.get("id_field"),
        split=options.get("split"),
        query_field=query_field if query_field and reads_query else None,
        reads_query=reads_query,
        whole_meeting=whole_meeting,
    )


def stream(source: Input, **options: Unpack[LoadingOptions]) -> Iterator[Entry]:
    """The records of whatever `load` takes, one at a time. There is at least one."""
    reading, refs, clean = reading_of(**options), options.get("refs"), options.get("clean")
    kind = name_in(REFERENCE_KINDS, refs or defaults.REFS, "kind of reference")
    given = options.get("reference")
    references = [] if given is None else list(map(path_of, several(given)))
    path = path_of(source) if isinstance(source, str | os.PathLike) else None
    label = name_of(path) if path else "the input"
    if [path, *references].count(STANDARD_INPUT) > 1:
        raise InputError("standard input can be only one of the files")
    name = source if isinstance(source, str) and names_corpus(source) else None
    entries: Iterable[Entry]
    cleans_references = True  # A file does not say whether they are extracts; prose loses little.
    if path and (name or (not reading.format and is_archive(path))):
        reading.refuse_fields(label)
        if references:
            raise InputError(f"{label}: a corpus has its own references; choose them with --refs")
        meetings = read_corpus(name) if name else read_archive(path)
        entries = (ready(meeting.document(kind, name or str(path))) for meeting in meetings)
        clean, cleans_references = clean is not False, kind in EXTRACTIVE_KINDS
    elif kind != defaults.REFS:
        raise InputError(f"{label}: only a corpus has {refs!r} references; a file has its own")
    elif path:
        entries = readers.read(path, reading, references)
    else:
        records = object_records([source] if isinstance(source, Document) else source)
        entries = entries_of(records, reading)
        if references:
            entries = attach_references(list(entries).__iter__, reading, references)
    if options.get("language"):  # Also for documents that were made elsewhere.
        in_language = partial(replace, language=reading.language)
        entries = (partial(_changed, entry, in_language) for entry in entries)
    if clean:
        entries = (partial(_cleaned, entry, references=cleans_references) for entry in entries)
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


def several(given: Any) -> list[Any]:
    """One thing, or several."""
    return [given] if isinstance(given, str) or not hasattr(given, "__iter__") else list(given)


def _changed(entry: Entry, change: Callable[[Document], Document]) -> Parsed:
    parsed = entry()
    return parsed._replace(documents=list(map(change, parsed.documents)))


def _cleaned(entry: Entry, *, references: bool) -> Parsed:
    done: dict[int, tuple[Utterance, ...]] = {}  # What documents share, they still share.

    def clean(document: Document) -> Document:
        given, faults = document.utterances, dict(document.faults)
        if id(given) not in done:
            done[id(given)] = tuple(map(_cleaned_utterance, given))
        if any(old.length != new.length for old, new in zip(given, done[id(given)], strict=True)):
            faults["length"] = "--clean changed its utterances, so their lengths are not true"
        if references:
            cleaned = tuple(tuple(map(cleanup.clean, each)) for each in document.references)
            document = replace(document, references=cleaned)
        return replace(document, utterances=done[id(given)], cleaned=True, faults=faults)

    return _changed(entry, clean)


def _cleaned_utterance(utterance: Utterance) -> Utterance:
    text = cleanup.clean(utterance.text)
    return utterance if text == utterance.text else replace(utterance, text=text, length=None)
