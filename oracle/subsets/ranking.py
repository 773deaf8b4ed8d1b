"""The best extracts in exact arithmetic, from what the compiled search finds."""

import contextlib
import functools
import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from packsum.document import Selection
from packsum.oracle.facility.solving import list_all
from packsum.oracle.lagrangian.listing import Wanted, list_extracts
from packsum.oracle.objectives import capabilities as can
from packsum.oracle.objectives.capabilities import Scaled, is_stated, offers
from packsum.oracle.objectives.composites import total
from packsum.oracle.objectives.padding import is_padding, trim
from packsum.oracle.objectives.relaxations import ROUNDING, listables, relaxations
from packsum.oracle.objectives.terms import terms_of
from packsum.oracle.params import Params, Settings
from packsum.oracle.subsets.branching import DONE, PAUSED, Progress, Rules, advance, begin
from packsum.oracle.subsets.enumeration import extracts
from packsum.oracle.subsets.heap import COUNT, MEMBERS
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
    listing_work: float = 0,
) -> Solution:
    """The `top` extracts, or the best one, that are found within `deadline` and so much `work`.

    `known` extracts are not padded. They give the search a start, and stay if none is better. If
    the problem `is_listable`, the Lagrangian search takes over, with its own `listing_work`.
    """
    objective, top, proven = problem.objective, top or Top(), False
    search = _Search(problem, top, deadline, params, work)
    for selection in known:
        search.offer(selection, objective.value(selection))
    parts = objective.summands() if offers(objective, can.HasSummands) else [Scaled(objective, 1)]
    is_exact = all(is_stated(part.objective) for part in parts)
    exhaust = functools.partial(search.exhaust, parts, params.trusts_floats)
    by_subsets = exhaust if is_exact else search.by_bounds
    with contextlib.suppress(OutOfTime):
        proven = search.by_multipliers(by_subsets, listing_work) if listing_work else by_subsets()

    best = search.best
    if listing_work and best and not proven and top == Top():  # It may still be padded.
        shorter = trim(problem, best[0][0], deadline)
        best = [(shorter, objective.value(shorter))]
    if search.may_be_empty and not (best and is_exact and proven):
        empty = objective.value(())
        best = [entry for entry in best if entry[1] > empty] or [((), empty)]
    selection, value = best[0] if best else ((), None)
    bound, reason = value, None
    if not proven:
        bound, reason = search.bound, None if deadline.passed() else Reason.TOO_MANY_EXTRACTS
    return Solution(
        selection, bound, reason, None, (), best[: top.most], proven, len(best) > top.most
    )


class _Search:
    """Keeps the `best` extracts so far, none of them empty. Its methods may raise `OutOfTime`."""

    def __init__(
        self, problem: Problem, top: Top, deadline: Deadline, params: Params, work: float
    ) -> None:
        self._knapsack, self._objective = problem
        self._deadline, self._params, self._work = deadline, params, work
        self._only_ties, self._places = top.ties, top.most + top.ties  # One more shows the cap.
        required, self._needs_filling = problem.knapsack.required, problem.knapsack.needs_filling()
        self.may_be_empty = not (required or self._needs_filling)
        self._least = 0.0 if self._needs_filling else _ABOVE_ZERO
        self.best: list[tuple[Selection, Value]] = []
        self.bound: Value | None = None
        """If a search that was cut short knows one."""
        self._is_listing = False
        self._to_pass: Value | None = None
        """The value of the required alone, if allowed. What adds nothing to it is padding."""
        if required and not self._needs_filling:
            self.offer(required, value := problem.objective.value(required))
            self._to_pass, self._least = value, max(self._least, float(value))

    def offer(self, selection: Selection, value: Value) -> None:
        if self._to_pass is not None and value <= self._to_pass:
            return
        best, entry = self.best, (selection, value)
        at = bisect_left(best, self._order(entry), key=self._order) if best else 0
        if selection and best[at : at + 1] != [entry]:
            best.insert(at, entry)
            del best[self._places :]
            while self._only_ties and best[-1][1] != best[0][1]:
                best.pop()

    def by_bounds(self) -> bool:
        """Search under each relaxation, or enumerate if there is none. False if cut short."""
        for parts in relaxations(self._objective):
            if not all(is_stated(part.objective) for part in parts):
                self._least = -math.inf
                return all(map(self._rescore, extracts(self._knapsack)))
            if self._slice() <= 0 or not self.exhaust(parts, is_exact=False):
                return False
        return True

    def by_multipliers(self, by_subsets: Callable[[], bool], listing_work: float) -> bool:
        """List the extracts that each relaxation could put among the best. False if cut short.

        With no floor nearly all could be. So subsets go first, until they have filled the places.
        """
        work, whole = self._params.opening_work, self._work
        self._is_listing, visit = True, functools.lru_cache(2**12)(self._rescore)
        if facilities := can.facilities_of(self._objective):
            self._least = 0.0
            return list_all(self._knapsack, facilities, self._floor, visit, self._deadline)
        while not self._is_closed() and 0 < work < self._params.ample_work:
            self._work = work = 4 * work
            if by_subsets():
                return True
        self._work = whole
        # In a coverage, an utterance that gains nothing is padding. A ratio's gains hide its costs.
        keeps_all, bounds = not offers(self._objective, can.HasCoverage), []
        for parts, found in listables(
            Problem(self._knapsack, self._objective), self._floor, self._deadline
        ):
            self._deadline.check()
            if found:
                floor = functools.partial(self._floor, float(found.factor))
                wanted = Wanted(self._knapsack, found.ratio, floor, visit, keeps_all)
                wanted = wanted.of_copies(*found.copies) if found.copies else wanted
                if (
                    bound := list_extracts(wanted, self._deadline, self._params, listing_work)
                ) is None:
                    continue
            if listing_work < math.inf:
                return False
            if self._deadline.passed() or not self.exhaust(parts, is_exact=False):
                if not found or bound is None:
                    return False
                bounds.append(found.factor * bound)
        if bounds:
            self.bound = max(bounds + [value for _, value in self.best])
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

    def _order(self, entry: tuple[Selection, Value]) -> tuple[float, Value, int, Selection]:
        """The float decides most comparisons, and never against the exact value."""
        selection, value = entry
        return -float(value), -value, self._knapsack.words_in(selection), selection

    def _floor(self, factor: float = 1.0) -> float:
        """No lower value, times `factor`, can be among the best."""
        last = float(self.best[-1][1]) if self._is_closed() else -math.inf
        return max(last, self._least) / factor

    def _is_closed(self) -> bool:
        return len(self.best) == self._places or bool(self._only_ties and self.best)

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
            shorter = trim(Problem(self._knapsack, self._objective), selection, self._deadline)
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
            self._only_ties,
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
