"""Records become documents here, whichever file held them. QMSum's and Whisper's are recognized."""

from collections.abc import Iterable, Iterator
from functools import partial

from packsum.document import Document, record_error
from packsum.errors import InputError
from packsum.readers import qmsum, whisper
from packsum.readers.entries import Entry, Parsed
from packsum.readers.fields import FieldNames, Fields, Malformed
from packsum.readers.records import id_of, to_document

Located = tuple[str, object]
"""Where a record came from, and the record."""


def entries_of(records: Iterable[Located], names: FieldNames) -> Iterator[Entry]:
    for position, (origin, record) in enumerate(records, 1):
        yield partial(parse_record, record, names, origin, str(position))


def parse_record(record: object, names: FieldNames, origin: str, default_id: str) -> Parsed:
    if isinstance(record, InputError):
        raise record
    if isinstance(record, Document):
        return Parsed([record])
    if not isinstance(record, dict):
        raise InputError(f'{origin}: a document must be an object with "utterances" or a text')
    fields, document_id = Fields(record), default_id
    try:
        document_id = id_of(fields, names) or default_id
        if names.text is None and qmsum.is_meeting(fields):
            return Parsed(qmsum.to_documents(fields, names, origin, document_id), record)
        if names.text is None and whisper.is_transcript(fields):
            return Parsed([whisper.to_transcript(fields, names, origin, document_id)], record)
        return Parsed([to_document(fields, names, origin, document_id)], record)
    except Malformed as cause:
        raise record_error(origin, document_id, str(cause)) from None
