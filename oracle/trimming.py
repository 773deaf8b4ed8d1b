"""Takes out of an extract every utterance that can go at no cost."""

import numpy as np

from packsum.document import Selection
from packsum.oracle.coverage import Coverage, flip, selection_of, tally
from packsum.oracle.kernel import Flags, Ints, kernel
from packsum.oracle.ratio import as_ratio, quotient
from packsum.problem import Problem


def trim(problem: Problem, selection: Selection) -> Selection:
    ratio, knapsack = as_ratio(problem.objective), problem.knapsack
    if knapsack.full:  # Whatever went would fit in again.
        return selection
    chosen, lengths = ratio.numerator.flags(selection), np.array(knapsack.lengths)
    spare = knapsack.length(selection) - knapsack.least
    _drop_idle(ratio.numerator, ratio.size, ratio.denominator(selection), lengths, spare, chosen)
    return selection_of(chosen)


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
