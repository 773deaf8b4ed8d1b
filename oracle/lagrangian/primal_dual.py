"""Multipliers for a core with no seams, by the primal-dual method of Chambolle and Pock.

Each step moves a fractional extract toward the profits, and then the multipliers against what that
extract uses. Unlike a longest path it changes little from step to step, so the steps need not
shrink, and a node can go on from where its parent stopped. The bound is computed in integers from
the multipliers alone, so the constants here decide speed and nothing else.
"""

import numpy as np
from numpy import uint64 as unsigned

from packsum.oracle.lagrangian.multipliers import highest_per_length, move_multipliers
from packsum.oracle.lagrangian.presolve import Core
from packsum.oracle.lagrangian.relaxation import SCALE, profits
from packsum.runtime.kernel import Floats, Ints, kernel, lean_kernel

_BALANCE = 3.0  # Of the fractions' steps against the multipliers', for levels that are worth 1.
_NEAR, _FAR = 0.2, 0.025  # How much an unused utterance slows a multiplier, by its profit.
_OVERRUN = 0.002  # The share of the capacity by which the fractions may miss it.


@kernel
def improve_both(
    core: Core, best: Ints, fractions: Floats, target: int, steps: int, push: float
) -> int:
    """Improve the `best` multipliers and the `fractions` in place, and return the bound.

    It stops early if the bound is below `target`. Where many extracts tie, the fractions settle on
    a blend of them, which rounds badly. A `push` away from one half, which grows over the steps,
    makes them choose.
    """
    coverage, size, grams = core.coverage, len(fractions), len(best) - 1
    start, highest, hit = coverage.hold_start, highest_per_length(core), 1.0 * SCALE / (grams + 1)
    for gram in range(grams):
        hit += coverage.level_weight[coverage.level_start[gram]] * SCALE / (grams + 1)
    best[-1] = min(best[-1], highest)
    trial, profit, lowest = best.copy(), np.empty(size, np.int64), 2**63 - 1
    speed, wanted, before = np.empty(size), np.empty(size), np.empty(size)
    pace, usage = np.empty(grams), np.empty(grams)
    for step in range(steps):
        bound = profits(core, trial, profit)
        for j in range(size):
            bound += max(0, profit[j])
        if bound < lowest:
            lowest = bound
            for row in range(len(best)):
                best[row] = trial[row]
        if lowest < target * SCALE or step == steps - 1:
            break

        if step % 8 == 0:
            _set_steps(core, fractions, profit, hit, speed, pace)
        for j in range(size):
            worth = 1.0 * (profit[j] + trial[-1] * core.lengths[j])
            ahead, before[j] = 2 * worth - before[j] if step else worth, worth
            wanted[j] = fractions[j] + speed[j] * ahead
            wanted[j] += push * step / steps * (fractions[j] - 0.5) * (fractions[j] > 0)
        budget = core.lengths, core.capacity
        per_length = project(*budget, wanted, speed, 1.0 * trial[-1], hit, fractions)
        trial[-1] = max(0, min(int(per_length), highest))
        usage[:] = 0
        for j in range(size):
            if fractions[j] > 0:
                for hold in range(unsigned(start[j]), unsigned(start[j + 1])):
                    used = fractions[j] * coverage.hold_count[hold]
                    usage[unsigned(coverage.hold_gram[hold])] += used
        move_multipliers(coverage, trial, trial, usage, pace, hit / _BALANCE)
    return lowest // SCALE


@lean_kernel
def _set_steps(
    core: Core, fractions: Floats, profit: Ints, hit: float, speed: Floats, pace: Floats
) -> None:
    """Each fraction's `speed` and each multiplier's `pace`: slower where many others feel it."""
    coverage, start = core.coverage, core.coverage.hold_start
    pace[:] = 0.5
    for j in range(len(speed)):
        felt, held = 1.0 if fractions[j] > 0 else _NEAR if profit[j] > -hit else _FAR, 0.75
        for hold in range(unsigned(start[j]), unsigned(start[j + 1])):
            pace[unsigned(coverage.hold_gram[hold])] += felt * coverage.hold_count[hold]
            held += coverage.hold_count[hold]
        speed[j] = _BALANCE / (hit * held)
    for gram in range(len(pace)):
        pace[gram] = 1 / pace[gram]


@lean_kernel
def project(
    lengths: Ints,
    room: int,
    wanted: Floats,
    speed: Floats,
    per_length: float,
    scale: float,
    fractions: Floats,
) -> float:
    """Set the `fractions` to the nearest to `wanted` that fit, by Newton's method on their v.

    It starts from `per_length`, and returns v. `scale` is the size that v may be expected to have.
    """
    low, high = 0.0, np.inf
    for _ in range(20):
        over, slope = -1.0 * room, 0.0
        for j in range(len(wanted)):
            length = lengths[j] * 1.0
            moved = wanted[j] - per_length * speed[j] * length
            fractions[j] = min(max(moved, 0.0), 1.0)
            over += fractions[j] * length
            slope += ((moved > 0) & (moved < 1)) * speed[j] * length * length
        if abs(over) <= _OVERRUN * room or (per_length == 0 and over < 0):
            break
        low, high = (per_length, high) if over > 0 else (low, per_length)
        per_length = max(per_length + over / slope, 0.0) if slope else -1.0
        if not (low < per_length < high or per_length == low == 0):
            per_length = (low + high) / 2 if high < np.inf else 2 * low + 1e-3 * scale
    return per_length
