"""Users' files, a module for each format."""

import logging
import os
import re
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Protocol

from packsum.errors import InputError
from packsum.readers.aligned import read_aligned
from packsum.readers.delimited import find_header, read_delimited
from packsum.readers.entries import Entry, failing
from packsum.readers.fields import FieldNames
from packsum.readers.folders import visible
from packsum.readers.json_file import read_json
from packsum.readers.jsonl import read_jsonl
from packsum.readers.parquet import read_parquet
from packsum.readers.plain_text import read_text
from packsum.readers.reference_files import attach_references
from packsum.readers.sources import Source, unzipped
from packsum.readers.subrip import read_srt
from packsum.readers.vtt import read_vtt


class Reader(Protocol):
    def __call__(self, source: Source, names: FieldNames) -> Iterable[Entry]: ...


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
    rb'\{[ \t]*"[^\r\n]*\}\s*[\r\n]': read_jsonl,
    rb'(?:\[\s*)?\{\s*"': read_json,
}
_BEFORE_OPENING = rb"(?:\xef\xbb\xbf)?\s*"


def read(path: Path, names: FieldNames, references: Sequence[Path] = ()) -> Iterable[Entry]:
    """The records of a file, or of a folder's files of known formats, in order of name."""
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        entries = partial(_read_files, _files_reporting_others(path), names)
    else:
        source = Source(path)
        reader = _reader(source, names)
        by_line = references and not any(map(os.path.isdir, references))
        if by_line and reader in (read_text, read_aligned):
            return read_aligned(source, names, list(map(Source, references)))
        entries = partial(reader, source, names)
    return attach_references(entries, names, references) if references else entries()


def files_in(folder: Path) -> list[Path]:
    return [file for file in visible(folder) if _suffix(file) in READERS]


def _read_files(files: Sequence[Path], names: FieldNames) -> Iterable[Entry]:
    for file in files:
        try:
            source = Source(file)
            yield from _reader(source, names)(source, names)
        except InputError as error:  # It is a bad record, and the next file is a fresh start.
            yield failing(str(error))


def _files_reporting_others(folder: Path) -> list[Path]:
    files = files_in(folder)
    if files and (others := sorted(set(visible(folder)) - set(files))):
        logging.getLogger(__name__).warning(
            "%s: skipped %d of no known format, such as %r", folder, len(others), others[0].name
        )
    return files


def _suffix(path: Path) -> str:
    return unzipped(path).suffix.lower()


def _reader(source: Source, names: FieldNames) -> Reader:
    reader, start = READERS.get(_suffix(source.path)), source.opening()
    if reader is read_jsonl and re.match(_BEFORE_OPENING + rb"\[\s*\{", start):
        return read_json
    if reader:
        return reader
    for opening, reader in _OPENINGS.items():
        if re.match(_BEFORE_OPENING + opening, start):
            return reader
    # Prose may have "text" between two commas, but hardly a second name beside it.
    header = find_header(source, names)
    return read_delimited if header and (names.text or header.known(names) > 1) else read_text
