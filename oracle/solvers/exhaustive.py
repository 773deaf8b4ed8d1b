"""Try every extract within the budget. For small documents, and for checking other solvers."""

from collections import Counter
from collections.abc import Iterator

from packsum.document import Selection
from packsum.errors import InputError
from packsum.knapsack import Knapsack
from packsum.oracle.deadline import Deadline
from packsum.oracle.solvers import Settings
from packsum.problem import Answer, Problem

ACCEPTS = (object,)
METHODS = ()
MOST_EXTRACTS = 2**20


def solve(problem: Problem, deadline: Deadline, settings: Settings) -> Answer:
    _refuse_if_large(problem.knapsack)
    best = problem.start()
    best_value = problem.objective.value(best)
    for selection in _extracts(problem.knapsack):
        if deadline.passed():
            return Answer(best, None)
        value = problem.objective.value(selection)
        if value > best_value and problem.knapsack.is_filled(selection):
            best, best_value = selection, value
    return Answer(best, best_value)


def _extracts(knapsack: Knapsack) -> Iterator[Selection]:
    """Each extract but the empty one. Shortest utterances first, so a misfit ends a branch."""
    order = sorted(knapsack.candidates(), key=knapsack.lengths.__getitem__)

    def extend(selection: Selection, first: int, room: int) -> Iterator[Selection]:
        for place in range(first, len(order)):
            left = room - knapsack.lengths[order[place]]
            if left < 0:
                return
            longer = (*selection, order[place])
            yield tuple(sorted(longer))
            yield from extend(longer, place + 1, left)

    return extend((), 0, knapsack.capacity)


def _refuse_if_large(knapsack: Knapsack) -> None:
    by_length = Counter({0: 1})
    for index in knapsack.candidates():
        for length, extracts in list(by_length.items()):
            if length + knapsack.lengths[index] <= knapsack.capacity:
                by_length[length + knapsack.lengths[index]] += extracts
        if by_length.total() > MOST_EXTRACTS:
            raise InputError(
                f"over {MOST_EXTRACTS:,} extracts fit the budget, too many for the solver "
                "'exhaustive'; use 'auto'"
            )
