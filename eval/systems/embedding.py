"""The best extract under `embedding`, against the query or the document, as a summarizer."""

import logging
from dataclasses import dataclass, replace

from packsum import defaults
from packsum.budget import Budget
from packsum.document import Document
from packsum.errors import InputError
from packsum.eval.systems import Output, System
from packsum.extract import Extract
from packsum.knapsack import Knapsack
from packsum.metrics.embedding import Embedding
from packsum.metrics.scoring import Scoring
from packsum.oracle.solvers import SOLVERS
from packsum.pipeline.goal import Goal
from packsum.pipeline.lengths import knapsack_of
from packsum.problem import Problem, Status
from packsum.runtime import interrupts
from packsum.runtime.deadline import Deadline
from packsum.signature import Signature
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
        return self._select(text, goal.knapsack(text))

    def extract(self, text: TokenizedDocument, budget: Budget) -> Extract:
        document, knapsack = text.document, knapsack_of(budget, text)
        output, metric = self._select(text, knapsack), self._metric(document)
        if output.cut_short:
            logging.getLogger(__name__).warning(
                "%s: embedding stopped before it had proven its extract", document.id
            )
        selection, name = output.trials[0], f"embedding-{metric.against}"
        signature = str(Signature.of(name, metric.settings(document), document, budget))
        return Extract(
            document, selection, knapsack.length(selection), knapsack.capacity, signature
        )

    def _metric(self, document: Document) -> Embedding:
        """Neither of these reads a reference."""
        against = self.scoring.against or ("query" if document.query else "document")
        return Embedding(replace(self.scoring, against=against))

    def _select(self, text: TokenizedDocument, knapsack: Knapsack) -> Output:
        from packsum.oracle.optimize import optimize  # It loads numba.

        scorer, solver = self._metric(text.document).scorer(text), SOLVERS["auto"]
        solver.load()
        with interrupts.held_back():
            deadline = Deadline(self.time_limit)
            # One output serves every metric of a report, so no metric's fill rule applies.
            problem = Problem(replace(knapsack, least=0, full=False), scorer.objective().objective)
            best = optimize(problem, solver, deadline)
        return Output([best.selection], deadline.elapsed(), best.status is Status.FEASIBLE)
