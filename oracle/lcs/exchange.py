"""Local search on an `Lcs`, which values all additions to an extract in one pass."""

from random import Random

import numpy as np

from packsum.document import Selection
from packsum.oracle.lcs.region import Region
from packsum.oracle.lcs.rows import hits_with_each
from packsum.runtime.kernel import Ints

_RUN = 3  # The neighbours that a kick removes.


def exchange(region: Region, selection: Selection) -> None:
    """Cut `selection` down to the budget, and offer what is reached from there."""
    lcs, knapsack = region.lcs, region.ranking.problem.knapsack
    densest = sorted(selection, key=lambda j: -lcs.hits((j,)) / knapsack.lengths[j])
    _climb(region, knapsack.pack(densest), region.likeliest(region.params.lcs_pool))


def kick(region: Region) -> None:
    """Iterated local search: replace some neighbours in the best extract by others, and climb."""
    pool, rng = region.likeliest(region.params.lcs_pool), Random(0)
    required = region.ranking.problem.knapsack.required
    for _ in range(region.params.lcs_kicks):
        best = region.ranking.floor.selection
        at = rng.randrange(len(best) + 1)
        gone = [j for j in best[max(0, at - _RUN // 2) :][:_RUN] if j not in required]
        selection, others = tuple([j for j in best if j not in gone]), np.setdiff1d(pool, gone)
        for _ in gone:
            selection = _best_addition(region, selection, others)
        _climb(region, selection, pool)


def _climb(region: Region, selection: Selection, pool: Ints) -> None:
    """Drop an utterance, add one of the `pool`, or do both, while that helps."""
    lcs, knapsack = region.lcs, region.ranking.problem.knapsack
    region.ranking.offer(selection)
    value, before = lcs.value(selection) if knapsack.allows(selection) else -1, None
    while selection != before:
        before = selection
        for gone in (-1, *before):
            rest = tuple([j for j in selection if j != gone])
            for moved in filter(knapsack.allows, [rest, _best_addition(region, rest, pool)]):
                if moved != selection and (found := lcs.value(moved)) > value:
                    region.ranking.offer(selection := moved)
                    value = found


def _best_addition(region: Region, selection: Selection, pool: Ints) -> Selection:
    region.deadline.check()
    lcs, members = region.lcs, np.array(selection, np.int64)
    fits = region.lengths <= region.window.most - region.lengths[members].sum()
    fits[members] = False
    if not len(others := pool[fits[pool]]):
        return selection
    hits = hits_with_each(region.matches, members, others, 1)
    best = others[(hits / (lcs.denominator(selection) + lcs.size[others])).argmax()]
    return tuple(sorted([*selection, int(best)]))
