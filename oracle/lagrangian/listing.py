"""Lists the extracts on which a ratio N / D reaches a floor, by the Lagrangian branch and bound.

With p / q just below the floor, such an extract has  q N - p D >= 0.  That is a coverage, whose
relaxation drops the branches that hold no such extract. The caller values each extract that is met
by its own objective, which the ratio need only bound, and may then raise the floor.
"""

import contextlib
import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.oracle.lagrangian.presolve import Core
from packsum.oracle.lagrangian.relaxation import fits_in_integers
from packsum.oracle.lagrangian.search import Node, Search, shrink
from packsum.oracle.objectives.coverage import Coverage
from packsum.oracle.objectives.ratio import Ratio
from packsum.oracle.objectives.relaxations import ROUNDING
from packsum.oracle.params import Params
from packsum.runtime.deadline import Deadline, OutOfTime
from packsum.runtime.kernel import Flags, Ints

_HIT = 2**16  # In q N - p D. Rounding the floor down then lets in a hundredth of a hit, or so.
_MOST_STEPS = 1000


class Wanted(NamedTuple):
    """The extracts to list: those within `knapsack` whose `ratio` is at least `floor()`."""

    knapsack: Knapsack
    ratio: Ratio
    """Its base is above 0."""
    floor: Callable[[], float]
    """It is not below 0, and never falls."""
    visit: Callable[[Selection], object]
    """It gets each of them, perhaps more than once, and may get others."""
    keeps_all: bool
    """If not, an extract may be skipped that has the same ratio without one of its utterances."""

    def of_copies(self, origin: Ints, knapsack: Knapsack) -> "Wanted":
        """The same, where `ratio` and `knapsack` are over copies, which have this `origin`."""

        def visit(copies: Selection) -> object:
            selection = self.knapsack.with_required(map(origin.item, copies))
            return self.knapsack.allows(selection) and self.visit(selection)

        return self._replace(knapsack=knapsack, visit=visit)


def list_extracts(
    wanted: Wanted, deadline: Deadline, params: Params, most_work: float
) -> Fraction | None:
    """Visit the `wanted` extracts. If that is cut short, return a ratio that none passes.

    Its turns grow ever longer, and none is longer than the `most_work`.
    """
    ratio, (steps, work), listing = wanted.ratio, params.listing_try, None
    weights, fee = ratio.numerator.level_weight, -ratio.numerator.gain.min()
    q = max(1, _HIT // int(weights[weights != fee].max(initial=1)))  # An unfolding's fee is no hit.
    bound = Fraction(ratio.ceiling())
    with contextlib.suppress(OutOfTime):  # A visit may raise it.
        while work <= most_work and not deadline.passed():
            # A higher floor makes a smaller tree. So it pays to start again, with ever more work.
            if listing is None or listing.has_risen():
                p = _below(wanted.floor(), q)
                if not fits_in_integers(excess := ratio.excess_over(p, q), params.sum_limit):
                    break
                listing = listing or _Listing(wanted, excess, p, q, deadline)
                listing.start(p, steps)
                bound = min(bound, Fraction(p, q) + Fraction(max(listing.bound, 0), q * ratio.base))
                continue
            is_stuck = listing.resume(listing.stack, 0, work) > 0  # For want of time or memory.
            if not listing.stack:
                return None
            if is_stuck:
                break
            steps, work = min(2 * steps, _MOST_STEPS), 2 * work
    return bound


def _below(floor: float, q: int) -> int:
    return math.floor(floor * q * (1 - ROUNDING))


class _Listing(Search):
    """A search that hands on each extract that reaches its target, and keeps no incumbent."""

    def __init__(
        self, wanted: Wanted, excess: Coverage, p: int, q: int, deadline: Deadline
    ) -> None:
        super().__init__(wanted.knapsack, excess, deadline, keeps_all=wanted.keeps_all)
        self._wanted, self._p, self._q = wanted, p, q
        self.stack: list[Node] = []

    def start(self, p: int, steps: int) -> None:
        """From the root, with the floor p / q. What a lower floor ruled out there stays out."""
        if self.stack:
            core, self.multipliers = shrink(self.root_node())
            ratio, rise = self._wanted.ratio, p - self._p
            size = np.where(core.required, 0, ratio.size[core.origin])
            denominator = ratio.base + int(ratio.size[core.taken].sum())
            excess = core.coverage._replace(
                constant=core.coverage.constant - rise * denominator,
                gain=core.coverage.gain - rise * size,
            )
            self.root, self._p = core._replace(coverage=excess), p
        self._first_target = self._target = int(p == 0 and self._wanted.floor() > 0)
        self.bound = self.root.coverage.ceiling()
        if self.root.capacity >= 0:
            self.relax_root(steps)
        self.stack = [self.root_node()]

    @property
    def target(self) -> int:
        return self._target

    @property
    def finished(self) -> bool:
        return self.deadline.passed()

    def has_risen(self) -> bool:
        return self._target > self._first_target

    def rule_out(self, goal: int) -> None:
        self.bound = min(self.bound, goal - 1)

    def offer(self, core: Core, value: int, chosen: Flags | Ints) -> None:
        """Once the floor is p' / q, an extract needs  q N - p D >= (p' - p) D >= (p' - p) base."""
        if value >= self._target:
            self._wanted.visit(core.selection(chosen))
            risen = _below(self._wanted.floor(), self._q) - self._p
            self._target = max(self._target, risen * self._wanted.ratio.base)
