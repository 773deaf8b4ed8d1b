"""QMSum (Zhong et al. 2021): a meeting's turns, and answers to general and specific queries."""

import functools
from contextlib import suppress
from dataclasses import replace
from itertools import starmap

from packsum.document import Document
from packsum.marks import MARKS
from packsum.readers.reading import Reading
from packsum.readers.records.documents import to_document
from packsum.readers.records.fields import Fields, Malformed, plain_name
from packsum.readers.records.layout import Layout

_TURNS, _GENERAL, SPECIFIC = "meeting_transcripts", "general_query_list", "specific_query_list"


def is_meeting(fields: Fields) -> bool:
    return fields.get(_TURNS) is not None


def is_by_query(reading: Reading) -> bool:
    """Then a record holds several documents."""
    return SPECIFIC in map(plain_name, reading.reference_fields or ())


def to_documents(fields: Fields, reading: Reading, origin: str, meeting_id: str) -> list[Document]:
    """The meeting with its general answers, or on request each specific query with its turns.

    With both kinds, each query is a document, the general ones first as in the record. Those that
    have the whole meeting share its utterances.
    """
    if reading.query_field:
        raise Malformed("QMSum has its own queries; choose them with --reference-field")
    turns, chosen = _objects(fields, _TURNS), list(map(plain_name, reading.reference_fields or ()))
    layout = Layout("text", ("references",), bool(reading.split), "")

    def document(document_id: str, queries: list[Fields], some: list[Fields]) -> Document:
        answers = [query.require("answer") for query in queries]
        asked = " ".join(each for query in queries if isinstance(each := query.get("query"), str))
        record = Fields(
            {"text": list(map(_utterance, some)), "references": answers, "query": asked}
        )
        return to_document(record, layout, reading, origin, document_id)

    meeting = functools.cache(lambda: document(meeting_id, [], turns))

    def of_meeting(document_id: str, queries: list[Fields]) -> Document:
        asked, whole = document(document_id, queries, []), meeting()
        return replace(asked, utterances=whole.utterances, faults=whole.faults)

    def of_specific(number: int, query: Fields) -> Document:
        if reading.whole_meeting:
            return of_meeting(f"{meeting_id}.{number}", [query])
        return document(f"{meeting_id}.{number}", [query], _relevant(turns, query, number))

    if chosen in ([], [_GENERAL]):
        return [of_meeting(meeting_id, _objects(fields, _GENERAL))]
    if not {_GENERAL, SPECIFIC}.issuperset(chosen):
        raise Malformed(f"QMSum's reference field is {_GENERAL}, {SPECIFIC}, or both")
    general = _objects(fields, _GENERAL) if _GENERAL in chosen else []
    if not (specific := _objects(fields, SPECIFIC)) and not general:
        raise Malformed(f"it has no {'specific ' * (_GENERAL not in chosen)}queries")
    return [
        *(of_meeting(f"{meeting_id}.g{n}", [query]) for n, query in enumerate(general, 1)),
        *starmap(of_specific, enumerate(specific, 1)),
    ]


def _utterance(turn: Fields) -> dict[str, object]:
    marks = {name: turn.get(name) for name in MARKS if name in turn.keys}
    return {"text": turn.require("content"), "speaker": turn.get("speaker"), **marks}


def _objects(fields: Fields, name: str) -> list[Fields]:
    items = fields.get(name) or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise Malformed(f'"{name}" must be a list of objects')
    return [Fields(item) for item in items]


def _relevant(turns: list[Fields], query: Fields, number: int) -> list[Fields]:
    if isinstance(spans := query.require("relevant_text_span"), list):
        with suppress(TypeError, ValueError, OverflowError):
            bounds = [(int(first), int(last)) for first, last in spans]
            if all(0 <= first <= last < len(turns) for first, last in bounds):
                indices = {index for first, last in bounds for index in range(first, last + 1)}
                return [turns[index] for index in sorted(indices)]
    raise Malformed(f"the spans of query {number} must be pairs of turns, 0 to {len(turns) - 1}")
