"""The tuned path: for each kind of problem, the fastest exact method that packsum has."""

from dataclasses import replace
from functools import partial

from packsum.document import Selection
from packsum.oracle.composites import Bounded, Maximum, Sum, is_loose
from packsum.oracle.coverage import Coverage
from packsum.oracle.deadline import Deadline
from packsum.oracle.dinkelbach import dinkelbach
from packsum.oracle.enumeration import are_few
from packsum.oracle.length_table import solve_linear
from packsum.oracle.parts import best_of_parts, bound_and_climb
from packsum.oracle.ratio import Ratio
from packsum.oracle.search.paths import fits_in_integers
from packsum.oracle.search.portfolio import prove
from packsum.oracle.solvers import BEST, CHARNES_COOPER, DINKELBACH, Settings, load_solver
from packsum.oracle.solvers.greedy import extend
from packsum.oracle.subsets.ranking import rank
from packsum.oracle.trimming import trim
from packsum.problem import Answer, Problem

ACCEPTS = (Coverage, Ratio, Bounded, Maximum, Sum)
METHODS = (DINKELBACH, CHARNES_COOPER)

# The work that the subset search gets first, by the most utterances that an extract can hold. A
# million units take about 3 ms.
_FEW, _SEVERAL = 4, 8
_AMPLE_WORK, _BRIEF_WORK = 100_000_000, 1_000_000


def solve(problem: Problem, deadline: Deadline, settings: Settings) -> Answer:
    """Subsets first where they are few, then the objective's own method, then subsets again."""
    known, wants_list = [], settings.top != BEST
    if not (settings.search_only or settings.method) and (work := _first_work(problem)):
        first = rank(problem, settings.top, deadline, work)
        if first.proven:
            return first.answer()
        known = [selection for selection, _ in first.extracts]
    if not (wants_list or _needs_subsets(problem)) or settings.search_only:
        return _by_kind(problem, deadline, settings)

    answer = _by_kind(problem, deadline.share(1 / 2), replace(settings, top=BEST))
    best = trim(problem, problem.start() if answer.selection is None else answer.selection)
    if problem.objective.value(best) == answer.bound and not wants_list:
        return answer
    ranked = rank(problem, settings.top, deadline, known=[best, *known]).answer()
    return ranked if ranked.bound is not None else ranked._replace(bound=answer.bound)


def _first_work(problem: Problem) -> int:
    knapsack = problem.knapsack
    if not isinstance(problem.objective, (Coverage, Ratio)):
        return _AMPLE_WORK
    most = knapsack.most_utterances()
    return _AMPLE_WORK if most <= _FEW else _BRIEF_WORK if most <= _SEVERAL else 0


def _needs_subsets(problem: Problem) -> bool:
    """Whether a proof is possible, but only by the subset search."""
    if is_loose(problem.objective):
        return are_few(problem.knapsack)
    return isinstance(problem.objective, Sum)


def _by_kind(problem: Problem, deadline: Deadline, settings: Settings) -> Answer:
    if answer := problem.trivial_answer():
        return answer
    if isinstance(problem.objective, Maximum):
        return best_of_parts(problem, deadline, partial(_by_kind, settings=settings))
    if isinstance(problem.objective, Bounded | Sum):
        # A loose bound is not worth proving to its last hit.
        quickly = Settings(search_only=problem.knapsack.is_filled(()))
        return bound_and_climb(problem, deadline, partial(_by_kind, settings=quickly))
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
        return unfilled._replace(selection=best)
    whole = _whole_program(problem, deadline)
    best = max(best, best if whole.selection is None else whole.selection, key=coverage.value)
    bound = unfilled.bound if whole.bound is None else min(unfilled.bound, whole.bound)
    return Answer(best, bound, whole.model)


def _whole_program(problem: Problem, deadline: Deadline) -> Answer:
    return load_solver("cbc").solve(problem, deadline, Settings())
