"""The extracts of one window that may still reach the floor under one `Lcs`, and their bound."""

import copy
import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.oracle.lcs.ranking import Excess, Ranking
from packsum.oracle.lcs.rows import Matches
from packsum.oracle.lcs.table import DEAD, Table, dive, fill, number_states, sweep
from packsum.oracle.lcs.windows import Window
from packsum.oracle.objectives.lcs import Lcs
from packsum.oracle.params import Params
from packsum.problem import Value
from packsum.runtime.deadline import Deadline
from packsum.runtime.kernel import Flags, Ints

_CELLS_PER_WORK = 50  # A slice of `Params.work_slice` then takes 50 ms at worst.
_PASSES = 32  # Over a table of the largest size: the most work that one step may be.
_FINE = 16  # A length of so many units to a word is too fine for a table.


class TooLarge(Exception):
    """A table would take too much memory, one step of it too long, or its sums could overflow."""


class Part(NamedTuple):
    """One alternative of the objective, and the arrays that all its regions share."""

    lcs: Lcs
    factor: Value
    ceiling: Value
    matches: Matches
    lengths: Ints
    words: Ints
    tokens: Ints
    """How many of each utterance's are in a reference."""

    @classmethod
    def of(cls, lcs: Lcs, factor: Value, knapsack: Knapsack) -> "Part":
        arrays = np.array(knapsack.lengths), np.array(knapsack.words), np.diff(lcs.token_start)
        return cls(lcs, factor, factor * lcs.ceiling(), Matches.of(lcs), *arrays)


class Relaxed(NamedTuple):
    """A filled `table`. Its scores plus `constant` bound those of `excess`, all by `bound`."""

    table: Table
    excess: Excess
    constant: int
    bound: int


class Region:
    """Its methods may raise `OutOfTime` and `TooLarge`, and leave `bound` valid if they do."""

    def __init__(
        self, part: Part, window: Window, ranking: Ranking, deadline: Deadline, params: Params
    ) -> None:
        self.lcs, self._factor, _, self.matches, self.lengths, self._words, self._tokens = part
        self.window, self.ranking, self.deadline, self.params = window, ranking, deadline, params
        knapsack = ranking.problem.knapsack
        self._all_words = sum(knapsack.words)
        is_open = (self.lengths > 0) & (self.lengths <= window.most)
        is_required = self.lengths <= window.short
        is_required[list(knapsack.required)] = True
        if not knapsack.needs_filling():  # Then an optional one with no match is always padding.
            is_open &= (self._tokens > 0) | is_required
        self.utterances: Ints = np.flatnonzero(is_open)
        self.required: Flags = is_required[self.utterances]
        per_word = int(self.lengths @ is_open) // max(1, int(self._words @ is_open))
        self.grain = per_word // 2 if per_word >= _FINE else 1
        """The length that one state of a table stands for. Above 1, a table gives only a bound."""
        self.multiplier = 0.0
        """On length, in hits."""
        self.shifts = np.zeros((len(self.lcs.references), len(self.utterances)))
        """What each reference pays for each utterance beyond an equal share, in hits."""
        self._gain = np.zeros_like(self.utterances)  # In the bound, from taking each.
        self.bound = part.ceiling
        """No extract of the region is worth more than both this and the floor."""
        self.is_closed = False
        """The ranking has been offered every extract of the region that belongs in it."""

    def close(self) -> None:
        self.is_closed, self.bound = True, 0

    def excess(self) -> Excess:
        per_ratio = self._factor * self.lcs.weight
        return Excess.over(self.ranking.floor.value, per_ratio, self._all_words)

    def threshold(self, excess: Excess) -> int:
        """The score that an extract needs. If the floor's value has risen since, it needs more."""
        floor = self.ranking.floor
        return -floor.words if floor.value == excess.value else 0

    def limit(self, excess: Excess, score: int) -> None:
        """Take note that no extract that is still to be found has more than this `score`."""
        if score < self.threshold(excess):
            self.close()
        else:
            self.bound = min(self.bound, excess.value_bound(score, self.lcs.base))

    def lagrangian(self) -> Relaxed | None:
        """The table of one state, in which `multiplier` takes the place of the window.

        For m >= 0, m (most - length) is not negative within the window, and for m < 0 neither is
        m (least - length). So to add it to the score gives a bound. None if the region is closed.
        """
        step = np.zeros_like(self.utterances)
        states = self._states(step, 0, 0)
        return states and self._relax(*states, self.multiplier, self.params.lcs_cells)

    def exact(self, cells: int) -> Relaxed | None:
        """The table with a state for each length if it fits in `cells`, or else `lagrangian`."""
        try:
            states = self.states()
            return states and self._relax(*states, 0, cells)
        except TooLarge:
            return self.lagrangian()

    def states(self) -> tuple[Ints, Ints] | None:
        """The `step` and `slot` of a table of lengths. None if the region is closed.

        Each length is rounded down to the `grain`, and the window widens by what they can lose.
        """
        lengths = self.lengths[self.utterances]
        step, used = lengths * ~self.required, int(lengths @ self.required)
        least, most = self.window.least - used, self.window.most - used
        if least <= 0 and step.sum() <= most:
            step = np.zeros_like(step)
        step, lost = step // self.grain, int((step % self.grain).sum())
        least, most = (least - lost) // self.grain, most // self.grain
        return self._states(step, least, min(most, int(step.sum())))

    def fill(self, table: Table, last_layer: Ints) -> None:
        table.rows[: len(last_layer)] = last_layer
        self._in_slices(partial(fill, self.matches, table), len(table.step))

    def dive(self, relaxed: Relaxed, references: range) -> Selection:
        table, row = relaxed.table, np.zeros(self.matches.edge[-1], np.int64)
        chosen = dive(self.matches, table, row, 0, references.start, references.stop, False)
        return tuple(table.utterance[chosen].tolist())

    def likeliest(self, count: int) -> Ints:
        """So many utterances, in order, that did most for the bound in the last `fix`."""
        return np.sort(self.utterances[(-self._gain).argsort(kind="stable")[:count]])

    def core(self, size: int) -> "Region":
        """The part of it in which just the `size` utterances that `fix` found closest are open."""
        core, is_settled = copy.copy(self), np.ones(len(self.utterances), np.bool_)
        is_settled[np.abs(self._gain).argsort(kind="stable")[:size]] = False
        kept = ~is_settled | (self._gain > 0)
        core.utterances, core.required = self.utterances[kept], (self.required | is_settled)[kept]
        core.shifts = self.shifts[:, kept]
        return core

    def fix(self, relaxed: Relaxed) -> None:
        """Reduced-cost fixing: settle each utterance that the bound allows only one way.

        The floor never falls, so this holds for good. It uses `relaxed` up, and moves `shifts`.
        """
        table, stages = relaxed.table, len(self.utterances)
        forward = np.zeros((2, table.slot.shape[1], table.rows.shape[1]), np.int64)
        bounds = np.empty((2, stages), np.int64)
        self._in_slices(partial(sweep, self.matches, table, forward, bounds), stages)
        can_leave, can_take = bounds >= self.threshold(relaxed.excess) - relaxed.constant
        if not (can_leave | can_take).all():
            self.close()
        self.utterances, self.required = self.utterances[can_take], ~can_leave[can_take]
        self._gain = bounds[1, can_take] - bounds[0, can_take]
        cost = table.cost[:, can_take] / table.hit
        self.shifts = cost - cost.sum(axis=0) / len(cost)

    def _states(self, step: Ints, least: int, most: int) -> tuple[Ints, Ints] | None:
        if not self.is_closed and most >= 0:
            width, tokens = int(self.matches.edge[-1]), self._tokens[self.utterances]
            at_once = max(int(tokens.sum()), (most + 1) * int(tokens.max(initial=0))) * width
            cells = max((most + 1) * max(len(step) + 1, 3 * width), at_once // _PASSES)
            if cells > self.params.lcs_cells:
                raise TooLarge
            if (slot := number_states(self.required, step, least, most))[0, 0] != DEAD:
                return step, slot
        self.close()
        return None

    def _relax(self, step: Ints, slot: Ints, multiplier: float, cells: int) -> Relaxed | None:
        shape, excess = (int(slot[0, 0]) + 1, int(self.matches.edge[-1])), self.excess()
        if math.prod(shape) > cells:
            raise TooLarge
        cost, constant = self.costs(excess, round(multiplier * excess.hit))
        rows = np.empty(shape, np.int64)
        table = Table(self.utterances, self.required, step, cost, excess.hit, slot, rows)
        self.fill(table, np.zeros((slot[-1].max() + 1, 1), np.int64))
        bound = constant + sum(rows[-1, self.matches.edge[:-1]].tolist())
        self.limit(excess, bound)
        return None if self.is_closed else Relaxed(table, excess, constant, bound)

    def costs(self, excess: Excess, multiplier: int) -> tuple[Ints, int]:
        """Each reference's share of each utterance's cost, and the score's constant term."""
        lcs, kept, references = self.lcs, self.utterances, len(self.shifts)
        size, lengths, words = lcs.size[kept], self.lengths[kept], self._words[kept]
        shifted = int(np.abs(self.shifts).sum()) + references * (len(kept) + len(lcs.tokens))
        largest = excess.hit * (int(self.matches.edge[-1]) + 2 * shifted) + excess.scale
        largest += excess.unit * (lcs.base + int(size.sum()))
        largest += abs(multiplier) * (self.window.most + int(lengths.sum()))
        if largest > self.params.sum_limit:
            raise TooLarge
        whole = excess.unit * size + words + multiplier * lengths
        cost = whole // references + (self.shifts * excess.hit).astype(np.int64, order="C")
        cost[0] += whole - cost.sum(axis=0)  # Whatever was rounded, the shares add up exactly.
        edge = self.window.most if multiplier > 0 else self.window.least
        return np.ascontiguousarray(cost), multiplier * edge - excess.unit * lcs.base

    def _in_slices(self, go_on: Callable[[int, int], int], end: int) -> None:
        done = 0
        while done < end:
            self.deadline.check()
            done = go_on(done, _CELLS_PER_WORK * self.params.work_slice)
