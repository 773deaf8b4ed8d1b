"""Numbers for words, which hold across documents."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from packsum.text.tokens import tokenize

Ints = NDArray[np.int64]


@dataclass(frozen=True)
class Tokens:
    """The tokens of several sentences, end to end. Equal tokens have equal numbers."""

    numbers: Ints
    start: Ints
    """Sentence i is `numbers[start[i] : start[i + 1]]`."""

    def sentence_of_each(self) -> Ints:
        return np.repeat(np.arange(len(self.start) - 1), np.diff(self.start))


class Vocabulary:
    """Numbers tokens from 0 in order of first appearance, which no hash seed can change."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)

    def __len__(self) -> int:
        return len(self._numbers)

    def words(self) -> list[str]:
        return list(self._numbers)

    def find(self, words: Sequence[str]) -> Ints:
        """Their numbers, adding none. Every unknown word gets the first number not in use."""
        unknown = len(self._numbers)
        return np.array([self._numbers.get(word, unknown) for word in words], np.int64)

    def encode(self, sentences: Sequence[str]) -> Tokens:
        tokens = list(map(tokenize, sentences))
        start = np.cumsum([0, *map(len, tokens)])
        numbers = map(self._numbers.__getitem__, chain.from_iterable(tokens))
        return Tokens(np.fromiter(numbers, np.int64, start[-1]), start)
