"""Which n-grams of a reference no extract could hit."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations, pairwise

from packsum.metrics.gram_matchers import ngrams
from packsum.text.tokenized import Passage

Terms = tuple[bytes, ...]


class Reach:
    """How often an extract of any length can hold an n-gram: never too low a count."""

    def __init__(self, document: Passage, order: int, mode: str) -> None:
        self._inside = Counter(ngrams(order, "utterance", document))
        self._known: dict[Hashable, int] = {}
        # The utterances that start with some tokens, end with them, or are no more than them.
        self._starts: dict[Terms, list[int]] = defaultdict(list)
        self._ends: dict[Terms, list[int]] = defaultdict(list)
        self._wholes: dict[Terms, list[int]] = defaultdict(list)
        for index, terms in enumerate(document.sentences() if mode == "text" and order > 1 else ()):
            for size in range(1, min(order - 1, len(terms)) + 1):
                self._starts[tuple(terms[:size])].append(index)
                self._ends[tuple(terms[-size:])].append(index)
            if len(terms) < order - 1:
                self._wholes[tuple(terms)].append(index)

    def count(self, gram: Hashable) -> int:
        if gram not in self._known:
            self._known[gram] = self._inside[gram] + sum(map(self._chains, _splits(gram)))
        return self._known[gram]

    def _chains(self, parts: Sequence[Terms]) -> int:
        """How often the parts can be an utterance's end, whole later ones, and a later start.

        Each part takes the earliest utterance that it can, which leaves the most for the rest.
        The next chain starts no earlier than this one's second utterance.
        """
        ends = self._ends.get(parts[0], [])
        later = [self._wholes.get(part, []) for part in parts[1:-1]]
        later.append(self._starts.get(parts[-1], []))
        chains = earliest = 0
        while (first := bisect_left(ends, earliest)) < len(ends):
            used = [ends[first]]
            for candidates in later:
                place = bisect_right(candidates, used[-1])
                if place == len(candidates):
                    return chains
                used.append(candidates[place])
            chains, earliest = chains + 1, used[1]
        return chains


class SkipReach:
    """The same for ROUGE-SU4, from how often the document has each word."""

    def __init__(self, unigrams: Reach, pairs_of_a_word: int) -> None:
        self._unigrams, self._pairs = unigrams, pairs_of_a_word

    def count(self, gram: Hashable) -> int:
        if isinstance(gram, tuple):
            return self._pairs * min(map(self._unigrams.count, gram))
        return self._unigrams.count(gram)


def _splits(gram: Hashable) -> Iterator[list[Terms]]:
    """Every way to cut it into two or more parts."""
    terms = gram if isinstance(gram, tuple) else ()
    for seams in range(1, len(terms)):
        for cuts in combinations(range(1, len(terms)), seams):
            yield [terms[start:end] for start, end in pairwise([0, *cuts, len(terms)])]
