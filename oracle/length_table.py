"""A sum of gains under any fill rule, by a dynamic program over exact lengths."""

import numpy as np

from packsum.knapsack import Knapsack
from packsum.oracle.objectives.coverage import Coverage
from packsum.problem import Solution
from packsum.runtime.kernel import Flags, Ints, kernel, sub_kernel

_UNREACHED = -(2**62)
_FEWEST_ROWS = 32  # The two rows of gains take as much memory as 16 others.


def solve_linear(whole: Knapsack, coverage: Coverage, most_cells: int) -> Solution | None:
    """The proven best extract, or None if `coverage` has grams or the table passes `most_cells`."""
    if not coverage.is_linear():
        return None
    knapsack = whole.optional()
    candidates = np.array(knapsack.candidates())
    lengths, gains = np.array(knapsack.lengths)[candidates], coverage.gain[candidates]
    order = np.lexsort((-gains, lengths))
    # Of one length, the best are taken first. One more than can fit shows that some are left.
    rank = np.arange(len(order)) - np.searchsorted(lengths[order], lengths[order])
    order = order[rank <= knapsack.capacity // lengths[order]]
    if max(len(order), _FEWEST_ROWS) * (knapsack.capacity + 1) > most_cells:
        return None
    took = np.zeros((len(order), knapsack.capacity + 1), np.bool_)
    value, chosen = _best(lengths[order], gains[order], knapsack.least, knapsack.full, took)
    value += coverage.constant + sum(map(coverage.gain.item, whole.required))
    return Solution(whole.with_required(candidates[order[chosen]].tolist()), value)


@kernel
def _best(lengths: Ints, gains: Ints, least: int, full: bool, took: Flags) -> tuple[int, Flags]:
    """Items come shortest first. Every extract has a first item that it leaves out, or none.

    Before item i is entered, `table[n]` is the best gain of later items with length n in all. An
    extract that leaves out i first holds all before i, and is full if i does not fit in its room.
    """
    count, capacity = len(lengths), took.shape[1] - 1
    table, previous = np.full(capacity + 1, _UNREACHED), np.full(capacity + 1, _UNREACHED)
    table[0] = 0
    length_before, gain_before = lengths.sum(), gains.sum()
    best, first_out, rest = _UNREACHED, count, 0
    if least <= length_before <= capacity:
        best = gain_before
    for i in range(count - 1, -1, -1):
        length_before -= lengths[i]
        gain_before -= gains[i]
        shortest = max(least, capacity - lengths[i] + 1) if full else least
        for length in range(max(0, shortest - length_before), capacity - length_before + 1):
            if table[length] > _UNREACHED // 2 and gain_before + table[length] > best:
                best, first_out, rest = gain_before + table[length], i, length
        table, previous = previous, table
        _enter(previous, table, took[i], lengths[i], gains[i])

    chosen = np.zeros(count, np.bool_)
    for i in range(count):
        chosen[i] = i < first_out or (i > first_out and took[i, rest])
        if i > first_out and chosen[i]:
            rest -= lengths[i]
    return best, chosen


@sub_kernel
def _enter(before: Ints, after: Ints, took: Flags, length: int, gain: int) -> None:
    for n in range(length):
        after[n] = before[n]
    without, result, mark = before[length:], after[length:], took[length:]
    for n in range(len(result)):
        mark[n] = before[n] + gain > without[n]
        result[n] = max(before[n] + gain, without[n])
