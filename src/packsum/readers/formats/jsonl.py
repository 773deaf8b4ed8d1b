"""JSON Lines: one document a line."""

import json
from collections.abc import Iterator
from functools import partial

from packsum import limits
from packsum.errors import InputError
from packsum.readers.formats.objects import plain_value
from packsum.readers.records import Record
from packsum.readers.sources import Source, origin_of, require_text

DECODER = json.JSONDecoder()


def jsonl_records(source: Source) -> Iterator[Record]:
    for number, line in enumerate(source.unchecked_lines(), 1):
        if line and not line.isspace():
            yield Record(source.origin(number), partial(_parse_line, line, source.name, number))


def _parse_line(line: str, name: str, number: int) -> object:
    advice = "; each line must hold one whole document"
    return parse(require_text(line, name, number), name, number, advice)


def parse(text: str, name: str, first_line: int = 1, advice: str = "") -> object:
    try:
        return checked(DECODER.decode(text), text)
    except (ValueError, RecursionError) as error:
        raise broken(error, name, first_line, advice=advice) from None


def checked(value: object, text: str) -> object:
    """Python reads deeper JSON than it can later copy or write, and it reads NaN."""
    if text.count("[") + text.count("{") > limits.NESTING:
        level = [value] if isinstance(value, dict | list) else []
        for _ in range(limits.NESTING):
            nests = (each.values() if isinstance(each, dict) else each for each in level)
            level = [each for nest in nests for each in nest if isinstance(each, dict | list)]
        if level:
            raise RecursionError
    return plain_value(value) if "NaN" in text else value


def broken(error: Exception, name: str, line: int, indent: int = 0, advice: str = "") -> InputError:
    """The text that was decoded began on this `line`, after `indent` characters."""
    if isinstance(error, json.JSONDecodeError):
        origin = origin_of(name, line + error.lineno - 1)
        column = error.colno + indent * (error.lineno == 1)
        return InputError(f"{origin}: broken JSON at column {column} ({error.msg}){advice}")
    deep = f"nested too deep: the limit is {limits.NESTING} levels"
    cause = deep if isinstance(error, RecursionError) else "a huge number"
    return InputError(f"{origin_of(name, line)}: broken JSON ({cause})")
