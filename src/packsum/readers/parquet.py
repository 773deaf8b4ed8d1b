"""Parquet: one document a row."""

from collections.abc import Iterator

from packsum.document import Document
from packsum.errors import InputError
from packsum.readers.fields import FieldNames
from packsum.readers.objects import plain_value
from packsum.readers.shapes import to_documents
from packsum.readers.sources import Source


def read_parquet(source: Source, names: FieldNames) -> Iterator[Document]:
    import pyarrow
    import pyarrow.parquet

    try:
        rows = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(source.content)).read().to_pylist()
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{source.name}: broken Parquet ({cause})") from None
    records = (
        (f"{source.name}, row {number}", plain_value(row)) for number, row in enumerate(rows, 1)
    )
    return to_documents(records, names)
