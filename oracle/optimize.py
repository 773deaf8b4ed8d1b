"""Run a solver, and check what it says."""

from packsum.budget import Knapsack
from packsum.errors import InputError, SolverError
from packsum.oracle.deadline import Deadline
from packsum.oracle.solvers import Solver
from packsum.problem import Answer, Problem, Solution


def optimize(problem: Problem, solver: Solver, deadline: Deadline) -> Solution:
    """The solver's extract, trimmed and valued afresh. Only its bound is taken on trust."""
    objective, lengths = problem.objective, problem.knapsack.lengths
    if not isinstance(objective, solver.ACCEPTS):
        raise InputError(f"this solver takes no {type(objective).__name__} objective")
    # Room beyond the whole document changes nothing, and would only strain solvers' arithmetic.
    knapsack = Knapsack(lengths, min(problem.knapsack.capacity, sum(lengths)))

    if knapsack.candidates() and objective.ceiling() > objective.value(()):
        answer = solver.solve(Problem(knapsack, objective), deadline)
    else:
        answer = Answer((), objective.value(()))

    if not knapsack.allows(answer.selection):
        raise SolverError("the solver's extract breaks the budget")
    selection = objective.trim(answer.selection)
    value, bound = objective.value(selection), objective.ceiling()
    if answer.bound is not None:
        bound = min(bound, answer.bound)
    if value > bound:
        raise SolverError(f"the solver's bound of {bound} is below its own extract's {value}")
    return Solution(selection, value, bound, deadline.elapsed())
