"""What is to be maximized: a metric, under a budget and its fill rule."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from packsum.budget import Budget, Fill
from packsum.document import Document
from packsum.errors import InputError
from packsum.knapsack import Knapsack
from packsum.metrics import GivenMetric, parse_metric
from packsum.metrics.metric import Metric, Scorer
from packsum.metrics.rouge import Rouge
from packsum.metrics.scoring import Scoring
from packsum.metrics.sums import parts_of
from packsum.pipeline.lengths import knapsack_of, limits_content, parse_budget, unmet_requirement
from packsum.problem import Problem, Value
from packsum.signature import Signature
from packsum.text.tokenized import TokenizedDocument

STANDARD = ("rouge-1:f", "rouge-2:f", "rouge-lsum:f")


def is_standard(metric: GivenMetric) -> bool:
    return str(metric).strip().casefold() == "standard"


class Task(NamedTuple):
    """A goal on one document: the solvers' problem, and the way back from it to the text."""

    problem: Problem
    factor: Value
    """Turns a value of the problem into a score."""
    scorer: Scorer
    document: Document

    def score_of(self, value: Value) -> float:
        factor = self.factor  # Fractions would reduce the product first, which is slow.
        return factor.numerator * value.numerator / (factor.denominator * value.denominator)


@dataclass(frozen=True)
class Goal:
    metric: Metric
    budget: Budget
    _signatures: dict[object, Signature] = field(default_factory=dict, init=False, compare=False)

    def __post_init__(self) -> None:
        if self.metric.is_recall and self.budget.amount is None:
            raise InputError("recall needs a budget: with none, nothing is gained by being brief")

    @classmethod
    def parse(
        cls,
        metric: GivenMetric,
        budget: str | Budget,
        *,
        fill: str | None = None,
        within: str | Budget | None = None,
        length_tokenizer: object = None,
        **scoring: Any,
    ) -> Self:
        """From the words of the command line. The fill rule is the metric's own unless given."""
        if is_standard(metric):
            one = "name one of them, or a sum such as rouge-1:f+rouge-2:f"
            raise InputError(f"standard is three metrics, and one extract is chosen for one; {one}")
        measure = parse_metric(metric, Scoring.parse(**scoring))
        limit = parse_budget(budget, within, length_tokenizer)
        rule = (limit.fill or measure.fill) if fill is None else Fill.parse(fill)
        return cls(measure, replace(limit, fill=rule))

    def tokenize(self, document: Document) -> TokenizedDocument:
        """The result serves every goal with this tokenizer and stemmer."""
        scoring = self.metric.scoring
        return TokenizedDocument(document, scoring.tokenizer, scoring.stemmer)

    def check(self, text: TokenizedDocument) -> None:
        """Raises `InputError` for what cannot be solved. It is quick, so runs ask it first."""
        text.require_words()
        for part in parts_of(self.metric):
            if isinstance(part, Rouge):  # Its scorer takes ten times as long to make.
                part.check(text.references, text.document.error)
            else:
                part.scorer(text)
        if "r" in (units := self.budget.units) or "t" in units:  # References or lengths may lack.
            self.knapsack(text)

    def scorer(self, text: TokenizedDocument) -> Scorer:
        """It makes the same `check`."""
        self.check(text)
        return self.metric.scorer(text)

    def knapsack(self, text: TokenizedDocument) -> Knapsack:
        return knapsack_of(self.budget, text)

    def why_infeasible(self, document: Document) -> str:
        """For a document that has no extract."""
        unmet = unmet_requirement(self.budget, self.tokenize(document))
        return unmet or f"no extract meets the fill rule {self.budget.fill}"

    def state(self, text: TokenizedDocument) -> Task:
        """The problem, in integers."""
        scorer, (_, words) = self.scorer(text), text.numbered
        objective, factor = scorer.objective()
        knapsack = knapsack_of(self.budget, text, words)
        return Task(Problem(knapsack, objective), factor, scorer, text.document)

    def signature(self, document: Document) -> Signature:
        if (traits := document.traits) not in self._signatures:
            metric, tokenizer = self.metric, self.metric.scoring.tokenizer.name
            self._signatures[traits] = Signature.of(
                metric.name, metric.settings(document), document, self.budget, tokenizer
            )
        return self._signatures[traits]

    def content(self, text: TokenizedDocument) -> list[str]:
        """All of a document that its optimum depends on, for `digest`."""
        document = text.document
        parts = document.texts
        for reference in document.references:
            parts += ["\1", *reference]
        if text.tokenizer.function:  # It may have changed under the same name.
            parts.append(repr([text.terms, *(each.normalized for each in text.references)]))
        return parts + self.metric.content(text) + limits_content(self.budget, text)


def digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()
