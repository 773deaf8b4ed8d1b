"""Line-aligned files: a document a line, and its reference on the same line of other files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from packsum.document import Document
from packsum.errors import InputError
from packsum.readers.entries import Entry, Parsed
from packsum.readers.fields import FieldNames
from packsum.readers.plain_text import text_document
from packsum.readers.sources import Source, origin_of, require_text
from packsum.text.sentences import SPLITTER, split_sentences


class _Line(NamedTuple):
    text: str
    name: str
    number: int


class _Counts(NamedTuple):
    lines: int
    filled: int
    to_last_filled: int


def read_aligned(
    source: Source, names: FieldNames, references: Sequence[Source] = ()
) -> Iterator[Entry]:
    names.refuse_for(source.name)
    files = [source, *references]
    lines, filled, trimmed = zip(*map(_count, files), strict=True)
    # Blank lines that the files do not agree on are layout, if the rest is aligned.
    counts = next((each for each in (lines, filled) if len(set(each)) == 1), trimmed)
    for reference, count in zip(references, counts[1:], strict=True):
        if count != counts[0]:
            raise InputError(
                f"{reference.name} has {count} lines, but {source.name} has {counts[0]}; "
                "with --reference, each line is a document"
            )
    columns = [islice(_lines(each, filled_only=counts is filled), counts[0]) for each in files]
    rows = (row for row in zip(*columns, strict=True) if any(line.text.strip() for line in row))
    for position, row in enumerate(rows, 1):
        yield partial(_parse_row, row, str(position))


def _parse_row(row: Sequence[_Line], document_id: str) -> Parsed:
    text, *references = (require_text(*line) for line in row)
    document = text_document(document_id, text, origin_of(row[0].name, row[0].number))
    return Parsed([with_references(document, references)])


def lines_for(documents: int, reference: Source) -> Iterator[str]:
    """Each document's line of a file of references. A lone document gets the whole file."""
    if documents == 1:
        return iter([reference.text()])
    counts = _count(reference)
    if documents not in (counts.lines, counts.filled):
        raise InputError(
            f"{reference.name} has {counts.filled} lines of text, "
            f"but the input has {documents} documents"
        )
    return (require_text(*line) for line in _lines(reference, filled_only=documents < counts.lines))


def with_references(document: Document, texts: Iterable[str]) -> Document:
    references = tuple(tuple(split_sentences(text)) for text in texts if text.strip())
    return replace(document, references=references, splitter=SPLITTER)


def _lines(source: Source, *, filled_only: bool) -> Iterator[_Line]:
    for number, text in enumerate(source.unchecked_lines(), 1):
        if not filled_only or text.strip():
            yield _Line(text, source.name, number)


def _count(source: Source) -> _Counts:
    number = filled = last = 0
    for number, text in enumerate(source.unchecked_lines(), 1):
        if text.strip():
            filled, last = filled + 1, number
    return _Counts(number, filled, last)
