"""What a summarizer is given, and what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Protocol

from packsum.document import Selection, Utterance
from packsum.knapsack import Knapsack


@dataclass(frozen=True)
class Transcript:
    """A document without its references, so that no summarizer can depend on them."""

    utterances: Sequence[Utterance]
    words: Sequence[int]
    knapsack: Knapsack

    @property
    def texts(self) -> list[str]:
        return [utterance.text for utterance in self.utterances]


class Summarizer(Protocol):
    def __call__(self, transcript: Transcript, rng: Random) -> Selection: ...
