"""The two similarities whose Sim2 is the cosine of TF-IDF vectors (Eq. 2)."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from packsum.mmr.statistics import Statistics
from packsum.mmr.variant import Variant
from packsum.mmr.vocabulary import Floats, Ints, encode, share, with_query


def cosine(
    texts: Sequence[str], statistics: Statistics, variant: Variant, query: str | None
) -> "VectorSpace":
    """Sim1 is the bare dot product, as in section 2.2, or the cosine to the query.

    Either is scaled by its maximum.
    """
    tokens, words = encode(with_query(texts, query))
    space = VectorSpace(tokens.bags(statistics.idf(words)))
    if query is not None:
        cosines = space.to_last()
        space.relevance = share(cosines, cosines.max())
    return space


def centroid(
    texts: Sequence[str], statistics: Statistics, variant: Variant, query: str | None
) -> "VectorSpace":
    """Sim1 is the centroid score (Eq. 4), scaled by its maximum.

    A word weighs its frequency in the query, or else in the whole document, times its IDF. An
    utterance scores the weights above the threshold, once for each time that it has the word.
    """
    tokens, words = encode(with_query(texts, query))
    idf, first = statistics.idf(words), 0 if query is None else tokens.start[-2]
    weight = np.bincount(tokens.numbers[first:], minlength=len(words)) * idf
    salient = tokens.bags(np.where(weight > variant.threshold, weight, 0))
    return VectorSpace(tokens.bags(idf), relevance=salient.sum(axis=1)[: len(texts)])


class VectorSpace:
    """A row for each utterance, sparse or dense. A longer text is the sum of its rows."""

    def __init__(self, vectors: sparse.csr_array | Floats, relevance: Floats | None = None) -> None:
        self._vectors = vectors
        self._norms = np.sqrt((vectors * vectors).sum(axis=1))
        if relevance is None:
            relevance = vectors @ vectors.sum(axis=0)
        self.relevance = share(relevance, relevance.max())

    def between(self, rows: Ints, columns: Ints) -> Floats:
        products = _dense(self._vectors[rows] @ self._vectors[columns].T)
        return share(products, np.outer(self._norms[rows], self._norms[columns]))

    def to_last(self) -> Floats:
        """The cosine of each row but the last to that one."""
        rows = np.arange(len(self._norms))
        return self.between(rows[:-1], rows[-1:])[:, 0]

    def new_summary(self) -> Callable[[int], Floats]:
        summary = np.zeros(self._vectors.shape[1])

        def add(index: int) -> Floats:
            summary[:] += _dense(self._vectors[index : index + 1])[0]
            return share(self._vectors @ summary, self._norms * np.linalg.norm(summary))

        return add


def _dense(matrix: sparse.csr_array | Floats) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else np.asarray(matrix.toarray())
