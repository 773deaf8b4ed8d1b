"""Takes out of an extract every utterance that can go at no cost."""

import numpy as np

from packsum.document import Selection
from packsum.oracle.coverage import Coverage, flip, selection_of, tally
from packsum.oracle.kernel import Flags, Ints, kernel
from packsum.oracle.ratio import Ratio, as_ratio, quotient
from packsum.problem import Problem, Value


def trim(problem: Problem, selection: Selection) -> Selection:
    knapsack = problem.knapsack
    if knapsack.full:  # Whatever went would fit in again.
        return selection
    if not isinstance(problem.objective, Coverage | Ratio):
        value_of = problem.objective.value
        while (shorter := less_padding(problem, selection, value_of(selection))) is not None:
            selection = shorter
        return selection
    ratio = as_ratio(problem.objective)
    chosen, lengths = ratio.numerator.flags(selection), np.array(knapsack.lengths)
    spare = knapsack.length(selection) - knapsack.least
    _drop_idle(ratio.numerator, ratio.size, ratio.denominator(selection), lengths, spare, chosen)
    return selection_of(chosen)


def less_padding(problem: Problem, selection: Selection, value: Value) -> Selection | None:
    """The extract without one utterance that adds nothing, or None if it has no such one."""
    shorter = (selection[:at] + selection[at + 1 :] for at in reversed(range(len(selection))))
    allowed = filter(problem.knapsack.is_filled, shorter)
    return next((each for each in allowed if problem.objective.value(each) >= value), None)


@kernel
def _drop_idle(
    coverage: Coverage, size: Ints, below: int, lengths: Ints, spare: int, chosen: Flags
) -> None:
    above, counts = tally(coverage, chosen)
    # A removal makes a new seam, which can leave an utterance already looked at idle.
    dropped = True
    while dropped:
        dropped = False
        for j in range(len(chosen) - 1, -1, -1):
            if chosen[j] and lengths[j] <= spare:
                without = above + flip(coverage, chosen, counts, j)
                if quotient(without, below - size[j]) >= quotient(above, below):
                    above, below, spare, dropped = (
                        without,
                        below - size[j],
                        spare - lengths[j],
                        True,
                    )
                else:
                    flip(coverage, chosen, counts, j)
