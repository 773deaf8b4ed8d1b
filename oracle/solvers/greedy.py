"""The "oracle" of most papers: add the utterance that helps most, until none does."""

import numpy as np

from packsum.document import Selection
from packsum.oracle.coverage import Coverage, flip, selection_of, tally
from packsum.oracle.deadline import Deadline
from packsum.oracle.kernel import Flags, Ints, inner_kernel
from packsum.oracle.ratio import Ratio, as_ratio, quotient
from packsum.oracle.solvers import Settings
from packsum.problem import Answer, Problem

ACCEPTS = (Coverage, Ratio)
METHODS = ()


def solve(problem: Problem, deadline: Deadline, settings: Settings) -> Answer:
    """Papers rank by gain or by gain per word. Where a word budget binds, the better run counts."""
    knapsack = problem.knapsack
    words_bind = max(knapsack.lengths) > 1 and knapsack.capacity < sum(knapsack.lengths)
    runs = [extend(problem, (), deadline, per_length=False)]
    if words_bind:
        runs.append(extend(problem, (), deadline, per_length=True))
    return Answer(max(filter(knapsack.allows, runs), key=problem.objective.value, default=None))


def extend(
    problem: Problem, start: Selection, deadline: Deadline, *, per_length: bool
) -> Selection:
    """Add utterances while one helps, and then the least harmful while the fill rule wants more."""
    ratio, knapsack = as_ratio(problem.objective), problem.knapsack
    coverage, lengths = ratio.numerator, np.array(knapsack.lengths)
    chosen, below, used = coverage.flags(start), ratio.denominator(start), knapsack.length(start)
    above, counts = tally(coverage, chosen)
    cost = lengths if per_length else np.ones_like(lengths)
    while not deadline.passed():
        fitting = np.flatnonzero(~chosen & (lengths > 0) & (lengths <= knapsack.capacity - used))
        j, gain = _best_addition(coverage, ratio.size, above, below, chosen, counts, fitting, cost)
        if j < 0 or (gain <= 0 and not knapsack.full and used >= knapsack.least):
            break
        above += flip(coverage, chosen, counts, j)
        below, used = below + int(ratio.size[j]), used + knapsack.lengths[j]
    return selection_of(chosen)


@inner_kernel
def _best_addition(
    coverage: Coverage,
    size: Ints,
    above: int,
    below: int,
    chosen: Flags,
    counts: Ints,
    fitting: Ints,
    cost: Ints,
) -> tuple[int, float]:
    """The first utterance with the highest gain for its cost, or -1, and that gain."""
    best, best_gain = -1, -np.inf
    for j in fitting:
        grown = quotient(above + flip(coverage, chosen, counts, j), below + size[j])
        flip(coverage, chosen, counts, j)
        gain = (grown - quotient(above, below)) / cost[j]
        if gain > best_gain:
            best, best_gain = j, gain
    return best, best_gain
