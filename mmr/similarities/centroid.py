"""The centroid score (Eq. 4) as Sim1, scaled by its maximum. Sim2 is the cosine.

A word weighs its frequency in the whole document times its IDF. An utterance scores the weights
above the threshold, once for each time that it has the word.
"""

from collections.abc import Sequence

import numpy as np

from packsum.mmr.bags import encode, weighted_bags
from packsum.mmr.similarities.cosine import VectorSpace
from packsum.mmr.statistics import Statistics
from packsum.mmr.variant import Variant


def compare(texts: Sequence[str], statistics: Statistics, variant: Variant) -> VectorSpace:
    tokens, words = encode(texts)
    idf = statistics.idf(words)
    weight = np.bincount(tokens.numbers) * idf
    salient = weighted_bags(tokens, tokens.numbers, np.where(weight > variant.threshold, weight, 0))
    return VectorSpace(weighted_bags(tokens, tokens.numbers, idf), relevance=salient.sum(axis=1))
