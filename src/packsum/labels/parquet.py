"""Lines as the rows of a Parquet file, and back."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

import pyarrow
import pyarrow.parquet

from packsum.errors import InputError
from packsum.labels.columns import Encoding, Shape
from packsum.readers.sources import is_unicode

_KEY = b"packsum"
_GROUP_BYTES = 2**22  # Of JSON, for one row group. So much is held at once.
_ROWS_AT_ONCE = 64
_MOST_COLUMNS = 1_000

# A value of each column's type. Some files have none, as when every extract is empty.
_ANSWER = {"selection": [0], "score": 0.0, "bound": 0.0, "status": "", "length": 0, "labels": [0]}
_TOP = {
    "top": [{"selection": [0], "score": 0.0}],
    "top_proven": True,
    "top_capped": True,
    "soft_labels": [0.0],
}
_OCCASIONAL = {"joined_length": 0, "cause": "", "error": ""}  # Columns even if no line has them.
_KEPT: dict[str, object] = {"utterances": [], "references": []}  # Items are as the input has them.


def write_parquet(
    lines: Callable[[], Iterable[bytes]], file: IO[bytes], checksum: str, *, top: bool, kept: bool
) -> None:
    """A first pass over the JSON `lines` finds the columns' types, and a second writes the rows."""
    examples: dict[str, object] = {"id": "", "digest": "", **_ANSWER, **_OCCASIONAL}
    # As in a line, all that follows the signature is a kept field.
    examples |= {**(_TOP if top else {}), "signature": "", **(_KEPT if kept else {})}
    columns = _columns(_groups(lines()), examples)
    types = {name: shape.arrow_type() for name, shape in columns.items()}
    as_json = [name for name in types if types[name] is None]
    optional = [[name] for name in columns if columns[name].is_optional]
    for name in filter(lambda name: name not in as_json, columns):
        optional += [[name, *path] for path in columns[name].optional_paths()]
    encoding = Encoding(as_json, optional)
    schema = pyarrow.schema(types | dict.fromkeys(as_json, pyarrow.string()))
    with pyarrow.parquet.ParquetWriter(file, schema, write_page_checksum=True) as writer:
        for group in _groups(lines()):
            writer.write(pyarrow.Table.from_pylist(list(map(encoding.row_of, group)), schema))
        # Not in the schema, which other programs copy into files that are no longer packsum's.
        writer.add_key_value_metadata({_KEY: json.dumps([checksum, *encoding])})
    if as_json:
        told = ", ".join(map(repr, as_json))
        logging.getLogger(__name__).info("no one type fits, so these hold JSON text: %s", told)


def checksum_in(file: IO[bytes]) -> str | None:
    """The one that `write_parquet` was given. None for any other file."""
    try:
        return str(json.loads(pyarrow.parquet.read_metadata(file).metadata[_KEY])[0])
    except (pyarrow.ArrowException, OSError, ValueError, LookupError, TypeError):
        return None


def parquet_lines(file: IO[bytes], name: str) -> Iterator[dict[str, Any]]:
    """Also from a file that another program has saved again, whose kept fields stay as stored."""
    try:
        table = pyarrow.parquet.ParquetFile(
            file, buffer_size=2**20, pre_buffer=False, page_checksum_verification=True
        )
        stored = (table.metadata.metadata or {}).get(_KEY)
        plain = Encoding([], [[name] for name in _OCCASIONAL])
        encoding = Encoding(*json.loads(stored)[1:]) if stored else plain
        for batch in table.iter_batches(_ROWS_AT_ONCE, use_threads=False):
            yield from map(encoding.line_of, batch.to_pylist())
    except (pyarrow.ArrowException, OSError, ValueError, TypeError) as error:
        raise InputError(f"{name}: broken Parquet ({' '.join(str(error).split())})") from None


def _columns(
    groups: Iterable[list[dict[str, Any]]], examples: dict[str, object]
) -> dict[str, Shape]:
    shape = Shape()
    for name, example in examples.items():
        shape.fields[name] = Shape()
        shape.fields[name].add([example])
    for group in groups:
        names = set(shape.fields).union(*group)
        if len(names) > _MOST_COLUMNS or not all(map(is_unicode, names)):
            limit = f"Parquet takes up to {_MOST_COLUMNS:,} fields, with names in valid Unicode"
            raise InputError(limit)
        shape.add_objects([line for line in group if "error" not in line])
        # A bad record's line lacks all else, which does not make those fields optional.
        for name in "id", "error":
            shape.fields[name].add([line[name] for line in group if "error" in line])
    return shape.fields


def _groups(lines: Iterable[bytes]) -> Iterator[list[dict[str, Any]]]:
    group, size = [], 0
    for line in lines:
        group.append(json.loads(line))
        if (size := size + len(line)) >= _GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group
