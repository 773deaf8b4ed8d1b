"""What is left of a facility location once some utterances are decided."""

from typing import NamedTuple

import numpy as np
from numpy import uint64 as unsigned

from packsum.knapsack import Knapsack
from packsum.oracle.lagrangian.presolve import FREE, IN, OUT
from packsum.oracle.objectives.facility import Facility, Rows
from packsum.runtime.kernel import Floats, Ints, kernel

TINY = 1e-300
"""In place of a gain that underflows, so that it still shows as one."""


class Core(NamedTuple):
    """value = constant + gains of the selected + sum over targets of share * (best - floor).

    A target's `floor` is what the taken utterances reach, and its row has those that pass it.
    """

    constant: float
    room: int
    taken: Ints
    origin: Ints
    """Each utterance's index in the document, like those in `taken`."""
    lengths: Ints
    gain: Floats
    rows: Rows
    floor: Floats
    multiplier: Floats
    fraction: Floats
    """With `multiplier`, where the relaxation has got to. A child goes on from there."""


def root_core(facility: Facility, knapsack: Knapsack) -> Core:
    """That of a problem which has an extract."""
    rows, size, lengths = facility.rows, facility.size, np.array(knapsack.lengths, np.int64)
    fifth_best = rows.similarity[np.minimum(rows.start[:-1] + 4, rows.start[1:] - 1)]
    multiplier = np.minimum(fifth_best, 0.5 + 0.5 * (fifth_best < 1))
    utterances = np.zeros(0, np.int64), np.arange(size), lengths, np.zeros(size)
    floor, decision = np.zeros(len(rows.share)), np.where(lengths > 0, FREE, OUT)
    decision[list(knapsack.required)] = IN
    whole = Core(0.0, knapsack.capacity, *utterances, rows, floor, multiplier, np.zeros(size))
    return presolve(whole, decision)


@kernel
def presolve(core: Core, decision: Ints) -> Core:
    """The core after a `decision` on each utterance. Its room is below 0 if too many are IN.

    An utterance goes if it no longer fits, or adds nothing. A target that just one utterance can
    still improve becomes part of that one's gain.
    """
    constant, room, count = core.constant, core.room, len(core.taken)
    taken = np.empty(count + len(decision), np.int64)
    for at in range(count):
        taken[at] = core.taken[at]
    for j in range(len(decision)):
        if decision[j] == IN:
            constant, room = constant + core.gain[j], room - core.lengths[j]
            taken[count], count = core.origin[j], count + 1

    old, gain, targets = core.rows, core.gain.copy(), len(core.floor)
    start, member = np.zeros(targets + 1, np.int64), np.empty(len(old.member), np.int64)
    similarity, share = np.empty(len(old.member)), np.empty(targets)
    floor, multiplier, kept, end = np.empty(targets), np.empty(targets), 0, 0
    for t in range(targets):
        first, reached = end, core.floor[t]
        for at in range(unsigned(old.start[t]), unsigned(old.start[t + 1])):
            holder = unsigned(old.member[at])
            if decision[holder] == IN:
                reached = old.similarity[at]
                break
            member[end], similarity[end] = holder, old.similarity[at]
            end += (decision[holder] == FREE) & (core.lengths[holder] <= room)
        while end > first and similarity[end - 1] <= reached:
            end -= 1
        constant += old.share[t] * (reached - core.floor[t])
        if end == first + 1:
            gain[member[first]] += max(old.share[t] * (similarity[first] - reached), TINY)
            end = first
        elif end > first:
            share[kept], floor[kept], start[kept + 1] = old.share[t], reached, end
            multiplier[kept] = min(max(core.multiplier[t], reached), similarity[first])
            kept += 1

    number = np.zeros(len(decision), np.int64)  # First whether it is in a row, then its new index.
    for at in range(end):
        number[unsigned(member[at])] = 1
    origin, lengths = np.empty(len(decision), np.int64), np.empty(len(decision), np.int64)
    fraction, size = np.empty(len(decision)), 0
    for j in range(len(decision)):
        if decision[j] == FREE and core.lengths[j] <= room and (number[j] or gain[j] > 0):
            origin[size], lengths[size], gain[size] = core.origin[j], core.lengths[j], gain[j]
            number[j], fraction[size], size = size, core.fraction[j], size + 1
    for at in range(end):
        member[at] = number[unsigned(member[at])]
    rows = Rows(start[: kept + 1], member[:end], similarity[:end], share[:kept])
    utterances = taken[:count], origin[:size], lengths[:size], gain[:size]
    return Core(constant, room, *utterances, rows, floor[:kept], multiplier[:kept], fraction[:size])


@kernel
def exclude_dominated(core: Core, decision: Ints, rivals: Ints) -> None:
    """Put OUT each free utterance that one of the `rivals`, still free, could stand in for.

    That one is no longer, and at least as similar to every target. So swapping them loses nothing,
    and beside it the other adds nothing. One with a gain has a target of its own, and stays.
    """
    rows, beaten = core.rows, np.zeros(len(decision), np.int64)
    for turn, rival in enumerate(rivals):
        if decision[rival] != FREE:
            continue
        for t in range(len(core.floor)):
            end, at = rows.start[t + 1], rows.start[t]
            while at < end and rows.member[at] != rival:
                at += 1
            level = rows.similarity[at] if at < end else 0.0
            for above in range(unsigned(rows.start[t]), unsigned(at)):
                if rows.similarity[above] > level:
                    beaten[unsigned(rows.member[above])] = turn + 1
        for j in range(len(decision)):
            is_worse = beaten[j] <= turn and core.lengths[j] >= core.lengths[rival]
            if is_worse and j != rival and decision[j] == FREE and core.gain[j] == 0:
                decision[j] = OUT
