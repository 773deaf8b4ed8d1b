"""A sum of metrics, each with a weight above 0, such as `0.5*rouge-1:f+rouge-2:f`."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, reduce
from operator import add
from typing import TYPE_CHECKING, NamedTuple

from packsum.budget import Fill
from packsum.document import Document, Selection
from packsum.lazy import OnFirstUse
from packsum.metrics.metric import Metric, Scorer
from packsum.metrics.scoring import Scoring
from packsum.oracle.objectives.capabilities import Scaled
from packsum.problem import Value
from packsum.text.tokenized import Passage, TokenizedDocument

if TYPE_CHECKING:
    from packsum.oracle.objectives import merging
else:  # It loads numba, which scoring alone does not need.
    merging = OnFirstUse("packsum.oracle.objectives.merging")


def _total(scores: Sequence[Fraction], weights: Sequence[Value]) -> Fraction:
    pairs = zip(scores, weights, strict=True)
    return reduce(add, [score if weight == 1 else score * weight for score, weight in pairs])


class _Scorer(NamedTuple):
    parts: list[Scorer]
    weights: list[Value]

    def score(self, selection: Selection) -> Fraction:
        return _total([part.score(selection) for part in self.parts], self.weights)

    def score_text(self, summary: Passage) -> Fraction:
        return _total([part.score_text(summary) for part in self.parts], self.weights)

    def objective(self) -> Scaled:
        scaled = zip([part.objective() for part in self.parts], self.weights, strict=True)
        return merging.sum_of([Scaled(each, factor * weight) for (each, factor), weight in scaled])


@dataclass(frozen=True)
class Summed:
    parts: tuple[Metric, ...]
    weights: tuple[Decimal, ...]

    @property
    def name(self) -> str:
        return "+".join(self._weighted([part.name for part in self.parts], "*"))

    @property
    def scoring(self) -> Scoring:
        return self.parts[0].scoring

    @property
    def heading(self) -> str:
        """The parts' names, and then once the settings that follow the name of each ROUGE."""
        names, _, settings = zip(*(p.heading.partition(", ") for p in self.parts), strict=True)
        return ", ".join([" + ".join(self._weighted(names, " ")), *filter(None, [max(settings)])])

    @property
    def is_recall(self) -> bool:
        return all(part.is_recall for part in self.parts)

    @property
    def fill(self) -> Fill:
        return Fill(full=any(part.fill.full for part in self.parts))

    @property
    def counts_links(self) -> bool:
        return any(part.counts_links for part in self.parts)

    @property
    def scores_text(self) -> bool:
        return all(part.scores_text for part in self.parts)

    def content(self, text: TokenizedDocument) -> list[str]:
        return list(dict.fromkeys(each for part in self.parts for each in part.content(text)))

    def settings(self, document: Document) -> dict[str, object]:
        return {key: value for part in self.parts for key, value in part.settings(document).items()}

    def scorer(self, text: TokenizedDocument) -> _Scorer:
        return _Scorer([part.scorer(text) for part in self.parts], self._factors)

    @cached_property
    def _factors(self) -> list[Value]:
        return [int(each) if each % 1 == 0 else Fraction(each) for each in self.weights]

    def _weighted(self, names: Sequence[str], times: str) -> list[str]:
        pairs = zip(names, self.weights, strict=True)
        return [name if w == 1 else f"{w.normalize():f}{times}{name}" for name, w in pairs]


def parts_of(metric: Metric) -> Sequence[Metric]:
    return metric.parts if isinstance(metric, Summed) else [metric]


def weighted_parts(metric: Metric) -> list[tuple[Decimal, Metric]]:
    weights = metric.weights if isinstance(metric, Summed) else [Decimal(1)]
    return list(zip(weights, parts_of(metric), strict=True))
