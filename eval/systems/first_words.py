"""The Lead of papers: the document's start, cut where a budget of words, bytes or tokens ends."""

import time
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field

from packsum.eval.systems import About, Output, System
from packsum.pipeline.goal import Goal
from packsum.pipeline.lengths import length_of, unmet_requirement
from packsum.text.separators import without_separators
from packsum.text.tokenized import Passage, TokenizedDocument


@dataclass(frozen=True)
class FirstWords(System):
    is_local: bool = field(default=True, kw_only=True)

    @property
    def about(self) -> About:
        return About(self.role, cuts=True)

    def __call__(self, text: TokenizedDocument, goal: Goal) -> Output:
        if unmet_requirement(goal.budget, text):
            return Output([()])
        knapsack, start = goal.knapsack(text), time.perf_counter()
        whole, cut = set(knapsack.required), None
        room = knapsack.capacity - knapsack.length(knapsack.required)
        for j, length in enumerate(knapsack.lengths):
            if length and j not in whole:
                if length > room:
                    cut = j
                    break
                whole.add(j)
                room -= length
        output = Output([tuple(sorted(whole))])
        if cut is not None:
            before = text.document.sentences(sorted(j for j in whole if j < cut))
            after = text.document.sentences(sorted(j for j in whole if j > cut))
            bare = without_separators(text.document.utterances[cut].text).strip()
            piece = _piece(bare, before, after, room, text, goal)
            if text.tokenizer.count_words(piece):
                sentences = (*before, piece, *after)
                passage = Passage(text.stem(text.tokenizer.normalize(sentences)))
                output = Output([], text=sentences, passage=passage, is_copied=True)
        return output._replace(seconds=time.perf_counter() - start)


def _piece(
    bare: str, before: list[str], after: list[str], room: int, text: TokenizedDocument, goal: Goal
) -> str:
    """The longest start that fits. Under a budget of bytes it may end within a word."""
    budget, document, count_words = goal.budget, text.document, text.tokenizer.count_words
    if budget.unit != "t":
        return _start(bare, room, lambda s: length_of(budget, document, [s], [count_words(s)]))

    # Tokens need not add up, so the whole text is counted. Part of a word may have more than all.
    def length(words: int) -> int:
        return length_of(budget, document, [*before, _start(bare, words, count_words), *after], ())

    capacity = goal.knapsack(text).capacity
    words = bisect_right(range(1, count_words(bare) + 1), capacity, key=length)
    return _start(bare, words, count_words)


def _start(bare: str, most: int, length: Callable[[str], int]) -> str:
    ends = range(1, len(bare) + 1)
    return bare[: bisect_right(ends, most, key=lambda end: length(bare[:end]))].rstrip()
