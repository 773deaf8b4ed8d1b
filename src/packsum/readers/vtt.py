"""WebVTT: a file is one document, and each cue an utterance."""

import io
import re
from typing import Any

from packsum.errors import InputError
from packsum.readers.cues import Cue, to_transcript
from packsum.readers.entries import Entry, ready
from packsum.readers.fields import FieldNames
from packsum.readers.sources import Source

_PADDING = re.compile(r"(-->.*\n)[ \t]+\n(?!.*\n.*-->)")
_SPACES = re.compile(r"^[ \t]+$", re.MULTILINE)


def read_vtt(source: Source, names: FieldNames) -> list[Entry]:
    import webvtt

    names.refuse_for(source.name)
    # A line of spaces pads the start of a cue in YouTube's files. Anywhere else it was meant blank.
    text = _SPACES.sub("", _PADDING.sub(r"\1", source.text())).lstrip()
    try:
        captions = webvtt.from_buffer(io.StringIO(text))
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError) as error:
        raise InputError(f"{source.name}: broken WebVTT ({error})") from None
    cues = [
        Cue(each.raw_text, _seconds(each.start_time), _seconds(each.end_time)) for each in captions
    ]
    return [ready(to_transcript(source, cues))]


def _seconds(time: Any) -> float:
    """The library's own conversion drops the milliseconds."""
    return float(1000 * time.in_seconds() + time.milliseconds) / 1000
