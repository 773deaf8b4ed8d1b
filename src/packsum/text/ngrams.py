"""Numbers for tokens and n-grams, so that all later work is on integer arrays."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from packsum.text.tokens import tokenize

Ints = NDArray[np.int64]

# A pair's key has two numbers as its digits in this base.
BASE = 2**31


@dataclass(frozen=True)
class Tokens:
    """The tokens of several sentences, end to end. Equal tokens have equal numbers."""

    numbers: Ints
    start: Ints
    """Sentence i is `numbers[start[i] : start[i + 1]]`."""

    def sentence_of_each(self) -> Ints:
        return np.repeat(np.arange(len(self.start) - 1), np.diff(self.start))

    def sentence(self, index: int) -> Ints:
        return self.numbers[self.start[index] : self.start[index + 1]]

    def take(self, selection: Sequence[int]) -> "Tokens":
        parts = [self.numbers[:0], *map(self.sentence, selection)]
        return Tokens(np.concatenate(parts), np.cumsum([len(part) for part in parts]))


class Vocabulary:
    """Numbers tokens from 0 in order of first appearance, which no hash seed can change."""

    def __init__(self, terms: Callable[[str], list[str]] = tokenize) -> None:
        self._terms = terms
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._prefixes: defaultdict[int, int] = defaultdict(count().__next__)

    def __len__(self) -> int:
        return len(self._numbers)

    def words(self) -> list[str]:
        return list(self._numbers)

    def find(self, words: Sequence[str]) -> Ints:
        """Their numbers, adding none. Every unknown word gets the first number not in use."""
        unknown = len(self._numbers)
        return np.array([self._numbers.get(word, unknown) for word in words], np.int64)

    def encode(self, sentences: Sequence[str]) -> Tokens:
        tokens = [self._terms(sentence) for sentence in sentences]
        start = np.cumsum([0, *map(len, tokens)])
        numbers = map(self._numbers.__getitem__, chain.from_iterable(tokens))
        return Tokens(np.fromiter(numbers, np.int64, start[-1]), start)

    def ngram_keys(self, tokens: Tokens, order: int, *, cross_sentences: bool) -> tuple[Ints, Ints]:
        """A key for each n-gram, and the sentence in which it starts.

        A unigram's is its number, and a bigram's is the pair's. A longer one pairs a number for
        all but its last token with that token's.
        """
        size = max(len(tokens.numbers) - order + 1, 0)
        keys = tokens.numbers[:size]
        for offset in range(1, order):
            if offset > 1:
                keys = np.fromiter(map(self._prefixes.__getitem__, keys.tolist()), np.int64, size)
            keys = keys * BASE + tokens.numbers[offset : offset + size]
        sentence = tokens.sentence_of_each()
        if cross_sentences:
            return keys, sentence[:size]
        inside = sentence[:size] == sentence[order - 1 :]
        return keys[inside], sentence[:size][inside]
