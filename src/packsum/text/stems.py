"""Porter's stemmer as the two ROUGE tools run it: on tokens of four or more characters."""

import functools
from collections.abc import Callable
from typing import Any

_SHORTEST = 4
_GENERAL_SUFFIXES = "al ance ence er ic able ible ant ement ou ism ate iti ous ive ize".split()  # noqa: SIM905


@functools.cache
def _stemmer(*, as_perl: bool) -> Any:
    from nltk.stem.porter import PorterStemmer  # It takes a second to import.

    class PerlStemmer(PorterStemmer):  # type: ignore[misc]
        def _step4(self, word: str) -> str:
            """ROUGE-1.5.5 makes three removals in turn here, where Porter makes one."""

            def is_long(stem: str) -> bool:
                return bool(self._measure(stem) > 1)

            ion = ("ion", "", lambda stem: is_long(stem) and stem[-1] in "st")
            general = [(suffix, "", is_long) for suffix in _GENERAL_SUFFIXES]
            for rules in general, [("ment", "", is_long)], [("ent", "", is_long), ion]:
                word = self._apply_rule_list(word, rules)
            return word

    return PerlStemmer(PorterStemmer.MARTIN_EXTENSIONS) if as_perl else PorterStemmer()


def _of_words(*, as_perl: bool) -> Callable[[bytes], bytes]:
    def stem(token: str) -> str:
        return token if len(token) < _SHORTEST else str(_stemmer(as_perl=as_perl).stem(token))

    @functools.lru_cache(2**17)
    def stem_word(spelled: bytes) -> bytes:
        return "\t".join(map(stem, spelled.decode().split("\t"))).encode()

    return stem_word


STEMMERS: dict[str, Callable[[bytes], bytes] | None] = {
    "none": None,
    "porter": _of_words(as_perl=True),
    "nltk": _of_words(as_perl=False),
}
"""Each takes a spelled word, which has a tab between its tokens."""
