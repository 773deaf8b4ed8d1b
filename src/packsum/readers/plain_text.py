"""Plain text: a file is one document."""

from packsum.document import Document, Utterance
from packsum.readers.fields import FieldNames
from packsum.readers.sources import Source
from packsum.text.sentences import SPLITTER, split_sentences


def read_text(source: Source, names: FieldNames) -> list[Document]:
    names.refuse_for(source.name)
    return [text_document(source.stem, source.text(), source.name)]


def text_document(document_id: str, text: str, origin: str) -> Document:
    utterances = tuple(map(Utterance, split_sentences(text)))
    return Document(document_id, utterances, splitter=SPLITTER, origin=origin)
