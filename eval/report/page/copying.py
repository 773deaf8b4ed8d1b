"""Which utterances a system's own text takes words from. No score depends on it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from packsum.text.tokenized import Passage, TokenizedDocument, sentences_of

_SHORTEST_RUN = 4
# Stock phrases agree by chance. An utterance must give a third of its terms, or this many.
_ENOUGH = 8

Places = dict[int, set[int]]
"""For some utterances, the places of the terms that were taken."""


class Copying:
    def __init__(self, text: TokenizedDocument) -> None:
        self._text = text
        self._known: dict[bytes, Places] = {}

    @cached_property
    def utterances(self) -> list[list[bytes]]:
        return sentences_of(self._text.terms)

    def places(self, summary: Passage) -> Places:
        if summary.normalized not in self._known:
            self._known[summary.normalized] = self._find(summary)
        return self._known[summary.normalized]

    def _find(self, summary: Passage) -> Places:
        """From left to right, the longest run at each term, as in Grusky et al.'s fragments."""
        terms, utterances = summary.terms, self.utterances
        starts: dict[tuple[bytes, bytes], list[tuple[int, int]]] = {p: [] for p in pairwise(terms)}
        for index, utterance in enumerate(utterances):
            for place, pair in enumerate(pairwise(utterance)):
                if pair in starts:
                    starts[pair].append((index, place))
        taken: defaultdict[int, set[int]] = defaultdict(set)
        at = 0
        while at < len(terms) - 1:
            runs = []
            for index, place in starts[terms[at], terms[at + 1]]:
                size = _common(terms, at, utterances[index], place)
                if (is_whole := size == len(utterances[index])) or size >= _SHORTEST_RUN:
                    runs.append((-size, not is_whole, index not in taken, index, place))
            if runs:
                less, _, _, index, place = min(runs)
                taken[index].update(range(place, place - less))
            at += -less if runs else 1
        for sentence in summary.sentences():  # One term is a copy only as a whole sentence.
            if len(sentence) == 1 and sentence in utterances:
                taken[utterances.index(sentence)].add(0)
        return {
            index: places
            for index, places in sorted(taken.items())
            if len(places) >= min(_ENOUGH, len(utterances[index]) / 3)
        }


def _common(ours: Sequence[bytes], at: int, theirs: Sequence[bytes], place: int) -> int:
    size, most = 0, min(len(ours) - at, len(theirs) - place)
    while size < most and ours[at + size] == theirs[place + size]:
        size += 1
    return size
