"""Presolve: what is left of a problem once some utterances and seams are decided."""

from typing import NamedTuple

import numpy as np

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.oracle.objectives.coverage import (
    NO_PARENT,
    NO_TAIL,
    Coverage,
    counters,
    recount,
    recount_holds,
    selection_of,
)
from packsum.runtime.kernel import Flags, Ints, kernel, lean_kernel, sub_kernel

OUT, FREE, IN = 0, 1, 2

_FIRST, _DEPTH, _CLIP, _NUMBER, _PARENT, _SUPPLY = range(6)
"""The rows of a table with a column for each old gram: its first open level, how many levels stay,
the highest count that matters, its new number or -1, and its old parent and new supply, if any.
"""


class Core(NamedTuple):
    """A smaller coverage problem. Its extracts, with `taken`, are extracts of the whole.

    A `required` utterance is in every extract. It stays in the core only as one end of an open
    seam, with length 0. No tail is shared across one, so no seam can jump over it.
    """

    coverage: Coverage
    lengths: Ints
    capacity: int
    required: Flags
    origin: Ints
    """Each utterance's index in the whole problem."""
    taken: Flags
    """For each utterance of the whole problem, whether it is in every extract of the core."""
    keeps_all: bool
    """Whether an utterance that cannot raise this coverage stays, because it may raise another."""

    def size(self) -> int:
        """Roughly the time that one pass over it takes, and the memory that it holds."""
        parts = self.lengths, self.coverage.hold_gram, self.coverage.seam_gram
        return sum(map(len, parts)) + len(self.coverage.level_weight)

    def selection(self, chosen: Flags | Ints) -> Selection:
        """An extract of the core, in the indices of the whole problem."""
        whole = self.taken.copy()
        whole[self.origin[chosen]] = True
        return selection_of(whole)


def root_core(coverage: Coverage, knapsack: Knapsack, keeps_all: bool = False) -> Core:
    """The presolved problem of `coverage` in `knapsack`, whose fill rule it ignores."""
    lengths = np.array(knapsack.lengths, np.int64)
    nobody = np.zeros(len(lengths), np.bool_)
    everyone = np.arange(len(lengths))
    whole = Core(coverage, lengths, knapsack.capacity, nobody, everyone, nobody, keeps_all)
    all_seams = np.ones(len(coverage.seam_gram), np.bool_)
    decision = np.where(lengths > 0, FREE, OUT)
    decision[list(knapsack.required)] = IN
    return presolve(whole, decision, all_seams)[0]


@kernel
def presolve(core: Core, decision: Ints, seam_kept: Flags) -> tuple[Core, Ints]:
    """Apply a decision for each utterance, and stop counting the seams that are not kept.

    An extract that agrees with the decisions, and makes no dropped seam, keeps its exact value.
    No extract gains any. A negative capacity means that none agrees. Also returns the new number
    of each gram, or -1 for one that is gone.
    """
    old, size, state, capacity = core.coverage, len(decision), decision.copy(), core.capacity
    for j in range(size):
        if core.required[j] or state[j] == IN:
            state[j], capacity = IN, capacity - core.lengths[j]

    # What the required utterances hold is certain, and uses up each gram's first levels.
    certain, constant = np.zeros(counters(old), np.int64), old.constant
    taken = core.taken.copy()
    for j in range(size):
        if state[j] == FREE and core.lengths[j] > capacity:
            state[j] = OUT
        elif state[j] == IN:
            taken[core.origin[j]], constant = True, constant + old.gain[j]
            constant += recount_holds(old, certain, j, 1)
    worth, tail, seam_tail = _settle_seams(old, state, seam_kept, certain)
    grams = _open_grams(old, state, seam_tail, certain)
    coverage, kept = _rebuild(old, constant + worth, state, tail, seam_tail, grams, core.keeps_all)

    lengths, origin = np.empty(len(kept), np.int64), np.empty(len(kept), np.int64)
    required = np.zeros(len(kept), np.bool_)
    for new, j in enumerate(kept):
        origin[new], required[new] = core.origin[j], state[j] == IN
        lengths[new] = 0 if required[new] else core.lengths[j]
    smaller = Core(coverage, lengths, capacity, required, origin, taken, core.keeps_all)
    return smaller, grams[_NUMBER]


@sub_kernel
def _settle_seams(
    old: Coverage, state: Ints, seam_kept: Flags, certain: Ints
) -> tuple[int, Ints, Ints]:
    """Count the seams that are certain, and number tails afresh after each required utterance.

    Returns the worth of the certain seams, each utterance's new tail, and each seam's new tail,
    which is NO_TAIL where the seam is certain or impossible.
    """
    tail = np.zeros(len(state), np.int64)
    seam_tail = np.zeros(len(old.seam_tail), np.int64)
    renumbered = np.zeros(len(state) + 1, np.int64)
    tails = closed = worth = 0  # Tails up to `closed` lie before the last required utterance.
    after_required = False
    for j in range(len(state)):
        if state[j] == OUT:
            continue
        for seam in range(old.seam_start[j], old.seam_start[j + 1]):
            if seam_kept[seam] and renumbered[old.seam_tail[seam]] > closed:
                if after_required and state[j] == IN:
                    worth += recount(old, certain, old.seam_gram[seam], 1)
                else:
                    seam_tail[seam] = renumbered[old.seam_tail[seam]]
        after_required = state[j] == IN
        if after_required:
            closed = tails
        if old.tail[j] != NO_TAIL:
            if renumbered[old.tail[j]] <= closed:
                tails += 1
                renumbered[old.tail[j]] = tails
            tail[j] = renumbered[old.tail[j]]
    return worth, tail, seam_tail


@sub_kernel
def _open_grams(old: Coverage, state: Ints, seam_tail: Ints, certain: Ints) -> Ints:
    """The table of what is left of each gram.

    A gram that no seam makes becomes part of its holders' gains when they cannot clip each other:
    it has one holder, or all that they hold falls on levels of one weight.
    """
    count = len(old.level_start) - 1
    reach, holders = np.zeros(count, np.int64), np.zeros(count, np.int64)
    in_seam = np.zeros(count, np.bool_)
    for j in range(len(state)):
        if state[j] == FREE:
            for hold in range(old.hold_start[j], old.hold_start[j + 1]):
                reach[old.hold_gram[hold]] += old.hold_count[hold]
                holders[old.hold_gram[hold]] += 1
    for seam, gram in enumerate(old.seam_gram):
        if seam_tail[seam] != NO_TAIL:
            reach[gram], in_seam[gram] = reach[gram] + 1, True
    table, grams = np.zeros((6, count), np.int64), 0
    for gram in range(count):
        first = table[_FIRST, gram] = old.level_start[gram] + certain[gram]
        table[_DEPTH, gram] = max(0, min(reach[gram], old.level_start[gram + 1] - first))
        table[_CLIP, gram], table[_PARENT, gram] = table[_DEPTH, gram], NO_PARENT
    for gram, parent in enumerate(old.parent):
        if gram == parent:
            _open_family(old, parent, certain, reach, table)
    for gram in range(count):
        first, depth = table[_FIRST, gram], table[_DEPTH, gram]
        is_flat = depth > 0 and old.level_weight[first] == old.level_weight[first + depth - 1]
        is_linear = holders[gram] == 1 or (is_flat and depth == reach[gram])
        stays = table[_PARENT, gram] != NO_PARENT or (
            depth > 0 and (in_seam[gram] or not is_linear)
        )
        table[_NUMBER, gram], grams = grams if stays else -1, grams + stays
    return table


@lean_kernel
def _open_family(old: Coverage, parent: int, certain: Ints, reach: Ints, table: Ints) -> None:
    """A child that is certain becomes a level of its parent, and certain counts use levels up.

    The two come apart if the parent's own levels take all its counts, or its supply serves all the
    children that are still open.
    """
    end, children = parent + 1, 0
    while end < len(old.parent) and old.parent[end] == parent:
        end, children = end + 1, children + table[_DEPTH, end]
    first = table[_FIRST, parent] = old.level_start[parent]
    levels = old.level_start[parent + 1] - first + certain[len(old.parent) + parent]
    supply = old.supply[parent] + certain[parent]
    levels, supply = max(0, levels - supply), max(0, supply - levels)
    table[_DEPTH, parent] = table[_CLIP, parent] = min(levels, reach[parent])
    if levels >= supply + reach[parent]:
        table[_DEPTH, parent + 1 : end] = table[_CLIP, parent + 1 : end] = 0
    elif supply < children:
        table[_CLIP, parent], table[_SUPPLY, parent] = levels + children - supply, supply
        for gram in range(parent, end):
            if gram == parent or table[_DEPTH, gram]:
                table[_PARENT, gram] = parent


@sub_kernel
def _rebuild(
    old: Coverage,
    constant: int,
    state: Ints,
    tail: Ints,
    seam_tail: Ints,
    table: Ints,
    keeps_all: bool,
) -> tuple[Coverage, Ints]:
    """The coverage of the open grams, and the old index of each utterance that still matters.

    One that holds nothing, gains nothing and ends no seam does not: it can only break a seam.
    """
    size, first, depth, gram_number = len(state), table[_FIRST], table[_DEPTH], table[_NUMBER]
    last_taker = np.full(size + 1, -1, np.int64)
    for j in range(size):
        for seam in range(old.seam_start[j], old.seam_start[j + 1]):
            if seam_tail[seam] != NO_TAIL and gram_number[old.seam_gram[seam]] >= 0:
                last_taker[seam_tail[seam]] = j

    kept, gain = np.empty(size, np.int64), np.zeros(size, np.int64)
    new_tail, tail_number = np.zeros(size, np.int64), np.zeros(size + 1, np.int64)
    hold_start, seam_start = np.zeros(size + 1, np.int64), np.zeros(size + 1, np.int64)
    hold_gram, hold_count = np.empty_like(old.hold_gram), np.empty_like(old.hold_gram)
    new_seam_tail, seam_gram = np.empty_like(seam_tail), np.empty_like(seam_tail)
    new = holds = seams = tails = 0
    for j in range(size):
        if state[j] == OUT:
            continue
        own_gain = 0
        if state[j] == FREE:
            for hold in range(old.hold_start[j], old.hold_start[j + 1]):
                gram = old.hold_gram[hold]
                count = min(old.hold_count[hold], table[_CLIP, gram])
                if gram_number[gram] >= 0:
                    hold_gram[holds], hold_count[holds] = gram_number[gram], count
                    holds += 1
                else:
                    for level in range(count):
                        own_gain += old.level_weight[first[gram] + level]
            own_gain += old.gain[j]
        for seam in range(old.seam_start[j], old.seam_start[j + 1]):
            if seam_tail[seam] != NO_TAIL and gram_number[old.seam_gram[seam]] >= 0:
                new_seam_tail[seams] = tail_number[seam_tail[seam]]
                seam_gram[seams] = gram_number[old.seam_gram[seam]]
                seams += 1
        starts_seam = last_taker[tail[j]] > j
        if starts_seam:
            if tail_number[tail[j]] == NO_TAIL:
                tails += 1
                tail_number[tail[j]] = tails
            new_tail[new] = tail_number[tail[j]]
        may_help = own_gain > 0 or (keeps_all and state[j] == FREE)
        if starts_seam or may_help or holds > hold_start[new] or seams > seam_start[new]:
            kept[new], gain[new] = j, own_gain
            new += 1
            hold_start[new], seam_start[new] = holds, seams

    level_start = np.zeros(len(depth) + 1, np.int64)
    level_weight = np.empty_like(old.level_weight)
    parent, supply = np.empty_like(old.parent), np.empty_like(old.parent)
    grams = levels = families = 0
    for gram in range(len(depth)):
        if gram_number[gram] >= 0:
            for weight in old.level_weight[first[gram] : first[gram] + depth[gram]]:
                level_weight[levels], levels = weight, levels + 1
            if len(parent):
                has_parent = table[_PARENT, gram] != NO_PARENT
                parent[grams] = gram_number[table[_PARENT, gram]] if has_parent else NO_PARENT
                supply[grams], families = table[_SUPPLY, gram], families + has_parent
            level_start[grams + 1], grams = levels, grams + 1
    held = hold_start[: new + 1], hold_gram[:holds], hold_count[:holds]
    joins = new_tail[:new], seam_start[: new + 1], new_seam_tail[:seams], seam_gram[:seams]
    weights = level_start[: grams + 1], level_weight[:levels]
    family = parent[: grams if families else 0], supply[: grams if families else 0]
    return Coverage(constant, gain[:new], *held, *joins, *weights, *family), kept[:new]
