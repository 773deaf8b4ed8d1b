"""Users' files, a module for each format."""

import logging
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol

from packsum.document import Document
from packsum.errors import InputError
from packsum.readers.aligned import lines_for, read_aligned, with_references
from packsum.readers.delimited import find_header, read_delimited
from packsum.readers.fields import FieldNames
from packsum.readers.json_file import read_json
from packsum.readers.jsonl import read_jsonl
from packsum.readers.parquet import read_parquet
from packsum.readers.plain_text import read_text
from packsum.readers.sources import Source, unzipped
from packsum.readers.subrip import read_srt
from packsum.readers.vtt import read_vtt


class Reader(Protocol):
    def __call__(self, source: Source, names: FieldNames) -> Iterable[Document]: ...


READERS: dict[str, Reader] = {
    ".jsonl": read_jsonl,
    ".ndjson": read_jsonl,
    ".json": read_json,
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".parquet": read_parquet,
    ".txt": read_text,
    ".source": read_aligned,
    ".src": read_aligned,
    ".vtt": read_vtt,
    ".srt": read_srt,
}
# For standard input, and for a file whose name says nothing.
_OPENINGS: dict[bytes, Reader] = {
    rb"PAR1": read_parquet,
    rb"WEBVTT": read_vtt,
    rb"\d+\s+\d+:\d+:[\d,.]+ *-->": read_srt,
    rb'\{\s*"[^\r\n]*\}\s*(?:[\r\n]|$)': read_jsonl,
    rb'(?:\[\s*)?\{\s*"': read_json,
}
_BEFORE_OPENING = rb"(?:\xef\xbb\xbf)?\s*"
_NOT_A_DOCUMENT = re.compile(r"\.|(?:readme|licen[cs]e)\b", re.IGNORECASE)


def read(path: Path, names: FieldNames, references: Sequence[Path] = ()) -> list[Document]:
    """The documents of a file, or of a folder's files of known formats, in order of name."""
    try:
        if path.is_dir():
            sources = map(Source.read, _files_reporting_others(path))
            documents = [
                each for source in sources for each in _reader(source, names)(source, names)
            ]
        else:
            source = Source.read(path)
            reader = _reader(source, names)
            by_line = references and not any(each.is_dir() for each in references)
            if by_line and reader in (read_text, read_aligned):
                return read_aligned(source, names, [Source.read(each) for each in references])
            documents = list(reader(source, names))
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror}") from error
    return attach_references(documents, references)


def attach_references(documents: list[Document], references: Sequence[Path]) -> list[Document]:
    """In place of the documents' own: from files by line, and from folders by id."""
    if not references or not documents:
        return documents
    try:
        columns = [
            _files_for(documents, path)
            if path.is_dir()
            else lines_for(documents, Source.read(path))
            for path in references
        ]
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error
    return [with_references(each, texts) for each, *texts in zip(documents, *columns, strict=True)]


def files_in(folder: Path) -> list[Path]:
    return [file for file in _visible(folder) if _suffix(file) in READERS]


def _files_reporting_others(folder: Path) -> list[Path]:
    files = files_in(folder)
    if files and (others := sorted(set(_visible(folder)) - set(files))):
        logging.getLogger(__name__).warning(
            "%s: skipped %d of no known format, such as %r", folder, len(others), others[0].name
        )
    return files


def _files_for(documents: list[Document], folder: Path) -> list[str]:
    files: dict[str, Path] = {}
    for file in _visible(folder):
        if (first := files.setdefault(unzipped(file).stem, file)) != file:
            raise InputError(f"{first} and {file.name} are references of the same name; keep one")
    for document in documents:
        if document.id not in files:
            raise document.error(f"no reference of that name in {folder}")
    return [Source.read(files[document.id]).text() for document in documents]


def _visible(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if not _NOT_A_DOCUMENT.match(file.name))


def _suffix(path: Path) -> str:
    return unzipped(path).suffix.lower()


def _reader(source: Source, names: FieldNames) -> Reader:
    if reader := READERS.get(_suffix(source.path)):
        return reader
    for opening, reader in _OPENINGS.items():
        if re.match(_BEFORE_OPENING + opening, source.content):
            return reader
    # Prose may have "text" between two commas, but hardly a second name beside it.
    header = find_header(source, names)
    return read_delimited if header and (names.text or header.known(names) > 1) else read_text
