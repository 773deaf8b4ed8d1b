"""Utterances as bags of words."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from packsum.mmr.statistics import Floats
from packsum.mmr.vocabulary import Ints, Tokens, Vocabulary


def encode(texts: Sequence[str]) -> tuple[Tokens, list[str]]:
    """The tokens as numbers, and the word that each number stands for."""
    vocabulary = Vocabulary()
    return vocabulary.encode(texts), vocabulary.words()


def weighted_bags(tokens: Tokens, terms: Ints, weights: Floats) -> sparse.csr_array:
    """A row for each utterance: each term's count in it, times that term's weight."""
    shape = len(tokens.start) - 1, len(weights)
    return sparse.csr_array((weights[terms], (tokens.sentence_of_each(), terms)), shape)


def share(parts: Floats, whole: Floats | float) -> Floats:
    """parts / whole, where nothing out of nothing is 0."""
    return parts / np.where(np.greater(whole, 0), whole, np.inf)
