"""Long runs of utterances that no term can tell apart, such as a recognizer's stutter."""

from collections.abc import Sequence
from itertools import groupby

from packsum.knapsack import Knapsack
from packsum.oracle.subsets.terms import Term


def surplus_twins(terms: Sequence[Term], knapsack: Knapsack, places: int) -> list[int]:
    """Utterances that none of the best `places` extracts holds.

    Within a run of neighbours, one twin can stand in for another and change no value and no seam.
    An extract with a twin so far into the run leaves out at least `places` earlier ones, and each
    of them gives an equal extract with lower indices. Some twin is always left out, so no extract
    becomes full either.
    """

    def traits(j: int) -> list[object]:
        found: list[object] = [knapsack.lengths[j], knapsack.words_in([j])]
        for part, size, _, _ in terms:
            holds, seams = slice(*part.hold_start[j : j + 2]), slice(*part.seam_start[j : j + 2])
            rows = part.hold_gram[holds], part.hold_count[holds], part.seam_gram[seams]
            found += [size[j], part.gain[j], part.tail[j], *(row.tobytes() for row in rows)]
        return found

    kept, surplus = knapsack.most_utterances() + places, []
    for _, alike in groupby(range(len(knapsack.lengths)), terms[0].size.__getitem__):
        if len(run := list(alike)) > kept:
            for _, twins in groupby(run, traits):
                surplus += list(twins)[kept:]
    return surplus
