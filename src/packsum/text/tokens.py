"""Tokens, which ROUGE counts, and words, which budgets count.

A token is a run of letters, digits and combining marks, case-folded after NFC. A word is a
whitespace-separated field that holds a token. In scripts written without spaces, each character
with its marks is both a token and a word.
"""

import unicodedata
from collections.abc import Callable
from typing import NamedTuple

import regex

_UNSPACED_SCRIPTS = (
    r"\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Bopomofo}\p{Script=Yi}"
    r"\p{Script=Tibetan}\p{Script=Javanese}\p{Script=Balinese}\p{Ideographic}"
    r"\p{Line_Break=Conditional_Japanese_Starter}"  # The kana length mark.
    r"\p{Line_Break=Complex_Context}"  # Thai, Lao, Khmer, Myanmar and their relatives.
)
_UNSPACED_CHARACTER = regex.compile(rf"(?V1)[[{_UNSPACED_SCRIPTS}]&&[\p{{L}}\p{{N}}]]\p{{M}}*")
# Such as the variation selector after an emoji: with no letter to belong to, it is no token.
_STRAY_MARKS = regex.compile(r"(?<![\p{L}\p{N}\p{M}])\p{M}+")


class _Translation(dict[int, str | None]):
    """A table for `str.translate`, filled as characters are met. It is far faster than a regex."""

    def __init__(self, rule: Callable[[str], str | None]) -> None:
        self._rule = rule

    def __missing__(self, code: int) -> str | None:
        self[code] = replacement = self._rule(chr(code))
        return replacement


def _in_token(character: str) -> bool:
    return unicodedata.category(character)[0] in "LNM"


_BLANK_SEPARATORS = _Translation(lambda c: c.casefold() if _in_token(c) else " ")
_DROP_PUNCTUATION = _Translation(lambda c: c if _in_token(c) or c.isspace() else None)


def _spaced(text: str) -> str:
    if text.isascii():
        return text
    text = _STRAY_MARKS.sub("", unicodedata.normalize("NFC", text))
    return _UNSPACED_CHARACTER.sub(r" \g<0> ", text)


def tokenize(text: str) -> list[str]:
    return _spaced(text).translate(_BLANK_SEPARATORS).split()


def count_words(text: str) -> int:
    return len(_spaced(text).translate(_DROP_PUNCTUATION).split())


_BLANK_NON_ASCII = _Translation(lambda c: c if c.isascii() and c.isalnum() else " ")
_DROP_NON_ASCII = _Translation(
    lambda c: c if (c.isascii() and c.isalnum()) or c.isspace() else None
)


def _ascii_tokens(text: str) -> list[str]:
    return text.lower().translate(_BLANK_NON_ASCII).split()


def _ascii_words(text: str) -> int:
    return len(text.lower().translate(_DROP_NON_ASCII).split())


class Tokenizer(NamedTuple):
    tokenize: Callable[[str], list[str]]
    count_words: Callable[[str], int]


TOKENIZERS = {
    "unicode": Tokenizer(tokenize, count_words),
    # As ROUGE-1.5.5 and rouge-score: whatever is not a to z or 0 to 9 separates tokens.
    "ascii": Tokenizer(_ascii_tokens, _ascii_words),
}
