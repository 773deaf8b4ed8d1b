"""The tuned path: for each kind of problem, the fastest exact method that packsum has."""

from dataclasses import replace
from functools import partial

from packsum.document import Selection
from packsum.oracle.bounded_search import solve_bounded
from packsum.oracle.composites import Bounded
from packsum.oracle.coverage import Coverage
from packsum.oracle.deadline import Deadline
from packsum.oracle.dinkelbach import dinkelbach
from packsum.oracle.length_table import solve_linear
from packsum.oracle.ratio import Ratio
from packsum.oracle.search.paths import fits_in_integers
from packsum.oracle.search.portfolio import prove
from packsum.oracle.solvers import CHARNES_COOPER, DINKELBACH, Settings, load_solver
from packsum.oracle.solvers.greedy import extend
from packsum.problem import Answer, Problem

ACCEPTS = (Coverage, Ratio, Bounded)
METHODS = (DINKELBACH, CHARNES_COOPER)


def solve(problem: Problem, deadline: Deadline, settings: Settings) -> Answer:
    if isinstance(problem.objective, Bounded):
        # A loose bound is not worth proving to its last hit.
        quickly = Settings(search_only=problem.knapsack.is_filled(()))
        return solve_bounded(problem, deadline, partial(solve, settings=quickly))
    if settings.search_only:
        search = partial(_search_only, deadline=deadline)
        if isinstance(problem.objective, Ratio):
            return dinkelbach(problem, search, deadline)
        return search(problem, problem.start())
    if not isinstance(problem.objective, Ratio):
        return _solve_coverage(problem, problem.start(), deadline=deadline, hasty=False)
    if settings.method == CHARNES_COOPER:
        return load_solver("cbc").solve(problem, deadline, settings)
    # Only the last subproblem needs a proof. For the others any better extract will do.
    return dinkelbach(problem, partial(_solve_coverage, deadline=deadline, hasty=True), deadline)


def _search_only(problem: Problem, start: Selection, *, deadline: Deadline) -> Answer:
    assert isinstance(problem.objective, Coverage)
    if not fits_in_integers(problem.objective):  # An overflow could pass for a proof.
        return Answer(start)
    return prove(problem, deadline, start, search_only=True)


def _solve_coverage(
    problem: Problem, start: Selection, *, deadline: Deadline, hasty: bool
) -> Answer:
    coverage, knapsack = problem.objective, problem.knapsack
    assert isinstance(coverage, Coverage)
    if coverage.is_linear() and (answer := solve_linear(coverage, knapsack)):
        return answer
    if not fits_in_integers(coverage):
        return _whole_program(problem, deadline)
    if knapsack.is_filled(()):
        return prove(problem, deadline, start, hasty=hasty)

    # The optimum with no fill rule is a bound, and often it can be filled up at no cost.
    relaxed = Problem(replace(knapsack, least=0, full=False), coverage)
    unfilled = prove(relaxed, deadline, start, hasty=False)
    assert unfilled.selection is not None and unfilled.bound is not None
    filled = extend(problem, unfilled.selection, deadline, per_length=True)
    best = max(filter(knapsack.allows, [start, filled]), key=coverage.value)
    if coverage.value(best) == unfilled.bound or deadline.passed():
        return replace(unfilled, selection=best)
    whole = _whole_program(problem, deadline)
    best = max(best, best if whole.selection is None else whole.selection, key=coverage.value)
    bound = unfilled.bound if whole.bound is None else min(unfilled.bound, whole.bound)
    return Answer(best, bound, whole.model)


def _whole_program(problem: Problem, deadline: Deadline) -> Answer:
    return load_solver("cbc").solve(problem, deadline, Settings())
