"""What is to be maximized: a metric, under a budget and its fill rule."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple, Self

from packsum.budget import Budget, Fill
from packsum.document import Document
from packsum.errors import InputError
from packsum.eval.metrics import parse_metric
from packsum.eval.metrics.metric import Judge, Metric
from packsum.eval.scoring import Scoring
from packsum.eval.signature import signature
from packsum.eval.transcripts import require_words, transcript_of
from packsum.problem import Problem
from packsum.summarizer import Transcript


class Posed(NamedTuple):
    problem: Problem
    factor: Fraction
    """Turns a value of the problem into a score."""
    judge: Judge


@dataclass(frozen=True)
class Goal:
    metric: Metric
    budget: Budget

    def __post_init__(self) -> None:
        if self.metric.is_recall and self.budget.amount is None:
            raise InputError("recall needs a budget: with none, nothing is gained by being brief")

    @classmethod
    def parse(
        cls, metric: str, budget: str | Budget, *, fill: str | None = None, **scoring: str | None
    ) -> Self:
        """From the words of the command line. The fill rule is the metric's own unless given."""
        measure = parse_metric(metric, Scoring.parse(**scoring))
        rule = measure.fill if fill is None else Fill.parse(fill)
        return cls(measure, replace(Budget.parse(budget), fill=rule))

    def check(self, document: Document) -> None:
        """Refuse what cannot be solved. It is quick, so a run can check all its input first."""
        require_words(document, self.metric.scoring.tokenizer)
        self.metric.check(document)

    def transcript(self, document: Document) -> Transcript:
        return transcript_of(document, self.budget, self.metric.scoring.tokenizer)

    def pose(self, document: Document) -> Posed:
        self.check(document)
        judge = self.metric.judge(document)
        scaled = judge.objective()
        return Posed(
            Problem(self.transcript(document).knapsack, scaled.objective), scaled.factor, judge
        )

    def signature(self, document: Document) -> str:
        metric = self.metric
        return signature(
            metric.signature(document), document, self.budget, metric.scoring.tokenizer
        )
