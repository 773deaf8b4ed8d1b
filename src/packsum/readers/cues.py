"""What WebVTT and SRT share: timed cues with markup, and speakers written into the text."""

import html
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from packsum.document import Document, Utterance
from packsum.errors import InputError
from packsum.readers.sources import Source

_TIMING = re.compile(r"[^>]{0,30}->\s*\d+:\d|\d+:\d[^>]{0,30}->")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_MARKUP = re.compile(r"</?(?:[biuvc]|font|lang|ruby|rt)\b[^<>]*>|<\d[\d:.]*>|\{\\[^{}]*\}", re.I)
_LABEL = re.compile(r"([^\s:?!]{1,40}(?: [^\s:?!]{1,40}){0,5}):\s+")


class Cue(NamedTuple):
    text: str
    start: float
    end: float


def to_transcript(source: Source, cues: Sequence[Cue]) -> Document:
    _refuse_lost_cues(source, cues)
    if not cues:
        raise InputError(f"{source.name}: no cues found")
    utterances = [utterance for cue in cues for utterance in _voices(cue)]
    return Document(source.stem, tuple(_with_labels_as_speakers(utterances)), origin=source.name)


def _refuse_lost_cues(source: Source, cues: Sequence[Cue]) -> None:
    """The parsers skip a cue that they cannot read, or run it into the one before."""
    pending = (line.strip() for cue in cues for line in cue.text.split("\n") if line.strip())
    expected, previous, in_remark = next(pending, None), "", True
    lines = [*map(str.strip, source.lines()), ""]
    for number, (line, following) in enumerate(pairwise(lines), 1):
        is_cue_name = not previous and _TIMING.match(following)
        if _TIMING.match(line):
            in_remark = False
        elif line and not in_remark and not is_cue_name:
            if line == expected:
                expected = next(pending, None)
            elif not previous and line.startswith("NOTE"):
                in_remark = True
            elif not _TIMING.match(following):
                raise InputError(f"{source.origin(number)}: this text is in no readable cue")
        previous = line


def _voices(cue: Cue) -> list[Utterance]:
    """Teams writes `<v Name>`, and one cue may hold several."""
    unnamed, *named = _VOICE.split(cue.text)
    turns = [("", unnamed), *zip(named[::2], named[1::2], strict=True)]
    return [
        Utterance(text, _plain(speaker) or None, cue.start, cue.end)
        for speaker, marked_up in turns
        if (text := _plain(marked_up))
    ]


def _plain(text: str) -> str:
    return " ".join(html.unescape(_MARKUP.sub("", text)).split())


def _with_labels_as_speakers(utterances: list[Utterance]) -> list[Utterance]:
    """Zoom writes `Name: text`. So does prose, but neither in most cues nor twice the same."""
    if any(each.speaker for each in utterances):
        return utterances
    labels = [_LABEL.match(each.text) for each in utterances]
    counts = Counter(label[1] for label in labels if label)
    usual = 2 * counts.total() > len(utterances)
    return [
        replace(each, text=each.text[label.end() :], speaker=label[1].strip("[]"))
        if label and (usual or counts[label[1]] > 1)
        else each
        for each, label in zip(utterances, labels, strict=True)
    ]
