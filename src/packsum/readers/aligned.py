"""Line-aligned files: a document a line, and its reference on the same line of other files."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from packsum.document import Document
from packsum.errors import InputError
from packsum.readers.fields import FieldNames
from packsum.readers.plain_text import text_document
from packsum.readers.sources import Source
from packsum.text.sentences import SPLITTER, split_sentences


def read_aligned(
    source: Source, names: FieldNames, references: Sequence[Source] = ()
) -> list[Document]:
    names.refuse_for(source.name)
    files = [list(enumerate(each.lines(), 1)) for each in (source, *references)]
    filled = [[(number, line) for number, line in lines if line.strip()] for lines in files]
    if not _same_length(files):
        # Blank lines that the files do not agree on are layout, if the rest is aligned.
        files = filled if _same_length(filled) else [_trimmed(lines) for lines in files]
    for reference, lines in zip(references, files[1:], strict=True):
        if len(lines) != len(files[0]):
            raise InputError(
                f"{reference.name} has {len(lines)} lines, but {source.name} has {len(files[0])}; "
                "with --reference, each line is a document"
            )
    rows = [row for row in zip(*files, strict=True) if any(line.strip() for _, line in row)]
    return [
        with_references(
            text_document(str(position), text, source.origin(number)), (line for _, line in others)
        )
        for position, ((number, text), *others) in enumerate(rows, 1)
    ]


def lines_for(documents: Sequence[Document], reference: Source) -> list[str]:
    """Each document's line of a file of references. A lone document gets the whole file."""
    if len(documents) == 1:
        return [reference.text()]
    lines = list(reference.lines())
    if len(lines) != len(documents):
        lines = [line for line in lines if line.strip()]
    if len(lines) != len(documents):
        raise InputError(
            f"{reference.name} has {len(lines)} lines of text, "
            f"but the input has {len(documents)} documents"
        )
    return lines


def with_references(document: Document, texts: Iterable[str]) -> Document:
    references = tuple(tuple(split_sentences(text)) for text in texts if text.strip())
    return replace(document, references=references, splitter=SPLITTER)


def _same_length(files: list[list[tuple[int, str]]]) -> bool:
    return len(set(map(len, files))) == 1


def _trimmed(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    return lines[: max((number for number, line in lines if line.strip()), default=0)]
