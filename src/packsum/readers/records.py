"""From a record, as JSON or a table gives it, to a `Document`."""

import contextlib
import math
import reprlib
from collections.abc import Mapping
from itertools import repeat
from typing import Any

from packsum import limits
from packsum.document import GIVEN, Document, Utterance
from packsum.errors import InputError
from packsum.readers.fields import (
    ID_NAMES,
    REFERENCE_NAMES,
    SENTENCE_LIST_NAMES,
    FieldNames,
    Fields,
    Malformed,
    plain_name,
)
from packsum.text.sentences import SPLITTER, split_sentences, unmarked


def field(record: Mapping[Any, object], name: str) -> object:
    """The value under a name in any letter case, or None."""
    try:
        return Fields(record).get(name)
    except Malformed as cause:
        raise InputError(str(cause)) from None


def to_document(fields: Fields, names: FieldNames, origin: str, document_id: str) -> Document:
    text_name = names.text or fields.first_of(names.for_text)
    if text_name is None:
        raise Malformed(
            f'it needs "utterances" or a text, and has {fields}; name the field with --text-field'
        )
    text_name, text = plain_name(text_name), fields.require(text_name)
    # packsum's own format says where every sentence ends, so nothing in it is left to the splitter.
    own_format = text_name == "utterances"
    running_text = isinstance(text, str) and not own_format
    if not (isinstance(text, list) or running_text or text == ""):
        kinds = ("" if own_format else "a string, or ") + 'a list of strings or objects with "text"'
        raise Malformed(f'it needs "{text_name}": {kinds}')
    references = _references(fields, names, text_name)
    split = running_text or (not own_format and any(isinstance(each, str) for each in references))
    return Document(
        document_id,
        utterances_of(text),
        tuple([_sentences(each, by_line=own_format) for each in references]),
        _annotators(fields.get("annotators")),
        splitter=SPLITTER if split else GIVEN,
        origin=origin,
    )


def utterances_of(text: Any) -> tuple[Utterance, ...]:
    """From running text, or from a list of strings or objects."""
    items = _split(text) if isinstance(text, str) else text
    _refuse_over(limits.UTTERANCES, len(items), "utterances")
    try:
        characters, utterances = len("".join(items)), Utterance.of_texts(items)
    except TypeError:
        utterances = tuple(_utterance(item, index) for index, item in enumerate(items))
        characters = sum(len(each.text) for each in utterances)
    _refuse_over(limits.DOCUMENT_CHARACTERS, characters, "characters")
    return utterances


def _split(text: str) -> list[str]:
    _refuse_over(limits.DOCUMENT_CHARACTERS, len(text), "characters")
    return split_sentences(text)


def _refuse_over(limit: int, count: int, things: str) -> None:
    if count > limit:
        raise Malformed(f"it has {count:,} {things}, over the limit of {limit:,}")


def id_of(fields: Fields, names: FieldNames) -> str | None:
    if names.id is None:
        name = fields.first_of(ID_NAMES)
        return _name(fields.get(name), "id") if name else None
    if not (chosen := _name(fields.require(names.id), "id")):
        raise Malformed(f"its {names.id!r} is empty")
    return chosen


def _utterance(item: object, index: int) -> Utterance:
    if isinstance(item, str):
        return Utterance(item)
    fields = Fields(item if isinstance(item, dict) else {})
    if not isinstance(text := fields.get("text"), str):
        raise Malformed(f'utterance {index} is neither a string nor an object with "text"')
    speaker = _name(fields.get("speaker"), f"speaker of utterance {index}")
    numbers = (
        _number(fields.get(name), f'"{name}" of utterance {index}')
        for name in ("start", "end", "links")
    )
    return Utterance(text, speaker, *numbers)


def _references(fields: Fields, names: FieldNames, text_name: str) -> list[str | list[str]]:
    common = filter(text_name.__ne__, REFERENCE_NAMES)
    references: list[Any] = []
    for name in names.references or filter(None, [fields.first_of(common)]):
        value = fields.require(name)
        if value is None or value == []:
            continue
        one_reference = _is_strings(value) and plain_name(name) in SENTENCE_LIST_NAMES
        references += value if isinstance(value, list) and not one_reference else [value]
    _refuse_over(limits.REFERENCES, len(references), "references")
    characters = 0
    for number, reference in enumerate(references, 1):
        if not isinstance(reference, str) and not _is_strings(reference):
            raise Malformed(f"reference {number} is neither a string nor a list of strings")
        characters += len(reference) if isinstance(reference, str) else sum(map(len, reference))
    _refuse_over(limits.DOCUMENT_CHARACTERS, characters, "characters of references")
    return references


def _is_strings(value: object) -> bool:
    return isinstance(value, list) and all(map(isinstance, value, repeat(str)))


def _sentences(reference: str | list[str], *, by_line: bool) -> tuple[str, ...]:
    if isinstance(reference, list):
        return tuple(unmarked(reference))
    if by_line:
        return tuple(unmarked(reference.splitlines()))
    return tuple(split_sentences(reference))


def _annotators(value: object) -> int | None:
    count = _number(value, '"annotators"')
    if count is not None and (count < 1 or count != int(count)):
        raise Malformed('"annotators" must be a whole number above zero')
    return None if count is None else int(count)


def _name(value: object, what: str) -> str | None:
    if isinstance(value, float) and value.is_integer():  # pandas, in a column with gaps
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, str | int | None):
        raise Malformed(f"the {what} must be a string or a whole number")
    return None if value is None else str(value)


def _number(value: object, what: str) -> float | None:
    """Also a number saved as text. NaN is how pandas and numpy say that it is missing."""
    if value is None:
        return None
    if isinstance(value, int | float | str):
        with contextlib.suppress(ValueError, OverflowError):
            if not math.isinf(number := float(value)):
                return None if math.isnan(number) else number
    raise Malformed(f"{what} must be a number, not {reprlib.repr(value)}")
