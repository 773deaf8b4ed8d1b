"""The best extracts in exact arithmetic, from what the compiled search finds."""

import contextlib
import functools
import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from packsum.document import Selection
from packsum.oracle.facility.solving import list_all
from packsum.oracle.lagrangian.listing import Wanted, list_extracts
from packsum.oracle.objectives import capabilities as can
from packsum.oracle.objectives.capabilities import Scaled, is_stated, offers
from packsum.oracle.objectives.composites import total
from packsum.oracle.objectives.padding import is_padding, trim
from packsum.oracle.objectives.relaxations import ROUNDING, leaves, listables, relaxations
from packsum.oracle.objectives.terms import terms_of
from packsum.oracle.params import Params, Settings
from packsum.oracle.subsets.branching import DONE, PAUSED, Progress, Rules, advance, begin
from packsum.oracle.subsets.enumeration import extracts
from packsum.oracle.subsets.heap import COUNT, MEMBERS
from packsum.oracle.subsets.top_k import TopK
from packsum.oracle.subsets.twins import surplus_twins
from packsum.problem import Problem, Reason, Solution, Top, Value
from packsum.runtime.deadline import Deadline, OutOfTime

_RESCORING = 10_000  # The work that an exact value counts as.
_LARGEST_HEAP = 2**20
_ABOVE_ZERO = 1e-100


def solve(problem: Problem, deadline: Deadline, settings: Settings, params: Params) -> Solution:
    """The subset search alone. It suits extracts of a few utterances."""
    return rank(problem, settings.top, deadline, params)


def rank(
    problem: Problem,
    top: Top | None,
    deadline: Deadline,
    params: Params,
    work: float = math.inf,
    known: Iterable[Selection] = (),
) -> Solution:
    """The `top` extracts, or the best one, that are found within `deadline` and so much `work`.

    `known` extracts are not padded. They give the search a start, and stay if none is better.
    """
    search = _Search(problem, top or Top(), deadline, params, work, known)
    return search.solution(search.by_subsets)


def rank_by_listing(
    problem: Problem,
    top: Top | None,
    deadline: Deadline,
    params: Params,
    known: Iterable[Selection],
    any_tie: bool = False,
) -> Solution:
    """As `rank`, for a problem that `is_listable` or locates facilities, by their own searches.

    With `any_tie`, which needs no `top`, it need not list the many extracts that only tie with the
    best in hits.
    """
    search = _Search(problem, top or Top(), deadline, params, math.inf, known)
    search.takes_any_tie = any_tie
    return search.solution(search.by_multipliers)


def _next_multiple(floor: Callable[[], float], base: int) -> float:
    """The least ratio of a whole number to `base` that passes the `floor`."""
    return (math.floor(floor() * base * (1 + ROUNDING)) + 1) / base


class _Search:
    """Keeps the best extracts so far, none of them empty. Its searches may raise `OutOfTime`."""

    def __init__(
        self,
        problem: Problem,
        top: Top,
        deadline: Deadline,
        params: Params,
        work: float,
        known: Iterable[Selection],
    ) -> None:
        self._problem, self._top = problem, top
        self._knapsack, self._objective = knapsack, objective = problem
        self._deadline, self._params, self._work = deadline, params, work
        self._places = top.most + top.ties  # One more shows the cap.
        self._best = TopK(knapsack, self._places, top.ties)
        self._parts = (
            objective.summands() if offers(objective, can.HasSummands) else [Scaled(objective, 1)]
        )
        self._is_exact = all(is_stated(part.objective) for part in self._parts)
        self._needs_filling, self._is_listing = knapsack.needs_filling(), False
        may_be_tiny = any(offers(each, can.HasFacility) for each in leaves(objective))
        self._least = 0.0 if self._needs_filling or may_be_tiny else _ABOVE_ZERO
        self.takes_any_tie = False
        self._bound: Value | None = None
        """If a search that was cut short knows one."""
        self._to_pass: Value | None = None
        """The value of the required alone, if allowed. What adds nothing to it is padding."""
        if knapsack.required and not self._needs_filling:
            self.offer(knapsack.required, value := objective.value(knapsack.required))
            self._to_pass, self._least = value, max(self._least, float(value))
        for selection in known:
            self.offer(selection, objective.value(selection))

    def solution(self, search: Callable[[], bool]) -> Solution:
        """Run a `search`, which returns whether it got to its end."""
        proven, most = False, self._top.most
        with contextlib.suppress(OutOfTime):
            proven = search()
        best = self._best.entries
        may_be_padded = (
            self._is_listing and self._places == 1 and (self.takes_any_tie or not proven)
        )
        if best and may_be_padded:
            shorter = trim(self._problem, best[0][0], self._deadline)
            best = [(shorter, self._objective.value(shorter))]
        may_be_empty = not (self._knapsack.required or self._needs_filling)
        if may_be_empty and not (best and self._is_exact and proven):
            empty = self._objective.value(())
            best = [entry for entry in best if entry[1] > empty] or [((), empty)]
        selection, value = best[0] if best else ((), None)
        bound, reason = value, None
        if not proven:
            bound = self._bound
            reason = None if self._deadline.passed() else Reason.TOO_MANY_EXTRACTS
        return Solution(selection, bound, reason, None, (), best[:most], proven, len(best) > most)

    def offer(self, selection: Selection, value: Value) -> None:
        if selection and (self._to_pass is None or value > self._to_pass):
            self._best.add(selection, value)

    def by_subsets(self) -> bool:
        if self._is_exact:
            return self.exhaust(self._parts, self._params.trusts_floats)
        return self.by_bounds()

    def by_bounds(self) -> bool:
        """Search under each relaxation, or enumerate if there is none. False if cut short."""
        for parts in relaxations(self._objective):
            if not all(is_stated(part.objective) for part in parts):
                self._least = -math.inf
                return all(map(self._rescore, extracts(self._knapsack)))
            if self._slice() <= 0 or not self.exhaust(parts, is_exact=False):
                return False
        return True

    def by_multipliers(self) -> bool:
        """List the extracts that each relaxation could put among the best. False if cut short.

        With no floor nearly all could be. So subsets go first, until they have filled the places.
        """
        work, whole = self._params.opening_work, self._work
        self._is_listing, visit = True, functools.lru_cache(2**12)(self._rescore)
        if facilities := can.facilities_of(self._objective):
            return list_all(
                self._knapsack, facilities, self._floor, visit, self._deadline, self._params
            )
        while not self._best.is_closed() and 0 < work < self._params.ample_work:
            self._work = work = 4 * work
            if self.by_subsets():
                return True
        self._work = whole
        # In a coverage, an utterance that gains nothing is padding. A ratio's gains hide its costs.
        keeps_all, bounds = not offers(self._objective, can.HasCoverage), []
        for parts, found in listables(self._problem, self._floor, self._deadline):
            self._deadline.check()
            if found:
                floor = functools.partial(self._floor, float(found.factor))
                if self.takes_any_tie and not found.ratio.size.any():
                    floor = functools.partial(_next_multiple, floor, found.ratio.base)
                wanted = Wanted(self._knapsack, found.ratio, floor, visit, keeps_all)
                wanted = wanted.of_copies(*found.copies) if found.copies else wanted
                if (bound := list_extracts(wanted, self._deadline, self._params)) is None:
                    continue
            with contextlib.suppress(OutOfTime):  # The listing's bound still holds.
                if not self._deadline.passed() and self.exhaust(parts, is_exact=False):
                    continue
            if not found or bound is None:
                return False
            bounds.append(found.factor * bound)
        if bounds:
            self._bound = max(bounds + [value for _, value in self._best.entries])
        return not bounds

    def exhaust(self, parts: Sequence[Scaled], is_exact: bool) -> bool:
        """Offer every extract that this sum of ratios could put among the best. False if cut short.

        Where the search is not decisive, its values are bounds. Then extracts are scored in order
        of their bounds, from ever larger heaps, until the next could not be among the best.
        """
        places, scored_above = self._places, math.inf
        while True:
            state, _, is_decisive, bounds, rows = self._fill_heap(parts, places, is_exact)
            if is_decisive:
                for row in rows.tolist():
                    end = MEMBERS + row[COUNT]
                    value = total(parts, row[end::2], row[end + 1 :: 2])
                    self.offer(self._knapsack.with_required(row[MEMBERS:end]), value)
                return state == DONE
            for place in (-bounds).argsort(kind="stable"):
                if bounds[place] * (1 + ROUNDING) < self._floor():
                    return state == DONE
                added = rows[place, MEMBERS : MEMBERS + rows[place, COUNT]]
                selection = self._knapsack.with_required(added.tolist())
                if places == self._places:  # Out of work or not, the first few are worth having.
                    self._work = max(self._work, 1)
                if bounds[place] <= scored_above and not self._rescore(selection):
                    return False
            if len(bounds) < places or state != DONE or places > _LARGEST_HEAP:
                return len(bounds) < places and state == DONE
            places, scored_above = min(32 * places, _LARGEST_HEAP + 1), bounds[0]

    def _floor(self, factor: float = 1.0) -> float:
        """No lower value, times `factor`, can be among the best."""
        last = float(self._best.entries[-1][1]) if self._best.is_closed() else -math.inf
        return max(last, self._least) / factor

    def _value(self, selection: Selection) -> Value:
        self._deadline.check()
        self._work -= _RESCORING
        return self._objective.value(selection)

    def _rescore(self, selection: Selection) -> bool:
        """Offer an extract at its exact value, unless it is padded. False if no work is left."""
        if self._work <= 0:
            return False
        value = self._value(selection)
        if float(value) < self._floor() or not self._knapsack.is_filled(selection):
            return True
        if self._is_listing and self._places == 1:  # Its shorter self will come, and outrank it.
            self.offer(selection, value)
            return True
        lengths, spare = self._knapsack.lengths, self._knapsack.spare(selection)

        def scorer(other: Selection) -> Value:
            return value if other == selection else self._value(other)

        whole, added = set(selection), [j for j in selection if j not in self._knapsack.required]
        if not any(is_padding(scorer, whole, [j], lengths[j], spare, value) for j in added):
            self.offer(selection, value)
        elif self._is_listing and float(value) > self._floor():
            # Rounding meets padded extracts first, which would not raise the floor.
            shorter = trim(self._problem, selection, self._deadline)
            if shorter != selection:
                self._work = max(self._work, 1)
                self._rescore(shorter)
        return True

    def _fill_heap(self, parts: Sequence[Scaled], places: int, is_exact: bool) -> Progress:
        knapsack, terms, count = self._knapsack, terms_of(parts), len(self._knapsack.lengths)
        rules = Rules(
            np.fromiter(knapsack.lengths, np.int64, count),
            np.fromiter(knapsack.words, np.int64, count),
            knapsack.capacity,
            knapsack.least * self._needs_filling,
            knapsack.full,
            np.array(knapsack.required, np.int64),
            floor := self._floor(),
            self._to_pass is not None and floor == self._least,
            is_exact / math.lcm(*[factor.denominator for _, factor in parts]),
            self._top.ties,
        )
        start = functools.partial(begin, terms, rules, places, self._params.stack_cells)
        progress, paused = start(self._slice())
        self._work -= progress[1]
        if paused and is_exact and (surplus := surplus_twins(terms, knapsack, self._places)):
            rules.lengths[surplus] = 0
            progress, paused = start(self._slice())
        while paused and progress[0] == PAUSED and (allowed := self._slice()) > 0:
            progress = advance(terms, rules, *paused, allowed)
            self._work -= progress[1]
        return progress

    def _slice(self) -> int:
        """The work that may be done before the next look at the clock."""
        return int(min(self._work, self._params.work_slice)) if self._deadline.remaining() else 0
