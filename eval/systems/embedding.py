"""The best extract under `embedding`, against the query or the document, as a summarizer."""

from dataclasses import dataclass, replace
from functools import partial
from random import Random

from packsum import defaults
from packsum.budget import Budget
from packsum.document import Document, Selection
from packsum.errors import InputError
from packsum.eval.systems import Output, System
from packsum.eval.systems.summarizing import Summarizing
from packsum.extract import Extract
from packsum.metrics.embedding import Embedding
from packsum.metrics.metric import Scorer
from packsum.metrics.scoring import Scoring
from packsum.oracle.solvers import SOLVERS
from packsum.pipeline.goal import Goal
from packsum.problem import Problem, Status
from packsum.runtime import interrupts
from packsum.runtime.deadline import Deadline
from packsum.summarizer import CutShort, Transcript
from packsum.text.tokenized import TokenizedDocument

EMBEDDING_SYSTEMS = {
    "embedding": None,
    "embedding-query": "query",
    "embedding-document": "document",
}
"""What each is against. The first follows the option `against`, or else the document."""


@dataclass(frozen=True)
class EmbeddingSystem(System):
    scoring: Scoring
    time_limit: float = defaults.TIME_LIMIT

    @classmethod
    def named(
        cls, name: str, scoring: Scoring, time_limit: float = defaults.TIME_LIMIT
    ) -> "EmbeddingSystem":
        """In a report, `against` may be the reference for the sake of its metric."""
        against = EMBEDDING_SYSTEMS[name] or scoring.against
        return cls(
            replace(scoring, against=None if against == "reference" else against), time_limit
        )

    @classmethod
    def alone(cls, name: str, scoring: Scoring) -> "EmbeddingSystem":
        """With no metric beside it, `against` can only be meant for it."""
        system = cls.named(name, scoring)
        if scoring.against not in (None, system.scoring.against):
            why = "; a summarizer sees no reference" * (scoring.against == "reference")
            raise InputError(f"the system {name} cannot be against the {scoring.against}{why}")
        return system

    def check(self, text: TokenizedDocument) -> None:
        self._metric(text.document).scorer(text)

    def __call__(self, text: TokenizedDocument, goal: Goal) -> Output:
        return self._summarizing(text)(text, goal)

    def extract(self, text: TokenizedDocument, budget: Budget) -> Extract:
        return self._summarizing(text).extract(text, budget)

    def _metric(self, document: Document) -> Embedding:
        """Neither of these reads a reference."""
        against = self.scoring.against or ("query" if document.query else "document")
        return Embedding(replace(self.scoring, against=against))

    def _summarizing(self, text: TokenizedDocument) -> Summarizing:
        metric = self._metric(text.document)
        return Summarizing(
            f"embedding-{metric.against}",
            partial(_best_extract, metric.scorer(text)),
            settings=metric.settings(text.document),
            time_limit=self.time_limit,
        )


def _best_extract(scorer: Scorer, transcript: Transcript, rng: Random) -> Selection:
    from packsum.oracle.optimize import optimize  # It loads numba.

    # One output serves every metric of a report, so no metric's fill rule applies.
    knapsack, solver = transcript.knapsack.without_fill_rule(), SOLVERS["auto"]
    solver.load()
    with interrupts.held_back():
        problem = Problem(knapsack, scorer.objective().objective)
        best = optimize(problem, solver, Deadline(transcript.time_limit))
    return best.selection if best.status is Status.OPTIMAL else CutShort(best.selection)
