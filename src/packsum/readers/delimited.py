"""CSV and TSV: a header, and then one document a row."""

import ast
import contextlib
import csv
import json
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from packsum import limits
from packsum.errors import InputError
from packsum.readers.entries import Entry, Parsed
from packsum.readers.fields import FieldNames, listed, plain_name
from packsum.readers.shapes import parse_record
from packsum.readers.sources import Source, origin_of, require_text

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 20  # lines that are not blank
_LIST = re.compile(r"""\[\s*["'\[{\]]""")
_STRING = re.compile(r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")(\s+(?=['"]))?""")
_LOSSY_ARRAY = re.compile(r"""\[array\(\[|\[['"].*['"]\s+\.\.\.\s+['"].*['"]\]$""", re.DOTALL)


class Header(NamedTuple):
    line: int
    separator: str
    columns: list[str]

    def known(self, names: FieldNames) -> int:
        return len(names.for_anything.intersection(map(plain_name, self.columns)))


def read_delimited(source: Source, names: FieldNames) -> Iterator[Entry]:
    if (header := find_header(source, names)) is None:
        first = next(filter(str.strip, source.lines()), "")
        wanted = f"the column {names.text!r}" if names.text else "a known column of text"
        raise InputError(
            f"{source.name}: no header with {wanted}; the file starts "
            f"{first[:80]!r}; name the column with --text-field"
        )
    return _entries(source, header, names)


def find_header(source: Source, names: FieldNames) -> Header | None:
    """The line and the separator that give the most known names. Above it may stand a title."""
    numbered = enumerate(source.unchecked_lines(), 1)
    filled = ((number, line) for number, line in numbered if line.strip())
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


def _entries(source: Source, header: Header, names: FieldNames) -> Iterator[Entry]:
    require_text("".join(header.columns), source.name, header.line)
    columns = [column.strip() for column in header.columns]
    while not columns[-1]:
        columns.pop()
    for name, count in Counter(map(plain_name, columns)).items():
        if count > 1 and name in names.for_anything:
            raise InputError(f"{source.origin(header.line)}: two columns are called {name!r}")
    table = _Table(source.name, header._replace(columns=columns), names)
    rows = _rows(source, header, quoted=header.separator != "\t" or _is_quoted(source, header))
    # Files that were joined end to end repeat their header.
    filled = (each for each in rows if any(map(str.strip, each[1])) and each[1] != header.columns)
    for position, (line, row) in enumerate(filled, 1):
        yield partial(table.parse, row, line, position)


class _Table(NamedTuple):
    name: str
    header: Header
    names: FieldNames

    def parse(self, row: list[str], line: int, position: int) -> Parsed:
        require_text("".join(row), self.name, line)
        origin, (_, separator, columns) = origin_of(self.name, line), self.header
        cells = [cell.strip() for cell in row]
        if len(cells) < len(columns) or any(cells[len(columns) :]):
            raise InputError(
                f"{origin}: {len(cells)} cells under the header {listed(columns)}; a cell with "
                f"{separator!r} or a line break needs double quotes around it"
            )
        if any(_LOSSY_ARRAY.match(cell) and _value(cell) == cell for cell in cells):
            raise InputError(f"{origin}: numpy printed a list in part or nested; save it as JSON")
        record = dict(zip(columns, map(_value, cells), strict=False))
        # An empty cell is a missing value, but an empty text is still a document.
        texts = (column for column in columns if plain_name(column) in self.names.for_text)
        record |= {name: record[name] or "" for name in texts}
        return parse_record(record, self.names, origin, str(position))


class _BrokenQuotes(InputError):
    pass


def _rows(source: Source, header: Header, *, quoted: bool) -> Iterator[tuple[int, list[str]]]:
    """Each with the line on which it starts."""
    reader = csv.reader(
        (line + "\n" for line in islice(source.unchecked_lines(), header.line, None)),
        delimiter=header.separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    while True:
        line = header.line + reader.line_num + 1
        try:
            with _long_cells():
                row = next(reader, None)
        except csv.Error as error:
            raise _BrokenQuotes(f"{source.origin(line)}: broken double quotes ({error})") from None
        if row is None:
            return
        yield line, row


def _is_quoted(source: Source, header: Header) -> bool:
    """Most scripts write TSV with no quoting, and then a quotation mark is only text."""
    try:
        rows = _rows(source, header, quoted=True)
        joins_lines = sum("\n" in cell for _, row in rows for cell in row)
    except _BrokenQuotes:
        return False
    # Two stray quotation marks can pass for one cell, with whole rows inside it.
    by_line = _rows(source, header, quoted=False)
    return not (joins_lines and all(len(r) == len(header.columns) > 1 for _, r in by_line if r))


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
    before = csv.field_size_limit(limits.RECORD_CHARACTERS)
    try:
        yield
    finally:
        csv.field_size_limit(before)
