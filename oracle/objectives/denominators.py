"""How high the base of one ratio may be that bounds a sum of ratios.

The lowest base of the parts is always valid, but it overrates the other parts. Each function here
gives a higher one. The parts have weights w, numerators N and denominators D.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from packsum.knapsack import Knapsack
from packsum.oracle.objectives.ratio import Ratio
from packsum.problem import Value
from packsum.runtime.kernel import Ints

Weighted = Sequence[tuple[Ratio, Value]]

_GRAIN = 64  # Scales are multiples of its inverse, so that weights stay small.


def base_by_chain(parts: Weighted, lowest: int) -> tuple[int, Value]:
    """A base for parts that form a chain, and the tiny share by which the ratio must then grow.

    For ROUGE-1 F + ROUGE-2 F the `lowest` base gives most of a hit away, and this one a fifth of
    that. Let the chain's first part be w' N' / D', and let E be the common denominator. What the
    parts have above the common ratio is at most

        sum of w N (E - D) / (D E)  -  w' N' (D' - E) / (D' E)

    No N passes N'. So where the sum of w max(0, E - D) is at most w' (D' - E), this is at most
    (D' - E) (1 / lowest D - 1 / D') times w' N' / E, which is part of the common ratio.
    """
    first, weight = max(parts, key=lambda each: (each[0].chain is not None, each[0].base))
    is_chained = (each.chain is first.chain or each.base >= first.base for each, _ in parts)
    if first.chain is None or not all(is_chained):
        return lowest, 0
    base = first.base
    while sum(w * max(0, base - each.base) for each, w in parts) > weight * (first.base - base):
        base -= 1
    return base, (first.base - base) * (Fraction(1, lowest) - Fraction(1, first.base))


def base_by_ceilings(
    parts: Weighted, floor: Fraction, knapsack: Knapsack
) -> tuple[int, Value, list[Fraction]]:
    """A base for the extracts whose sum V is at least `floor`, which is above 0.

    Also returns a factor for the ratio, and a scale k for each part's numerator in it. Let s be an
    extract's size, and E its denominator with the highest base. Then

        V E  =  sum of k w N  +  sum of (E - k D) w N / D

    Each k is E / D at the largest size, or a little less. So E - k D is small for a long extract,
    and at most a line in s that is nowhere below 0. With each part's ceiling for N / D, the last
    sum is at most c - d s, and so at most (c - d s) V / floor. That leaves

        V  <=  sum of k w N / (E - (c - d s) / floor)
    """
    highest = max(each.base for each, _ in parts)
    size = _largest_size(np.minimum.reduce([each.size for each, _ in parts]), knapsack)
    scales = [
        Fraction(_GRAIN * (highest + size) // (each.base + size), _GRAIN) for each, _ in parts
    ]
    c = d = Fraction(0)
    for (each, w), k in zip(parts, scales, strict=True):
        c, d = c + (highest - k * each.base) * w * each.ceiling(), d + (k - 1) * w * each.ceiling()
    return math.floor((highest * floor - c) / (floor + d)), floor / (floor + d), scales


def _largest_size(size: Ints, knapsack: Knapsack) -> int:
    """No extract has more: that of the densest utterances, up to the first that does not fit."""
    lengths = np.array(knapsack.lengths)
    size = size * (lengths > 0)
    order = np.argsort(-size / lengths.clip(min=0.5))
    length_before = lengths[order].cumsum() - lengths[order]
    return int(size[order][length_before < knapsack.capacity].sum())
