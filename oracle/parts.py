"""Solves an objective through the optima of its parts."""

from collections.abc import Callable, Sequence

from packsum.oracle.objectives.capabilities import Scaled, upper_bound
from packsum.problem import Problem, Reason, Solution
from packsum.runtime.deadline import Deadline

Solve = Callable[[Problem, Deadline], Solution]


def trivial_solution(problem: Problem) -> Solution | None:
    """The proven optimum if there is no choice or every extract is worth 0, and otherwise None."""
    fits = problem.knapsack.optional().candidates()
    if fits and upper_bound(problem.objective) != 0:
        return None
    value = problem.objective.value(start := problem.start())
    return None if fits and value else Solution(start, value)


def solve_each(
    problem: Problem, parts: Sequence[Scaled], deadline: Deadline, solve: Solve
) -> list[Solution]:
    """For each of `parts`, its best extract and a bound on its score. They share the time."""
    solutions = []
    for done, (objective, factor) in enumerate(parts):
        part, share = Problem(problem.knapsack, objective), deadline.share(1 / (len(parts) - done))
        found = Solution() if share.passed() else trivial_solution(part) or solve(part, share)
        bound = upper_bound(objective, found.bound)
        reason = found.reason or (Reason.TIME_LIMIT if share.passed() else None)
        solutions.append(
            Solution(found.selection or part.start(), bound and factor * bound, reason)
        )
    return solutions


def best_alternative(
    problem: Problem, alternatives: Sequence[Scaled], deadline: Deadline, solve: Solve
) -> Solution:
    """The optimum of the highest of `alternatives`, which is the highest of their optima."""
    solutions = solve_each(problem, alternatives, deadline, solve)
    best = max((each.selection for each in solutions), key=problem.objective.value)
    loosest = max(solutions, key=lambda each: (each.bound is None, each.bound or 0))
    return Solution(best, loosest.bound, loosest.reason)
