"""The lines of a label file, in either format."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from packsum import limits
from packsum.errors import InputError
from packsum.readers.formats.jsonl import broken
from packsum.readers.sources import BOM, Source, require_text

LONGEST_LINE = 8 * limits.RECORD_CHARACTERS


def read_lines(path: Path) -> Iterator[dict[str, Any]]:
    """One at a time. The content tells the format, whatever the file's name."""
    source = Source(path)
    for number, line in enumerate(_rows_or_texts(source), 1):
        if isinstance(line, dict):
            yield line
        elif line.strip():
            yield _parse(require_text(line, source.name, number), source, number)


def line_texts(source: Source) -> Iterator[str]:
    """The same as unchecked JSON, blank lines too, for a reader that goes on past a damaged one."""
    for line in _rows_or_texts(source):
        yield json.dumps(line, default=str) if isinstance(line, dict) else line


def marker_of(path: Path) -> Path:
    """The file that stands beside a label file for as long as that is not finished."""
    return path.with_name(f"{path.name}.unfinished")


def _rows_or_texts(source: Source) -> Iterator[dict[str, Any] | str]:
    with source.binary() as stream:
        is_parquet = stream.read(4) == b"PAR1"
    if is_parquet:
        from packsum.labels.parquet import parquet_lines

        with source.binary(seekable=True) as stream:
            yield from parquet_lines(stream, source.name)
    else:
        with source.characters() as characters:
            for text in iter(partial(characters.readline, LONGEST_LINE), ""):
                yield text.removeprefix(BOM).removesuffix("\n")


def _parse(text: str, source: Source, number: int) -> dict[str, Any]:
    try:
        line = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise broken(error, source.name, number) from None
    if not isinstance(line, dict):
        raise InputError(f"{source.origin(number)}: each line must be a JSON object")
    return line
