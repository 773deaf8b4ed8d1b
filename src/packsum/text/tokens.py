"""Tokens, which ROUGE counts, and words, which budgets count.

A token is a run of letters, digits and combining marks, case-folded after NFC. A word is a
whitespace-separated field that holds a token. In scripts written without spaces, each character
with its marks is both a token and a word.

Texts are first *normalized*: as UTF-8 with a line for each, case-folded, with a space for
whitespace and a tab for any other separator. So `split` gives the tokens, and the spaces alone
part the words.
"""

import functools
import logging
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import filterfalse
from typing import TYPE_CHECKING, Self

from packsum.errors import InputError
from packsum.text.separators import has_separators, without_separators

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


class Translation(dict[int, str]):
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
    """The ASCII for a character that is in no token. A `-` later becomes the tab."""
    if character == "\n":
        return character
    return " " if character.isspace() else "-"


def _folded(character: str) -> str:
    in_token = unicodedata.category(character)[0] in "LNM"
    return character.casefold() if in_token else _separator(character)


def _if_bound_to_neighbours(character: str) -> str:
    """The character if it is a mark or of an unspaced script, which no table can fold alone."""
    patterns = map(_pattern, (_STRAY_MARKS, _UNSPACED_CHARACTER))
    return character * any(pattern.match(character) for pattern in patterns)


_FOLDED = Translation(_folded)
_BOUND_TO_NEIGHBOURS = Translation(_if_bound_to_neighbours)
_ASCII = bytes(range(128))
_BETWEEN_TEXTS = b"\xff"  # No UTF-8 holds this byte.
NORMAL_FORM = (
    _ASCII.decode().translate(_FOLDED).replace("\n", " ").replace("-", "\t").encode()
    + bytes(range(128, 255))
    + b"\n"
)
# A user's token may hold a space or a control character, which would cut a normalized one in two.
_VISIBLE = {code: 0x2400 + code for code in range(33)}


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
        normalized = _FOLDED[ord(character)].encode()
        encoded = encoded.replace(character.encode(errors="surrogatepass"), normalized)
    return encoded


def _fold_to_ascii(text: str) -> bytes:
    return _BEYOND_ASCII.sub(lambda found: _separator(found[0]), text.lower()).encode()


def _normalize_folded(fold: Callable[[str], bytes], texts: Sequence[str]) -> bytes:
    """`fold` normalizes what is not ASCII. One table does the rest."""
    others = [text.replace("\n", " ") for text in filterfalse(str.isascii, texts)]
    folded = iter(fold("\n".join(others)).split(b"\n") if others else ())
    lines = [text.encode() if text.isascii() else next(folded) for text in texts]
    return _BETWEEN_TEXTS.join(lines).translate(NORMAL_FORM)


def _normalize_split(split: Callable[[str], Iterable[str]], texts: Sequence[str]) -> bytes:
    """Each piece is a token and a word."""

    def line(text: str) -> str:
        pieces = split(text)
        if isinstance(pieces, str | Mapping) or not isinstance(pieces, Iterable):
            raise InputError(f"the tokenizer must return a list of strings, not {pieces!r:.40}")
        tokens = (str(piece).strip() for piece in pieces)
        return " ".join(token.translate(_VISIBLE) for token in tokens if token)

    return "\n".join(map(line, texts)).encode(errors="backslashreplace")


def _folded_fields(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).casefold().split()


@dataclass(frozen=True)
class Tokenizer:
    name: str
    """For signatures."""
    _normalize: Callable[[Sequence[str]], bytes] = field(compare=False)
    function: Callable[[str], Iterable[str]] | None = field(default=None, hash=False)
    """The user's own, if it is one. Then its name says little of what it does."""
    fold: Callable[[str], bytes] | None = field(default=None, compare=False)
    """What normalizes all that is not ASCII, if `NORMAL_FORM` does the rest."""

    @classmethod
    def of_fold(cls, name: str, fold: Callable[[str], bytes]) -> Self:
        return cls(name, partial(_normalize_folded, fold), fold=fold)

    @classmethod
    def of_function(cls, split: Callable[[str], Iterable[str]]) -> Self:
        name = re.sub(r"[^\w.]", "", getattr(split, "__qualname__", type(split).__name__))
        return cls(f"own-{name.rpartition('locals.')[2]}", partial(_normalize_split, split), split)

    def normalize(self, texts: Sequence[str]) -> bytes:
        if has_separators(" ".join(texts)):
            texts = list(map(without_separators, texts))
        return self._normalize(texts)

    def tokenize(self, text: str) -> list[str]:
        return list(map(bytes.decode, self.normalize([text]).split()))

    def count_words(self, text: str) -> int:
        return words_in(self.normalize([text]))[0]

    def normalize_checked(self, texts: Sequence[str]) -> bytes:
        """For a whole text. It warns if most of its letters count for nothing."""
        if self.drops_letters and not (text := "".join(texts)).isascii():
            check_letters(text)
        return self.normalize(texts)

    @property
    def drops_letters(self) -> bool:
        return self.name == "ascii"


def is_mostly_beyond_ascii(text: str) -> bool:
    """Whether most of its letters are."""
    letters = "".join(filter(str.isalpha, without_separators(text)))
    return len(letters) > 2 * len(letters.encode("ascii", "ignore"))


def check_letters(text: str) -> None:
    if is_mostly_beyond_ascii(text):
        _warn_of_dropped_letters()


@functools.cache  # Once is enough.
def _warn_of_dropped_letters() -> None:
    logging.getLogger(__name__).warning(
        "the ascii tokenizer dropped most of a text's letters, so its score says little; "
        "use --tokenizer unicode"
    )


def words_in(normalized: bytes) -> list[int]:
    """How many words each line has."""
    return [len(line.split()) for line in normalized.translate(None, b"\t").split(b"\n")]


UNICODE = Tokenizer.of_fold("unicode", _fold_any_script)
TOKENIZERS = {
    "unicode": UNICODE,
    # As ROUGE-1.5.5 and rouge-score: whatever is not a to z or 0 to 9 separates tokens.
    "ascii": Tokenizer.of_fold("ascii", _fold_to_ascii),
    "whitespace": Tokenizer("whitespace", partial(_normalize_split, _folded_fields)),
}
tokenize, count_words = UNICODE.tokenize, UNICODE.count_words
