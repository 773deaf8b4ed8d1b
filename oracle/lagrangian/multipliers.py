"""The subgradient method: multipliers that make the Lagrangian bound tight where there are seams.

It is a relative of the volume algorithm (Barahona and Anbil): each step moves the multipliers
against a running average of the longest paths. Every step gives a valid bound, so the constants
here decide speed alone.
"""

import numpy as np
from numpy import uint64 as unsigned

from packsum.oracle.lagrangian.presolve import Core
from packsum.oracle.lagrangian.relaxation import (
    LARGEST_SUM,
    SCALE,
    longest_path,
    new_paths,
    profits,
)
from packsum.oracle.objectives.coverage import NO_PARENT, Coverage
from packsum.runtime.kernel import Floats, Ints, inner_kernel, kernel, lean_kernel

_NEWEST_PATH = 0.25  # Its weight in the running average.
_PULL = 0.15  # How far each step goes back toward the best multipliers.


def initial_multipliers(core: Core) -> Ints:
    """Each gram at its full weight, and the one on length that then just fills the budget."""
    multipliers = np.append(core.coverage.level_weight[core.coverage.level_start[:-1]] * SCALE, 0)
    multipliers[np.flatnonzero(core.coverage.parent != NO_PARENT)] //= 2  # They share a weight.
    profits(core, multipliers, profit := np.empty(len(core.lengths), np.int64))
    density = profit // np.maximum(core.lengths, 1)
    order = np.argsort(-density, kind="stable")
    if len(left_over := order[np.cumsum(core.lengths[order]) > core.capacity]):
        multipliers[-1] = max(0, density[left_over[0]])
    return multipliers


@kernel
def improve_multipliers(
    core: Core, best: Ints, target: int, steps: int, strides: tuple[float, float]
) -> tuple[int, Floats]:
    """Improve the `best` multipliers in place, and stop early if their bound is below `target`.

    Over the `steps`, the stride falls from the first of `strides` to the second. Returns the bound,
    rounded down, and a fractional solution: each utterance's share of the paths.
    """
    coverage, size, start = core.coverage, len(core.lengths), core.coverage.hold_start
    highest = highest_per_length(core)
    best[-1] = min(best[-1], highest)
    paths, trial, pace = new_paths(size), best.copy(), np.empty(len(best))
    _set_paces(core, pace)
    usage, fractions = np.zeros(len(best)), np.zeros(size)  # The last usage is of length.
    stride, decay = strides[0] * SCALE, (strides[1] / strides[0]) ** (1 / steps)
    lowest, votes = 2**63 - 1, 0
    for step in range(1, steps + 1):
        bound = profits(core, trial, paths.profit)
        longest, j = longest_path(core, trial, paths)

        weight = max(_NEWEST_PATH, 1 / step)
        for row in range(len(usage)):
            usage[row] *= 1 - weight
        votes += step  # Later paths come from better multipliers.
        while j >= 0:
            fractions[j] += step
            usage[-1] += weight * core.lengths[j]
            for hold in range(unsigned(start[j]), unsigned(start[j + 1])):
                usage[unsigned(coverage.hold_gram[hold])] += weight * coverage.hold_count[hold]
            if paths.seam[j] >= 0:
                for seam in range(coverage.seam_start[j], coverage.seam_start[j + 1]):
                    if coverage.seam_tail[seam] == coverage.seam_tail[paths.seam[j]]:
                        usage[coverage.seam_gram[seam]] += weight
            j = paths.previous[j]

        if bound + longest < lowest:
            lowest = bound + longest
            for row in range(len(best)):
                best[row] = trial[row]
            if lowest < target * SCALE:
                break
        stride *= decay
        move_multipliers(coverage, trial, best, usage, pace, stride)
        moved = trial[-1] + _PULL * (best[-1] - trial[-1])
        moved += stride * pace[-1] * (usage[-1] - core.capacity)
        trial[-1] = max(0, min(int(moved), highest))
    for j in range(size):
        fractions[j] /= votes
    return lowest // SCALE, fractions


@lean_kernel
def _set_paces(core: Core, pace: Floats) -> None:
    """How fast each multiplier may move: slower where many utterances feel it."""
    coverage, grams = core.coverage, len(core.coverage.level_start) - 1
    pace[:] = 1
    for hold, gram in enumerate(coverage.hold_gram):
        pace[gram] += coverage.hold_count[hold] ** 2
    for length in core.lengths:
        pace[grams] += length**2
    typical_weight = 1 / (grams + 1)
    for gram in range(grams):
        typical_weight += coverage.level_weight[coverage.level_start[gram]] / (grams + 1)
    for gram in range(grams):
        pace[gram] = typical_weight / pace[gram] ** 0.4
    pace[grams] = 0.3 * typical_weight * (len(core.lengths) + 1) ** 0.75 / pace[grams]


@inner_kernel
def highest_per_length(core: Core) -> int:
    """With no higher multiplier on length, no sum overflows."""
    total = core.capacity + 1
    for length in core.lengths:
        total += length
    return int(LARGEST_SUM // total)


@inner_kernel
def move_multipliers(
    coverage: Coverage, trial: Ints, best: Ints, usage: Floats, pace: Floats, stride: float
) -> None:
    """Lower the multiplier of each gram that is used, and raise it for each level worth more.

    A rising one stops at the weight of a level, where the best usually lies. Without this proximal
    step it would jump back and forth across it.
    """
    start, weight, parent = coverage.level_start, coverage.level_weight, coverage.parent
    for gram in range(len(trial) - 1):
        move, demand, shared = stride * pace[gram], 0.0, 0
        if len(parent) and parent[gram] == gram:
            demand, slope = _demand(coverage, trial, usage, pace, stride, gram)
            move /= 1 + move * slope  # Newton's step, since the demand falls as this rises.
        elif len(parent) and parent[gram] != NO_PARENT:
            shared = trial[parent[gram]]
        moved = trial[gram] + _PULL * (best[gram] - trial[gram]) + move * (demand - usage[gram])
        limit = weight[unsigned(start[gram])] * SCALE - shared
        for level in range(unsigned(start[gram]), unsigned(start[gram + 1])):
            if moved >= weight[level] * SCALE - shared:
                break
            limit, moved = weight[level] * SCALE - shared, moved + move
        trial[gram] = max(0, min(int(moved), limit))


@lean_kernel
def _demand(
    coverage: Coverage, trial: Ints, usage: Floats, pace: Floats, stride: float, parent: int
) -> tuple[float, float]:
    """What a parent's children take of it beyond its supply, once they have moved.

    Also how fast that falls as the parent's multiplier rises.
    """
    left = coverage.level_weight[coverage.level_start[parent]] * SCALE - trial[parent]
    demand, slope, child = -1.0 * coverage.supply[parent], 0.0, parent + 1
    while child < len(coverage.parent) and coverage.parent[child] == parent:
        give = 1 / (stride * pace[child])
        taken = usage[child] + (left - trial[child]) * give
        demand, slope = demand + min(max(taken, 0.0), 1.0), slope + (0 < taken < 1) * give
        child += 1
    return demand, slope
