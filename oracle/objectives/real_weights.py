"""From real weights to facility locations. Concepts are coverages too, or are bounded by one."""

import functools
import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, compress

import numpy as np

from packsum.oracle.objectives.capabilities import Scaled
from packsum.oracle.objectives.coverage import Coverage
from packsum.oracle.objectives.facility import WHOLE_RANGE, Facility, Rows, as_printed
from packsum.problem import Value
from packsum.runtime.kernel import Floats, Ints

_MOST_SUMS = 10_000
_LEAST_SHARE = 1e-150  # A smaller one counts as this in floats, so that no product underflows.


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

    def next_value(self, value: Value) -> Value:
        """Many extracts tie where few weights differ. But then their sums lie far apart."""
        (common, most), *others = Counter(self.weights).most_common()
        if math.prod(count + 1 for _, count in others) > _MOST_SUMS:
            return super().next_value(value)
        sums, total = {0}, sum(self.weights)
        for weight, count in others:
            sums = {rest + times * weight for rest in sums for times in range(count + 1)}
        now = int(value * total)
        needed = ((rest, max(0, (now - rest) // common + 1)) for rest in sums)
        higher = (rest + times * common for rest, times in needed if times <= most)
        return Fraction(min(higher, default=now + 1), total)


def facility_location(similarities: Floats, weights: Floats) -> Scaled:
    """The weighted mean, over the targets, of the best similarity to a selected utterance.

    `similarities` is targets by utterances, from 0 to 1. No weight is below 0, and some is above.
    """
    order = np.argsort(-similarities, axis=1)
    ranked = np.take_along_axis(similarities, order, axis=1)
    kept = (ranked > 0) & (weights > 0)[:, np.newaxis]
    exact = [as_printed(each).as_integer_ratio() for each in weights.tolist()]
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
    return _scaled(len(held), weights, counts, member, np.ones(len(member)))


def _scaled(
    size: int, weights: Sequence[int], counts: Ints, member: Ints, similarity: Floats
) -> Scaled:
    """Of targets with these weights and so many members. If all match fully, they are concepts."""
    live = list(compress(weights, counts.tolist()))
    divisor, total = math.gcd(*live) or 1, sum(live)
    share = np.array([each / total for each in live], float).clip(min=_LEAST_SHARE)
    kind: type[Facility] = Facility
    if (similarity == 1).all():
        kind = _WholeConcepts if total // divisor <= WHOLE_RANGE else _RealConcepts
    rows = Rows(np.append(0, counts[counts > 0].cumsum()), member, similarity, share)
    facility = kind(size, rows, [each // divisor for each in live])
    return Scaled(facility, Fraction(total or 1, sum(weights) * facility.whole))
