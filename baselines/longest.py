"""The utterances with the most words, the earlier of equals first (Riedhammer et al., 5.1)."""

from random import Random

from packsum.document import Selection
from packsum.summarizer import Transcript


def longest(transcript: Transcript, rng: Random) -> Selection:
    return transcript.knapsack.pack(by_length(transcript))


def by_length(transcript: Transcript) -> list[int]:
    return sorted(range(len(transcript.words)), key=lambda index: -transcript.words[index])
