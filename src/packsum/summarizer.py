"""What a summarizer is given, and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from packsum import defaults
from packsum.document import Selection, Utterance
from packsum.knapsack import Knapsack


@dataclass(frozen=True)
class Transcript:
    """A document without its references, so that no summarizer can depend on them."""

    utterances: Sequence[Utterance]
    words: Sequence[int]
    knapsack: Knapsack
    language: str = defaults.LANGUAGE
    time_limit: float = defaults.TIME_LIMIT
    """In seconds, for a summarizer that searches."""
    query: str | None = None

    @property
    def texts(self) -> list[str]:
        return [utterance.text for utterance in self.utterances]


class CutShort(tuple[int, ...]):
    """A selection from a search that was stopped before its proof."""


Summarizer = Callable[[Transcript, Random], Selection]
