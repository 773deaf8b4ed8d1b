"""A user's solver is not taken at its word: a bound counts as far as packsum can prove it too."""

import reprlib
from dataclasses import dataclass

from packsum.errors import SolverError
from packsum.oracle.optimize import optimize
from packsum.oracle.own.answers import Attempt
from packsum.oracle.params import Settings
from packsum.oracle.solvers import SOLVERS, Solver
from packsum.problem import Problem, Reason, Solution
from packsum.runtime.deadline import Deadline


@dataclass(frozen=True)
class _Finished(Solver):
    """Hands `optimize` an answer, to be trimmed and checked as any other."""

    name: str
    found: Solution
    exact: bool = True

    def solve(self, problem: Problem, deadline: Deadline, settings: Settings) -> Solution:
        return self.found


def confirmed(
    name: str, attempt: Attempt, problem: Problem, seconds: float, settings: Settings
) -> Solution:
    """The attempt's extract, with the higher of its bound and the one that `auto` proves.

    `auto` gets `seconds` of its own, and runs only if a bound is claimed. Raises `SolverError` if
    it finds an extract that passes that bound.
    """
    deadline, claim = Deadline(seconds), attempt.claimed_bound
    is_late = attempt.seconds >= seconds
    found = Solution(attempt.selection, reason=Reason.TIME_LIMIT if is_late else None)
    if claim is not None:
        known = attempt.selection, settings.start or attempt.selection
        start = max(known, key=problem.objective.value)
        own = optimize(problem, SOLVERS["auto"], deadline, Settings(start=start))
        if own.value is not None and own.value > claim:
            raise SolverError(
                f"the solver {name} gave a false bound: {float(claim):.10g} is below the value "
                f"{float(own.value):.10g} of the extract {reprlib.repr(list(own.selection))}"
            )
        if own.bound is None or own.bound > claim:
            found = found._replace(bound=own.bound, reason=own.reason)
        else:
            found = found._replace(bound=claim, reason=found.reason or Reason.NO_PROOF)
    checked = optimize(problem, _Finished(name, found), Deadline(seconds), settings)
    return checked._replace(bound=None, reason=found.reason) if claim is None else checked
