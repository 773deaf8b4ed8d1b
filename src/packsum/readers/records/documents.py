"""From a record, as JSON or a table gives it, to a `Document`."""

import contextlib
import math
import reprlib
from itertools import chain
from typing import Any

from packsum import limits
from packsum.document import GIVEN, Document, Utterance
from packsum.readers.reading import Reading
from packsum.readers.records import names
from packsum.readers.records.extras import Faults, marks_of, pieces_of, query_in, weights_in
from packsum.readers.records.fields import Fields, Malformed, last_name
from packsum.readers.records.layout import Layout
from packsum.readers.records.references import Written, references_in, refuse_over
from packsum.readers.records.values import is_missing, is_strings, is_token_lists, is_tokens
from packsum.text.sentences import split_sentences, splitter_version
from packsum.text.separators import has_separators, split_at_separators, without_separators

_MANY_TOKENS = 20  # So many single words in a row are no utterances.


def to_document(
    fields: Fields, layout: Layout, reading: Reading, origin: str, document_id: str
) -> Document:
    # packsum's own format says where every sentence ends, so nothing in it is left to the splitter.
    own_format, language = last_name(layout.text or "") == names.OWN_TEXT, reading.language
    text = _text_in(fields, layout.text, own_format=own_format) if layout.text else []
    references = references_in(fields, layout.references, own_format=own_format)
    if layout.split:  # Then the items of a reference are paragraphs too.
        references = [each if isinstance(each, str) else "\n\n".join(each) for each in references]
    splits_references = not own_format and any(isinstance(each, str) for each in references)
    is_split = isinstance(text, str) or layout.split or splits_references
    faults: Faults = {}
    return Document(
        document_id,
        utterances_of(text, language, faults if reading.needs_text else None, split=layout.split),
        tuple([_sentences(each, None if own_format else language) for each in references]),
        _annotators(fields.get("annotators")),
        splitter=splitter_version() if is_split else GIVEN,
        language=language,
        origin=origin,
        query=query_in(fields, layout, reading),
        concept_weights=weights_in(fields, faults),
        faults=faults,
    )


def _text_in(fields: Fields, path: str, *, own_format: bool) -> str | list[Any]:
    """Running text, or a list of strings or objects."""
    text = fields.require(path)
    if isinstance(text, str) and (not own_format or not text):
        return "" if is_missing(text) else text
    if not isinstance(text, list):
        kinds = ("" if own_format else "a string, or ") + 'a list of strings or objects with "text"'
        advice = f"; name a part, as {path}.NAME" * isinstance(text, dict)
        raise Malformed(f'it needs "{path}": {kinds}{advice}')
    if text and isinstance(text[0], list):
        return _flattened(text)
    if own_format or not is_strings(text):
        return text
    if is_tokens(text) and ("." in text or len(text) >= _MANY_TOKENS):
        return " ".join(text)
    if has_separators(" ".join(text)):  # The items stay, since selections count them.
        return [without_separators(each).strip() for each in text]
    return text


def _flattened(lists: list[Any]) -> list[Any]:
    """Sentences as lists of tokens, or sections as lists of sentences."""
    if is_token_lists(lists):
        return list(map(" ".join, lists))
    return list(chain.from_iterable(lists)) if all(map(is_strings, lists)) else lists


def utterances_of(
    text: Any, language: str, faults: Faults | None = None, *, split: bool = False
) -> tuple[Utterance, ...]:
    """From running text, or from a list of strings or objects, which `split` splits too.

    Lengths, concepts and constraints are read only where there are `faults` to add to.
    """
    if isinstance(text, str):
        refuse_over(limits.DOCUMENT_CHARACTERS, len(text), "characters")
        text, split = split_sentences(text, language), False
    refuse_over(limits.UTTERANCES, len(text), "utterances")
    try:
        characters, utterances = len("".join(text)), Utterance.of_texts(text)
    except TypeError:
        utterances = tuple(_utterance(item, index, faults) for index, item in enumerate(text))
        characters = sum(len(each.text) for each in utterances)
    refuse_over(limits.DOCUMENT_CHARACTERS, characters, "characters")
    if split:
        if any(each.links for each in utterances):
            raise Malformed("its utterances have links, so they cannot be split")
        found = {} if faults is None else faults
        pieces = (pieces_of(u, split_sentences(u.text, language), found) for u in utterances)
        utterances = tuple(chain.from_iterable(pieces))
        refuse_over(limits.UTTERANCES, len(utterances), "utterances")
    return utterances


def id_of(fields: Fields, id_field: str | None) -> str | None:
    if id_field is None:
        name = next(filter(fields.keys.__contains__, names.IDS), None)
        return _name(fields.get(name), "id") if name else None
    if not (chosen := _name(fields.require(id_field), "id")):
        raise Malformed(f"its {id_field!r} is empty")
    return chosen


def _utterance(item: object, index: int, faults: Faults | None) -> Utterance:
    if isinstance(item, str):
        return Utterance(item)
    fields = Fields(item if isinstance(item, dict) else {})
    if not isinstance(text := fields.get("text"), str):
        raise Malformed(f'utterance {index} is neither a string nor an object with "text"')
    speaker = _name(fields.get("speaker"), f"speaker of utterance {index}")
    start, end, links = (
        _number(fields.get(name), f'"{name}" of utterance {index}')
        for name in ("start", "end", "links")
    )
    marks = {} if faults is None else marks_of(fields, index, faults)
    return Utterance(text, speaker, start, end, links, **marks)


def _sentences(reference: Written, language: str | None) -> tuple[str, ...]:
    """With no language, a string has a sentence a line."""
    if isinstance(reference, list):
        return tuple(split_at_separators(reference))
    if language is None:
        return tuple(split_at_separators(reference.splitlines()))
    return tuple(split_sentences(reference, language))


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
