"""Sums that one objective states, or bounds."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from packsum.oracle.objectives.capabilities import HasCoverage, Scaled, is_stated, offers
from packsum.oracle.objectives.composites import Sum
from packsum.oracle.objectives.coverage import NO_PARENT, Coverage
from packsum.oracle.objectives.ratio import Ratio
from packsum.oracle.objectives.terms import bounding_ratio, terms_of

_LARGEST_VALUE = 2 * 10**8  # CBC must still see a step of 1 in it.
_ALIKE = 0.8  # Sizes that agree less would make too loose a bound.


def sum_of(parts: Sequence[Scaled]) -> Scaled:
    """The sum of these `parts`. That of recalls is one coverage, which every solver takes."""
    if all(offers(part.objective, HasCoverage) for part in parts):
        parts = merged(parts)
    return parts[0] if len(parts) == 1 else Scaled(Sum(parts), 1)


def merged(parts: Sequence[Scaled]) -> list[Scaled]:
    """Fewer parts, whose sum is never below that of these. Coverages keep their exact sum.

    Ratios with like sizes share the lower sizes and base. For ROUGE-1 and ROUGE-2 F the two
    differ by two tokens a reference, so little is lost.
    """
    groups: list[Scaled] = []
    for part in parts:
        for place, group in enumerate(groups):
            if is_stated(group[0]) and is_stated(part[0]) and (both := _pair(group, part)):
                groups[place] = both
                break
        else:
            groups.append(part)
    return groups


def _pair(*parts: Scaled) -> Scaled | None:
    """None if both have seams, since a seam makes one gram, or if the numbers would grow large."""
    grain = Fraction(
        math.gcd(*(factor.numerator for _, factor in parts)),
        math.lcm(*(factor.denominator for _, factor in parts)),
    )
    if max(factor for _, factor in parts) > grain * 2**53:  # No float holds it exactly.
        return None
    terms = terms_of([Scaled(objective, factor / grain) for objective, factor in parts])
    a, b = terms[::-1] if terms[1].numerator.has_seams() else terms
    ceiling = int(a.factor * a.numerator.ceiling() + b.factor * b.numerator.ceiling())
    if b.numerator.has_seams() or ceiling > _LARGEST_VALUE:
        return None
    if np.minimum(a.size, b.size).sum() < _ALIKE * np.maximum(a.size, b.size).sum():
        return None
    both = bounding_ratio((a, b))  # Its floats are whole, and small enough to be exact.
    coverage = a.numerator._replace(
        constant=int(both.constant),
        gain=both.gain.astype(np.int64),
        hold_start=both.hold_start,
        hold_gram=both.hold_gram,
        hold_count=both.hold_count,
        level_start=both.level_start,
        level_weight=both.level_weight.astype(np.int64),
        **_families(a.numerator, b.numerator),
    )
    if all(offers(objective, HasCoverage) for objective, _ in parts):
        return Scaled(coverage, grain)
    if both.base <= 0:
        return None
    return Scaled(Ratio(coverage, both.size, both.base, Fraction(ceiling, both.base)), grain)


def _families(a: Coverage, b: Coverage) -> dict[str, Any]:
    """The parents and supplies of the grams of `a`, and then of `b`."""
    if not len(a.parent) + len(b.parent):
        return {}
    first = len(a.level_start) - 1
    parent = np.full(first + len(b.level_start) - 1, NO_PARENT)
    supply = np.zeros_like(parent)
    for part, start in (a, 0), (b, first):
        own = slice(start, start + len(part.parent))
        parent[own], supply[own] = part.parent + start * (part.parent != NO_PARENT), part.supply
    return {"parent": parent, "supply": supply}
