"""Weighted precision and recall: an extract is worth the links from abstracts to its utterances."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from packsum.budget import Fill
from packsum.document import Document, Selection
from packsum.oracle.coverage import Coverage
from packsum.oracle.ratio import Ratio
from packsum.problem import Objective, Value

_MOST_LINKS = 10**4


@dataclass(frozen=True)
class _Precision:
    """Links of the selected, over annotators times utterances selected (Riedhammer's Eq. 5)."""

    links: list[int]
    annotators: int

    def score(self, selection: Selection) -> Fraction:
        return Fraction(
            sum(self.links[j] for j in selection), self.annotators * len(selection) or 1
        )

    def objective(self) -> Objective:
        links = np.array(self.links, np.int64)
        return Ratio(Coverage.of_gains(links), np.ones_like(links), 0, max(self.links))

    def score_of(self, value: Value) -> Fraction:
        return Fraction(value, self.annotators)


@dataclass(frozen=True)
class _Recall:
    """Links of the selected, over all links."""

    links: list[int]

    def score(self, selection: Selection) -> Fraction:
        return self.score_of(sum(self.links[j] for j in selection))

    def objective(self) -> Objective:
        return Coverage.of_gains(np.array(self.links, np.int64))

    def score_of(self, value: Value) -> Fraction:
        return Fraction(value, sum(self.links))


@dataclass(frozen=True)
class Weighted:
    is_recall: bool

    @property
    def heading(self) -> str:
        return "Weighted recall" if self.is_recall else "Weighted precision"

    @property
    def fill(self) -> Fill:
        # With no fill rule, one best-linked utterance has the best precision at any budget.
        return Fill(full=not self.is_recall)

    def ground_truth(self, document: Document) -> str:
        return "links"

    def signature(self, document: Document) -> str:
        return "wr" if self.is_recall else "wp"

    def check(self, document: Document) -> None:
        for index, utterance in enumerate(document.utterances):
            links = utterance.links or 0
            if not 0 <= links <= _MOST_LINKS or links != int(links):
                raise document.error(
                    f"utterance {index} has {links:g} links; "
                    f"it must be a whole number from 0 to {_MOST_LINKS:,}"
                )
        if not any(utterance.links for utterance in document.utterances):
            raise document.error(f'it has no links, and {self.heading.lower()} needs "links"')

    def judge(self, document: Document) -> _Precision | _Recall:
        links = [int(utterance.links or 0) for utterance in document.utterances]
        return _Recall(links) if self.is_recall else _Precision(links, document.annotators or 1)
