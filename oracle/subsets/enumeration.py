"""Every extract within a budget, and the solver that tries them all."""

from collections.abc import Iterator

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.oracle.params import Params, Settings
from packsum.problem import Problem, Solution
from packsum.runtime.deadline import Deadline


def solve(problem: Problem, deadline: Deadline, settings: Settings, params: Params) -> Solution:
    """The first best extract. It shares no code with the other solvers, so it can check them."""
    best_value = problem.objective.value(best := problem.start())
    for selection in extracts(problem.knapsack):
        if deadline.passed():
            return Solution(best)
        value = problem.objective.value(selection)
        if value > best_value and problem.knapsack.is_filled(selection):
            best, best_value = selection, value
    return Solution(best, best_value)


def extracts(whole: Knapsack) -> Iterator[Selection]:
    """Each extract that fits, filled or not, and that holds more than the required."""
    knapsack = whole.optional()
    order = sorted(knapsack.candidates(), key=knapsack.lengths.__getitem__)
    # Depth first. Each entry has an extract, its room, and the place of the next one to add.
    stack: list[tuple[Selection, int, int]] = [(whole.required, knapsack.capacity, 0)]
    while stack:
        selection, room, place = stack.pop()
        if place < len(order) and (left := room - knapsack.lengths[order[place]]) >= 0:
            yield (longer := tuple(sorted((*selection, order[place]))))
            stack += (selection, room, place + 1), (longer, left, place + 1)


def are_few(whole: Knapsack, most: int) -> bool:
    """Whether at `most` so many extracts fit in the `whole` knapsack.

    The shortest utterances go first, so an extract with no room for one is done with. Then every
    step counts an extract, however many different lengths there are.
    """
    knapsack = whole.optional()
    if 2 ** knapsack.most_utterances() > most:
        return False
    total, by_room = 1, {knapsack.capacity: 1}
    for length in sorted(filter(None, knapsack.lengths)):
        by_room = {room: count for room, count in by_room.items() if room >= length}
        if (total := total + sum(by_room.values())) > most:
            return False
        for room, count in list(by_room.items()):
            by_room[room - length] = by_room.get(room - length, 0) + count
    return True
