"""Run a solver, and check what it says."""

from packsum.errors import InputError, SolverError
from packsum.oracle.composites import Maximum
from packsum.oracle.deadline import Deadline
from packsum.oracle.solvers import HEURISTICS, Settings, load_solver
from packsum.oracle.trimming import trim
from packsum.problem import Answer, Problem, Solution


def optimize(
    problem: Problem, solver_name: str, deadline: Deadline, settings: Settings
) -> Solution:
    """The solver's extract, trimmed and valued afresh. Only its bound is taken on trust."""
    objective, solver = problem.objective, load_solver(solver_name)
    if not isinstance(objective, (Maximum, *solver.ACCEPTS)):
        raise InputError(f"the solver {solver_name} cannot take this metric; auto and greedy can")
    problem = problem.tightened()
    knapsack = problem.knapsack

    start = knapsack.some_extract()
    if start is None:
        return Solution((), None, None)
    if isinstance(objective, Maximum):
        answer = _best_of_parts(problem, objective, solver_name, deadline, settings)
    elif knapsack.candidates() and objective.ceiling() > 0:
        answer = solver.solve(problem, deadline, settings)
    else:
        answer = Answer(start, objective.value(start))

    selection = start if answer.selection is None else answer.selection
    if not knapsack.allows(selection):
        raise SolverError(f"the extract from {solver_name} breaks the budget or its fill rule")
    selection = trim(problem, selection)
    value, bound = objective.value(selection), objective.ceiling()
    if answer.bound is not None:
        bound = min(bound, answer.bound)
    if value > bound:
        raise SolverError(f"the bound {bound} from {solver_name} is below its extract's {value}")
    exact = solver_name not in HEURISTICS
    return Solution(selection, value, bound if exact else None, answer.model, answer.trace)


def _best_of_parts(
    problem: Problem, maximum: Maximum, solver_name: str, deadline: Deadline, settings: Settings
) -> Answer:
    selections, bounds = [], []
    for done, part in enumerate(maximum.parts):
        share = Deadline(deadline.remaining() / (len(maximum.parts) - done))
        solution = optimize(Problem(problem.knapsack, part.objective), solver_name, share, settings)
        selections.append(solution.selection)
        if solution.bound is not None:
            bounds.append(part.factor * solution.bound)
    return Answer(max(selections, key=maximum.value), max(bounds, default=None))
