"""Puts the export's transcripts back into ordinary spelling. No token changes, bar the markup.

The export sets off punctuation, and ICSI's also clitics and hyphens (`you 're`, `Bayes - nets`),
which would count as extra words. It has lost the hyphen that marks a word cut short.
"""

import re

from packsum.text.cleanup import drop_markup

_UNINTELLIGIBLE = re.compile(r"(?<!\S)@(?!\S) ?")
_QUOTED = re.compile(r'(?<!\S)" (.*?) "(?!\S)')
_BELONGS_TO_THE_LEFT = re.compile(r" (?=[,.?!:;]+(?!\S)|'(?:s|re|m|ll|ve|d)?(?!\S))")
_RESTART = re.compile(r"(?<!\S)(\w+) - (?=\1)", re.IGNORECASE)
# Spelled letters are capitals or end in a dot, so a lone small one is the start of a word.
_LONE_LETTER = re.compile(r"(?<!\S)[b-z](?!\S)")


def tidy(text: str) -> str:
    text = _UNINTELLIGIBLE.sub("", drop_markup(text))
    text = _QUOTED.sub(r'"\1"', text)
    return _BELONGS_TO_THE_LEFT.sub("", text).lstrip(",.?! ").rstrip()


def tidy_manual(text: str) -> str:
    text = _RESTART.sub(r"\1- ", drop_markup(text)).replace(" - ", "-")
    return tidy(_LONE_LETTER.sub(r"\g<0>-", text))
