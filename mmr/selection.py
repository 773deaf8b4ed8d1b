"""Selection by Eq. 1, and its two approximations (section 2.5).

    MMR(S) = lambda * Sim1(S, document) - (1 - lambda) * Sim2(S, summary)

A query takes the document's place in Sim1. The summary starts with the required utterances.
Of utterances that tie, the more relevant goes first, and then the earlier.
"""

from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.mmr.variant import Variant
from packsum.mmr.vocabulary import Floats, Ints


class Comparison(Protocol):
    """What selection needs to know of a similarity, on one document."""

    @property
    def relevance(self) -> Floats:
        """Sim1: of each utterance to the query, or else to the whole document."""

    def between(self, rows: Ints, columns: Ints) -> Floats:
        """Sim2 of each utterance in `rows` to each in `columns`."""

    def new_summary(self) -> Callable[[int], Floats]:
        """A function that adds an utterance, and returns Sim2 of every one to the whole summary."""


def select(
    comparison: Comparison, knapsack: Knapsack, variant: Variant, rows_at_once: int = 256
) -> Selection:
    """With `approx_2`, only the most relevant utterances, up to so many budgets, are candidates."""
    lengths, fitting = np.array(knapsack.lengths), np.array(knapsack.candidates(), np.int64)
    required = np.array(knapsack.required, np.int64)
    fitting = fitting[~np.isin(fitting, required)]
    ranked = fitting[np.argsort(-comparison.relevance[fitting], kind="stable")]
    pool, lambda_ = ranked, variant.lambda_
    if variant.approx_2:
        ahead = np.cumsum(lengths[ranked]) - lengths[ranked]
        pool = ranked[ahead < variant.approx_2 * knapsack.capacity]
    if variant.approx_1:
        redundancy = _overlap(comparison, np.append(required, pool), rows_at_once)[len(required) :]
        scores = lambda_ * comparison.relevance[pool] - (1 - lambda_) * redundancy
        order = pool[np.argsort(-scores, kind="stable")].tolist()
    else:
        order = list(_one_by_one(comparison, pool, lengths[pool], knapsack, lambda_))
    # Room that no candidate fits goes to the others, as with every built-in system.
    return knapsack.pack(order + ranked[len(pool) :].tolist())


def _one_by_one(
    comparison: Comparison, pool: Ints, lengths: Ints, knapsack: Knapsack, lambda_: float
) -> Iterator[int]:
    add_to_summary, relevance = comparison.new_summary(), comparison.relevance[pool]
    room = knapsack.capacity - knapsack.length(knapsack.required)
    redundancy, available = np.zeros(len(pool)), lengths <= room
    for index in knapsack.required:
        redundancy = add_to_summary(index)[pool]
    while available.any():
        scores = lambda_ * relevance - (1 - lambda_) * redundancy
        best = int(np.where(available, scores, -np.inf).argmax())
        yield int(pool[best])
        room -= lengths[best]
        available &= lengths <= room
        available[best] = False
        redundancy = add_to_summary(int(pool[best]))[pool]


def _overlap(comparison: Comparison, ranked: Ints, rows_at_once: int) -> Floats:
    """approx_1: each utterance's highest similarity to a more relevant one."""
    overlap = np.zeros(len(ranked))
    for start in range(1, len(ranked), rows_at_once):
        rows = np.arange(start, min(start + rows_at_once, len(ranked)))
        similar = comparison.between(ranked[rows], ranked[: rows[-1]])
        is_ahead = np.arange(rows[-1]) < rows[:, None]
        overlap[rows] = similar.max(axis=1, where=is_ahead, initial=-np.inf)
    return overlap
