"""What a summary shares with a reference."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple, Protocol

from packsum.text.ngrams import Tokens


class Overlap(NamedTuple):
    """Hits, and the units that could be hit on each side. With no hits every measure is 0."""

    hits: int
    in_references: int
    in_summary: int

    @classmethod
    def pooled(cls, overlaps: Sequence["Overlap"]) -> "Overlap":
        return cls(*map(sum, zip(*overlaps, strict=True)))

    @property
    def recall(self) -> Fraction:
        return Fraction(self.hits, self.in_references or 1)

    @property
    def precision(self) -> Fraction:
        return Fraction(self.hits, self.in_summary or 1)

    @property
    def f(self) -> Fraction:
        return Fraction(2 * self.hits, self.in_references + self.in_summary or 1)


class Matcher(Protocol):
    """One kind of ROUGE, set up for some references."""

    def overlaps(self, summary: Tokens) -> list[Overlap]:
        """One for each reference."""
