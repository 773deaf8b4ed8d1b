"""Utterances drawn without replacement until none fits (Riedhammer et al., 5.1)."""

from random import Random

from packsum.document import Selection
from packsum.summarizer import Transcript


def random(transcript: Transcript, rng: Random) -> Selection:
    # Python promises the same numbers in every version for `random()`, but not for `shuffle`.
    draws = [rng.random() for _ in transcript.words]
    return transcript.knapsack.pack(sorted(range(len(draws)), key=draws.__getitem__))
