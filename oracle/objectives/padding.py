"""Padding: an utterance that an extract can lose at no cost, and still be allowed.

The same source runs compiled, on `Terms` and a `Tally`, and in exact arithmetic for any objective,
on a function that values a selection and a set of utterances.
"""

import contextlib
import functools
import math
from itertools import compress
from typing import Any

import numpy as np

from packsum.document import Selection
from packsum.oracle.objectives.capabilities import HasFacility, Scaled, is_stated, offers
from packsum.oracle.objectives.terms import Terms, empty_tally, terms_of, toggle
from packsum.problem import Problem, Value
from packsum.runtime.deadline import Deadline, OutOfTime
from packsum.runtime.kernel import Flags, Ints, kernel, lean_kernel

_GRACE_SECONDS = 0.25  # Past the limit, so that only a huge extract is ever left padded.


def trim(problem: Problem, selection: Selection, deadline: Deadline | None = None) -> Selection:
    """`selection` without its padding. `deadline` limits the objectives that no kernel values."""
    knapsack, objective = problem
    if not selection or not (spare := knapsack.spare(selection)):
        return selection
    kept = np.ones(len(selection), np.bool_)
    required = set(knapsack.required)  # Each counts as too long to spare.
    lengths = np.array([spare + 1 if j in required else knapsack.lengths[j] for j in selection])
    if is_stated(objective):
        _drop_compiled(terms_of([Scaled(objective, 1)]), np.array(selection), lengths, spare, kept)
        return tuple(compress(selection, kept))
    if offers(objective, HasFacility):  # To count the targets that keep their match is quicker.
        reach = objective.as_facility().reach
        matches = reach(selection)
        _drop(lambda rest: (reach(rest) == matches).sum(), set(), selection, lengths, spare, kept)
        return tuple(compress(selection, kept))
    grace = Deadline(deadline.remaining() + _GRACE_SECONDS if deadline else math.inf)

    @functools.lru_cache(2)
    def value(shorter: Selection) -> Value:
        grace.check()
        return objective.value(shorter)

    with contextlib.suppress(OutOfTime):
        _drop(value, set(), selection, lengths, spare, kept)
    return tuple(compress(selection, kept))


@functools.partial(lean_kernel, in_kernels=toggle)
def _toggle(scorer: Any, extract: Any, members: Any) -> Any:
    extract.symmetric_difference_update(members)
    return scorer(tuple(sorted(extract)))


@lean_kernel
def is_padding(scorer: Any, extract: Any, member: Any, length: int, spare: int, value: Any) -> bool:
    """Whether `extract` keeps at least `value` without `member`, a sequence of one utterance.

    Its `length` must be within what the fill rule can `spare`.
    """
    if length > spare:
        return False
    without = _toggle(scorer, extract, member)
    _toggle(scorer, extract, member)
    return bool(without >= value)


@kernel
def _drop_compiled(terms: Terms, members: Ints, lengths: Ints, spare: int, kept: Flags) -> None:
    _drop(terms, empty_tally(terms), members, lengths, spare, kept)


@lean_kernel
def _drop(scorer: Any, extract: Any, members: Any, lengths: Ints, spare: int, kept: Flags) -> None:
    """Put `members` into an empty `extract`, and take its padding out, last utterance first."""
    value, dropped = _toggle(scorer, extract, members), True
    while dropped:  # A removal makes a new seam, which can make padding of one already tried.
        dropped = False
        for at in range(len(members) - 1, -1, -1):
            member = members[at : at + 1]
            if kept[at] and is_padding(scorer, extract, member, lengths[at], spare, value):
                kept[at], spare, dropped = False, spare - lengths[at], True
                value = _toggle(scorer, extract, member)
