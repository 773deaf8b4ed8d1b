"""Tightens a region's bound, raises the floor, and fixes utterances, ahead of the search."""

import copy
import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from packsum.document import Selection
from packsum.oracle.lcs.exchange import exchange
from packsum.oracle.lcs.ranking import Excess, Ranking
from packsum.oracle.lcs.region import Region

_MOST_STEPS = 50
_SEARCH_EVERY = 10  # Sweeps.


class _Point(NamedTuple):
    hits: int
    denominator: int
    words: int
    length: int


def tighten(region: Region) -> None:
    if len(region.lcs.references) == 1:
        _bound_length(region)
    else:
        _make_references_agree(region)


def _bound_length(region: Region) -> None:
    """Kelley's cutting planes on the multiplier, and Dinkelbach's step at each better extract."""
    lcs, knapsack = region.lcs, region.ranking.problem.knapsack

    def point(selection: Selection) -> _Point:
        sizes = knapsack.words_in(selection), knapsack.length(selection)
        return _Point(lcs.hits(selection), lcs.denominator(selection), *sizes)

    points = {point(tuple(region.utterances[region.required].tolist()))}
    if region.window.least:
        points.add(point(tuple(region.utterances.tolist())))
    for steps_left in reversed(range(_MOST_STEPS)):
        if not (relaxed := region.lagrangian()):
            return
        region.ranking.offer(selection := region.dive(relaxed, range(1)))
        points.add(point(selection))
        excess, before = region.excess(), region.multiplier
        region.multiplier = _best_multiplier(region, points, excess)
        if not steps_left or (excess, region.multiplier) == (relaxed.excess, before):
            region.fix(relaxed)
            return
        del relaxed  # Or two tables would be in memory.


def _best_multiplier(region: Region, points: set[_Point], excess: Excess) -> float:
    """The one nearest 0 at which the best of `points` is no longer outside the window."""
    scored = [(excess.score(*each[:3]), each.length) for each in points]
    (least, most, _), (_, length) = region.window, max(scored)
    if least <= length <= most:
        return 0.0
    sign, edge = (1, most) if length > most else (-1, least)
    outside = [each for each in scored if sign * (each[1] - edge) > 0]
    overtakes = (
        max((other - score) / abs(far - near) for other, far in outside)
        for score, near in scored
        if sign * (near - edge) <= 0
    )
    return sign * min(overtakes, default=0) / excess.hit


def reduce_bound(region: Region) -> None:
    """Tighten the bound of a region that stays open, by supposing a floor part of the way up to it.

    `Excess.value_bound` divides by the least denominator, so it loses less where less is left over.
    Each extract is worth no more than the supposed floor, or else is within the bound under it.
    """
    floor = region.ranking.floor.value
    supposed = Fraction(math.floor((2 * region.bound + floor) * 1024), 3 * 1024)
    if supposed > floor:
        above = copy.copy(region)
        above.ranking = Ranking(region.ranking.problem, 1, supposed, region.deadline)
        _make_references_agree(above, searches=False)
        region.bound = min(region.bound, max(above.bound, above.ranking.floor.value))


def _make_references_agree(region: Region, searches: bool = True) -> None:
    """Lagrangian decomposition: sweeps shift costs until the references want the same utterances.

    If it `searches`, the extract that they favour starts a local search now and then.
    """
    references, params = len(region.lcs.references), region.params
    for done in range(params.lcs_sweeps):
        if not (relaxed := region.exact(params.lcs_sweep_cells)):
            return
        if searches and done % _SEARCH_EVERY == 2:
            exchange(region, region.dive(relaxed, range(references)))
        if not relaxed.table.step.any():
            own = [region.dive(relaxed, range(r, r + 1)) for r in range(references)]
            length = sum(map(region.ranking.problem.knapsack.length, own)) / references
            region.multiplier = _subgradient_step(region, length, 1 / (1 + done / 4))
        region.fix(relaxed)
        del relaxed  # Or two tables would be in memory.
        if done > 2 and np.count_nonzero(~region.required) <= params.lcs_core // 2:
            return


def _subgradient_step(region: Region, length: float, step: float) -> float:
    """The next multiplier, where the references' own extracts have this mean `length`."""
    (least, most, _), now = region.window, region.multiplier
    edge = most if now > 0 else least if now < 0 else min(max(length, least), most)
    moved = now + step * max(abs(now), 0.1 / region.grain) * min((length - edge) / (edge + 1), 1)
    return moved if moved * now >= 0 else 0.0
