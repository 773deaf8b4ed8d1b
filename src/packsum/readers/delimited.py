"""CSV and TSV: a header, and then one document a row."""

import ast
import contextlib
import csv
import json
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from packsum.document import Document
from packsum.errors import InputError
from packsum.readers.fields import FieldNames, listed, plain_name
from packsum.readers.shapes import Located, to_documents
from packsum.readers.sources import Source

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 20  # lines that are not blank
_LONGEST_CELL = 2**31 - 1
_LIST = re.compile(r"""\[\s*["'\[{\]]""")
_STRING = re.compile(r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")(\s+(?=['"]))?""")
_LOSSY_ARRAY = re.compile(r"""\[array\(\[|\[['"].*['"]\s+\.\.\.\s+['"].*['"]\]$""", re.DOTALL)


class Header(NamedTuple):
    line: int
    separator: str
    columns: list[str]

    def known(self, names: FieldNames) -> int:
        return len(names.for_anything.intersection(map(plain_name, self.columns)))


def read_delimited(source: Source, names: FieldNames) -> Iterator[Document]:
    if (header := find_header(source, names)) is None:
        first = next(filter(str.strip, source.lines()), "")
        wanted = f"the column {names.text!r}" if names.text else "a known column of text"
        raise InputError(
            f"{source.name}: no header with {wanted}; the file starts "
            f"{first[:80]!r}; name the column with --text-field"
        )
    return to_documents(_records(source, header, names), names)


def find_header(source: Source, names: FieldNames) -> Header | None:
    """The line and the separator that give the most known names. Above it may stand a title."""
    filled = ((number, line) for number, line in enumerate(source.lines(), 1) if line.strip())
    with _long_cells():
        candidates = [
            Header(
                number,
                separator,
                next(csv.reader([line], delimiter=separator, skipinitialspace=True)),
            )
            for number, line in islice(filled, _HEADER_WITHIN)
            for separator in _SEPARATORS
        ]
    return max(
        (each for each in candidates if set(map(plain_name, each.columns)) & set(names.for_text)),
        key=lambda each: (each.known(names), -each.line, len(each.columns)),
        default=None,
    )


def _records(source: Source, header: Header, names: FieldNames) -> Iterator[Located]:
    columns = [column.strip() for column in header.columns]
    while not columns[-1]:
        columns.pop()
    for name, count in Counter(map(plain_name, columns)).items():
        if count > 1 and name in names.for_anything:
            raise InputError(f"{source.origin(header.line)}: two columns are called {name!r}")
    texts = [column for column in columns if plain_name(column) in names.for_text]
    for origin, row in _rows(source, header):
        cells = [cell.strip() for cell in row]
        # Files that were joined end to end repeat their header.
        if not any(cells) or row == header.columns:
            continue
        if len(cells) < len(columns) or any(cells[len(columns) :]):
            raise InputError(
                f"{origin}: {len(cells)} cells under the header {listed(columns)}; a cell with "
                f"{header.separator!r} or a line break needs double quotes around it"
            )
        if any(_LOSSY_ARRAY.match(cell) and _value(cell) == cell for cell in cells):
            raise InputError(f"{origin}: numpy printed a list in part or nested; save it as JSON")
        record = dict(zip(columns, map(_value, cells), strict=False))
        # An empty cell is a missing value, but an empty text is still a document.
        yield origin, record | {name: record[name] or "" for name in texts}


def _rows(source: Source, header: Header, *, quoted: bool = True) -> list[tuple[str, list[str]]]:
    reader = csv.reader(
        (line + "\n" for line in islice(source.lines(), header.line, None)),
        delimiter=header.separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    rows, origin = [], source.origin(header.line + 1)
    try:
        with _long_cells():
            for row in reader:
                rows.append((origin, row))
                origin = source.origin(header.line + reader.line_num + 1)
    except csv.Error as error:
        # Most scripts write TSV with no quoting, and then a quotation mark is only text.
        if quoted and header.separator == "\t":
            return _rows(source, header, quoted=False)
        raise InputError(f"{origin}: broken double quotes ({error})") from None
    if quoted and header.separator == "\t" and len(rows) < reader.line_num:
        # Two stray quotation marks can pass for one cell, with whole rows inside it.
        by_line = _rows(source, header, quoted=False)
        if all(len(row) == len(header.columns) > 1 for _, row in by_line if row):
            return by_line
    return rows


def _value(cell: str) -> object:
    """A list is saved as JSON, or by pandas as Python would write it."""
    if cell.endswith("]") and _LIST.match(cell):
        for parse in (json.loads, _python_list):
            with (
                contextlib.suppress(
                    ValueError, TypeError, SyntaxError, RecursionError, MemoryError
                ),
                warnings.catch_warnings(action="ignore"),
            ):
                return parse(cell)
    return cell or None


def _python_list(cell: str) -> object:
    """numpy puts no commas between strings, which Python would join into one."""
    return ast.literal_eval(_STRING.sub(lambda found: found[1] + "," * bool(found[2]), cell))


@contextlib.contextmanager
def _long_cells() -> Iterator[None]:
    """The limit is the whole process's, and by default shorter than a meeting."""
    before = csv.field_size_limit(_LONGEST_CELL)
    try:
        yield
    finally:
        csv.field_size_limit(before)
