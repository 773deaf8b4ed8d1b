"""The utterances with the most words, the earlier of equals first (Riedhammer et al., 5.1)."""

from random import Random

from packsum.document import Selection
from packsum.summarizer import Transcript


def longest(transcript: Transcript, rng: Random) -> Selection:
    words = transcript.words
    return transcript.knapsack.pack(sorted(range(len(words)), key=lambda index: -words[index]))
