"""A score that only its relaxation can bound: exact among few extracts, and else a local search."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import chain, cycle, islice

import numpy as np

from packsum.document import Selection
from packsum.oracle.composites import Bounded
from packsum.oracle.coverage import Coverage, flip, tally
from packsum.oracle.deadline import Deadline
from packsum.oracle.enumeration import are_few, extracts
from packsum.oracle.kernel import Ints, kernel
from packsum.oracle.ratio import as_ratio
from packsum.oracle.solvers import Settings, greedy
from packsum.problem import Answer, Problem

_POOL = 300  # The utterances that a local search may add.
_TRIALS = 10_000  # The extracts that it may score, from each start.


def solve_bounded(
    problem: Problem, deadline: Deadline, solve: Callable[[Problem, Deadline], Answer]
) -> Answer:
    objective, knapsack = problem.objective, problem.knapsack
    assert isinstance(objective, Bounded)
    if are_few(knapsack):
        return _best_first(problem, objective, deadline)

    relaxation = objective.relaxation
    relaxed = solve(Problem(knapsack, relaxation.objective), Deadline(deadline.remaining() / 2))
    alone = {j: objective.value((j,)) for j in knapsack.candidates() if not deadline.passed()}
    pool = sorted(alone, key=lambda j: -alone[j])[:_POOL]
    greedily = greedy.solve(problem, Deadline(deadline.remaining() / 2), Settings()).selection
    starts = [each for each in (relaxed.selection, greedily, problem.start()) if each is not None]
    best = max((_climb(problem, start, pool, deadline) for start in starts), key=objective.value)
    return Answer(best, None if relaxed.bound is None else relaxation.factor * relaxed.bound)


def _best_first(problem: Problem, objective: Bounded, deadline: Deadline) -> Answer:
    """Score extracts in order of their bounds, until the next one's cannot beat the best."""
    ratio, listed = as_ratio(objective.relaxation.objective), list(extracts(problem.knapsack))
    members = np.fromiter(chain.from_iterable(listed), np.int64)
    ends = np.cumsum([len(each) for each in listed])
    above = _values(ratio.numerator, members, ends)
    below = ratio.base + np.diff(np.cumsum(ratio.size[members])[ends - 1], prepend=0)

    best = problem.start()
    value = objective.value(best)
    for place in map(int, np.argsort(-above / below, kind="stable")):
        bound = objective.relaxation.factor * Fraction(int(above[place]), int(below[place]))
        if min(bound, objective.at_most) <= value:
            break
        if deadline.passed():
            return Answer(best, bound)
        if problem.knapsack.is_filled(listed[place]):
            found = objective.value(listed[place])
            if found > value:
                best, value = listed[place], found
    return Answer(best, value)


@kernel
def _values(coverage: Coverage, members: Ints, ends: Ints) -> Ints:
    """The value of each extract, where they stand end to end in `members`."""
    chosen, values = np.zeros(len(coverage.gain), np.bool_), np.empty_like(ends)
    value, counts = tally(coverage, chosen)
    start = 0
    for extract, end in enumerate(ends):
        for j in members[start:end]:
            value += flip(coverage, chosen, counts, j)
        values[extract] = value
        for j in members[start:end]:
            value += flip(coverage, chosen, counts, j)
        start = end
    return values


def _climb(problem: Problem, start: Selection, pool: list[int], deadline: Deadline) -> Selection:
    """Go round the utterances, and take each move that helps, until a whole round finds none."""
    best, value, trials, idle = start, problem.objective.value(start), 0, 0
    everyone = list(dict.fromkeys([*pool, *start]))
    for j in cycle(everyone):
        if idle == len(everyone) or trials > _TRIALS or deadline.passed():
            break
        idle += 1
        for moved in islice(filter(problem.knapsack.allows, _moves(best, j)), 30):
            trials += 1
            if (found := problem.objective.value(moved)) > value:
                best, value, idle = moved, found, 0
                break
    return best


def _moves(selection: Selection, j: int) -> Iterator[Selection]:
    """Drop j; or add it, alone or in place of another."""
    if j in selection:
        yield tuple(i for i in selection if i != j)
        return
    for gone in (None, *selection):
        yield tuple(sorted([j, *(i for i in selection if i != gone)]))
