"""ROUGE-L and ROUGE-Lsum: hits are tokens in a longest common subsequence."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import LCSseq

from packsum.eval.metrics.overlap import Overlap
from packsum.text.ngrams import Tokens


class WholeTextMatcher:
    """rouge-score's `rougeL`."""

    def __init__(self, references: Sequence[Tokens]) -> None:
        self._references = [each.numbers.tolist() for each in references]

    def overlaps(self, summary: Tokens) -> list[Overlap]:
        ours = summary.numbers.tolist()
        return [
            Overlap(LCSseq.similarity(ours, theirs), len(theirs), len(ours))
            for theirs in self._references
        ]


class SentenceMatcher:
    """ROUGE-1.5.5's ROUGE-L. A reference token hits if it is in the LCS of its own sentence with
    some sentence of the summary, while the summary still has that token to spend."""

    def __init__(self, references: Sequence[Tokens]) -> None:
        self._references = [each.numbers.tolist() for each in references]
        self._sentences = [
            [
                _Sentence(each.sentence(i).tolist(), at)
                for i, at in enumerate(each.start[:-1].tolist())
            ]
            for each in references
        ]
        # A search scores the same sentences in many extracts.
        self._places = functools.cache(self._places_hit)

    def overlaps(self, summary: Tokens) -> list[Overlap]:
        available = Counter(summary.numbers.tolist())
        sentences = [tuple(summary.sentence(i).tolist()) for i in range(len(summary.start) - 1)]
        overlaps = []
        for number, reference in enumerate(self._references):
            places = set[int]().union(*(self._places(each, number) for each in sentences))
            hits = (Counter(reference[place] for place in places) & available).total()
            overlaps.append(Overlap(hits, len(reference), len(summary.numbers)))
        return overlaps

    def _places_hit(self, sentence: tuple[int, ...], reference: int) -> list[int]:
        return [place for each in self._sentences[reference] for place in each.common(sentence)]


class _Sentence:
    """A sentence of a reference, with a bit for each of its tokens."""

    def __init__(self, tokens: list[int], offset: int) -> None:
        self._tokens, self._offset = tokens, offset
        self._bits: defaultdict[int, int] = defaultdict(int)
        for place, token in enumerate(tokens):
            self._bits[token] |= 1 << place

    def common(self, other: Sequence[int]) -> Iterator[int]:
        """The places of one LCS: the one that both ROUGE tools pick, since the choice matters.

        Each row of the usual table is one integer. Bit i of `rows[j]` is set if token i of this
        sentence adds nothing to its LCS with the first j + 1 tokens of the other.
        """
        everything = row = (1 << len(self._tokens)) - 1
        rows = []
        for token in other:
            if bits := self._bits.get(token):
                matched = row & bits
                row = ((row + matched) | (row - matched)) & everything
            rows.append(row)
        i, j = len(self._tokens) - 1, len(other) - 1
        while i >= 0 and j >= 0 and row != everything:
            if self._tokens[i] == other[j]:
                yield self._offset + i
                i, j = i - 1, j - 1
            elif rows[j] >> i & 1:
                i -= 1
            else:
                j -= 1
