"""A record's query and concept weights, and its utterances' lengths, concepts and constraints.

Other data have such names with other meanings, as a `length` in seconds. So a field that only some
runs use is not refused here: its fault goes into `Document.faults`, for the run that needs it.
"""

import contextlib
import json
import reprlib
from dataclasses import replace
from typing import Any

from packsum.document import Utterance
from packsum.errors import InputError
from packsum.marks import MARKS, concept_name
from packsum.readers.reading import Reading
from packsum.readers.records import names
from packsum.readers.records.fields import Fields, Malformed, last_name
from packsum.readers.records.layout import Layout
from packsum.readers.records.values import is_missing
from packsum.text.tokens import count_words

Faults = dict[str, str]
"""For each field that cannot be used, the first reason."""

_CONSTRAINTS = ("required", "excluded")


def marks_of(fields: Fields, index: int, faults: Faults) -> dict[str, Any]:
    """Those that the utterance has, as the arguments of `Utterance`."""
    marks = {}
    for name in filter(fields.keys.__contains__, MARKS):
        try:
            if (value := fields.get(name)) is not None:
                marks[name] = MARKS[name](value)
        except (InputError, Malformed) as cause:
            colon = ":" * isinstance(cause, Malformed)
            fault = f'"{name}" of utterance {index}{colon} {cause}'
            if name in _CONSTRAINTS:  # Every run uses these.
                raise Malformed(fault) from None
            faults.setdefault(name, fault)
    if marks.get("required") and marks.get("excluded"):
        raise Malformed(f"utterance {index} is both required and excluded")
    return marks


def pieces_of(whole: Utterance, texts: list[str], faults: Faults) -> list[Utterance]:
    """Its sentences. They share its constraints, but a length or a concept cannot be shared out."""
    if texts == [whole.text]:
        return [whole]
    if whole.length is not None:
        faults.setdefault("length", "--split changed its utterances, so their lengths are not true")
    if whole.concepts and len(texts) > 1:
        faults.setdefault("concepts", "its utterances have concepts, so they cannot be split")
    if whole.required and not any(map(count_words, texts)):  # It must still be seen to be unmet.
        return [replace(whole, length=None)]
    return [
        replace(whole, text=text, length=None, required=whole.required and count_words(text) > 0)
        for text in texts
    ]


def query_in(fields: Fields, layout: Layout, reading: Reading) -> str | None:
    """That of the named field, or else of a common one that holds neither text nor reference."""
    if reading.query_field:
        query = fields.require(reading.query_field)
        query = query[0] if isinstance(query, list) and len(query) == 1 else query
        if not isinstance(query, str | None):
            shown = reprlib.repr(query)
            raise Malformed(f"the query in {reading.query_field!r} must be a string, not {shown}")
        return None if is_missing(query) else query
    for name in filter(fields.keys.__contains__, names.QUERIES if reading.reads_query else ()):
        taken = map(last_name, [layout.text or "", reading.id_field or "", *layout.references])
        with contextlib.suppress(Malformed):  # Two fields have that name.
            query = None if name in taken else fields.get(name)
            if isinstance(query, str) and query.strip() and not is_missing(query):
                return query
    return None


def weights_in(fields: Fields, faults: Faults) -> dict[str, float] | None:
    """Whether a number can be a weight is for the metric to say."""
    if names.WEIGHTS not in fields.keys:
        return None
    try:
        given = fields.get(names.WEIGHTS)
        return None if is_missing(given) else _weights(given)
    except (InputError, Malformed) as cause:
        colon = ":" * isinstance(cause, Malformed)
        faults[names.WEIGHTS] = f'"{names.WEIGHTS}"{colon} {cause}'
        return None


def _weights(given: object) -> dict[str, float]:
    """Arrow gives a map as pairs, and a struct with a null for each name of the other rows."""
    if isinstance(given, str):  # As a table's cell holds it.
        with contextlib.suppress(ValueError, RecursionError):
            given = json.loads(given, object_pairs_hook=list)
    items = given.items() if isinstance(given, dict) else given if isinstance(given, list) else [0]
    weights: dict[str, float] = {}
    for item in items:
        match item:
            case [key, value] | {"key": key, "value": value} | {"name": key, "weight": value}:
                name = concept_name(key)
            case _:
                raise InputError(f"must map names to weights, not be {reprlib.repr(given)}")
        if name in weights:
            raise InputError(f"has {name!r} twice")
        if value is not None:
            weights[name] = _weight(name, value)
    return weights


def _weight(name: str, value: object) -> float:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    try:
        return float(str(value))  # Saved as text, or as a decimal.
    except ValueError:
        raise InputError(f"must give {name!r} a number, not {reprlib.repr(value)}") from None
