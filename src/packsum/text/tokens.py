"""Tokens, which ROUGE counts, and words, which budgets count.

A token is a run of letters, digits and combining marks, case-folded after NFC. A word is a
whitespace-separated field that holds a token. In scripts written without spaces, each character
with its marks is both a token and a word.

Texts are first *spelled*: as UTF-8 with a line for each, case-folded, with a space for whitespace
and a tab for any other separator. So `split` gives the tokens, and the tabs keep the words apart.
"""

import functools
import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import filterfalse
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import regex

_UNSPACED_SCRIPTS = (
    r"\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Bopomofo}\p{Script=Yi}"
    r"\p{Script=Tibetan}\p{Script=Javanese}\p{Script=Balinese}\p{Ideographic}"
    r"\p{Line_Break=Conditional_Japanese_Starter}"  # The kana length mark.
    r"\p{Line_Break=Complex_Context}"  # Thai, Lao, Khmer, Myanmar and their relatives.
)
_UNSPACED_CHARACTER = rf"(?V1)[[{_UNSPACED_SCRIPTS}]&&[\p{{L}}\p{{N}}]]\p{{M}}*"
# Such as the variation selector after an emoji: with no letter to belong to, it is no token.
_STRAY_MARKS = r"(?<![\p{L}\p{N}\p{M}])\p{M}+"
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_FEW = 12  # So many characters are replaced one by one faster than a text is translated.


class _Translation(dict[int, str]):
    """A table for `str.translate`, filled as characters are met. It is far faster than a regex."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self._rule = rule

    def __missing__(self, code: int) -> str:
        self[code] = replacement = self._rule(chr(code))
        return replacement


@functools.cache
def _pattern(source: str) -> "regex.Pattern[str]":
    import regex

    return regex.compile(source)


def _separator(character: str) -> str:
    """ASCII that stands for it."""
    if character == "\n":
        return character
    return " " if character.isspace() else "-"


def _folded(character: str) -> str:
    in_token = unicodedata.category(character)[0] in "LNM"
    return character.casefold() if in_token else _separator(character)


def _if_bound_to_neighbours(character: str) -> str:
    patterns = map(_pattern, (_STRAY_MARKS, _UNSPACED_CHARACTER))
    return character * any(pattern.match(character) for pattern in patterns)


_FOLDED = _Translation(_folded)
_BOUND_TO_NEIGHBOURS = _Translation(_if_bound_to_neighbours)
_ASCII = bytes(range(128))
_BETWEEN_TEXTS = b"\xff"  # No UTF-8 holds this byte.
_SPELLING = (
    _ASCII.decode().translate(_FOLDED).replace("\n", " ").replace("-", "\t").encode()
    + bytes(range(128, 255))
    + b"\n"
)


def _fold_any_script(text: str) -> bytes:
    encoded = text.encode(errors="surrogatepass")
    others = encoded.translate(None, _ASCII).decode(errors="surrogatepass")
    if others.translate(_BOUND_TO_NEIGHBOURS) or not unicodedata.is_normalized("NFC", others):
        text = _pattern(_STRAY_MARKS).sub("", unicodedata.normalize("NFC", text))
        text = _pattern(_UNSPACED_CHARACTER).sub(r" \g<0> ", text)
        return text.translate(_FOLDED).encode()
    if len(distinct := set(others)) > _FEW:
        return text.translate(_FOLDED).encode()
    for character in distinct:
        spelled = _FOLDED[ord(character)].encode()
        encoded = encoded.replace(character.encode(errors="surrogatepass"), spelled)
    return encoded


def _fold_to_ascii(text: str) -> bytes:
    return _BEYOND_ASCII.sub(lambda found: _separator(found[0]), text.lower()).encode()


class Tokenizer(NamedTuple):
    fold: Callable[[str], bytes]
    """Spells what is not ASCII. One table does the rest."""

    def spell(self, texts: Sequence[str]) -> bytes:
        others = [text.replace("\n", " ") for text in filterfalse(str.isascii, texts)]
        folded = iter(self.fold("\n".join(others)).split(b"\n") if others else ())
        lines = [text.encode() if text.isascii() else next(folded) for text in texts]
        return _BETWEEN_TEXTS.join(lines).translate(_SPELLING)

    def tokenize(self, text: str) -> list[str]:
        return self.spell([text]).decode().split()

    def count_words(self, text: str) -> int:
        return words_in(self.spell([text]))[0]


def words_in(spelled: bytes) -> list[int]:
    """How many words each line has."""
    return [len(line.split()) for line in spelled.translate(None, b"\t").split(b"\n")]


TOKENIZERS = {
    "unicode": Tokenizer(_fold_any_script),
    # As ROUGE-1.5.5 and rouge-score: whatever is not a to z or 0 to 9 separates tokens.
    "ascii": Tokenizer(_fold_to_ascii),
}
tokenize, count_words = TOKENIZERS["unicode"].tokenize, TOKENIZERS["unicode"].count_words
