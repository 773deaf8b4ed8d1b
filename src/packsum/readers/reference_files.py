"""References from other files, in place of the documents' own: by line, or from a folder by id."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from packsum.document import Document
from packsum.errors import InputError
from packsum.readers import qmsum
from packsum.readers.aligned import lines_for, with_references
from packsum.readers.entries import Entry, Parsed, failing
from packsum.readers.fields import FieldNames
from packsum.readers.folders import visible
from packsum.readers.sources import Source, unzipped

_Finder = Callable[[Document], str]


def attach_references(
    entries: Callable[[], Iterable[Entry]], names: FieldNames, references: Sequence[Path]
) -> Iterator[Entry]:
    """`entries` is called twice, because lines are counted before any is used."""
    one_each = not qmsum.is_by_query(names)
    if not (count := sum(1 if one_each else len(entry().documents) for entry in entries())):
        return
    lines = [lines_for(count, Source(path)) for path in references if not path.is_dir()]
    folders = {path: _finder(path) for path in references if path.is_dir()}

    def attached(document: Document, row: Iterable[str]) -> Document:
        by_line = iter(row)
        texts = [
            folders[path](document) if path in folders else next(by_line) for path in references
        ]
        return with_references(document, texts)

    for entry in entries():
        rows = [[next(each) for each in lines]]  # A bad record uses up its line too.
        try:
            documents, fields = entry()
            rows += [[next(each) for each in lines] for _ in documents[1:]]
            yield partial(Parsed, list(map(attached, documents, rows)), fields)
        except InputError as error:
            yield failing(str(error))


def _finder(folder: Path) -> _Finder:
    files: dict[str, Path] = {}
    for file in visible(folder):
        if (first := files.setdefault(unzipped(file).stem, file)) != file:
            raise InputError(f"{first} and {file.name} are references of the same name; keep one")

    def find(document: Document) -> str:
        if document.id not in files:
            raise document.error(f"no reference of that name in {folder}")
        return Source(files[document.id]).text()

    return find
