"""Objectives whose weights are real numbers."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from packsum.document import Selection
from packsum.oracle.objectives.capabilities import Scaled

if TYPE_CHECKING:
    from packsum.runtime.kernel import Floats


def concept_coverage(
    held: Sequence[Iterable[Hashable]], weights: Mapping[Hashable, Fraction]
) -> Scaled:
    """The weight of the concepts that the selected utterances hold, over all of `weights`.

    No weight is below 0, some is above it, and each concept in `held` has one.
    """
    return Scaled(
        _Concepts([set(each) for each in held], weights), 1 / sum(weights.values(), Fraction())
    )


def facility_location(similarities: "Floats", weights: "Floats") -> Scaled:
    """The weighted mean, over the targets, of the best similarity to a selected utterance.

    `similarities` is float64, targets by utterances, from 0 to 1. No weight is below 0, and some
    is above it. Each number counts as the decimal that `repr` prints for it.
    """
    exact = [Fraction(repr(each)) for each in weights.tolist()]
    return Scaled(_Facility(similarities, exact), 1 / sum(exact, Fraction()))


@dataclass(frozen=True)
class _Concepts:
    held: Sequence[set[Hashable]]
    weights: Mapping[Hashable, Fraction]

    def value(self, selection: Selection) -> Fraction:
        covered = set[Hashable]().union(*(self.held[j] for j in selection))
        return sum(map(self.weights.__getitem__, covered), Fraction())


@dataclass(frozen=True, eq=False)
class _Facility:
    similarities: "Floats"
    weights: Sequence[Fraction]

    def value(self, selection: Selection) -> Fraction:
        best = self.similarities[:, list(selection)].max(axis=1, initial=0).tolist()
        pairs = zip(self.weights, best, strict=True)
        return sum((weight * Fraction(repr(each)) for weight, each in pairs), Fraction())
