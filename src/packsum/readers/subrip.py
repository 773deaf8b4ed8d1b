"""SRT: a file is one document, and each cue an utterance."""

import re

from packsum.errors import InputError
from packsum.readers.cues import Cue, to_transcript
from packsum.readers.entries import Entry, ready
from packsum.readers.fields import FieldNames
from packsum.readers.sources import Source

# The library's time grows with the cube of such a run.
_LONG_RUN = re.compile(r"(?<!\d)\d{51}|(?<!\s)\s{501}")


def read_srt(source: Source, names: FieldNames) -> list[Entry]:
    import srt

    names.refuse_for(source.name)
    text = source.text().rstrip()
    if run := _LONG_RUN.search(text):
        origin = source.origin(text.count("\n", 0, run.start()) + 1)
        raise InputError(f"{origin}: over SRT's limit of 50 digits or 500 blanks in a row")
    try:
        cues = [
            Cue(cue.content, cue.start.total_seconds(), cue.end.total_seconds())
            for cue in srt.parse(text)
        ]
    except srt.SRTParseError as error:
        origin = source.origin(text.count("\n", 0, error.expected_start) + 1)
        raise InputError(f"{origin}: not a cue of SRT") from None
    return [ready(to_transcript(source, cues))]
