"""From running text to sentences, by rules that need no download."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

SPLITTER = "sentencex"
"""The splitter's name in signatures."""

# As in PEGASUS's output, and around the sentences of the arXiv, PubMed and CNN/DailyMail sets.
_MARK = re.compile("<n>|</?[Sst]>")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_SENTENCE_END = re.compile(r"[.!?][\"'\u201d\u2019)\]]*$")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
# In tokenized text the library takes `it 's ... he 's` for a quotation, and would keep it whole.
_AFTER_LONE_STOP = re.compile(r"(?<= [.!?]) (?![.!?)\]\"]|'[' ])")
_WRAPPED_WIDTHS = range(40, 121)
_WINDOW = 10_000  # characters


def split_sentences(text: str) -> list[str]:
    """The sentences of a text, stripped, with no blank ones.

    A text with `<n>`, or tags like `<S>`, is split there and nowhere else. In any other, a line
    break ends a sentence, except within a hard-wrapped paragraph, and so does a stop between
    spaces, as in tokenized text. sentencex's English rules split the rest.
    """
    if _MARK.search(text):
        return unmarked([text])
    # JSON can hold half of an emoji, and the library takes only valid Unicode.
    text = _LONE_SURROGATE.sub("\ufffd", "\n".join(text.splitlines()))
    lines = (line for block in _PARAGRAPH_BREAK.split(text) for line in _unwrapped(block))
    parts = (part for line in lines for part in _AFTER_LONE_STOP.split(line))
    return _filled(sentence for part in parts for sentence in _segmented(part))


def unmarked(sentences: Iterable[str]) -> list[str]:
    """Sentences that are given, split further at marks, which would otherwise count as tokens."""
    return [
        stripped
        for sentence in sentences
        for part in (_MARK.split(sentence) if "<" in sentence else [sentence])
        if (stripped := part.strip())
    ]


def _segmented(text: str) -> Iterator[str]:
    """A window at a time, because the library is quadratic in quotations and in Chinese."""
    import sentencex

    unfinished, position = "", 0
    while position < len(text):
        end = position + max(_WINDOW, len(unfinished))
        *sentences, unfinished = sentencex.segment("en", unfinished + text[position:end]) or [""]
        yield from sentences
        position = end
    yield unfinished


def _unwrapped(paragraph: str) -> list[str]:
    """Wrapped prose has lines of a page's width, breaks within a sentence, and ends with one."""
    lines = _filled(paragraph.split("\n"))
    wrapped = (
        all(len(line) in _WRAPPED_WIDTHS for line in lines[:-1])
        and any(
            following[0].islower() and not _SENTENCE_END.search(line)
            for line, following in pairwise(lines)
        )
        and _SENTENCE_END.search(lines[-1])
    )
    return [" ".join(lines)] if wrapped else lines


def _filled(pieces: Iterable[str]) -> list[str]:
    return [stripped for piece in pieces if (stripped := piece.strip())]
