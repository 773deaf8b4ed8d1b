"""Words as numbers, which hold across documents, and utterances as bags of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from packsum.text.tokens import tokenize

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Tokens:
    """The tokens of several sentences, end to end. Equal tokens have equal numbers."""

    numbers: Ints
    start: Ints
    """Sentence i is `numbers[start[i] : start[i + 1]]`."""

    def sentence_of_each(self) -> Ints:
        return np.repeat(np.arange(len(self.start) - 1), np.diff(self.start))

    def bags(self, weights: Floats) -> sparse.csr_array:
        """A row for each sentence: each word's count in it, times that word's weight."""
        places = self.sentence_of_each(), self.numbers
        shape = len(self.start) - 1, len(weights)
        return sparse.csr_array((weights[self.numbers], places), shape)


class Vocabulary:
    """Numbers tokens from 0 in order of first appearance, which no hash seed can change."""

    def __init__(self) -> None:
        self.numbers: defaultdict[str, int] = defaultdict(count().__next__)

    def find(self, words: Sequence[str]) -> Ints:
        """Their numbers, adding none. Every unknown word gets the first number not in use."""
        unknown = len(self.numbers)
        return np.array([self.numbers.get(word, unknown) for word in words], np.int64)

    def encode(self, sentences: Sequence[str]) -> Tokens:
        tokens = list(map(tokenize, sentences))
        start = np.cumsum([0, *map(len, tokens)])
        numbers = map(self.numbers.__getitem__, chain.from_iterable(tokens))
        return Tokens(np.fromiter(numbers, np.int64, start[-1]), start)


def with_query(texts: Sequence[str], query: str | None) -> list[str]:
    return [*texts] if query is None else [*texts, query]


def encode(texts: Sequence[str]) -> tuple[Tokens, list[str]]:
    """The tokens as numbers, and the word that each number stands for."""
    vocabulary = Vocabulary()
    return vocabulary.encode(texts), list(vocabulary.numbers)


def share(parts: Floats, whole: Floats | float) -> Floats:
    """parts / whole, where nothing out of nothing is 0."""
    return parts / np.where(np.greater(whole, 0), whole, np.inf)
