"""Weighted precision and recall: an extract is worth the links from abstracts to its utterances."""

from dataclasses import dataclass
from fractions import Fraction

from packsum.budget import Fill
from packsum.document import Document, Selection
from packsum.errors import InputError
from packsum.metrics.scoring import Scoring
from packsum.oracle.objectives.capabilities import Scaled
from packsum.text.tokenized import Passage, TokenizedDocument

_MOST_LINKS = 10**4


@dataclass(frozen=True)
class _Scorer:
    """Links of the selected: over all links, or over annotators times utterances (Eq. 5)."""

    links: list[int]
    annotators: int
    is_recall: bool

    def score(self, selection: Selection) -> Fraction:
        whole = sum(self.links) if self.is_recall else self.annotators * len(selection)
        return Fraction(sum(self.links[j] for j in selection), whole or 1)

    def score_text(self, summary: Passage) -> Fraction:
        raise InputError("links cannot score text that is not an extract")

    def objective(self) -> Scaled:
        import numpy as np

        from packsum.oracle.objectives.coverage import Coverage  # These load numba.
        from packsum.oracle.objectives.ratio import Ratio

        links = Coverage.of_gains(np.array(self.links, np.int64))
        if self.is_recall:
            return Scaled(links, Fraction(1, sum(self.links)))
        precision = Ratio(links, np.ones_like(links.gain), 0, max(self.links))
        return Scaled(precision, Fraction(1, self.annotators))


@dataclass(frozen=True)
class Weighted:
    is_recall: bool
    scoring: Scoring
    counts_links, scores_text = True, False

    @property
    def name(self) -> str:
        return "wr" if self.is_recall else "wp"

    @property
    def heading(self) -> str:
        return "Weighted recall" if self.is_recall else "Weighted precision"

    @property
    def fill(self) -> Fill:
        # With no fill rule, one best-linked utterance has the best precision at any budget.
        return Fill(full=not self.is_recall)

    def settings(self, document: Document) -> dict[str, object]:
        return {}

    def content(self, text: TokenizedDocument) -> list[str]:
        document = text.document
        return [repr([document.annotators, *(each.links for each in document.utterances)])]

    def scorer(self, text: TokenizedDocument) -> _Scorer:
        document = text.document
        for index, utterance in enumerate(document.utterances):
            count = utterance.links or 0
            if not 0 <= count <= _MOST_LINKS or count != int(count):
                raise document.error(
                    f"utterance {index} has {count:g} links; "
                    f"it must be a whole number from 0 to {_MOST_LINKS:,}"
                )
        if not any(utterance.links for utterance in document.utterances):
            raise document.error(f'it has no links, and {self.heading.lower()} needs "links"')
        links = [int(utterance.links or 0) for utterance in document.utterances]
        return _Scorer(links, document.annotators or 1, self.is_recall)
