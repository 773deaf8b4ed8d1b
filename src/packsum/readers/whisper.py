"""Whisper's JSON: each segment is an utterance. WhisperX adds speakers."""

from dataclasses import replace

from packsum.document import Document
from packsum.readers.fields import FieldNames, Fields
from packsum.readers.records import to_document

_SEGMENTS = "segments"


def is_transcript(fields: Fields) -> bool:
    return isinstance(fields.get(_SEGMENTS), list) and fields.get("utterances") is None


def to_transcript(fields: Fields, names: FieldNames, origin: str, document_id: str) -> Document:
    document = to_document(fields, replace(names, text=_SEGMENTS), origin, document_id)
    # Whisper starts every segment with a space.
    utterances = tuple(replace(each, text=each.text.strip()) for each in document.utterances)
    return replace(document, utterances=utterances)
