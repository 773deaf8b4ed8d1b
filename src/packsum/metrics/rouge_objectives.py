"""A ROUGE score as an objective: the score itself where a program can state it, or else a bound."""

import functools
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.metrics.lsum_coverage import lsum_coverage
from packsum.metrics.ngram_coverage import coverage_of
from packsum.metrics.wide import SKIP_BIGRAMS, WideHits, wide_hits
from packsum.oracle.objectives.capabilities import Scaled
from packsum.oracle.objectives.composites import Bounded, Unfoldable
from packsum.oracle.objectives.coverage import Coverage
from packsum.oracle.objectives.ratio import Ratio
from packsum.problem import Objective
from packsum.runtime.deadline import Deadline
from packsum.runtime.kernel import Ints
from packsum.text.numbering import Numbered

_HALF = Fraction(1, 2)


def pooled_objective(
    kind: str,
    mode: str,
    is_recall: bool,
    text: Numbered,
    units: Sequence[int],
    score: Callable[[Selection], Fraction],
) -> Scaled:
    """ROUGE of a `kind` and n-gram `mode`, against references with so many `units` each.

    A text of t tokens has at least `per_token` * t - `short` units, and ROUGE-N has just that.
    """
    references, in_references = len(units), sum(units)
    if not in_references:
        return Scaled(Coverage.of_gains(np.zeros_like(text.sizes)), 1)
    seams, order = mode == "text", int(kind) if kind.isdigit() else 1
    per_token, short = (6, 16) if kind == "SU4" else (1, order - 1)
    hits, worth, is_exact, wide = _hits(kind, order, mode, text)

    # F = 2 hits / (units in the references + references * units in the extract)
    size, base = text.sizes, in_references - references * short
    if references * per_token > 1:
        size = references * per_token * size
    if not seams:  # Each utterance falls short, not the extract as a whole.
        size, base = references * (text.sizes - short).clip(min=0), in_references
    elif base <= 0 and not is_recall and (order > 2 or not is_exact):
        # Too few tokens would make it negative.
        size, base, is_exact, wide = np.zeros_like(size), in_references, False, None

    def stated(hits: Coverage, size: Ints, worth: int = worth) -> Scaled:
        if is_recall:
            return Scaled(hits, Fraction(worth, in_references))
        at_most = _HALF if is_exact else hits.ceiling()  # F cannot pass 1. A bound can.
        # Each hit of an n-gram starts with a hit of a shorter one.
        chain = text if is_exact and seams and kind.isdigit() else None
        return Scaled(Ratio(hits, size, base, at_most, chain), 2 * worth)

    if is_exact:
        return stated(hits, size)
    # A search comes back to its best extract, and a long one is slow to score.
    bounded = functools.lru_cache(64)(score), stated(hits, size), 1
    if wide is None:
        return Scaled(Bounded(*bounded), 1)

    def unfold(knapsack: Knapsack, deadline: Deadline) -> tuple[Scaled, Ints]:
        copies, origin = wide.unfolded(knapsack, deadline)
        return stated(copies, size[origin]), origin

    @functools.cache
    def stand_ins() -> tuple[Objective, Scaled]:
        with_no_jumps, shorter = hits._replace(gain=0 * hits.gain), _shorter(kind, order, text)
        return stated(with_no_jumps, size)[0], stated(shorter.coverage, size, shorter.worth)

    return Scaled(Unfoldable(*bounded, unfold, stand_ins), 1)


class _Hits(NamedTuple):
    coverage: Coverage
    worth: int = 1
    """The most hits that a unit of the coverage stands for."""
    is_exact: bool = True
    wide: WideHits | None = None


def _hits(kind: str, order: int, mode: str, text: Numbered) -> _Hits:
    if kind.isdigit() and (order <= 2 or mode != "text"):
        return _Hits(coverage_of(text, order, mode == "text", mode == "distinct"))
    if kind == "Lsum":
        if hits := lsum_coverage(text):
            return _Hits(hits)
    elif wide := wide_hits(text, SKIP_BIGRAMS if kind == "SU4" else [tuple(range(order))]):
        return _Hits(wide.credited, 1, kind != "SU4" and not wide.credited.gain.any(), wide)
    return _shorter(kind, order, text)


def _shorter(kind: str, order: int, text: Numbered) -> _Hits:
    """Shorter n-grams bound the hits.

    Each hit of a 3- or 4-gram starts with a hit of a bigram, and each token of an LCS is the hit of
    a unigram. In SU4 a token starts at most six units.
    """
    return _Hits(coverage_of(text, min(order, 2), True, False), 6 if kind == "SU4" else 1, False)
