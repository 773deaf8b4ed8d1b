"""JSON: one document, a list of them, or an object that wraps such a list."""

import re
from collections.abc import Iterable
from functools import partial
from itertools import islice

from packsum.readers.entries import Entry
from packsum.readers.fields import FieldNames, plain_name
from packsum.readers.json_list import items_of
from packsum.readers.jsonl import parse, read_jsonl
from packsum.readers.shapes import entries_of, parse_record
from packsum.readers.sources import Source

_WRAPPERS = ("data", "documents", "records")
_LIST = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[")


def read_json(source: Source, names: FieldNames) -> Iterable[Entry]:
    records: Iterable[object]
    if _LIST.match(source.opening()):
        records = items_of(source)
    elif _is_json_lines(source):
        return read_jsonl(source, names)
    elif isinstance(value := _unwrapped(parse(source.text(), source.name), names), list):
        records = value
    else:
        return [partial(parse_record, value, names, source.name, source.stem)]
    located = ((f"{source.name}, record {number}", each) for number, each in enumerate(records, 1))
    return entries_of(located, names)


def _is_json_lines(source: Source) -> bool:
    """Hugging Face and pandas save JSON Lines under `.json` too."""
    first = list(islice(filter(None, map(str.strip, source.unchecked_lines())), 2))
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
