"""From a record, as JSON gives it, to a `Document`. Names of fields may be in any letter case."""

import contextlib
import math
import reprlib
from typing import Any

from packsum.document import Document, Utterance, record_error
from packsum.errors import InputError


class _Malformed(Exception):
    pass


def to_document(record: object, origin: str, default_id: str) -> Document:
    if not isinstance(record, dict):
        raise InputError(f'{origin}: a document must be an object with "id" and "utterances"')
    document_id = default_id
    try:
        document_id = _name(_field(record, "id"), "id") or default_id
        return Document(
            document_id,
            _utterances(_field(record, "utterances")),
            _references(_field(record, "references")),
            _annotators(_field(record, "annotators")),
            origin=origin,
        )
    except _Malformed as cause:
        raise record_error(origin, document_id, str(cause)) from None


def _field(record: dict[str, Any], name: str) -> object:
    found = [key for key in record if key.strip().casefold() == name]
    if len(found) > 1:
        raise _Malformed(f"the fields {found[0]!r} and {found[1]!r} mean the same; keep one")
    return record[found[0]] if found else None


def _utterances(items: object) -> tuple[Utterance, ...]:
    if not isinstance(items, list):
        raise _Malformed('it needs "utterances": a list of strings, or of objects with "text"')
    return tuple(_utterance(item, index) for index, item in enumerate(items))


def _utterance(item: object, index: int) -> Utterance:
    if isinstance(item, str):
        return Utterance(item)
    if not isinstance(item, dict) or not isinstance(text := _field(item, "text"), str):
        raise _Malformed(f'utterance {index} is neither a string nor an object with "text"')
    speaker = _name(_field(item, "speaker"), f"speaker of utterance {index}")
    numbers = (
        _number(_field(item, name), f'"{name}" of utterance {index}')
        for name in ("start", "end", "links")
    )
    return Utterance(text, speaker, *numbers)


def _references(items: object) -> tuple[tuple[str, ...], ...]:
    if items is None:
        return ()
    references = []
    for number, item in enumerate(items if isinstance(items, list) else [items], 1):
        if isinstance(item, str):
            item = [line for line in item.splitlines() if line.strip()]
        if not isinstance(item, list) or not all(isinstance(sentence, str) for sentence in item):
            raise _Malformed(f"reference {number} is neither a string nor a list of strings")
        references.append(tuple(item))
    return tuple(references)


def _annotators(value: object) -> int | None:
    count = _number(value, '"annotators"')
    if count is not None and (count < 1 or count != int(count)):
        raise _Malformed('"annotators" must be a whole number above zero')
    return None if count is None else int(count)


def _name(value: object, what: str) -> str | None:
    if isinstance(value, bool) or not isinstance(value, str | int | None):
        raise _Malformed(f"the {what} must be a string or a whole number")
    return None if value is None else str(value)


def _number(value: object, what: str) -> float | None:
    """Also a number saved as text. NaN is how pandas and numpy say that it is missing."""
    if value is None:
        return None
    if isinstance(value, int | float | str):
        with contextlib.suppress(ValueError, OverflowError):
            if not math.isinf(number := float(value)):
                return None if math.isnan(number) else number
    raise _Malformed(f"{what} must be a number, not {reprlib.repr(value)}")
