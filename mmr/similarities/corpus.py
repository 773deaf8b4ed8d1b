"""The corpus-based measure (Eqs. 5 to 8), for both Sim1 and Sim2.

    sim(T1, T2) = (toward(T1, T2) + toward(T2, T1)) / 2
    toward(T1, T2) = the mean of maxSim(w, T2) over the tokens w of T1, weighted by IDF

maxSim(w, T) is w's highest PMI with a word of T, and 1 if T has w. It is worked out once for each
term and utterance, and all else is products with that table. Sim1 is scaled to run from 0 to 1.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from packsum.errors import InputError
from packsum.mmr.statistics import Statistics
from packsum.mmr.tagging import parts_of_speech
from packsum.mmr.variant import Variant
from packsum.mmr.vocabulary import Floats, Ints, Tokens, encode, share, with_query

_MOST_CELLS = 15 * 10**7  # Four bytes each.


def corpus(
    texts: Sequence[str], statistics: Statistics, variant: Variant, query: str | None
) -> "WordMatching":
    tokens, words = encode(with_query(texts, query))
    related = statistics.pmi(words, variant.window)
    return WordMatching(tokens, statistics.idf(words), related, ends_in_query=query is not None)


def corpus_pos(
    texts: Sequence[str], statistics: Statistics, variant: Variant, query: str | None
) -> "WordMatching":
    """Eq. 8. A term is a word with its part of speech, and is like no term with another."""
    tokens, words = encode(texts := with_query(texts, query))
    tags, tag = np.unique([t for text in texts for t in parts_of_speech(text)], return_inverse=True)
    terms, term = np.unique(tokens.numbers * len(tags) + tag, return_inverse=True)
    word_of, tag_of = np.divmod(terms, len(tags))
    term_words = [words[word] for word in word_of]

    related = statistics.pmi(term_words, variant.window).tocoo()
    related.data *= tag_of[related.row] == tag_of[related.col]
    tagged, idf = Tokens(term, tokens.start), statistics.idf(term_words)
    return WordMatching(tagged, idf, related.tocsr(), ends_in_query=query is not None)


class WordMatching:
    def __init__(
        self, terms: Tokens, idf: Floats, related: sparse.csr_array, *, ends_in_query: bool
    ) -> None:
        self._bags = terms.bags(idf)
        self._mass = self._bags.sum(axis=1)
        self._max_sim = _max_sim(terms, related)
        if ends_in_query:
            rows = np.arange(len(self._mass))
            covered = self.between(rows[:-1], rows[-1:])[:, 0]
        else:  # The document has every word of an utterance, so half of Eq. 5 is constant.
            covered = np.einsum("ut,t->u", self._max_sim, self._bags.sum(axis=0))
        covered -= covered[np.diff(terms.start)[: len(covered)] > 0].min()
        self.relevance = share(covered.clip(min=0), covered.max())

    def between(self, rows: Ints, columns: Ints) -> Floats:
        return (self._toward(rows, columns) + self._toward(columns, rows).T) / 2

    def _toward(self, sources: Ints, targets: Ints) -> Floats:
        bags = self._bags[sources].astype(np.float32)
        return share(bags @ self._max_sim[targets].T, self._mass[sources, None])

    def new_summary(self) -> Callable[[int], Floats]:
        bags = self._bags
        max_sim, matched, mass = np.zeros(bags.shape[1]), np.zeros(bags.shape[0]), 0.0

        def add(index: int) -> Floats:
            nonlocal max_sim, matched, mass
            row = slice(bags.indptr[index], bags.indptr[index + 1])
            max_sim = np.maximum(max_sim, self._max_sim[index])
            matched = matched + self._max_sim[:, bags.indices[row]] @ bags.data[row]
            mass += self._mass[index]
            return (share(bags @ max_sim, self._mass) + share(matched, mass)) / 2

        return add


def _max_sim(terms: Tokens, related: sparse.csr_array) -> np.typing.NDArray[np.float32]:
    """Eq. 6, with a row for each utterance and a column for each term."""
    utterances, width = len(terms.start) - 1, related.shape[0]
    if utterances * width > _MOST_CELLS:
        raise InputError(
            f"the corpus similarity takes up to {_MOST_CELLS:,} utterances times different words; "
            "use cosine or centroid"
        )
    table = np.zeros((utterances, width), np.float32)
    holders = terms.bags(np.ones(width)).tocsc()
    for term in range(width):
        similar = np.zeros(width, np.float32)
        row = slice(related.indptr[term], related.indptr[term + 1])
        similar[related.indices[row]] = related.data[row]
        similar[term] = 1
        holding = holders.indices[holders.indptr[term] : holders.indptr[term + 1]]
        table[holding] = np.maximum(table[holding], similar)
    return table
