"""The depth-first search. It runs for a given amount of work, and can be resumed.

A node is an extract and a pool of utterances that may join it. The most promising one joins first,
and then leaves the pool, so no extract is met twice. `bound.py` says which branches are dropped.

The root is the required utterances, which the caller considers itself. Members and words count only
what is added to them, which puts ties in the same order.
"""

from typing import NamedTuple

import numpy as np

from packsum.oracle.objectives.floating_point import MARGIN
from packsum.oracle.objectives.padding import is_padding
from packsum.oracle.objectives.terms import Tally, Terms, empty_tally, toggle
from packsum.oracle.subsets.bound import (
    Bound,
    bound_of,
    count_in,
    critical_density,
    gain_of,
)
from packsum.oracle.subsets.heap import MEMBERS, WORDS, Heap, admit, is_better, present
from packsum.oracle.subsets.resolution import least_step, rounding
from packsum.runtime.kernel import Floats, Ints, kernel, lean_kernel

UNSTARTED, PAUSED, DONE, INCOMPLETE = range(4)
"""The states of a search. An incomplete one has ended, but may have missed extracts."""
_STATE, _DEPTH, _HELD, _MISSED = range(4)  # The entries of `Stack.totals`.
_POOL_SIZE, _DENOMINATOR, _ROOM, _WORDS = range(4)  # The columns of `Stack.nodes`.


class Rules(NamedTuple):
    """A `Knapsack`, and what to look for."""

    lengths: Ints
    words: Ints
    capacity: int
    least: int
    full: bool
    required: Ints
    floor: float
    """No lower value is of interest."""
    must_pass: bool
    """Nor is that value itself."""
    grain: float
    """A number of which all factors are multiples, or 0 if the terms only bound the objective."""
    only_ties: bool


class Stack(NamedTuple):
    """Row d of each table belongs to the node that adds d utterances."""

    pools: Ints
    gains: Floats
    """What each utterance of the pool would add to the node's numerator."""
    numerator: Floats
    nodes: Ints
    members: Ints
    """The utterance that each node's current child adds."""
    totals: Ints


Progress = tuple[int, int, bool, Floats, Ints]
"""The state, the work done, whether the search is *decisive*, and the heap's filled part.

A decisive search can tell every two different values apart, so its heap has exactly the best
extracts that are not padded. Any other heap has the highest values in floating point.
"""


@kernel
def begin(
    terms: Terms, rules: Rules, places: int, cells: int, allowed: int
) -> tuple[Progress, tuple[Stack, Heap] | None]:
    """Set a search up, and `advance` it. If it pauses, this also gives what it takes to go on."""
    count = len(rules.lengths)
    rows = 1 + min(count, rules.capacity, max(8, cells // max(count, places // 4)))
    pools, nodes = np.empty((rows, count), np.int64), np.zeros((rows, 4), np.int64)
    members, totals = np.empty(rows, np.int64), np.zeros(4, np.int64)
    stack = Stack(pools, np.empty((rows, count)), np.zeros(rows), nodes, members, totals)
    width = MEMBERS + rows + 2 * len(terms)
    heap = Heap(np.empty(places + 1), np.empty((places + 1, width), np.int64))
    progress = advance(terms, rules, stack, heap, allowed)
    return progress, (stack, heap) if progress[0] == PAUSED else None


@kernel
def advance(terms: Terms, rules: Rules, stack: Stack, heap: Heap, allowed: int) -> Progress:
    tally, count = empty_tally(terms), len(rules.lengths)
    toggle(terms, tally, rules.required)
    bound = bound_of(terms, rules.lengths, tally.chosen[0])
    step = least_step(terms, rules.grain, rules.lengths, rules.capacity)
    drops_idle = step > 0 and not (rules.full or rules.least)
    density, scratch = np.empty(count), np.empty(count, np.int64)
    nodes, totals = stack.nodes, stack.totals
    _set_root(bound, rules, stack)
    if totals[_STATE] == UNSTARTED:
        optional = 0
        for j in range(count):
            scratch[optional] = j
            optional += not tally.chosen[0, j]
        totals[_MISSED] = not bound.holds
        _fill_pool(bound, rules, stack, 0, scratch[:optional], drops_idle)
    work, state, depth, held = count, PAUSED, totals[_DEPTH], totals[_HELD]
    for j in stack.members[:depth]:
        count_in(bound, j, 1)

    while work <= allowed + count:
        work += 10 + nodes[depth, _POOL_SIZE]
        goal = _goal(rules, heap, held, step, nodes[depth, _WORDS] + 1)
        _narrow_pool(bound, rules, stack, depth, goal, density, scratch)
        if not nodes[depth, _POOL_SIZE] or depth == len(nodes) - 1:
            totals[_MISSED] |= nodes[depth, _POOL_SIZE] > 0
            if not depth:
                state = INCOMPLETE if totals[_MISSED] else DONE
                break
            depth -= 1
            count_in(bound, stack.members[depth], -1)
            continue

        _branch(bound, rules, stack, depth, goal, density)
        depth += 1
        room, goal = nodes[depth, _ROOM], _goal(rules, heap, held, step, nodes[depth, _WORDS])
        may_belong = stack.numerator[depth] >= goal * nodes[depth, _DENOMINATOR] * (1 - MARGIN)
        if may_belong and rules.capacity - room >= rules.least:
            work += depth * (20 + count // 8)
            held = _consider(terms, rules, tally, stack, depth, heap, held, step)
        others = stack.pools[depth - 1, : nodes[depth - 1, _POOL_SIZE] if room else 0]
        _fill_pool(bound, rules, stack, depth, others, drops_idle)
        work += 3 * len(others)
    totals[_STATE], totals[_DEPTH], totals[_HELD] = state, depth, held
    return state, work, step > 0, heap.values[:held], heap.rows[:held]


@lean_kernel
def _set_root(bound: Bound, rules: Rules, stack: Stack) -> None:
    """Count the required into a fresh `bound`."""
    numerator, denominator, room = 0.0, bound.ratio.base, rules.capacity
    for j in rules.required:
        numerator, denominator = numerator + gain_of(bound, j), denominator + bound.ratio.size[j]
        room -= rules.lengths[j]
        count_in(bound, j, 1)
    stack.numerator[0] = numerator
    stack.nodes[0, _DENOMINATOR], stack.nodes[0, _ROOM] = denominator, room


@lean_kernel
def _goal(rules: Rules, heap: Heap, held: int, step: float, words: int) -> float:
    """The least value with which an extract of so many words could get into the heap."""
    if held == len(heap.values) - 1:
        return float(heap.values[0] + step * (words > heap.rows[0, WORDS]))
    if held and step and rules.only_ties:
        return float(heap.values[0])
    return rules.floor + step * rules.must_pass


@lean_kernel
def _fill_pool(
    bound: Bound, rules: Rules, stack: Stack, depth: int, offered: Ints, drops_idle: bool
) -> None:
    """An utterance that can add nothing, not even a seam, would pad any extract from here on."""
    size, room = 0, stack.nodes[depth, _ROOM]
    for j in offered:
        if 0 < rules.lengths[j] <= room:
            gain = gain_of(bound, j)
            stack.pools[depth, size], stack.gains[depth, size] = j, gain
            size += gain > 0 or bound.helps_others[j] or not drops_idle
    stack.nodes[depth, _POOL_SIZE] = size


@lean_kernel
def _narrow_pool(
    bound: Bound, rules: Rules, stack: Stack, depth: int, goal: float, density: Floats, best: Ints
) -> None:
    """Keep the utterances that an extract of value `goal` could add, and note their `density`."""
    node, gains, lengths = stack.nodes[depth], stack.gains[depth], rules.lengths
    pool = stack.pools[depth, : node[_POOL_SIZE]]
    if not len(pool):
        return
    for place, j in enumerate(pool):
        # The margin goes on before the subtraction, whose result can be 0 however large its error.
        density[place] = (gains[place] * (1 + MARGIN) - goal * bound.ratio.size[j]) / lengths[j]
    multiplier = critical_density(density, lengths, pool, node[_ROOM], best)
    upper = stack.numerator[depth] + multiplier * node[_ROOM]
    for place, j in enumerate(pool):
        upper += max(0.0, density[place] - multiplier) * lengths[j]
    slack = upper - goal * node[_DENOMINATOR] + MARGIN * (upper + goal * abs(node[_DENOMINATOR]))

    kept = 0
    for place, j in enumerate(pool):
        if slack + min(0.0, density[place] - multiplier) * lengths[j] >= 0:
            pool[kept], gains[kept], density[kept] = j, gains[place], density[place]
            kept += 1
    node[_POOL_SIZE] = kept


@lean_kernel
def _branch(
    bound: Bound, rules: Rules, stack: Stack, depth: int, goal: float, density: Floats
) -> None:
    """Move the densest utterance from the pool to a child, unless one can pass the goal at once."""
    node, child, gains = stack.nodes[depth], stack.nodes[depth + 1], stack.gains[depth]
    pool, size = stack.pools[depth, : node[_POOL_SIZE]], bound.ratio.size
    densest, finest, highest = 0, 0, goal
    for place, j in enumerate(pool):
        if density[place] > density[densest]:
            densest = place
        grown, denominator = stack.numerator[depth] + gains[place], node[_DENOMINATOR] + size[j]
        if grown > highest * denominator > 0:
            finest, highest = place, grown / denominator
    place, last = finest if highest > goal else densest, len(pool) - 1
    j = stack.members[depth] = pool[place]
    stack.numerator[depth + 1] = stack.numerator[depth] + gains[place]
    pool[place], gains[place], node[_POOL_SIZE] = pool[last], gains[last], last
    child[_DENOMINATOR], child[_ROOM] = node[_DENOMINATOR] + size[j], node[_ROOM] - rules.lengths[j]
    child[_WORDS] = node[_WORDS] + rules.words[j]
    count_in(bound, j, 1)


@lean_kernel
def _consider(
    terms: Terms,
    rules: Rules,
    tally: Tally,
    stack: Stack,
    depth: int,
    heap: Heap,
    held: int,
    step: float,
) -> int:
    """Value an extract with its seams, and admit it if it belongs. Returns how many are held."""
    members, room, words = (
        stack.members[:depth],
        stack.nodes[depth, _ROOM],
        stack.nodes[depth, _WORDS],
    )
    tolerance, value = rounding(terms) if step else 0.0, toggle(terms, tally, members)
    present(heap, value, words, members, tally)
    if held == len(heap.values) - 1:
        belongs = is_better(heap, held, 0, tolerance)
    else:
        belongs = value * (1 + rounding(terms)) >= _goal(rules, heap, held, step, words)
    lowered, spare = value * (1 - tolerance), rules.capacity - room - rules.least
    if rules.full:
        for j in range(len(rules.lengths) if belongs else 0):
            belongs &= tally.chosen[0, j] or not 0 < rules.lengths[j] <= room
    elif step:
        for at, j in enumerate(members):
            if belongs:
                member = members[at : at + 1]
                belongs = not is_padding(terms, tally, member, rules.lengths[j], spare, lowered)
    toggle(terms, tally, members)
    if not belongs:
        return held
    outranks_all = step and rules.only_ties and held and lowered > heap.values[0]
    return admit(heap, 0 if outranks_all else held, tolerance)
