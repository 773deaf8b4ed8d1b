"""English parts of speech, from HanTa, the Hanover Tagger. The paper's tagger was TnT."""

import functools
import re
from importlib.resources import files
from itertools import accumulate
from typing import Any

from packsum.text.tokens import tokenize

# HanTa was trained on text in which clitics and punctuation stand apart.
_BOUNDARY = re.compile(
    r"""\s+|([,;?!"()]|[.:](?!\S))|(?<=[a-z])(n't|'(?:s|re|m|ll|ve|d))\b""", re.I | re.A
)
_LONGEST_WORD = 40  # Its time grows with the square of a word's length.


@functools.cache
def _tagger() -> Any:
    from HanTa.HanoverTagger import HanoverTagger

    # Given a bare name, it would unpickle a file of that name in the working folder.
    return HanoverTagger(str(files("HanTa") / "morphmodel_en.pgz"))


@functools.lru_cache(2**15)
def parts_of_speech(text: str) -> tuple[str, ...]:
    """A CLAWS5 tag for each of `tokenize(text)`. The tokens of one word share its tag."""
    words = [word for word in _BOUNDARY.split(text.replace("\u2019", "'")) if word]
    tags = _tagger().tag_sent([word[-_LONGEST_WORD:] for word in words], taglevel=0)
    # A token may span two words, as `don` does in `do n't`. It takes the tag of its first letter.
    by_letter = [
        tag for word, tag in zip(words, tags, strict=True) for _ in "".join(tokenize(word))
    ]
    starts = accumulate(map(len, tokenize(text)), initial=0)
    return tuple(by_letter[min(start, len(by_letter) - 1)] for start in list(starts)[:-1])
