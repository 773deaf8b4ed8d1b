"""The objective behind ROUGE: n-grams covered, each with diminishing returns."""

from typing import NamedTuple

import numpy as np

from packsum.document import Selection
from packsum.oracle.kernel import Flags, Ints, kernel

NO_TAIL = 0
"""The tail of an utterance from which no seam starts."""


class Coverage(NamedTuple):
    """value = constant + gains of the selected + the first count(g) levels of each gram g.

    count(g) is what the selected utterances hold of g, plus the seams that make g. A seam
    (tail, gram) of utterance j is made when the selected utterance just before j has that tail.
    A gram's levels are positive and never rise, so its worth is concave in its count.

    Each `*_start` array cuts the arrays below it into rows: utterance j holds the grams
    `hold_gram[hold_start[j] : hold_start[j + 1]]`. A named tuple, because kernels can take one.
    """

    constant: int
    gain: Ints
    hold_start: Ints
    hold_gram: Ints
    hold_count: Ints
    tail: Ints
    seam_start: Ints
    seam_tail: Ints
    seam_gram: Ints
    level_start: Ints
    level_weight: Ints

    def value(self, selection: Selection) -> int:
        return int(tally(self, self.flags(selection))[0])

    def ceiling(self) -> int:
        return self.constant + int(self.gain.clip(min=0).sum() + self.level_weight.sum())

    def trim(self, selection: Selection) -> Selection:
        chosen = self.flags(selection)
        _drop_idle(self, chosen)
        return tuple(np.flatnonzero(chosen).tolist())

    def flags(self, selection: Selection) -> Flags:
        chosen = np.zeros(len(self.gain), np.bool_)
        chosen[list(selection)] = True
        return chosen


@kernel
def recount(coverage: Coverage, counts: Ints, gram: int, change: int) -> int:
    """Change a gram's count, and return the change in value."""
    before = counts[gram]
    counts[gram] = after = before + change
    first, end = coverage.level_start[gram], coverage.level_start[gram + 1]
    worth = 0
    for level in range(first + min(before, after), min(first + max(before, after), end)):
        worth += coverage.level_weight[level]
    return worth if change > 0 else -worth


@kernel
def _recount_seam(coverage: Coverage, counts: Ints, left: int, right: int, change: int) -> int:
    if left >= 0 and right < len(coverage.gain) and coverage.tail[left] != NO_TAIL:
        for seam in range(coverage.seam_start[right], coverage.seam_start[right + 1]):
            if coverage.seam_tail[seam] == coverage.tail[left]:
                return recount(coverage, counts, coverage.seam_gram[seam], change)
    return 0


@kernel
def flip(coverage: Coverage, chosen: Flags, counts: Ints, j: int) -> int:
    """Add or remove utterance j, keep `counts` true to `chosen`, and return the change in value."""
    sign = -1 if chosen[j] else 1
    chosen[j] = not chosen[j]
    change = sign * coverage.gain[j]
    for hold in range(coverage.hold_start[j], coverage.hold_start[j + 1]):
        gram = coverage.hold_gram[hold]
        change += recount(coverage, counts, gram, sign * coverage.hold_count[hold])
    if len(coverage.seam_gram):
        left, right = j - 1, j + 1
        while left >= 0 and not chosen[left]:
            left -= 1
        while right < len(chosen) and not chosen[right]:
            right += 1
        change += _recount_seam(coverage, counts, left, right, -sign)
        change += _recount_seam(coverage, counts, left, j, sign)
        change += _recount_seam(coverage, counts, j, right, sign)
    return int(change)


@kernel
def tally(coverage: Coverage, chosen: Flags) -> tuple[int, Ints]:
    """The value of an extract, and the count of each gram in it."""
    so_far = np.zeros(len(chosen), np.bool_)
    counts = np.zeros(len(coverage.level_start) - 1, np.int64)
    value = coverage.constant
    for j in range(len(chosen)):
        if chosen[j]:
            value += flip(coverage, so_far, counts, j)
    return value, counts


@kernel
def _drop_idle(coverage: Coverage, chosen: Flags) -> None:
    _, counts = tally(coverage, chosen)
    # A removal makes a new seam, which can leave an utterance already looked at idle.
    dropped = True
    while dropped:
        dropped = False
        for j in range(len(chosen) - 1, -1, -1):
            if chosen[j]:
                if flip(coverage, chosen, counts, j) >= 0:
                    dropped = True
                else:
                    flip(coverage, chosen, counts, j)
