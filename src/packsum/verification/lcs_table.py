"""ROUGE-L by the textbook table, for documents whose program is too much for a general solver.

With the threshold p / q, a cell has the most that q * hits - p * size can be for the utterances so
far, an exact length, and a start of the reference. It is in integers, and leaves nothing out.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

import numpy as np
from rapidfuzz.distance import LCSseq

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.metrics.metric import Metric
from packsum.metrics.rouge import Rouge
from packsum.runtime.deadline import Deadline
from packsum.runtime.kernel import Ints
from packsum.text.tokenized import TokenizedDocument

_MOST_CELLS = 2**25
_LARGEST_DENOMINATOR = 2**34  # Times the tokens of any document, it stays far from `_NEVER`.
_NEVER = -(2**62)


@dataclass(frozen=True)
class LcsTable:
    knapsack: Knapsack
    utterances: Sequence[list[bytes]]
    references: Sequence[list[bytes]]
    """The best of them counts."""
    is_recall: bool
    lengths: Sequence[int]
    """All 0 if length does not matter."""

    @classmethod
    def of(cls, metric: Metric, text: TokenizedDocument, knapsack: Knapsack) -> Self | None:
        """None for other metrics, for pooled references, under `full`, and if it is too large."""
        if not (isinstance(metric, Rouge) and metric.kind == "L") or knapsack.full:
            return None
        references, lengths = [each.terms for each in text.references], knapsack.lengths
        if len(references) > 1 and metric.scoring.multi_ref == "pooled":
            return None
        utterances = [text.extract((j,)).terms for j in range(len(lengths))]
        if knapsack.capacity >= sum(lengths) and not knapsack.least:
            lengths = (0,) * len(lengths)
        rows = 1 + min(knapsack.capacity, sum(lengths))
        if len(lengths) * rows * max(map(len, references)) > _MOST_CELLS:
            return None
        return cls(knapsack, utterances, references, metric.is_recall, lengths)

    def above(self, threshold: Fraction, deadline: Deadline) -> Iterator[Selection]:
        """For each reference, an extract that passes `threshold` if one does.

        A threshold with a large denominator is rounded down. May raise `OutOfTime`.
        """
        q = min(threshold.denominator, _LARGEST_DENOMINATOR)
        p = math.floor(min(threshold, Fraction(1)) * q)
        gain, cost = (q, 0) if self.is_recall else (2 * q, p)
        for reference in self.references:
            tables = self._fill(reference, gain, cost, deadline)
            last = tables[-1][self.knapsack.least :, -1]
            if last.max() > p * len(reference):
                used = self.knapsack.least + int(last.argmax())
                yield self._trace(reference, gain, tables, used)

    def _fill(self, reference: list[bytes], gain: int, cost: int, deadline: Deadline) -> list[Ints]:
        """The table before each candidate, and after the last."""
        rows = 1 + min(self.knapsack.capacity, sum(self.lengths))
        tables = [np.full((rows, len(reference) + 1), _NEVER)]
        tables[0][0] = 0
        places: dict[bytes, list[int]] = {}
        for place, token in enumerate(reference):
            places.setdefault(token, []).append(place)
        for j in self.knapsack.candidates():
            deadline.check()
            length, before = self.lengths[j], tables[-1]
            taken = before[: rows - length] - cost * len(self.utterances[j])
            for matches in filter(None, map(places.get, self.utterances[j])):
                ends = np.array(matches) + 1
                taken[:, ends] = np.maximum(taken[:, ends], taken[:, ends - 1] + gain)
                np.maximum.accumulate(taken, axis=1, out=taken)
            after = np.full_like(before, _NEVER) if j in self.knapsack.required else before.copy()
            np.maximum(after[length:], taken, out=after[length:])
            tables.append(after)
        return tables

    def _trace(self, reference: list[bytes], gain: int, tables: list[Ints], used: int) -> Selection:
        selection, end = [], len(reference)
        for at, j in reversed(list(enumerate(self.knapsack.candidates()))):
            before, value, tokens = tables[at], tables[at + 1][used, end], self.utterances[j]
            if j in self.knapsack.required or before[used, end] != value:
                selection.append(j)
                used -= self.lengths[j]
                hits = [LCSseq.similarity(tokens, reference[start:end]) for start in range(end + 1)]
                end = int((before[used, : end + 1] + gain * np.array(hits)).argmax())
        return tuple(reversed(selection))
