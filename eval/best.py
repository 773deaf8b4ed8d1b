"""From a document's text to its best extract, and back to the text for a check."""

import logging
from dataclasses import dataclass

from packsum import defaults
from packsum.document import Document
from packsum.errors import InputError, SolverError
from packsum.eval.goal import Goal
from packsum.extract import OracleExtract
from packsum.oracle import interrupts
from packsum.oracle.composites import Bounded, Maximum
from packsum.oracle.deadline import Deadline
from packsum.oracle.optimize import optimize
from packsum.oracle.solvers import HEURISTICS, RATIO_METHODS, SOLVERS, Settings, load_solver
from packsum.problem import Status, Value
from packsum.registry import name_in

_log = logging.getLogger(__name__)

_LONGEST_LIMIT = 10.0**6  # Stands in for longer ones, which timers and solvers do not take.


@dataclass
class Oracle:
    solver: str = defaults.SOLVER
    time_limit: float = defaults.TIME_LIMIT
    method: str | None = None
    seed: int = defaults.SEED

    def __post_init__(self) -> None:
        if not isinstance(self.time_limit, int | float) or not self.time_limit > 0:
            raise InputError(f"the time limit must be seconds above zero, not {self.time_limit!r}")
        self.solver = name_in(SOLVERS, self.solver, "solver")
        methods = load_solver(self.solver).METHODS
        if self.method is not None:
            self.method = name_in(RATIO_METHODS, self.method, "method")
            if self.method not in methods:
                raise InputError(f"the solver {self.solver} does not have the method {self.method}")

    def check(self, goal: Goal) -> None:
        if self.solver == "genetic" and goal.budget.amount is None:
            raise InputError("genetic needs a budget: it adds utterances until none fits")

    @interrupts.held_back()
    def solve(self, document: Document, goal: Goal) -> OracleExtract:
        self.check(goal)
        deadline = Deadline(min(self.time_limit, _LONGEST_LIMIT))
        problem, factor, judge = goal.pose(document)
        try:
            solution = optimize(problem, self.solver, deadline, Settings(self.method, self.seed))
        except InputError as refusal:
            raise document.error(str(refusal)) from None
        value = solution.value
        if value is not None and judge.score(solution.selection) != factor * value:
            raise SolverError(f"document {document.id!r}: the model and the text disagree")

        def scored(value: Value | None) -> float | None:
            return None if value is None else float(factor * value)

        heuristic = self.solver in HEURISTICS
        cut_short = deadline.passed() if heuristic else solution.status is Status.FEASIBLE
        best = OracleExtract(
            document,
            solution.selection,
            problem.knapsack.length(solution.selection),
            problem.knapsack.capacity,
            goal.signature(document),
            scored(solution.value),
            scored(solution.bound),
            solution.status,
            deadline.elapsed(),
            cut_short,
            solution.model,
            tuple((done, float(factor * value)) for done, value in solution.trace),
        )
        # Only these give up with time to spare. A library may stop a moment before its limit.
        gave_up = isinstance(problem.objective, Bounded | Maximum) and not deadline.passed()
        if shortfall := self._shortfall(best, goal, gave_up=gave_up):
            _log.warning(
                "%s: %s (%s at %s)", document.id, shortfall, goal.metric.heading, goal.budget
            )
        return best

    def _shortfall(self, best: OracleExtract, goal: Goal, *, gave_up: bool) -> str | None:
        if best.status is Status.INFEASIBLE:
            return f"no extract meets the fill rule {goal.budget.fill}"
        if not best.cut_short:
            return None
        limit = f"the time limit of {self.time_limit:g} s"
        if best.bound is None:
            return f"{self.solver} was stopped at {limit}"
        between = f"the optimum is between {best.score:.5f} and {best.bound:.5f}"
        if gave_up:
            return f"not proven by {self.solver}, as there are too many extracts to try; {between}"
        return f"not proven within {limit} by {self.solver}; {between}"
