"""Users' files, a module for each format."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from packsum.document import Document
from packsum.errors import InputError
from packsum.readers.jsonl import read_jsonl


class Reader(Protocol):
    def __call__(self, path: Path) -> Iterator[Document]: ...


READERS: dict[str, Reader] = {".jsonl": read_jsonl, ".ndjson": read_jsonl}


def read(path: Path) -> Iterator[Document]:
    """The documents of a file, or of a folder's files of known formats, in order of name."""
    try:
        for file in files_in(path) if path.is_dir() else [path]:
            yield from READERS.get(file.suffix.lower(), read_jsonl)(file)
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror}") from error


def files_in(folder: Path) -> list[Path]:
    visible = (file for file in folder.iterdir() if not file.name.startswith("."))
    return sorted(file for file in visible if file.suffix.lower() in READERS)
