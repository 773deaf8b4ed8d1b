"""A file of a system's outputs, matched to the documents. None may be missing or left over."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from packsum.document import Document, record_error
from packsum.errors import InputError
from packsum.readers.jsonl import parse, read_records
from packsum.readers.records import field
from packsum.readers.shapes import Located
from packsum.readers.sources import Source, unzipped

Outputs = dict[str, Located]
"""For each document's id, where its output stands and what it is."""

_FORM = 'write JSON Lines with "id", and "selection" or "summary"'
_NUMBERS = re.compile(r"[\[(]?[\d\s,;]*[\])]?")


def read_outputs(path: Path, documents: Sequence[Document]) -> Outputs:
    """JSON records by id, or else a line of text for each document, in order."""
    source, ids = Source(path), [document.id for document in documents]
    text, suffix = source.text(), unzipped(path).suffix.lower()
    if re.match(r'\s*\[\s*\{\s*"', text) and isinstance(records := parse(text, source.name), list):
        located = [(f"{path}, record {number}", each) for number, each in enumerate(records, 1)]
        return _by_id(located, ids, source)
    if re.match(r'\s*\{\s*"', text) or suffix in (".jsonl", ".ndjson", ".json"):
        return _by_id(read_records(source), ids, source)

    lines = list(source.lines())
    filled = [line.strip() for line in lines if line.strip()]
    starts = {re.split("[\t,;]", line)[0].strip('"') for line in filled[1:] or filled}
    # Scored as prose, these would give wrong numbers and no error.
    if suffix in (".csv", ".tsv") or (filled and starts <= set(ids)):
        raise InputError(f"{path}: it looks like a table; {_FORM}")
    if filled and all(map(_NUMBERS.fullmatch, filled)):
        raise InputError(f"{path}: it looks like lists of indices; {_FORM}")
    while len(lines) > len(ids) and not lines[-1].strip():
        lines.pop()
    if len(lines) != len(ids):
        raise InputError(f"{path}: it has {len(lines)} lines for {len(ids)} documents")
    return {name: (source.origin(at + 1), lines[at]) for at, name in enumerate(ids)}


def _by_id(records: Iterable[Located], ids: Sequence[str], source: Source) -> Outputs:
    known, outputs = set(ids), Outputs()
    for origin, record in records:
        try:
            name, written = _output_of(record)
        except InputError as cause:
            raise InputError(f"{origin}, {cause}") from None
        if name not in known:
            raise record_error(origin, name, "the input has no document with this id")
        if name in outputs:
            raise record_error(origin, name, f"repeated id, first seen in {outputs[name][0]}")
        outputs[name] = origin, written
    if missing := [name for name in ids if name not in outputs]:
        more = f", nor for {len(missing) - 1} more" * (len(missing) > 1)
        raise InputError(f"{source.name}: it has no output for the document {missing[0]!r}{more}")
    return outputs


def _output_of(record: object) -> tuple[str, object]:
    if isinstance(record, dict) and (name := field(record, "id")) is not None:
        if (selection := field(record, "selection")) is not None:
            if not isinstance(selection, list) or any(isinstance(each, str) for each in selection):
                raise record_error("", str(name), '"selection" must be a list of numbers')
            return str(name), selection
        if (summary := field(record, "summary")) is not None:
            return str(name), summary
    raise InputError('an output needs "id", and "selection" or "summary"')
