"""Concepts and similarities from a document's words, for benchmarks that need no model."""

import math
from collections import Counter
from collections.abc import Hashable
from itertools import chain

import numpy as np
from scipy import sparse

from packsum.baselines.icsi import bigram_concepts
from packsum.document import Document
from packsum.runtime.kernel import Floats
from packsum.text.tokenized import TokenizedDocument, sentences_of

Weighted = tuple[list[list[Hashable]], dict[Hashable, float]]

_TARGETS = 50


def counted_bigrams(document: Document) -> Weighted:
    """The concepts of `icsi` that recur, each weighing the number of utterances that hold it."""
    held = bigram_concepts(document.utterances, document.language)
    counts = Counter(chain.from_iterable(held))
    return held, {concept: count if count > 1 else 0 for concept, count in counts.items()}


def tf_idf_bigrams(document: Document) -> Weighted:
    """The same, with real weights: that number times the IDF."""
    held, counts = counted_bigrams(document)
    return held, {c: count and count * math.log(len(held) / count) for c, count in counts.items()}


def word_cosines(document: Document) -> Floats:
    """TF-IDF cosines to the 50 utterances with most different words, to three decimals."""
    lines, number = sentences_of(TokenizedDocument(document).tokens), dict[bytes, int]()
    columns = [number.setdefault(word, len(number)) for line in lines for word in line]
    rows = np.arange(len(lines)).repeat([len(line) for line in lines])
    counts = sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(lines), len(number)))
    weighted = (counts * np.log1p(len(lines) / (counts > 0).sum(axis=0))).tocsr()
    norms = np.sqrt((weighted * weighted).sum(axis=1)).clip(min=1e-9)
    targets = np.argsort(-np.diff(counts.indptr), kind="stable")[:_TARGETS]
    cosines: Floats = (weighted[targets] @ weighted.T).toarray() / np.outer(norms[targets], norms)
    return cosines.round(3)
