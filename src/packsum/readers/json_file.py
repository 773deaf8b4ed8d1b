"""JSON: one document, a list of them, or an object that wraps such a list."""

import re
from collections.abc import Iterable
from functools import partial
from itertools import islice

from packsum.errors import InputError
from packsum.readers.entries import Entry
from packsum.readers.fields import FieldNames, plain_name
from packsum.readers.json_list import list_items
from packsum.readers.jsonl import parse, read_jsonl
from packsum.readers.shapes import entries_of, parse_record
from packsum.readers.sources import Source

_WRAPPERS = ("data", "documents", "records")
_LIST = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[")


def read_json(source: Source, names: FieldNames) -> Iterable[Entry]:
    records: Iterable[object]
    if _LIST.match(source.opening()):
        records = list_items(source)
    elif _is_json_lines(source):
        return read_jsonl(source, names)
    elif isinstance(value := _unwrapped(parse(source.text(), source.name), names), list):
        records = value
    else:
        _refuse_columns(value, names, source)
        return [partial(parse_record, value, names, source.name, source.stem)]
    located = ((f"{source.name}, record {number}", each) for number, each in enumerate(records, 1))
    return entries_of(located, names)


def _is_json_lines(source: Source) -> bool:
    """Hugging Face and pandas save JSON Lines under `.json` too."""
    first = list(islice(filter(None, map(str.strip, source.unchecked_lines())), 2))
    if len(first) == 2 and first[0].startswith("{") and first[0].endswith("}"):
        return first[0].count("{") == first[0].count("}") or first[1].startswith("{")
    return len(first) != 1 and all(line.startswith("{") for line in first)


def _refuse_columns(value: object, names: FieldNames, source: Source) -> None:
    """As a table saved by column, it would pass for one document with articles as its sentences."""
    if isinstance(value, dict) and "utterances" not in map(plain_name, value):
        known = [each for key, each in value.items() if plain_name(key) in names.for_anything]
        sizes = {len(each) if isinstance(each, dict | list) else 0 for each in known}
        if len(known) > 1 and len(sizes) == 1 and max(sizes) > 1:
            raise InputError(
                f"{source.name}: it looks like a table saved by column; save a list of records, "
                "or put [ ] around it if it is one document"
            )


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
