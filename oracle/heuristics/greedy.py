"""The "oracle" of most papers: add the utterance that helps most, until none does."""

import numpy as np

from packsum.document import Selection
from packsum.oracle.objectives.capabilities import HasGains, HasSummands, offers
from packsum.oracle.params import Params, Settings
from packsum.problem import Objective, Problem, Solution
from packsum.runtime.deadline import Deadline
from packsum.runtime.kernel import Floats, Ints


def solve(problem: Problem, deadline: Deadline, settings: Settings, params: Params) -> Solution:
    """`greedy_extract`, as a solver."""
    return Solution(greedy_extract(problem, deadline))


def greedy_extract(problem: Problem, deadline: Deadline) -> Selection:
    """The better of ranking by gain and by gain per word. Empty if neither meets the fill rule."""
    knapsack = problem.knapsack
    runs = [extend(problem, knapsack.required, deadline, per_length=False)]
    if max(knapsack.lengths) > 1 and knapsack.capacity < sum(knapsack.lengths):
        runs.append(extend(problem, knapsack.required, deadline, per_length=True))
    return max(filter(knapsack.allows, runs), key=problem.objective.value, default=())


def extend(
    problem: Problem, start: Selection, deadline: Deadline, *, per_length: bool
) -> Selection:
    """Add to `start` while that helps, and then the least harmful while the fill rule wants more.

    It ranks utterances by their gain, or by that `per_length`.
    """
    knapsack, lengths = problem.knapsack, np.array(problem.knapsack.lengths)
    selection, used, left = start, knapsack.length(start), lengths > 0
    left[list(start)] = False
    while not deadline.passed():
        if not len(fitting := np.flatnonzero(left & (lengths <= knapsack.capacity - used))):
            break
        gains = gains_of(problem.objective, selection, fitting, deadline)
        if gains.max() <= 0 and not knapsack.full and used >= knapsack.least:
            break
        j = int(fitting[(gains / lengths[fitting] if per_length else gains).argmax()])
        selection, used, left[j] = tuple(sorted((*selection, j))), used + knapsack.lengths[j], False
    return selection


def gains_of(
    objective: Objective, selection: Selection, others: Ints, deadline: Deadline
) -> Floats:
    """What each of `others` would add to `selection`. 0 for those that there is no time for."""
    if offers(objective, HasGains):
        return objective.marginal_gains(selection, others)
    gains = np.zeros(len(others))
    if offers(objective, HasSummands):
        for part, factor in objective.summands():
            gains += float(factor) * gains_of(part, selection, others, deadline)
        return gains
    now = objective.value(selection)
    for place, j in enumerate(others.tolist()):
        if deadline.passed():
            break
        gains[place] = objective.value(tuple(sorted((*selection, j)))) - now
    return gains
