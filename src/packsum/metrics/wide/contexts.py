"""A copy of each short utterance for each context that a gram can carry over it.

A *window* is what counts of an extract so far for the grams to come: its last few tokens. After a
long utterance, the window is that utterance's own end. After a short one, it also holds tokens of
the utterances before. So with a copy for each such window, every gram is made by a seam between two
neighbours. This is the usual expansion of a path problem's states.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from packsum.metrics.wide.grams import Grams
from packsum.runtime.deadline import Deadline
from packsum.runtime.kernel import Ints
from packsum.text.numbering import UNKNOWN

_MOST_COPIES, _MOST_CELLS = 60_000, 10**7


class Nodes(NamedTuple):
    """The utterances in order, each followed by its copies."""

    origin: Ints
    """The utterance of each."""
    window: Ints
    """The number of the window after each. They are numbered as they first appear."""
    windows: Ints
    """A row of tokens for each. One that can be part of no further gram is UNKNOWN."""
    entered: dict[int, Ints]
    """For an utterance with copies, which one follows each of the earlier windows. 0 is itself."""


def nodes_of(
    grams: Grams, copied: Ints, deadline: Deadline, memory: int | None = None
) -> Nodes | None:
    """With copies of the utterances in `copied`. None if they would be too many.

    With a `memory`, a context's token becomes the wildcard once so many that count follow it.
    """
    number: dict[tuple[int, ...], int] = {}
    entered, windows, copies_so_far = {}, grams.ends[:0], 0
    own_rows = _masked(grams, grams.ends)

    def all_windows() -> Ints:
        new = np.array(list(islice(number, len(windows), None)), np.int64)
        return np.vstack([windows, new.reshape(-1, grams.reach)])

    # Most utterances end in no part of a gram. The first of them numbers that window for all.
    is_copied, is_blank = np.zeros(len(own_rows), np.bool_), (own_rows == UNKNOWN).all(axis=1)
    is_copied[copied] = True
    is_visited = is_copied | ~is_blank
    is_visited[is_blank.argmax()] = True
    visited, counts, window = np.flatnonzero(is_visited), [], []
    for j, own, has_copies in zip(
        visited.tolist(), _tuples(own_rows[visited]), is_copied[visited].tolist(), strict=True
    ):
        after = {own: 0}
        if has_copies and j:
            deadline.check()
            size, windows = grams.text.sizes[j], all_windows()
            key = (windows[:, size:] + 1) @ grams.radix ** np.arange(grams.reach - size)
            _, first, context = np.unique(key, return_index=True, return_inverse=True)
            joined = np.hstack([windows[first, size:], grams.ends[[j] * len(first), -size:]])
            joined = _masked(grams, joined)
            if memory is not None:
                counts_still = joined != UNKNOWN
                is_old = counts_still[:, ::-1].cumsum(axis=1)[:, ::-1] > memory
                joined[:, :-size][(counts_still & is_old)[:, :-size]] = grams.wildcard
            rows = _tuples(joined)
            entered[j] = np.array([after.setdefault(each, len(after)) for each in rows])[context]
            if copies_so_far > _MOST_COPIES or len(entered) * len(windows) > _MOST_CELLS:
                return None
            copies_so_far += len(after) - 1
        counts.append(len(after))
        window += [number.setdefault(each, len(number)) for each in after]
    nodes = np.ones(len(own_rows), np.int64)
    nodes[visited] = counts
    origin = np.arange(len(nodes)).repeat(nodes)
    numbers = np.full(len(origin), number.get((UNKNOWN,) * grams.reach, 0))
    numbers[is_visited[origin]] = window
    return Nodes(origin, numbers, all_windows(), entered)


def _masked(grams: Grams, ends: Ints) -> Ints:
    return np.where(grams.may_start(ends), ends, UNKNOWN)


def _tuples(rows: Ints) -> Iterator[tuple[int, ...]]:
    return map(tuple, rows.tolist())
