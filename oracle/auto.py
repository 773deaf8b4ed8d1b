"""The default solver: for what each objective offers, the fastest exact method that packsum has."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.oracle.facility import solving as facility
from packsum.oracle.heuristics import greedy
from packsum.oracle.heuristics.local_search import local_search
from packsum.oracle.lagrangian.lattice import least_excess
from packsum.oracle.lagrangian.portfolio import LeastExcess, prove
from packsum.oracle.lagrangian.relaxation import fits_in_integers
from packsum.oracle.lagrangian.search import Search
from packsum.oracle.lagrangian.warm_start import WarmStart
from packsum.oracle.lcs import solving as lcs
from packsum.oracle.length_table import solve_linear
from packsum.oracle.mip.dinkelbach import dinkelbach
from packsum.oracle.mip.handover import hand_over
from packsum.oracle.objectives import capabilities as can
from packsum.oracle.objectives.capabilities import is_stated, offers
from packsum.oracle.objectives.coverage import Coverage
from packsum.oracle.objectives.merging import merged
from packsum.oracle.objectives.padding import trim
from packsum.oracle.objectives.ratio import Ratio
from packsum.oracle.objectives.relaxations import (
    is_listable,
    is_uneven,
    leaves,
    with_leaves,
)
from packsum.oracle.params import CHARNES_COOPER, Params, Settings
from packsum.oracle.parts import best_alternative, solve_each, trivial_solution
from packsum.oracle.routing import MEETING, counts_hits, first_work, is_sparse, is_stated_in_parts
from packsum.oracle.subsets.enumeration import are_few
from packsum.oracle.subsets.ranking import rank, rank_by_listing
from packsum.problem import Objective, Problem, Reason, Solution, Value
from packsum.runtime.deadline import Deadline


def solve(problem: Problem, deadline: Deadline, settings: Settings, params: Params) -> Solution:
    """Subsets first where they are few, then the objective's own method, then subsets again."""
    if params.search_only:
        return _by_capability(problem, deadline, settings, params)
    if can.facilities_of(problem.objective):
        return _locate_facilities(problem, deadline, settings, params)
    if by_table := lcs.solve_first(problem, settings.top, deadline, params):
        return by_table
    objective, known, work_left = problem.objective, [], 0.0
    if not settings.top and is_sparse(problem):
        if not is_stated_in_parts(objective) and is_listable(problem):
            return _list(problem, deadline, settings, params, [])
        params = replace(params, ample_work=params.opening_work, brief_work=params.opening_work)
    if not settings.method and (work := first_work(problem, params)):
        # Where the own method gives just a bound, this try must leave it some of the time.
        has_proof = is_stated(objective) or offers(objective, can.HasAlternatives)
        share = deadline if has_proof or counts_hits(problem) else deadline.share(1 / 3)
        first = rank(problem, settings.top, share, params, work)
        if first.ranking_proven:
            return first
        known = [selection for selection, _ in first.ranking]
        work_left = work * share.passed()  # Or the clock would decide which tie wins.
    is_listed = (settings.top or not is_stated_in_parts(objective)) and is_listable(problem)
    if is_listed and not is_stated_in_parts(objective):
        return _list(problem, deadline, settings, params, known)
    only_subsets_prove = offers(objective, can.HasSummands)
    if not all(map(is_stated, leaves(objective))):  # Programs at best bound some part.
        only_subsets_prove = are_few(problem.knapsack, params.most_extracts)
    goes_on = settings.top or only_subsets_prove or work_left
    own = _by_capability(problem, deadline.share(1 / 2) if goes_on else deadline, settings, params)
    if not (goes_on or known):
        return own

    best = trim(problem, own.selection or problem.start(), deadline)
    if settings.top or (only_subsets_prove and objective.value(best) != own.bound):
        work_left = math.inf
    if is_listed:
        last = rank_by_listing(problem, settings.top, deadline, params, [best, *known])
    else:
        last = rank(problem, settings.top, deadline, params, work_left, [best, *known])
    reason = (last if work_left else own).reason
    return last._replace(bound=_lowest_bound(own, last), reason=reason, model=own.model)


def _locate_facilities(
    problem: Problem, deadline: Deadline, settings: Settings, params: Params
) -> Solution:
    """Their own search finds the optimum, and with no fill rule it lists the runners-up too."""
    own = _by_capability(problem, deadline, settings, params)
    if not settings.top:
        return own
    best = trim(problem, own.selection or problem.start(), deadline)
    if problem.knapsack.needs_filling():
        last = rank(problem, settings.top, deadline, params, known=[best])
    else:
        known = [best]
        if not offers(problem.objective, can.HasAlternatives):
            known += facility.shorter_extracts(problem.knapsack, best, settings.top.most)
        last = rank_by_listing(problem, settings.top, deadline, params, known)
    return last._replace(bound=_lowest_bound(own, last))


def _list(
    problem: Problem, deadline: Deadline, settings: Settings, params: Params, known: list[Selection]
) -> Solution:
    """If the listing is cut short, the parts' optima may give a lower bound or a better extract."""
    if is_uneven(leaves(problem.objective)) and offers(problem.objective, can.HasSummands):
        problem, known = _with_ceilings(problem, deadline, params, known)
    estimates: list[Selection] = []
    if not settings.top and (is_sparse(problem) or counts_hits(problem)):
        # No start, since a clock may have cut its search short, and would then decide the tie.
        tuning = replace(params, opening_work=0)
        found = rank_by_listing(problem, None, deadline.share(0.8), tuning, (), any_tie=True)
    else:
        if problem.size > MEETING:  # Its unfolding is large, and may not get far.
            estimates = _estimated(problem, deadline.share(0.3), params)
            known = known + [trim(problem, each, deadline) for each in estimates]
        found = rank_by_listing(problem, settings.top, deadline.share(0.8), params, known)
    if found.ranking_proven:
        return found
    own = _by_capability(problem, deadline, settings, params, estimates)
    known = [trim(problem, own.selection, deadline), *known, *(each for each, _ in found.ranking)]
    last = rank(problem, settings.top, deadline, params, 0, known)
    return last._replace(bound=_lowest_bound(own, found), reason=found.reason or Reason.TIME_LIMIT)


def _with_ceilings(
    problem: Problem, deadline: Deadline, params: Params, known: list[Selection]
) -> tuple[Problem, list[Selection]]:
    """The same problem, in which each ratio has its optimum as its ceiling, and more starts."""
    ratios = [each for each in leaves(problem.objective) if isinstance(each, Ratio)]
    parts = [can.Scaled(each, 1) for each in ratios]
    solutions = _solve_quickly(problem, parts, deadline.share(0.3), params)
    tightened: dict[int, Objective] = {
        id(each): each._replace(at_most=own.bound)
        for each, own in zip(ratios, solutions, strict=True)
        if own.bound is not None
    }
    objective = with_leaves(problem.objective, lambda each: tightened.get(id(each), each))
    starts = [trim(problem, each.selection, deadline) for each in solutions]
    return Problem(problem.knapsack, objective), known + starts


def _lowest_bound(*solutions: Solution) -> Value | None:
    return min((each.bound for each in solutions if each.bound is not None), default=None)


def _by_capability(
    problem: Problem,
    deadline: Deadline,
    settings: Settings,
    params: Params,
    estimates: Sequence[Selection] = (),
) -> Solution:
    """`estimates` are those of `_estimated`, if they are known."""
    knapsack, objective = problem
    if trivial := trivial_solution(problem):
        return trivial
    if by_table := lcs.solve(problem, None, deadline, params):
        return by_table
    if offers(objective, can.HasFacility):
        return facility.solve(knapsack, objective.as_facility(), deadline, params)
    if offers(objective, can.HasCoverage):
        return _solve_coverage(knapsack, objective.as_coverage(), problem.start(), deadline, params)
    if offers(objective, can.HasAlternatives):
        solve_part = partial(_by_capability, settings=settings, params=params, estimates=estimates)
        return best_alternative(problem, objective.alternatives(), deadline, solve_part)
    if not offers(objective, can.HasRatio):
        return _bound_and_search_locally(problem, deadline, params, estimates)
    if settings.method == CHARNES_COOPER:
        return hand_over(problem, deadline, settings, params)
    ratio, warm_start = objective.as_ratio(), WarmStart()

    def improve(within: Knapsack, excess: Coverage, best: Selection) -> Solution:
        by_lattice = partial(least_excess, knapsack, ratio, best, deadline=deadline)
        return _solve_coverage(within, excess, best, deadline, params, by_lattice, warm_start)

    return dinkelbach(knapsack, ratio, improve, deadline)


def _bound_and_search_locally(
    problem: Problem, deadline: Deadline, params: Params, estimates: Sequence[Selection]
) -> Solution:
    """The optima of the relaxed parts, if it has any, add up to a bound. Each is also a start."""
    objective, sums = problem.objective, []
    if offers(objective, can.HasSummands):
        sums = [merged(objective.summands())]
    elif offers(objective, can.HasRelaxation):
        sums = [[objective.relaxed()]]
    if offers(objective, can.HasStandIns):
        sums.insert(0, [objective.stand_ins()[1]])
    starts, bounds = list(estimates or _estimated(problem, deadline.share(1 / 4), params)), []
    for done, parts in enumerate(sums):
        solutions = _solve_quickly(problem, parts, deadline.share(0.5 / (len(sums) - done)), params)
        starts += [each.selection for each in solutions]
        if len(own := [each.bound for each in solutions if each.bound is not None]) == len(parts):
            bounds.append(sum(own))
    best, reason = local_search(problem, starts, deadline), Reason.TOO_MANY_EXTRACTS
    return Solution(best, min(bounds, default=None), None if deadline.passed() else reason)


def _estimated(problem: Problem, deadline: Deadline, params: Params) -> list[Selection]:
    """The best extract under the estimate of each part that has one."""
    parts = [each for each in leaves(problem.objective) if offers(each, can.HasStandIns)]
    estimates = [can.Scaled(each.stand_ins()[0], 1) for each in parts]
    return [each.selection for each in _solve_quickly(problem, estimates, deadline, params)]


def _solve_quickly(
    problem: Problem, parts: list[can.Scaled], deadline: Deadline, params: Params
) -> list[Solution]:
    """A loose bound is not worth proving to its last hit."""
    quickly = replace(params, search_only=not problem.knapsack.needs_filling())
    solve_part = partial(_by_capability, settings=Settings(), params=quickly)
    return solve_each(problem, parts, deadline, solve_part)


def _solve_coverage(
    knapsack: Knapsack,
    coverage: Coverage,
    start: Selection,
    deadline: Deadline,
    params: Params,
    by_lattice: LeastExcess | None = None,
    warm_start: WarmStart | None = None,
) -> Solution:
    problem, can_finish = Problem(knapsack, coverage), not params.search_only
    if can_finish and (linear := solve_linear(knapsack, coverage, params.table_cells)):
        return linear
    if not fits_in_integers(coverage, params.sum_limit):  # An overflow could pass for a proof.
        return hand_over(problem, deadline, Settings(), params) if can_finish else Solution(start)
    if params.search_only or not knapsack.needs_filling():
        return prove(Search(knapsack, coverage, deadline, start), params, by_lattice, warm_start)
    search = Search(knapsack.without_fill_rule(), coverage, deadline, start)
    return _filled(problem, prove(search, params), start, deadline, params)


def _filled(
    problem: Problem, unfilled: Solution, start: Selection, deadline: Deadline, params: Params
) -> Solution:
    """The optimum with no fill rule is a bound, and often it can be filled up at no cost."""
    knapsack, objective = problem
    filled = greedy.extend(problem, unfilled.selection, deadline, per_length=True)
    best = max(filter(knapsack.allows, [start, filled]), key=objective.value)
    if objective.value(best) == unfilled.bound or deadline.passed():
        return unfilled._replace(selection=best)
    whole = hand_over(problem, deadline, Settings(), params)
    best = max(filter(knapsack.allows, [best, whole.selection]), key=objective.value)
    return whole._replace(selection=best, bound=_lowest_bound(unfilled, whole))
