"""The corpus-based measure among words of one part of speech (Eq. 8)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from packsum.mmr.bags import encode
from packsum.mmr.similarities.corpus import WordMatching
from packsum.mmr.statistics import Statistics
from packsum.mmr.tagging import parts_of_speech
from packsum.mmr.variant import Variant


def compare(texts: Sequence[str], statistics: Statistics, variant: Variant) -> WordMatching:
    """A term is a word with a tag. A word is wholly like itself only under the same tag."""
    tokens, words = encode(texts)
    tags, tag = np.unique([t for text in texts for t in parts_of_speech(text)], return_inverse=True)
    terms, term = np.unique(tokens.numbers * len(tags) + tag, return_inverse=True)
    word_of, tag_of = np.divmod(terms, len(tags))
    term_words = [words[word] for word in word_of]

    related = statistics.pmi(term_words, variant.window).tocoo()
    related.data *= tag_of[related.row] == tag_of[related.col]
    return WordMatching(replace(tokens, numbers=term), statistics.idf(term_words), related.tocsr())
