"""Parquet: one document a row."""

import io
from collections.abc import Iterator

from packsum import limits
from packsum.errors import InputError
from packsum.readers.entries import Entry
from packsum.readers.fields import FieldNames
from packsum.readers.objects import plain_value
from packsum.readers.shapes import entries_of
from packsum.readers.sources import Source, inflated, too_long

_ROWS_AT_ONCE = 16
_REPEATS = 16  # Leeway, since a text that is stored once may rightly stand in many rows.


def read_parquet(source: Source, names: FieldNames) -> Iterator[Entry]:
    rows = enumerate(_rows(source), 1)
    return entries_of(((f"{source.name}, row {n}", plain_value(row)) for n, row in rows), names)


def _rows(source: Source) -> Iterator[object]:
    import pyarrow
    import pyarrow.parquet

    with source.binary(seekable=True) as stream:
        size = stream.seek(0, io.SEEK_END)
        try:
            file = pyarrow.parquet.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            if limits.is_inflated(sum(group.total_byte_size for group in groups), size):
                raise inflated(source.name)
            decoded = 0
            for batch in file.iter_batches(_ROWS_AT_ONCE, use_threads=False):
                if batch.nbytes > limits.RECORD_CHARACTERS:
                    raise too_long(f"{source.name}, {_ROWS_AT_ONCE} rows together")
                if limits.is_inflated((decoded := decoded + batch.nbytes) // _REPEATS, size):
                    raise inflated(source.name)
                yield from batch.to_pylist()
        except InputError:
            raise
        except (pyarrow.ArrowException, OSError, ValueError) as error:
            cause = " ".join(str(error).split())
            raise InputError(f"{source.name}: broken Parquet ({cause})") from None
