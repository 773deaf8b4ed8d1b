"""The steps of the genetic algorithm.

A hypothesis is scored as numerator / (base + sizes). Compiled, the `scorer` of the numerator is a
`Coverage`. The same source also runs as plain Python, where it is any function of `chosen`.
"""

import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from packsum.oracle.objectives.coverage import Coverage, flip
from packsum.oracle.objectives.ratio import quotient
from packsum.runtime.kernel import Flags, Floats, Ints, inner_kernel, kernel

_UNFIT = -np.inf  # The score of a hypothesis that is too short for the fill rule.


class Space(NamedTuple):
    """A knapsack and a denominator, in the form that the steps need.

    The `required` are chosen in every hypothesis, but are no members of it, and not `by_length`.
    The capacity, the least length and the base allow for them.
    """

    lengths: Ints
    capacity: int
    least: int
    required: Any
    by_length: Ints
    fitting: Ints
    """For each amount of room, how many of `by_length` can fit. The last is for any more room."""
    size: Ints
    base: int
    most_if_added: Floats
    most_if_removed: Floats
    """The most that adding, or removing, each utterance can raise any extract's numerator."""


class Population(NamedTuple):
    """A row for each hypothesis. Each keeps its counts, so a child is scored by what changed."""

    chosen: Flags
    counts: Any
    members: Any
    """The chosen utterances again, in any order, for drawing one of them."""
    numerator: Floats
    totals: Ints
    """Denominator, room left, and number of members."""
    score: Floats
    heap: Ints
    """The rows as a binary heap, worst first."""


def empty_population(space: Space, rows: int, counters: int) -> Population:
    most = np.count_nonzero(np.cumsum(space.lengths[space.by_length]) <= space.capacity)
    chosen, totals = np.zeros((rows, len(space.lengths)), np.bool_), np.zeros((rows, 3), np.int64)
    counts, members = np.zeros((rows, counters), np.int32), np.zeros((rows, most), np.int32)
    score, heap = np.full(rows, _UNFIT), np.arange(rows)
    return Population(chosen, counts, members, np.zeros(rows), totals, score, heap)


def _flip_coverage(scorer: Coverage, chosen: Flags, counts: Ints, js: Ints, before: float) -> float:
    for j in js:
        before += flip(scorer, chosen, counts, j)
    return before


@functools.partial(inner_kernel, in_kernels=_flip_coverage)
def _flip_all(scorer: Any, chosen: Flags, counts: Ints, js: Ints, before: float) -> float:
    """Add or remove each of `js`, and return the numerator, which was `before`."""
    np.logical_xor.at(chosen, js, True)
    return float(scorer(chosen))


@kernel
def settle(scorer: Any, space: Space, population: Population, row: int, order: Ints) -> None:
    """Fill an empty row with each utterance that still fits, in this order."""
    members, denominator, room, size = population.members[row], space.base, space.capacity, 0
    for j in order:
        if space.lengths[j] <= room:
            denominator, room = denominator + space.size[j], room - space.lengths[j]
            members[size], size = j, size + 1
    chosen, counts = population.chosen[row], population.counts[row]
    numerator = 0.0
    for group in space.required, members[:size]:
        numerator = _flip_all(scorer, chosen, counts, group, numerator)
    population.numerator[row] = numerator
    population.totals[row] = denominator, room, size
    population.score[row] = _score(space, numerator, denominator, room)


@kernel
def breed(
    scorer: Any, space: Space, population: Population, children: int, removed: int, rng: Generator
) -> None:
    """Make so many `children`, each by taking `removed` utterances from a parent and filling up."""
    changed = np.empty(population.members.shape[1] + removed, np.int32)
    _breed(scorer, space, population, children, removed, rng, changed)


@inner_kernel
def _breed(
    scorer: Any, space: Space, pool: Population, count: int, k: int, rng: Generator, changed: Any
) -> None:
    """A child is made in its parent's row, copied over the worst if better, and then undone."""
    for _ in range(count):
        parent, worst = int(rng.random() * len(pool.score)), pool.heap[0]
        chosen, counts = pool.chosen[parent], pool.counts[parent]
        numerator, (denominator, room, size) = pool.numerator[parent], pool.totals[parent]
        members, gone = pool.members[parent, :size], min(k, size)
        changes, room, growth, most = _mutate(space, chosen, members, gone, room, rng, changed)
        denominator += growth
        # Most children could not survive at their best, and need no exact score.
        if _score(space, numerator + most, denominator, room) <= pool.score[worst]:
            continue

        numerator = _flip_all(scorer, chosen, counts, changed[:changes], numerator)
        score = _score(space, numerator, denominator, room)
        if score > pool.score[worst]:
            _copy(chosen, pool.chosen[worst])
            _copy(counts, pool.counts[worst])
            _copy(members[: size - gone], pool.members[worst])
            _copy(changed[gone:changes], pool.members[worst, size - gone :])
            pool.totals[worst] = denominator, room, size + changes - 2 * gone
            pool.numerator[worst], pool.score[worst] = numerator, score
            _sink(pool.heap, pool.score)
            if worst == parent:
                continue
        _flip_all(scorer, chosen, counts, changed[:changes], numerator)


@inner_kernel
def _mutate(
    space: Space, chosen: Flags, members: Any, gone: int, room: int, rng: Generator, changed: Any
) -> tuple[int, int, int, float]:
    """List in `changed` the utterances to remove, which move to the end of `members`, then to add.

    Returns their number, the child's room, the change in size, and the most that it can gain.
    """
    growth, most = 0, 0.0
    for change in range(gone):
        last = len(members) - 1 - change
        place = int(rng.random() * (last + 1))
        j = changed[change] = members[place]
        members[place], members[last] = members[last], j
        chosen[j], room = False, room + space.lengths[j]
        growth, most = growth - space.size[j], most + space.most_if_removed[j]
    changes, j = gone, _draw(space, chosen, room, rng)
    while j >= 0:
        changed[changes], chosen[j], room = j, True, room - space.lengths[j]
        growth, most = growth + space.size[j], most + space.most_if_added[j]
        changes, j = changes + 1, _draw(space, chosen, room, rng)
    for j in changed[:changes]:
        chosen[j] = not chosen[j]
    return changes, room, growth, most


@inner_kernel
def _draw(space: Space, chosen: Flags, room: int, rng: Generator) -> int:
    """One of the unchosen utterances that fit, each as likely as the others, or -1."""
    fitting = space.fitting[min(room, len(space.fitting) - 1)]
    for _ in range(min(fitting, 8)):
        j = space.by_length[int(rng.random() * fitting)]
        if not chosen[j] and space.lengths[j] <= room:
            return int(j)
    drawn, seen = -1, 0  # Most are chosen: go through them all.
    for j in space.by_length[:fitting]:
        if not chosen[j] and space.lengths[j] <= room:
            seen += 1
            if rng.random() * seen < 1:
                drawn = j
    return drawn


@inner_kernel
def _score(space: Space, numerator: float, denominator: int, room: int) -> float:
    is_filled = space.capacity - room >= space.least
    return quotient(numerator, denominator) if is_filled else _UNFIT


@inner_kernel
def _copy(source: Any, target: Any) -> None:
    for place in range(len(source)):
        target[place] = source[place]


@inner_kernel
def _sink(heap: Ints, score: Floats) -> None:
    """Restore the heap after the score of its first row has risen."""
    place, child = 0, 1
    while child < len(heap):
        if child + 1 < len(heap) and score[heap[child + 1]] < score[heap[child]]:
            child += 1
        if score[heap[child]] > score[heap[place]]:
            break
        heap[place], heap[child] = heap[child], heap[place]
        place, child = child, 2 * child + 1
