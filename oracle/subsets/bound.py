"""The submodular bound of the subset search.

A sum of ratios is at most one ratio, its `bounding_ratio`. There each utterance is credited with
the best seams that could lead into it, and no parent
limits its children. The numerator N is then submodular: an utterance adds no more
to a larger extract than to a smaller one. So an extract that adds the utterances A to S can reach
the value v only if

    N(S) - v D(S) + sum over A of (what j adds to N(S) alone - v size_j)  >=  0

and the best A within the room is bounded as in any knapsack, by a multiplier on length.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64 as unsigned

from packsum.oracle.objectives.coverage import NO_TAIL
from packsum.oracle.objectives.terms import OneRatio, Terms, bounding_ratio
from packsum.runtime.kernel import Flags, Floats, Ints, inner_kernel, sub_kernel

_MOST_SORTED = 256  # An insertion sort of more could outlast the time limit.


class Bound(NamedTuple):
    """The bounding ratio, and the counts of the extract so far."""

    ratio: OneRatio
    worth: Floats
    """For each gram, a row with the worth of the counts 0, 1, ... to its last level."""
    cursor: Ints
    """Where each gram's row starts, plus its count in the extract so far."""
    last: Ints
    helps_others: Flags
    """Whether an utterance may add to the value though not to N, as by starting a seam."""
    holds: bool
    """False if some gain is below 0 or the empty extract is not worth 0. Then it proves nothing."""


@sub_kernel
def bound_of(terms: Terms, lengths: Ints, is_required: Flags) -> Bound:
    """No seam starts from an utterance of length 0, or jumps over a required one."""
    ratio = bounding_ratio(terms)
    helps_others, holds = np.zeros(len(ratio.gain), np.bool_), ratio.constant == 0
    for part, _, _, factor in terms:
        # For each tail, the latest utterance that has it; and the latest required. Both from 1.
        latest, barrier = np.zeros(len(lengths) + 1, np.int64), 1
        for j in range(len(lengths)):
            if not lengths[j]:
                continue
            best_seam = run = 0
            for seam in range(part.seam_start[j], part.seam_start[j + 1]):
                run *= seam > 0 and part.seam_tail[seam] == part.seam_tail[seam - 1]
                run += part.level_weight[part.level_start[part.seam_gram[seam]]]
                best_seam = max(best_seam, run * (latest[part.seam_tail[seam]] >= barrier))
            latest[part.tail[j]], barrier = j + 1, j + 1 if is_required[j] else barrier
            ratio.gain[j] += factor * best_seam
            helps_others[j] |= part.tail[j] != NO_TAIL or len(part.parent) > 0
            holds &= part.gain[j] >= 0
    grams = len(ratio.level_start) - 1
    cursor, last = np.empty(grams, np.int64), np.empty(grams, np.int64)
    worth = np.zeros(len(ratio.level_weight) + grams)
    for g in range(grams):
        cursor[g], last[g] = g + ratio.level_start[g], g + ratio.level_start[g + 1]
        for place in range(cursor[g], last[g]):
            worth[place + 1] = worth[place] + ratio.level_weight[place - g]
    return Bound(ratio, worth, cursor, last, helps_others, holds)


@inner_kernel
def gain_of(bound: Bound, j: int) -> float:
    """What utterance j adds to N of the extract so far."""
    ratio, gain = bound.ratio, bound.ratio.gain[j]
    for hold in range(unsigned(ratio.hold_start[j]), unsigned(ratio.hold_start[j + 1])):
        gram = unsigned(ratio.hold_gram[hold])
        before, last = bound.cursor[gram], bound.last[gram]
        after = min(before + ratio.hold_count[hold], last)
        gain += bound.worth[unsigned(after)] - bound.worth[unsigned(min(before, last))]
    return float(gain)


@inner_kernel
def count_in(bound: Bound, j: int, sign: int) -> None:
    for hold in range(bound.ratio.hold_start[j], bound.ratio.hold_start[j + 1]):
        bound.cursor[bound.ratio.hold_gram[hold]] += sign * bound.ratio.hold_count[hold]


@inner_kernel
def critical_density(density: Floats, lengths: Ints, pool: Ints, room: int, best: Ints) -> float:
    """The multiplier with the tightest bound: the profit per length at which the room runs out.

    Any of 0 or more gives a valid one. `room` is above 0. `best` is scratch, for the densest.
    """
    kept = used = 0
    for place in range(len(pool)):
        if density[place] > (density[best[kept - 1]] if used >= room else 0.0):
            if kept == _MOST_SORTED:
                return 0.0
            at = kept
            while at and density[best[at - 1]] < density[place]:
                best[at] = best[at - 1]
                at -= 1
            best[at], kept, used = place, kept + 1, used + lengths[pool[place]]
            while used - lengths[pool[best[kept - 1]]] >= room:
                kept -= 1
                used -= lengths[pool[best[kept]]]
    return float(density[best[kept - 1]]) if used >= room else 0.0
