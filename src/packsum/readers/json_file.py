"""JSON: one document, a list of them, or an object that wraps such a list."""

from collections.abc import Iterable
from itertools import islice

from packsum.document import Document
from packsum.readers.fields import FieldNames, plain_name
from packsum.readers.jsonl import parse, read_jsonl
from packsum.readers.shapes import documents_in, to_documents
from packsum.readers.sources import Source

_WRAPPERS = ("data", "documents", "records")


def read_json(source: Source, names: FieldNames) -> Iterable[Document]:
    if _is_json_lines(source):
        return read_jsonl(source, names)
    value = _unwrapped(parse(source.text(), source), names)
    if not isinstance(value, list):
        return documents_in(value, names, source.name, default_id=source.stem)
    records = ((f"{source.name}, record {number}", each) for number, each in enumerate(value, 1))
    return to_documents(records, names)


def _is_json_lines(source: Source) -> bool:
    """Hugging Face and pandas save JSON Lines under `.json` too."""
    first = list(islice(filter(None, map(str.strip, source.lines())), 2))
    return len(first) != 1 and all(line.startswith("{") for line in first)


def _unwrapped(value: object, names: FieldNames) -> object:
    if isinstance(value, dict) and set(map(plain_name, value)).isdisjoint(names.for_text):
        lists = [
            each
            for key, each in value.items()
            if plain_name(key) in _WRAPPERS and isinstance(each, list)
        ]
        if len(lists) == 1:
            return lists[0]
    return value
