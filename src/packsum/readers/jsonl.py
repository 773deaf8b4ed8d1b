"""JSON Lines: one document a line."""

import json
from collections.abc import Iterator
from functools import partial

from packsum import limits
from packsum.errors import InputError
from packsum.readers.entries import Entry, Parsed
from packsum.readers.fields import FieldNames
from packsum.readers.shapes import Located, parse_record
from packsum.readers.sources import Source, origin_of, require_text

# NaN is how pandas and numpy say that a value is missing.
DECODER = json.JSONDecoder(parse_constant=lambda name: None if name == "NaN" else float(name))


def read_jsonl(source: Source, names: FieldNames) -> Iterator[Entry]:
    for position, (number, line) in enumerate(_filled_lines(source), 1):
        yield partial(_parse_entry, line, source.name, number, names, position)


def read_records(source: Source) -> Iterator[Located]:
    """The origin and the value of each line that is not blank."""
    for number, line in _filled_lines(source):
        yield source.origin(number), _parse_line(line, source.name, number)


def _filled_lines(source: Source) -> Iterator[tuple[int, str]]:
    numbered = enumerate(source.unchecked_lines(), 1)
    return ((number, line) for number, line in numbered if line and not line.isspace())


def _parse_entry(line: str, name: str, number: int, names: FieldNames, position: int) -> Parsed:
    record = _parse_line(line, name, number)
    return parse_record(record, names, origin_of(name, number), str(position))


def _parse_line(line: str, name: str, number: int) -> object:
    advice = "; each line must hold one whole document"
    # Files that were joined end to end keep their byte-order marks.
    return parse(require_text(line, name, number).removeprefix("\ufeff"), name, number, advice)


def parse(text: str, name: str, first_line: int = 1, advice: str = "") -> object:
    try:
        return shallow(DECODER.decode(text), text)
    except (ValueError, RecursionError) as error:
        raise broken(error, name, first_line, advice=advice) from None


def shallow(value: object, text: str) -> object:
    """Python reads deeper JSON than it can later copy or write."""
    if text.count("[") + text.count("{") > limits.NESTING:
        level = [value]
        for _ in range(limits.NESTING):
            nests = (each.values() if isinstance(each, dict) else each for each in level)
            level = [
                each
                for nest in nests
                if not isinstance(nest, str | int | float | None)
                for each in nest  # type: ignore[attr-defined]
                if isinstance(each, dict | list)
            ]
        if level:
            raise RecursionError
    return value


def broken(error: Exception, name: str, line: int, indent: int = 0, advice: str = "") -> InputError:
    """The text that was decoded began on this `line`, after `indent` characters."""
    if isinstance(error, json.JSONDecodeError):
        origin = origin_of(name, line + error.lineno - 1)
        column = error.colno + indent * (error.lineno == 1)
        return InputError(f"{origin}: broken JSON at column {column} ({error.msg}){advice}")
    deep = f"nested too deep: the limit is {limits.NESTING} levels"
    cause = deep if isinstance(error, RecursionError) else "a huge number"
    return InputError(f"{origin_of(name, line)}: broken JSON ({cause})")
