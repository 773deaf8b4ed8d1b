"""The way in: run a solver, and check what it says."""

from packsum.document import Selection
from packsum.errors import InputError, SolverError
from packsum.knapsack import Knapsack
from packsum.oracle.objectives.capabilities import upper_bound
from packsum.oracle.objectives.padding import trim
from packsum.oracle.params import Settings
from packsum.oracle.parts import trivial_solution
from packsum.oracle.solvers import Solver
from packsum.problem import Problem, Reason, Solution, Top
from packsum.runtime.deadline import Deadline

_PLAIN = Settings()


def optimize(
    problem: Problem, solver: Solver, deadline: Deadline, settings: Settings = _PLAIN
) -> Solution:
    """The best extract that `solver` finds by `deadline`: allowed, unpadded and valued.

    An exact solver that ends below `settings.start` gives way to it. That answer keeps the solver's
    `reason` even if it meets the bound, since a finished search might have chosen another tie.

    Call it within `interrupts.held_back()`. Raises `InputError` if the solver refuses the problem,
    and `SolverError` if an extract is not allowed or is worth more than the bound.
    """
    problem = problem.tightened()
    if refusal := solver.refusal(problem):
        raise InputError(refusal)
    if (start := problem.knapsack.some_extract()) is None:
        return Solution(ranking_proven=True)
    if settings.start and (fault := _fault(problem.knapsack, settings.start)):
        raise InputError(f"the extract to start from {fault}")
    found = None if solver.ranks else trivial_solution(problem)
    found = found or solver.solve(problem, deadline, settings)
    in_time = not deadline.passed()

    for selection in [each for each, _ in found.ranking] or [found.selection or start]:
        if fault := _fault(problem.knapsack, selection):
            raise SolverError(f"the extract from {solver.name} {fault}")
    if found.ranking:
        selection, value = found.ranking[0]
    else:
        selection = trim(problem, tuple(selection), deadline)
        value = problem.objective.value(selection)

    bound, reason = found.bound, None
    if not solver.exact:
        bound, reason = None, None if in_time else Reason.TIME_LIMIT
    elif bound is not value and (bound := upper_bound(problem.objective, bound)) != value:
        if bound is not None and bound < value:
            raise SolverError(f"the bound {bound} from {solver.name} is below the value {value}")
        reason = found.reason or (Reason.NO_PROOF if in_time else Reason.TIME_LIMIT)
    found = found._replace(selection=selection, value=value, bound=bound, reason=reason)
    if solver.exact and settings.start and problem.objective.value(settings.start) > value:
        return _with_start(problem, found, solver, deadline, settings)
    return found


def _with_start(
    problem: Problem, found: Solution, solver: Solver, deadline: Deadline, settings: Settings
) -> Solution:
    """`found`, headed by the start, which is better than all its extracts."""
    selection, top = trim(problem, settings.start, deadline), settings.top or Top()
    value = problem.objective.value(selection)
    if found.ranking_proven or (found.bound is not None and found.bound < value):
        raise SolverError(f"the proof from {solver.name} and an extract worth {value} disagree")
    ranking = [(selection, value), *found.ranking][: 1 if top.ties else top.most]
    return found._replace(selection=selection, value=value, ranking=ranking, ranking_capped=False)


def _fault(knapsack: Knapsack, selection: Selection) -> str | None:
    """Why `selection` is not allowed, if it is not."""
    fenced = [-1, *selection, len(knapsack.lengths)]
    if fenced == sorted(set(fenced)):
        if knapsack.allows(selection):
            return None
        if missing := set(knapsack.required).difference(selection):
            return f"lacks the required utterance {min(missing)}"
        if excluded := [j for j in selection if knapsack.words[j] and not knapsack.lengths[j]]:
            return f"holds the excluded utterance {excluded[0]}"
    return "breaks the budget or its fill rule"
