"""Dominance: where a branch leaves an utterance out, it need not try those that are no better."""

import numpy as np

from packsum.oracle.lagrangian.presolve import FREE, OUT, Core
from packsum.runtime.kernel import Ints, kernel


@kernel
def drop_dominated(core: Core, decision: Ints, j: int) -> None:
    """Put OUT each free utterance that is no shorter than j, and gains and holds no more.

    With no seams, an extract that has such a one and lacks j can swap them and lose nothing. So
    this is for the branch without j, in a search that also tries j and wants just one optimum.
    """
    coverage, start = core.coverage, core.coverage.hold_start
    spare = np.zeros(len(coverage.level_start), np.int64)
    for hold in range(start[j], start[j + 1]):
        spare[coverage.hold_gram[hold]] += coverage.hold_count[hold]
    for other in range(len(decision)):
        is_no_better = decision[other] == FREE and core.lengths[other] >= core.lengths[j]
        is_no_better &= coverage.gain[other] <= coverage.gain[j]
        end = start[other]
        while is_no_better and end < start[other + 1]:
            spare[coverage.hold_gram[end]] -= coverage.hold_count[end]
            is_no_better, end = spare[coverage.hold_gram[end]] >= 0, end + 1
        for hold in range(start[other], end):
            spare[coverage.hold_gram[hold]] += coverage.hold_count[hold]
        if is_no_better:
            decision[other] = OUT
