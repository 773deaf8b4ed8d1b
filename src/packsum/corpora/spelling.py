"""Puts ICSI and AMI back into ordinary spelling. No token changes, bar the markup.

Their transcripts set off punctuation, and ICSI's also clitics and hyphens (`you 're`,
`Bayes - nets`), which would count as extra words. A word cut short has no hyphen to mark it.
"""

import functools
import re
from collections.abc import Iterable

from packsum.corpora.meeting import Sentence
from packsum.text.cleanup import drop_markup

# A pattern that starts with a character, not a look-behind, is searched several times as fast.
_UNINTELLIGIBLE = re.compile(r"@(?<!\S@)(?!\S) ?")
_QUOTED = re.compile(r'"(?<!\S") (.*?) "(?!\S)')
_BELONGS_TO_THE_LEFT = re.compile(r" (?=[,.?!:;]+(?!\S)|'(?:s|re|m|ll|ve|d)?(?!\S))")
_RESTART = re.compile(r"(?<!\S)(\w+) - (?=\1)", re.IGNORECASE)
# Spelled letters are capitals or end in a dot, so a lone small one is the start of a word.
_LONE_LETTER = re.compile(r"(?<!\S)[b-z](?!\S)")
_EMPTY_SECTION = re.compile(r"\W*(?:NA\W*)?")


def tidy(text: str) -> str:
    return _close_up(drop_markup(text))


@functools.lru_cache(2**12)  # Many acts are `Yeah .` or `Mm - hmm .`
def tidy_manual(text: str) -> str:
    text = drop_markup(text)
    if " - " in text:
        text = _RESTART.sub(r"\1- ", text).replace(" - ", "-")
    return _close_up(_LONE_LETTER.sub(r"\g<0>-", text))


def tidy_section(sentences: Iterable[Sentence]) -> list[Sentence]:
    """Annotators wrote `NA.` in a section that they left empty."""
    tidied = (Sentence(tidy(sentence.text), sentence.links) for sentence in sentences)
    return [sentence for sentence in tidied if not _EMPTY_SECTION.fullmatch(sentence.text)]


def _close_up(text: str) -> str:
    text = _QUOTED.sub(r'"\1"', _UNINTELLIGIBLE.sub("", text))
    return _BELONGS_TO_THE_LEFT.sub("", text).lstrip(",.?! ").rstrip()
