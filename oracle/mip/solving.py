"""From a problem to its whole programs, on any back end."""

from fractions import Fraction
from functools import partial

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.oracle.mip.assignment import add_assignment, solve_assignment
from packsum.oracle.mip.charnes_cooper import add_linearized, charnes_cooper
from packsum.oracle.mip.dinkelbach import dinkelbach, subproblem
from packsum.oracle.mip.model import add_problem
from packsum.oracle.mip.program import Backend, Program, run_program
from packsum.oracle.mip.ratio_sums import maximize_sum
from packsum.oracle.objectives.capabilities import (
    HasCoverage,
    HasFacility,
    HasSummands,
    is_stated,
    offers,
)
from packsum.oracle.objectives.coverage import Coverage
from packsum.oracle.objectives.terms import ratio_of
from packsum.oracle.params import CHARNES_COOPER, Params, Settings
from packsum.problem import Problem, Solution, Value
from packsum.runtime.deadline import Deadline


def solve_on(
    backend: Backend, problem: Problem, deadline: Deadline, settings: Settings, params: Params
) -> Solution:
    """What `backend` makes of `problem`, with no reduction. It `has_program`, or sums ratios."""
    run = partial(run_program, backend=backend, deadline=deadline, params=params)

    def solve(knapsack: Knapsack, coverage: Coverage, _: Selection = ()) -> Solution:
        return run(partial(add_problem, knapsack=knapsack, coverage=coverage))

    knapsack, objective = problem
    if offers(objective, HasCoverage):
        return solve(knapsack, objective.as_coverage())
    if offers(objective, HasFacility):
        start = settings.start or problem.start()
        return solve_assignment(knapsack, objective.as_facility(), start, run)
    if not is_stated(objective) and offers(objective, HasSummands):
        return maximize_sum(problem, objective.summands(), run)
    if settings.method == CHARNES_COOPER:
        return charnes_cooper(knapsack, ratio_of(objective), run)
    return dinkelbach(knapsack, ratio_of(objective), solve, deadline)


def program_to_check(
    problem: Problem, best: Selection, method: str | None
) -> tuple[Program, Value]:
    """The whole program of `problem`, and an optimum which proves that no extract beats `best`.

    For a facility location, and for a ratio by Dinkelbach's `method`, the program counts what an
    extract has above `best`, so that optimum is 0.
    """
    (knapsack, objective), program = problem.tightened(), Program()
    found = objective.value(best)
    if not knapsack.candidates():
        least = max(knapsack.least, len(knapsack.required))
        program.at_most([(program.variable("length", upper=0), -1)], -least)
        return program, 0
    if offers(objective, HasCoverage):
        add_problem(program, knapsack, objective.as_coverage())
        return program, found
    if offers(objective, HasFacility):
        add_assignment(program, knapsack, objective.as_facility(), best)
        return program, 0
    if method == CHARNES_COOPER:
        return program, found * add_linearized(program, knapsack, ratio_of(objective))
    add_problem(program, *subproblem(knapsack, ratio_of(objective), Fraction(found)))
    return program, 0
