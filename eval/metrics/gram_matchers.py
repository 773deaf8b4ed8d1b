"""ROUGE-N and ROUGE-SU4: a gram hits as often as both texts hold it."""

from collections.abc import Callable, Sequence

import numpy as np

from packsum.eval.metrics.overlap import Overlap
from packsum.eval.scoring import Scoring
from packsum.text.ngrams import BASE, Ints, Tokens, Vocabulary

_WIDEST_SKIP = 4


class GramMatcher:
    def __init__(self, references: Sequence[Tokens], keys: Callable[[Tokens], Ints]) -> None:
        self._keys = keys
        self.references = [np.unique(keys(each), return_counts=True) for each in references]
        """For each, its grams' keys in order, and their counts."""
        self._totals = [int(counts.sum()) for _, counts in self.references]

    def overlaps(self, summary: Tokens) -> list[Overlap]:
        keys = np.sort(self._keys(summary))
        overlaps = []
        for (wanted, allowed), total in zip(self.references, self._totals, strict=True):
            held = keys.searchsorted(wanted, "right") - keys.searchsorted(wanted, "left")
            overlaps.append(Overlap(int(np.minimum(held, allowed).sum()), total, len(keys)))
        return overlaps


def ngram_matcher(
    order: int, references: Sequence[Tokens], vocabulary: Vocabulary, scoring: Scoring
) -> GramMatcher:
    def keys(tokens: Tokens) -> Ints:
        found, _ = vocabulary.ngram_keys(tokens, order, cross_sentences=scoring.seams)
        return np.unique(found) if scoring.ngrams == "distinct" else found

    return GramMatcher(references, keys)


def skip_bigram_keys(tokens: Tokens) -> Ints:
    """Pairs with up to four tokens between and, as in ROUGE-1.5.5, all unigrams but the last."""
    numbers = tokens.numbers
    pairs = [numbers[:-step] * BASE + numbers[step:] for step in range(1, _WIDEST_SKIP + 2)]
    return np.concatenate([-1 - numbers[:-1], *pairs])
