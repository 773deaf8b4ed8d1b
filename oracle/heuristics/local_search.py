"""Local search: add an utterance, drop one, or swap two, while that helps."""

from collections.abc import Iterator
from itertools import cycle, islice

from packsum.document import Selection
from packsum.oracle.heuristics.greedy import greedy_extract
from packsum.problem import Problem, Value
from packsum.runtime.deadline import Deadline

_POOL = 300  # The utterances that it may add: those that are best with just the required.
_TRIALS, _TRIALS_EACH = (
    10_000,
    30,
)  # The extracts that it may score from a start, and for an utterance.


def local_search(problem: Problem, starts: list[Selection], deadline: Deadline) -> Selection:
    """The best extract that it reaches by `deadline`, from `starts` and from `greedy`'s extract."""
    knapsack, objective = problem
    starts = [*starts, greedy_extract(problem, deadline.share(1 / 2)), problem.start()]
    ranking = deadline.share(1 / 2)
    optional = (j for j in knapsack.optional().candidates() if not ranking.passed())
    alone = {j: objective.value(knapsack.with_required([j])) for j in optional}
    pool = sorted(alone, key=lambda j: -alone[j])[:_POOL]
    first, *others = filter(knapsack.allows, dict.fromkeys(starts))
    reached = [_climb(problem, first, pool, deadline)]
    reached += [_climb(problem, each, pool, deadline) for each in others if not deadline.passed()]
    return max(reached)[1]


def _climb(
    problem: Problem, start: Selection, pool: list[int], deadline: Deadline
) -> tuple[Value, Selection]:
    """Go round the utterances, and take each move that helps, until a whole round finds none."""
    best, value, trials, idle = start, problem.objective.value(start), 0, 0
    everyone = list(dict.fromkeys([*pool, *start]))
    for j in cycle(everyone):
        if idle == len(everyone) or trials > _TRIALS or deadline.passed():
            break
        idle += 1
        for moved in islice(filter(problem.knapsack.allows, _moves(best, j)), _TRIALS_EACH):
            if deadline.passed():
                break
            trials += 1
            if (found := problem.objective.value(moved)) > value:
                best, value, idle = moved, found, 0
                break
    return value, best


def _moves(selection: Selection, j: int) -> Iterator[Selection]:
    """Drop j; or add it, alone or in place of another."""
    if j in selection:
        yield tuple(i for i in selection if i != j)
        return
    for gone in (None, *selection):
        yield tuple(sorted([j, *(i for i in selection if i != gone)]))
