"""Dinkelbach's subproblems differ little, so each starts where the last one's root stopped."""

import numpy as np

from packsum.oracle.lagrangian.relaxation import SCALE
from packsum.oracle.lagrangian.search import Search
from packsum.runtime.kernel import Floats, Ints


class WarmStart:
    """For one ratio's searches, whose roots have the same grams. It hands on nothing proven."""

    def __init__(self) -> None:
        self._last: tuple[Ints, Floats, int] | None = None
        """The arrays that the last search improved in place, and its highest weight."""

    def hand_on(self, search: Search) -> None:
        """Call it before a `search` takes its first step."""
        hit = int(search.root.coverage.level_weight.max(initial=1))
        if self._last and not search.has_seams:  # The subgradient's first strides would undo it.
            multipliers, search.shares[:], last_hit = self._last
            scaled = multipliers[:-1] * (hit / last_hit)
            search.multipliers[:-1] = np.minimum(scaled, hit * SCALE)  # Or a sum could overflow.
        self._last = search.multipliers, search.shares, hit
