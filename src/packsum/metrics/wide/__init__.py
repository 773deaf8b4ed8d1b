"""ROUGE-3, ROUGE-4 and SU4 under `text`, whose grams reach several tokens across a seam.

A gram lies within an utterance, or crosses one seam, which the two utterances then fix, or jumps
over a whole short utterance. A `Coverage` states the first two kinds. For the third there is a
choice: credit the short utterance with the most that it could bring about, or copy it.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.metrics.wide.contexts import Nodes, nodes_of
from packsum.metrics.wide.grams import MOST_TERMS, Grams, Offsets, place_in
from packsum.metrics.wide.jumps import jumps, may_not_pad
from packsum.oracle.objectives.coverage import NO_TAIL, Coverage
from packsum.runtime.deadline import Deadline
from packsum.runtime.kernel import Ints
from packsum.text.numbering import UNKNOWN, Numbered

SKIP_BIGRAMS = [(0,), *((0, step) for step in range(1, 6))]
"""SU4's unigrams and pairs. Unlike SU4, the coverage counts an extract's last unigram too."""

_MOST_PAIRS = 10**8  # Of a window and an utterance that may meet in a gram. About a second.
_MOST_SEAMS = 10**7  # More would take gigabytes.
_MEMORIES = 2, 1  # Where SU4 has too many exact copies. 3 would take seconds to build and relax.


class WideHits(NamedTuple):
    grams: Grams
    credited: Coverage
    """Never below the hits. It equals them if it has no gains, but for SU4."""

    def unfolded(self, knapsack: Knapsack, deadline: Deadline) -> tuple[Coverage, Ints]:
        """A coverage of the utterances and their copies, and the utterance of each.

        An extract of `knapsack` that is not padded has at least its hits in some choice of these.
        If the copies would be too many, SU4's contexts get ever more wildcards. Failing that, the
        short utterances keep their credit. May raise `OutOfTime`.
        """
        grams = self.grams.with_seams_of(np.array(knapsack.lengths) > 0)
        is_kept = may_not_pad(grams)
        is_kept[list(knapsack.required)] = True
        credit = self.credited.gain * is_kept
        is_su4, copied = grams.shapes == SKIP_BIGRAMS, np.flatnonzero(credit)
        memories = (None, *_MEMORIES) if is_su4 else (None,)
        for memory in memories if len(copied) else ():
            known = grams if memory is None else grams.with_wildcards()
            nodes = nodes_of(known, copied, deadline, memory)
            if nodes and (coverage := _coverage(known, nodes, deadline)):
                if is_su4:  # Any utterance at the end makes one more unigram count.
                    return coverage, nodes.origin
                return _without_idle(coverage, nodes.origin, knapsack.required)
        return self.credited._replace(gain=credit), np.arange(len(credit))


def _without_idle(coverage: Coverage, origin: Ints, required: Selection) -> tuple[Coverage, Ints]:
    """Leave out each node that holds no gram, and at which no seam starts or ends.

    Every n-gram of an extract lies in a node or on a seam, and a seam leads into each copy that it
    jumps. So such a node has no token of any hit. The extract is as good without it: it is padded.
    """
    is_used = np.diff(coverage.hold_start + coverage.seam_start) + (coverage.tail != NO_TAIL) > 0
    is_used[0] = True  # So that some node is left.
    if required:
        is_used |= np.isin(origin, required)
    kept = np.flatnonzero(is_used)
    rows, tails = np.append(kept, len(origin)), np.union1d(coverage.tail, NO_TAIL)
    fewer = coverage._replace(
        gain=coverage.gain[kept],
        hold_start=coverage.hold_start[rows],
        tail=tails.searchsorted(coverage.tail[kept]),  # No tail may pass the number of nodes.
        seam_start=coverage.seam_start[rows],
        seam_tail=tails.searchsorted(coverage.seam_tail),
    )
    return fewer, origin[kept]


def wide_hits(text: Numbered, shapes: Sequence[Offsets]) -> WideHits | None:
    """Those of grams with these `shapes`. None if the coverage would be too large."""
    if text.vocabulary >= MOST_TERMS:
        return None
    grams, never = Grams(text, shapes), Deadline(math.inf)
    nodes = nodes_of(grams, text.sizes[:0], never)
    if not (coverage := nodes and _coverage(grams, nodes, never)):
        return None
    return WideHits(grams, coverage._replace(gain=coverage.level_weight.max() * jumps(grams)))


def _coverage(grams: Grams, nodes: Nodes, deadline: Deadline) -> Coverage | None:
    """A copy pays a fee, and a seam from one of its own contexts pays that back, as one more gram.

    The fee is more than a context could be worth. So no copy gains by a context that is not there.
    """
    if (seams := _seams(grams, nodes, deadline)) is None:
        return None
    level_start, weight = grams.levels
    is_copy, count = np.diff(nodes.origin, prepend=-1) == 0, len(grams.keys)
    fee = int(weight.max()) * (len(grams.splits) + 1)
    if nodes.entered:
        weight = np.append(weight, np.full(len(nodes.origin), fee))
        level_start = np.append(level_start, len(weight))

    start, hold_gram, hold_count = grams.holds
    held = np.diff(start)[nodes.origin]
    hold_start = np.append(0, held.cumsum())
    hold = np.arange(held.sum()) + (start[nodes.origin] - hold_start[:-1]).repeat(held)

    deadline.check()
    pair, seam_gram = np.divmod(np.sort(seams), count + 1)
    node, window = np.divmod(pair, len(nodes.windows))
    starts_seam = np.bincount(window, minlength=len(nodes.windows)) > 0
    return Coverage.of_gains(-fee * is_copy)._replace(
        hold_start=hold_start,
        hold_gram=hold_gram[hold],
        hold_count=hold_count[hold],
        tail=np.where(starts_seam[nodes.window], nodes.window + 1, NO_TAIL),
        seam_start=np.searchsorted(node, np.arange(len(nodes.origin) + 1)),
        seam_tail=window + 1,
        seam_gram=seam_gram,
        level_start=level_start,
        level_weight=weight,
    )


def _seams(grams: Grams, nodes: Nodes, deadline: Deadline) -> Ints | None:
    """One number for each node, earlier window and gram that they make, in that order of digits."""
    count, fee = len(nodes.windows), len(grams.keys)
    own_node = np.flatnonzero(np.diff(nodes.origin, prepend=-1))
    first = nodes.origin[np.unique(nodes.window, return_index=True)[1]]
    row = np.zeros(len(own_node), np.int64)  # Of the table of copies, which starts with none.
    copy = np.zeros((len(nodes.entered) + 1, count), np.int64)
    for place, (j, entered) in enumerate(nodes.entered.items(), 1):
        row[j], copy[place, : len(entered)] = place, entered

    def numbered(window: Ints, j: Ints, gram: Ints | int) -> Ints:
        return np.asarray(
            ((own_node[j] + copy[row[j], window]) * count + window) * (fee + 1) + gram
        )

    rows, window = copy.nonzero()
    found, pairs = [numbered(window, np.array([0, *nodes.entered])[rows], fee)], 0
    for ending, opening, endings, openings in grams.splits:
        deadline.check()
        high = grams.key_of(nodes.windows[:, ending])
        low = grams.key_of(grams.heads[:, opening])
        left = np.flatnonzero(place_in(endings, high) != UNKNOWN)
        right = np.flatnonzero(place_in(np.sort(openings), low) != UNKNOWN)
        if (pairs := pairs + len(left) * len(right)) > _MOST_PAIRS:
            return None
        # Many rows share their tokens, so the grams are looked up once for each different pair.
        highs, one = np.unique(high[left], return_inverse=True)
        lows, other = np.unique(low[right], return_inverse=True)
        made = grams.number(highs[:, None] * grams.radix ** len(opening) + lows)
        at, to = np.nonzero((made != UNKNOWN)[one][:, other] & (first[left, None] < right))
        found.append(numbered(left[at], right[to], made[one[at], other[to]]))
        if sum(map(len, found)) > _MOST_SEAMS:
            return None
    return np.concatenate(found)
