"""Facility location: each target is worth its best match among the selected utterances.

Weighted concepts are the case in which every similarity is 0 or 1.
"""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import MAX_PREC, Context, Decimal, localcontext
from fractions import Fraction
from itertools import chain, compress
from operator import mul
from typing import NamedTuple

import numpy as np
from numpy import uint64 as unsigned

from packsum.document import Selection
from packsum.oracle.objectives.capabilities import Scaled
from packsum.oracle.objectives.coverage import Coverage
from packsum.problem import Value
from packsum.runtime.kernel import Flags, Floats, Ints, shared_kernel

WHOLE_RANGE = 10**7
"""An integer program's objective spans at most so many steps, which every library tells apart."""

_EXACT = Context(prec=MAX_PREC)
_DECIMALS = 10**9  # Similarities with more have no grain that a search could use.
_LEAST_SHARE = 1e-150  # A smaller one counts as this in floats, so that no product underflows.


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
            return Fraction(sum(map(mul, self.weights, map(_decimal, reach.tolist())), Decimal()))


class _Concepts(Facility):
    def _worth(self, reach: Floats) -> Value:
        return sum(map(self.weights.__getitem__, np.flatnonzero(reach).tolist()))

    def _coverage(self, weights: Sequence[int]) -> Coverage:
        start, member = self.rows[:2]
        concept = np.arange(len(weights)).repeat(np.diff(start))
        return Coverage.of_gains(np.zeros(self.size, np.int64))._replace(
            hold_start=np.append(0, np.bincount(member, minlength=self.size).cumsum()),
            hold_gram=concept[np.argsort(member, kind="stable")],
            hold_count=np.ones_like(member),
            level_start=np.arange(len(weights) + 1),
            level_weight=np.array(weights, np.int64),
        )


class _WholeConcepts(_Concepts):
    def as_coverage(self) -> Coverage:
        return self._as_coverage

    @functools.cached_property
    def _as_coverage(self) -> Coverage:
        return self._coverage(self.weights)


class _RealConcepts(_Concepts):
    def relaxed(self) -> Scaled:
        """Its weights, rounded up."""
        total = sum(self.weights)
        steps = [-(-each * WHOLE_RANGE // total) for each in self.weights]
        return Scaled(self._coverage(steps), Fraction(1, WHOLE_RANGE))


def facility_location(similarities: Floats, weights: Floats) -> Scaled:
    """The weighted mean, over the targets, of the best similarity to a selected utterance.

    `similarities` is targets by utterances, from 0 to 1. No weight is below 0, and some is above.
    """
    order = np.argsort(-similarities, axis=1)
    ranked = np.take_along_axis(similarities, order, axis=1)
    kept = (ranked > 0) & (weights > 0)[:, np.newaxis]
    exact = [_decimal(each).as_integer_ratio() for each in weights.tolist()]
    scale = math.lcm(*{below for _, below in exact})
    whole = [above * (scale // below) for above, below in exact]
    return _scaled(similarities.shape[1], whole, kept.sum(axis=1), order[kept], ranked[kept])


def concept_coverage(held: Sequence[Sequence[int]], weights: Sequence[int]) -> Scaled:
    """The weight of the concepts that the selected utterances hold, over all of `weights`.

    `held` has each utterance's concepts, by number and once each. Some weight is above 0.
    """
    concept = np.fromiter(chain.from_iterable(held), np.int64)
    holder = np.arange(len(held)).repeat([len(each) for each in held])
    kept = np.fromiter(map(bool, weights), np.bool_)[concept]
    counts = np.bincount(concept[kept], minlength=len(weights))
    member = holder[kept][np.argsort(concept[kept], kind="stable")]
    return _scaled(len(held), weights, counts, member, None)


def _scaled(
    size: int, weights: Sequence[int], counts: Ints, member: Ints, similarity: Floats | None
) -> Scaled:
    """Of targets with these weights and so many members. With no `similarity` they are concepts."""
    live = list(compress(weights, counts.tolist()))
    divisor, total = math.gcd(*live) or 1, sum(live)
    share = np.array([each / total for each in live], float).clip(min=_LEAST_SHARE)
    kind: type[Facility] = Facility
    if similarity is None:
        kind = _WholeConcepts if total // divisor <= WHOLE_RANGE else _RealConcepts
        similarity = np.ones(len(member))
    rows = Rows(np.append(0, counts[counts > 0].cumsum()), member, similarity, share)
    facility = kind(size, rows, [each // divisor for each in live])
    return Scaled(facility, Fraction(total or 1, sum(weights) * facility.whole))


@functools.lru_cache(2**13)
def _decimal(number: float) -> Decimal:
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
