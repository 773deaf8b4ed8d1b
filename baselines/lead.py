"""The first utterances."""

from random import Random

from packsum.document import Selection
from packsum.summarizer import Transcript


def lead(transcript: Transcript, rng: Random) -> Selection:
    return transcript.knapsack.pack(range(len(transcript.words)))
