"""A guess at a transcript's reference, as an objective for the exact solver.

The reference is taken to be an extract with a `share` of the transcript's tokens. It holds each
utterance with a chance that grows as its length to the power `bias`. A word's count in it is then
about Poisson, and the word's k-th level is worth the chance that it occurs k times or more.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import pdtrc

from packsum.ngram_coverage import Levels, coverage_of
from packsum.oracle.coverage import Coverage
from packsum.text.ngrams import Vocabulary

_GRADES = 10  # Chances are rounded to tenths, because objectives are in integers.


def expected_hits(texts: Sequence[str], share: float, bias: float, toll: float = 0) -> Coverage:
    """In tenths of a hit, less `toll` hits for each utterance."""
    vocabulary = Vocabulary()
    tokens = vocabulary.encode(texts)
    lengths = np.diff(tokens.start)
    chance = lengths.astype(float) ** bias
    chance = (chance * share * lengths.sum() / (chance @ lengths)).clip(max=1)
    expected = np.bincount(tokens.numbers, chance[tokens.sentence_of_each()])

    # A level for each occurrence in the transcript.
    word = np.sort(tokens.numbers)
    earlier = np.arange(len(word)) - np.searchsorted(word, word)
    weight = np.rint(_GRADES * pdtrc(earlier, expected[word])).astype(np.int64)
    word, weight = word[weight > 0], weight[weight > 0]
    grams, start = np.unique(word, return_index=True)
    levels = Levels(grams, np.append(start, len(word)), weight)
    hits = coverage_of(tokens, vocabulary, levels, 1, seams=False)
    return hits._replace(gain=hits.gain - round(_GRADES * toll))
