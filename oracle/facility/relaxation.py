"""The Lagrangian relaxation of a facility location, and the multipliers that make it tight.

Give each target t a multiplier u_t, at least its floor, and the budget a multiplier v >= 0. Then

    value <= constant + sum over t of share_t (u_t - floor_t) + v * room
             + sum over utterances of max(0, profit - v * length)

where an utterance's profit is its gain, plus share_t (similarity - u_t) wherever that is above 0.
Any u and v give a bound, so the constants here decide speed alone.

They come from the primal-dual method of Chambolle and Pock, with diagonal steps. Each step moves a
fractional extract toward the profits, and then each u_t toward where that extract covers t once.
"""

import numpy as np
from numpy import uint64 as unsigned

from packsum.oracle.facility.presolve import Core
from packsum.oracle.lagrangian.presolve import FREE, IN, OUT
from packsum.oracle.lagrangian.primal_dual import project
from packsum.oracle.objectives.facility import add_excess
from packsum.oracle.objectives.floating_point import MARGIN
from packsum.runtime.kernel import Floats, Ints, kernel, lean_kernel

_BALANCE = 3.0  # Of the fractions' steps against the multipliers', for similarities that span 1.
_IDLE = 0.2  # How much an utterance with the fraction 0 slows a multiplier.
_NEAR = 0.03  # A similarity this far below a multiplier may soon be above it.


@kernel
def relax(core: Core, target: float, steps: int, stall: float) -> tuple[float, Ints, Floats]:
    """Improve the core's multipliers and fractions in place, until the bound is below `target`.

    It also stops if eight steps close less than the share `stall` of that gap. Returns the bound,
    the decision that every extract of value `target` or more agrees with, and the profits.
    """
    rows, size, lengths = core.rows, len(core.lengths), core.lengths
    trial, pace, speed = core.multiplier.copy(), np.empty(len(core.floor)), np.empty(size)
    profit, before, best = np.empty(size), np.empty(size), np.zeros(size)
    scratch, pool = np.empty(size), np.empty(size, np.int64)
    lowest, earlier, per_length, best_per_length, shadow = np.inf, np.inf, 0.0, 0.0, 0.0
    for step in range(steps):
        for j in range(size):
            profit[j] = core.gain[j]
        add_excess(rows, trial, profit)
        for j in range(size):
            profit[j] *= 1 + MARGIN  # Before any subtraction, whose error could be far larger.
            scratch[j] = profit[j] / lengths[j]
        per_length = _critical_density(scratch, lengths, core.room, per_length, pool)
        bound = core.constant + per_length * core.room
        for t in range(len(trial)):
            bound += rows.share[t] * (trial[t] - core.floor[t])
        for j in range(size):
            bound += max(0.0, profit[j] - per_length * lengths[j])
        bound *= 1 + MARGIN
        if bound < lowest:
            lowest, best_per_length = bound, per_length
            for t in range(len(trial)):
                core.multiplier[t] = trial[t]
            for j in range(size):
                best[j] = profit[j]
        if lowest < target or (step % 8 == 0 and earlier - lowest < stall * (lowest - target)):
            break
        earlier, shadow = lowest if step % 8 == 0 else earlier, shadow if step else per_length

        if step % 4 == 0:
            _set_steps(core, trial, speed, pace)
        for j in range(size):
            ahead = 2 * profit[j] - before[j] if step else profit[j]
            scratch[j], before[j] = core.fraction[j] + speed[j] * ahead, profit[j]
        shadow = project(lengths, core.room, scratch, speed, shadow, 1 / core.room, core.fraction)
        _move_multipliers(core, trial, pace)

    decision = np.empty(size, np.int64)
    for j in range(size):
        reduced = best[j] - best_per_length * lengths[j]
        is_fixed = lowest - abs(reduced) < target
        decision[j] = (IN if reduced > 0 else OUT) if is_fixed else FREE
    return lowest, decision, best


@lean_kernel
def _critical_density(density: Floats, lengths: Ints, room: int, pivot: float, pool: Ints) -> float:
    """The best v: the profit per length at which the room runs out. Quickselect from a `pivot`."""
    size = len(density)
    for j in range(size):
        pool[j] = j
    while size:
        above = equal = kept = 0
        for at in range(size):
            one = unsigned(pool[at])
            above += lengths[one] * (density[one] > pivot)
            equal += lengths[one] * (density[one] == pivot)
        if above <= room < above + equal:
            return pivot
        side = 1.0 if above > room else -1.0
        room -= (above + equal) * (side < 0)
        for at in range(size):
            pool[kept] = pool[at]
            kept += side * (density[unsigned(pool[at])] - pivot) > 0
        size, pivot = kept, density[pool[kept // 2]]
    return 0.0


@lean_kernel
def _set_steps(core: Core, trial: Floats, speed: Floats, pace: Floats) -> None:
    """Each fraction's `speed` and each multiplier's `pace`: slower where many others feel it."""
    rows, weight, span = core.rows, 1e-200, 1e-200
    for t in range(len(trial)):
        first, end = rows.start[t], rows.start[t + 1]
        low = rows.similarity[end - 1] if end - first == len(speed) > 8 else core.floor[t]
        weight += rows.share[t]
        span += rows.share[t] * max(rows.similarity[first] - low, 1e-3 * low)
    balance = _BALANCE * weight / span
    for j in range(len(speed)):
        speed[j] = 0.75 * weight / len(trial) if len(trial) else 1e-6
    for t in range(len(trial)):
        felt, level = 0.5, trial[t] - _NEAR * (trial[t] - core.floor[t])
        for at in range(unsigned(rows.start[t]), unsigned(rows.start[t + 1])):
            if rows.similarity[at] < level:
                break
            holder = unsigned(rows.member[at])
            speed[holder] += rows.share[t]
            felt += 1.0 if core.fraction[holder] > 0 else _IDLE
        pace[t] = 1.1 / (balance * felt)
    for j in range(len(speed)):
        speed[j] = balance / speed[j]


@lean_kernel
def _move_multipliers(core: Core, trial: Floats, pace: Floats) -> None:
    """A proximal step: each falls by its pace, and rises by that of the fractions above it."""
    rows = core.rows
    for t in range(len(trial)):
        moved, limit = trial[t] - pace[t], rows.similarity[rows.start[t]]
        for at in range(unsigned(rows.start[t]), unsigned(rows.start[t + 1])):
            if rows.similarity[at] <= moved:
                break
            moved += pace[t] * core.fraction[unsigned(rows.member[at])]
            limit = rows.similarity[at]
        trial[t] = max(min(moved, limit), core.floor[t])
