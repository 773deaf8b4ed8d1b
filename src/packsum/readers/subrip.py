"""SRT: a file is one document, and each cue an utterance."""

from packsum.errors import InputError
from packsum.readers.cues import Cue, to_transcript
from packsum.readers.entries import Entry, ready
from packsum.readers.fields import FieldNames
from packsum.readers.sources import Source


def read_srt(source: Source, names: FieldNames) -> list[Entry]:
    import srt

    names.refuse_for(source.name)
    text = source.text()
    try:
        cues = [
            Cue(cue.content, cue.start.total_seconds(), cue.end.total_seconds())
            for cue in srt.parse(text)
        ]
    except srt.SRTParseError as error:
        origin = source.origin(text.count("\n", 0, error.expected_start) + 1)
        raise InputError(f"{origin}: not a cue of SRT") from None
    return [ready(to_transcript(source, cues))]
