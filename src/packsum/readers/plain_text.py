"""Plain text: a file is one document."""

from packsum.document import Document, record_error
from packsum.readers.entries import Entry, ready
from packsum.readers.fields import FieldNames, Malformed
from packsum.readers.records import utterances_of
from packsum.readers.sources import Source
from packsum.text.sentences import SPLITTER


def read_text(source: Source, names: FieldNames) -> list[Entry]:
    names.refuse_for(source.name)
    return [ready(text_document(source.stem, source.text(), source.name))]


def text_document(document_id: str, text: str, origin: str) -> Document:
    try:
        utterances = utterances_of(text)
    except Malformed as cause:
        raise record_error(origin, document_id, str(cause)) from None
    return Document(document_id, utterances, splitter=SPLITTER, origin=origin)
