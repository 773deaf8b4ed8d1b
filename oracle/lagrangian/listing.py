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
from packsum.oracle.lagrangian.presolve import FREE, OUT, Core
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
_MANY_COPIES = 40_000  # With more, their fees could overflow at the usual q.
_WIDE_GAP = 10  # Hits. A listing seldom closes it, so the bound is what counts.
_LARGE = 50_000  # The size of an unfolding's core from which the next four apply.
_FEWEST_STEPS, _ROOT_SHARE = 60, 10  # A node takes 30 steps, so the root gets a third of a turn.
_LEAST_SHARE, _NEARBY_WORK = 0.05, 500_000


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
    origin: Ints | None = None
    """If these are copies, the utterance of each."""

    def of_copies(self, origin: Ints, knapsack: Knapsack) -> "Wanted":
        """The same, where `ratio` and `knapsack` are over copies, which have this `origin`."""

        def visit(copies: Selection) -> object:
            selection = self.knapsack.with_required(map(origin.item, copies))
            return self.knapsack.allows(selection) and self.visit(selection)

        return self._replace(knapsack=knapsack, visit=visit, origin=origin)


def list_extracts(wanted: Wanted, deadline: Deadline, params: Params) -> Fraction | None:
    """Visit the `wanted` extracts. If that is cut short, return a ratio that none passes."""
    ratio, (steps, work), listing = wanted.ratio, params.listing_try, None
    weights, fee = ratio.numerator.level_weight, -ratio.numerator.gain.min()
    q = max(1, _HIT // int(weights[weights != fee].max(initial=1)))  # An unfolding's fee is no hit.
    if wanted.origin is not None and len(wanted.origin) > _MANY_COPIES:
        q = max(1, q // 2)
    bound = Fraction(ratio.ceiling())
    with contextlib.suppress(OutOfTime):  # A visit may raise it.
        while not deadline.passed():
            # A higher floor makes a smaller tree. So it pays to start again, with ever more work.
            if listing is None or listing.has_risen():
                p = _below(wanted.floor(), q)
                if not fits_in_integers(excess := ratio.excess_over(p, q), params.sum_limit):
                    break
                is_first = listing is None
                listing = listing or _Listing(wanted, excess, p, q, deadline)
                listing.start(p, steps, work)
                bound = min(bound, listing.ratio_bound())
                if is_first and wanted.origin is not None and listing.bound > _WIDE_GAP * q:
                    bound = min(bound, listing.bound_from_above(steps, params.sum_limit))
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
        self._first_target = self._target = 0
        self.stack: list[Node] = []

    def start(self, p: int, steps: int, work: int) -> None:
        """From the root, with the floor p / q. What a lower floor ruled out there stays out.

        `work` is that of the turn to come.
        """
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
            origin, cost = self._wanted.origin, self.root.size()
            if origin is None or cost < _LARGE:
                self.relax_root(steps)
            else:
                self.relax_root(min(steps, max(_FEWEST_STEPS, _ROOT_SHARE * work // cost)))
                self._search_nearby(origin[self.root.origin])
        self.stack = [self.root_node()]

    def _search_nearby(self, utterance: Ints) -> None:
        """Raise the floor, by a short search of the utterances that the relaxation's paths use.

        Rounding serves an unfolding poorly, since a copy fits only after its own contexts. Here all
        the copies of an utterance stay. This search rules nothing out.
        """
        share = np.bincount(utterance, self.fractions)[utterance]
        decision, seam_kept = self.fixings(self.target)
        decision[(share < _LEAST_SHARE) & (decision == FREE)] = OUT
        self.explore(self.target, decision, seam_kept, _NEARBY_WORK)

    def ratio_bound(self) -> Fraction:
        """No extract has a higher ratio, since  N / D = p / q + (q N - p D) / (q D)."""
        base = self._wanted.ratio.base
        return Fraction(self._p * base + max(self.bound, 0), self._q * base)

    def bound_from_above(self, steps: int, sum_limit: int) -> Fraction:
        """`ratio_bound` takes D for its base, which overrates a wide gap.

        So this relaxes the whole again, at the ratio of the fractional solution: a step of
        Dinkelbach's method. Hardly any gap is left there.
        """
        ratio = self._wanted.ratio
        denominator = ratio.base + self.fractions @ ratio.size[self.root.origin]
        p = self._p + int(self.bound / denominator)
        excess = ratio.excess_over(p, self._q)
        if not ratio.size.any() or self.finished or not fits_in_integers(excess, sum_limit):
            return self.ratio_bound()
        higher = _Listing(self._wanted, excess, p, self._q, self.deadline)
        higher.relax_root(steps)
        return higher.ratio_bound()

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
