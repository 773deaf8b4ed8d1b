"""What selection needs to know of a similarity, on one document."""

from collections.abc import Callable
from typing import Protocol

from packsum.mmr.statistics import Floats
from packsum.mmr.vocabulary import Ints


class Comparison(Protocol):
    @property
    def relevance(self) -> Floats:
        """Sim1: of each utterance to the whole document."""

    def between(self, rows: Ints, columns: Ints) -> Floats:
        """Sim2 of each utterance in `rows` to each in `columns`."""

    def new_summary(self) -> Callable[[int], Floats]:
        """A function that adds an utterance, and returns Sim2 of every one to the whole summary."""
