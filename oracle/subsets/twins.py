"""Long runs of utterances that no term can tell apart, such as a recognizer's stutter."""

import numpy as np

from packsum.knapsack import Knapsack
from packsum.oracle.objectives.terms import Terms
from packsum.runtime.kernel import Flags, Ints


def surplus_twins(terms: Terms, knapsack: Knapsack, places: int) -> list[int]:
    """Utterances that none of the best `places` extracts holds.

    Within a run of neighbours, one twin can stand in for another and change no value and no seam.
    An extract with a twin so far into the run leaves out at least `places` earlier ones, and each
    of them gives an equal extract with lower indices. Some twin is always left out, so no extract
    becomes full either. A run of required utterances fits, so it never gets so far.
    """
    everyone = np.arange(len(knapsack.lengths))
    is_twin = everyone > 0  # Of the utterance before it.
    traits = [
        np.array(knapsack.lengths),
        np.array(knapsack.words),
        np.isin(everyone, knapsack.required),
    ]
    for part, size, _, _ in terms:
        traits += [size, part.gain, part.tail]
        is_twin &= _repeats_row(part.hold_start, part.hold_gram, part.hold_count)
        is_twin &= _repeats_row(part.seam_start, part.seam_tail, part.seam_gram)
    for trait in traits:
        is_twin &= trait == np.roll(trait, 1)
    place_in_run = everyone - np.maximum.accumulate(np.where(is_twin, 0, everyone))
    return np.flatnonzero(place_in_run >= knapsack.most_utterances() + places).tolist()


def _repeats_row(start: Ints, *columns: Ints) -> Flags:
    """For each row that `start` cuts from these columns, whether the row before it is the same."""
    width = np.diff(start)
    repeats: Flags = width == np.roll(width, 1)
    row = np.arange(len(width)).repeat(width)
    for column in columns:
        repeats[row[column != column[np.arange(len(row)) - width[row]]]] = False
    return repeats
