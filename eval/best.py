"""From a document's text to its best extract, and back to the text for a check."""

import logging
from dataclasses import dataclass

from packsum import defaults
from packsum.budget import Budget
from packsum.document import Document
from packsum.errors import InputError, SolverError
from packsum.eval.metrics.metric import Metric
from packsum.eval.signature import signature
from packsum.eval.transcripts import require_words, transcript_of
from packsum.extract import OracleExtract
from packsum.oracle.deadline import Deadline
from packsum.oracle.optimize import optimize
from packsum.oracle.solvers import load_solver
from packsum.problem import Problem, Status

_log = logging.getLogger(__name__)

_LONGEST_LIMIT = 10.0**6  # Stands in for longer ones, which timers and solvers do not take.


def check(document: Document, metric: Metric, budget: Budget) -> None:
    """Refuse what cannot be solved. It is quick, so a run can check all its input first."""
    require_words(document)
    metric.check(document, budget)


@dataclass(frozen=True)
class Oracle:
    solver: str = defaults.SOLVER
    time_limit: float = defaults.TIME_LIMIT

    def __post_init__(self) -> None:
        if not isinstance(self.time_limit, int | float) or not self.time_limit > 0:
            raise InputError(f"the time limit must be seconds above zero, not {self.time_limit!r}")
        load_solver(self.solver)

    def solve(self, document: Document, metric: Metric, budget: Budget) -> OracleExtract:
        check(document, metric, budget)
        deadline = Deadline(min(self.time_limit, _LONGEST_LIMIT))
        knapsack, judge = transcript_of(document, budget).knapsack, metric.judge(document)
        problem = Problem(knapsack, judge.objective())
        try:
            solution = optimize(problem, load_solver(self.solver), deadline)
        except InputError as refusal:
            raise document.error(str(refusal)) from None

        score, bound = judge.score(solution.selection), judge.score_of(solution.bound)
        if score != judge.score_of(solution.value):
            raise SolverError(f"document {document.id!r}: the model and the text disagree")
        if solution.status is not Status.OPTIMAL:
            _log.warning(
                "%s: not proven within the time limit of %g s; the optimum of %s at %s is "
                "between %.5f and %.5f",
                *(document.id, self.time_limit, metric.heading, budget, score, bound),
            )
        return OracleExtract(
            document,
            solution.selection,
            knapsack.length(solution.selection),
            knapsack.capacity,
            signature(metric.signature(document), document, budget),
            float(score),
            float(bound),
            solution.status,
            deadline.elapsed(),
        )
