"""Records become documents here, whichever file held them. QMSum's and Whisper's are recognized."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from packsum.document import Document, record_error
from packsum.errors import InputError
from packsum.readers.entries import Entry, Parsed, or_raise
from packsum.readers.reading import Reading
from packsum.readers.records import names, qmsum, whisper
from packsum.readers.records.documents import id_of, to_document
from packsum.readers.records.fields import Fields, Malformed
from packsum.readers.records.layout import Layout, guess_layout

_SAMPLE = 16  # The records from which a layout is guessed.


class Record(NamedTuple):
    origin: str
    load: Callable[[], object]
    """Gives it as JSON would, or raises `InputError`. It can be pickled."""
    default_id: str | None = None
    """If it has no id. Failing this, its place among the records."""


def record_of(origin: str, value: object) -> Record:
    """One that is loaded already, or the error that stands in its place."""
    return Record(origin, partial(or_raise, value))


def entries_of(records: Iterable[Record], reading: Reading) -> Iterator[Entry]:
    """All are read in the way that the first few suggest."""
    rest, sample, damage = iter(records), list[Record](), None
    try:
        sample.extend(islice(rest, _SAMPLE))
    except Exception as error:  # What came before it is still good.
        damage = error
    parse = partial(_parse, reading, _layouts(sample, reading))
    for position, (origin, load, default_id) in enumerate(chain(sample, rest), 1):
        yield partial(parse, origin, load, default_id or str(position))
    if damage:
        raise damage


_Layouts = dict[tuple[str, ...], Layout | Malformed]
"""For each set of common names that records have, their layout or why there is none."""


def _layouts(sample: Iterable[Record], reading: Reading) -> _Layouts:
    alike: dict[tuple[str, ...], list[Fields]] = {}
    for record in sample:
        try:
            if isinstance(value := record.load(), dict):
                fields = Fields(value)
                alike.setdefault(names.common_among(tuple(fields.keys)), []).append(fields)
        except InputError:  # It is raised again when its turn comes.
            continue
    layouts: _Layouts = {}
    for common, group in alike.items():
        try:
            layouts[common] = guess_layout(group, reading)
        except Malformed as cause:
            layouts[common] = cause
    return layouts


def _parse(
    reading: Reading, layouts: _Layouts, origin: str, load: Callable[[], object], default_id: str
) -> Parsed:
    if isinstance(record := load(), Document):
        return Parsed([record])
    if not isinstance(record, dict):
        raise InputError(f'{origin}: a document must be an object with "utterances" or a text')
    fields, name = Fields(record), default_id
    try:
        name = id_of(fields, reading.id_field) or default_id
        if reading.text_field is None and names.OWN_TEXT not in fields.keys:
            if qmsum.is_meeting(fields):
                return Parsed(qmsum.to_documents(fields, reading, origin, name), record)
            if whisper.is_transcript(fields) and not reading.whole_meeting:
                return Parsed([whisper.to_transcript(fields, reading, origin, name)], record)
        if reading.whole_meeting:
            raise Malformed("--whole-meeting is for QMSum's meetings, and this is none")
        common = names.common_among(tuple(fields.keys))
        layout = layouts.get(common) or guess_layout([fields], reading)
        if isinstance(layout, Malformed):
            raise record_error(origin, name, str(layout))
        return Parsed([to_document(fields, layout, reading, origin, name)], record, layout.guessed)
    except Malformed as cause:
        raise record_error(origin, name, str(cause)) from None
