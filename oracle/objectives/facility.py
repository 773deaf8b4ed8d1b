"""Facility location: each target is worth its best match among the selected utterances.

Weighted concepts are the case in which every similarity is 0 or 1.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import MAX_PREC, Context, Decimal, localcontext
from fractions import Fraction
from operator import mul
from typing import NamedTuple

import numpy as np
from numpy import uint64 as unsigned

from packsum.document import Selection
from packsum.problem import Value
from packsum.runtime.kernel import Flags, Floats, Ints, shared_kernel

WHOLE_RANGE = 10**7
"""An integer program's objective spans at most so many steps, which every library tells apart."""

_EXACT = Context(prec=MAX_PREC)
_DECIMALS = 10**9  # Similarities with more have no grain that a search could use.


class Rows(NamedTuple):
    """For each target, its utterances from `start[t]` to `start[t + 1]`, the most similar first."""

    start: Ints
    member: Ints
    similarity: Floats
    share: Floats
    """Each target's share of all weight."""


@dataclass(frozen=True, eq=False)
class Facility:
    """value = whole * the weighted mean over targets of the best similarity to a selected one.

    Weights are integers of any size. A similarity counts as the decimal that `repr` prints for it.
    `rows` holds just what is above 0, and no row is empty.
    """

    size: int
    """The number of utterances."""
    rows: Rows
    weights: Sequence[int]

    def value(self, selection: Selection) -> Value:
        return self._worth(self.reach(selection)) * self._unit

    def ceiling(self) -> Value:
        return self._ceiling

    def marginal_gains(self, selection: Selection, others: Ints) -> Floats:
        add_excess(self.rows, self.reach(selection), gains := np.zeros(self.size))
        return gains[others] * self.whole

    def as_facility(self) -> "Facility":
        return self

    def next_value(self, value: Value) -> Value:
        """No extract that is worth more than `value` is worth less than this."""
        return value + self.grain

    def reach(self, selection: Selection) -> Floats:
        """Each target's highest similarity to a selected utterance, or 0."""
        chosen, best = np.zeros(self.size, np.bool_), np.zeros(len(self.weights))
        chosen[list(selection)] = True
        raise_to_chosen(self.rows, chosen, best)
        return best

    def improvers(self, selection: Selection) -> Flags:
        """Which utterances would add to `selection`. Any better extract holds one of them."""
        unweighted = self.rows._replace(share=np.ones(len(self.weights)))  # So none underflows.
        add_excess(unweighted, self.reach(selection), gains := np.zeros(self.size))
        return gains > 0

    @functools.cached_property
    def whole(self) -> int:
        """The value of perfect matches: the sum of the weights, or 1 if that is very large."""
        return total if 0 < (total := sum(self.weights)) <= WHOLE_RANGE else 1

    @functools.cached_property
    def grain(self) -> Fraction:
        """A number of which every value is a multiple. 0 if unknown."""
        for some in self.rows.similarity[:100], self.rows.similarity:
            if (np.rint(some * _DECIMALS) / _DECIMALS != some).any():
                return Fraction(0)
        whole = np.rint(self.rows.similarity * _DECIMALS).astype(np.int64)
        return Fraction(int(np.gcd.reduce(whole)), _DECIMALS) * self._unit

    @functools.cached_property
    def _unit(self) -> Value:
        """The value of a weight of 1."""
        return Fraction(1, total) if (total := sum(self.weights)) > self.whole else 1

    @functools.cached_property
    def _ceiling(self) -> Value:
        return self._worth(self.rows.similarity[self.rows.start[:-1]]) * self._unit

    def _worth(self, reach: Floats) -> Value:
        with localcontext(_EXACT):
            return Fraction(sum(map(mul, self.weights, map(as_printed, reach.tolist())), Decimal()))


@functools.lru_cache(2**13)
def as_printed(number: float) -> Decimal:
    return Decimal(repr(number))


@shared_kernel
def raise_to_chosen(rows: Rows, chosen: Flags, best: Floats) -> None:
    """Set each target's `best` to its highest similarity to a `chosen` utterance, if it has one."""
    for t in range(len(best)):
        for at in range(unsigned(rows.start[t]), unsigned(rows.start[t + 1])):
            if chosen[unsigned(rows.member[at])]:
                best[t] = rows.similarity[at]
                break


@shared_kernel
def add_excess(rows: Rows, level: Floats, excess: Floats) -> None:
    """Add to each utterance's `excess` what its similarities have above each target's `level`."""
    for t in range(len(level)):
        share, least = rows.share[t], level[t]
        for at in range(unsigned(rows.start[t]), unsigned(rows.start[t + 1])):
            if rows.similarity[at] <= least:
                break
            excess[unsigned(rows.member[at])] += share * (rows.similarity[at] - least)
