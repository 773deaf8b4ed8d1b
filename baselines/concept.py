"""Concepts packed by the exact solver, with weights from the transcript alone.

This is the future work of Riedhammer et al., section 6: guess what a reference would hold, and
select as the oracle would for that reference.
"""

import math
from dataclasses import dataclass
from random import Random

from packsum.baselines.in_order import by_length
from packsum.document import Selection
from packsum.oracle.solvers import SOLVERS
from packsum.problem import Problem
from packsum.summarizer import Transcript


@dataclass(frozen=True)
class Concept:
    """The defaults are those that `make mmr-tuning` chooses on the development meetings."""

    stretch: float = 1.5
    """How many times longer than the summary the reference is taken to be."""
    bias: float = 0.0
    """How much it prefers long utterances."""
    penalty: float = 4.0
    """The hits that each utterance costs under a word budget. With 0 it packs scraps of speech."""

    def __call__(self, transcript: Transcript, rng: Random) -> Selection:
        from packsum.baselines.expected_reference import expected_hits
        from packsum.oracle.optimize import optimize
        from packsum.runtime import interrupts
        from packsum.runtime.deadline import Deadline

        knapsack, order = transcript.knapsack.without_fill_rule(), by_length(transcript)
        summary_words = sum(transcript.words[index] for index in knapsack.pack(order))
        share = self.stretch * summary_words / sum(transcript.words)
        penalty = self.penalty if max(knapsack.lengths) > 1 else 0
        # The last fraction of a percent of a guess is not worth a minute, or an answer that varies.
        with interrupts.held_back():
            problem = Problem(knapsack, expected_hits(transcript.texts, share, self.bias, penalty))
            best = optimize(problem, SOLVERS["auto"].tuned(search_only=True), Deadline(math.inf))
        taken = set(best.selection)
        return knapsack.pack([*best.selection, *(index for index in order if index not in taken)])
