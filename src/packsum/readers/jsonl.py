"""JSON Lines: one document a line."""

import json
from collections.abc import Iterator

from packsum.document import Document
from packsum.errors import InputError
from packsum.readers.fields import FieldNames
from packsum.readers.shapes import Located, to_documents
from packsum.readers.sources import Source

# NaN is how pandas and numpy say that a value is missing.
_DECODER = json.JSONDecoder(parse_constant=lambda name: None if name == "NaN" else float(name))


def read_jsonl(source: Source, names: FieldNames) -> Iterator[Document]:
    return to_documents(read_records(source), names)


def parse(text: str, source: Source, first_line: int = 1, advice: str = "") -> object:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        origin = source.origin(first_line + error.lineno - 1)
        raise InputError(
            f"{origin}: broken JSON at column {error.colno} ({error.msg}){advice}"
        ) from None
    except (ValueError, RecursionError):
        origin = source.origin(first_line)
        raise InputError(f"{origin}: broken JSON (nested too deep, or a huge number)") from None


def read_records(source: Source) -> Iterator[Located]:
    """The origin and the value of each line that is not blank."""
    for number, line in enumerate(source.lines(), 1):
        if line.strip():
            advice = "; each line must hold one whole document"
            yield source.origin(number), parse(line, source, number, advice)
