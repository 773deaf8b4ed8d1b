"""A budget and its fill rule on one document, in integers."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from packsum.document import Selection
from packsum.errors import InputError

_MOST_SUMS = 2**28  # A bit each, in a dozen or so integers.


@dataclass(frozen=True)
class Knapsack:
    """An utterance of length 0 is never selected: it has no words, or is excluded."""

    lengths: tuple[int, ...]
    capacity: int
    least: int = 0
    """An extract must be at least this long."""
    full: bool = False
    """No other utterance may fit in the room that an extract leaves."""
    words: tuple[int, ...] = ()
    """In each utterance, above 0 where its length is. They break ties. By default `lengths`."""
    required: Selection = ()
    """Every extract holds these. If they do not fit, or one has the length 0, there is none."""

    def __post_init__(self) -> None:
        if not self.words:
            object.__setattr__(self, "words", self.lengths)
        if self.required:
            object.__setattr__(self, "required", tuple(sorted(set(self.required))))

    def optional(self) -> "Knapsack":
        """The choice that the required leave. Its extracts, each `with_required`, are these."""
        if not self.required:
            return self
        lengths, used = list(self.lengths), self.length(self.required)
        for index in self.required:
            lengths[index] = 0
        least = max(0, self.least - used)
        return Knapsack(tuple(lengths), self.capacity - used, least, self.full, self.words)

    def without_fill_rule(self) -> "Knapsack":
        return replace(self, least=0, full=False)

    def with_required(self, selection: Iterable[int]) -> Selection:
        return tuple(sorted({*selection, *self.required}))

    def needs_filling(self) -> bool:
        """Whether the fill rule can fail. If not, the required alone are an extract."""
        return not self.is_filled(self.required)

    def length(self, selection: Sequence[int]) -> int:
        return sum(map(self.lengths.__getitem__, selection))

    def words_in(self, selection: Sequence[int]) -> int:
        return sum(map(self.words.__getitem__, selection))

    def most_utterances(self) -> int:
        """How many an extract can hold."""
        rest = self.optional()
        shortest_first = list(accumulate(sorted(filter(None, rest.lengths))))
        return len(self.required) + bisect_right(shortest_first, rest.capacity)

    def candidates(self) -> list[int]:
        """The utterances that may be selected, and that fit on their own."""
        return [index for index, size in enumerate(self.lengths) if 0 < size <= self.capacity]

    def allows(self, selection: Sequence[int]) -> bool:
        """Whether `selection` fits, is filled, and has all required and none of length 0."""
        if self.required and not set(selection).issuperset(self.required):
            return False
        has_words = all(map(self.lengths.__getitem__, selection))
        return has_words and self.length(selection) <= self.capacity and self.is_filled(selection)

    def is_filled(self, selection: Sequence[int]) -> bool:
        length = self.length(selection)
        if self.full:
            room, taken = self.capacity - length, set(selection)
            if any(0 < size <= room and j not in taken for j, size in enumerate(self.lengths)):
                return False
        return length >= self.least

    def spare(self, selection: Sequence[int]) -> int:
        """The length that an allowed extract can lose, and still meet the fill rule."""
        return 0 if self.full else self.length(selection) - self.least

    def pack(self, order: Iterable[int]) -> Selection:
        """Take the required, and then others in this order, skipping each that does not fit."""
        room, selection = self.capacity - self.length(self.required), list(self.required)
        for index in order:
            if 0 < self.lengths[index] <= room and index not in self.required:
                room -= self.lengths[index]
                selection.append(index)
                if not room:
                    break
        return tuple(sorted(selection))

    def some_extract(self) -> Selection | None:
        """One that it allows, or None if there is none. The required alone, if they will do."""
        if self.required:
            rest = self.optional()
            can_hold = rest.capacity >= 0 and all(map(self.lengths.__getitem__, self.required))
            others = rest.some_extract() if can_hold else None
            return None if others is None else self.with_required(others)
        if self.is_filled(()):
            return ()
        order = sorted(self.candidates(), key=lambda index: -self.lengths[index])
        if self.length(packed := self.pack(order)) >= self.least:
            return packed
        return self._subset_sum(order) if self.length(order) >= self.least else None

    def _subset_sum(self, order: list[int]) -> Selection | None:
        """The longest extract, if it is long enough.

        Bit n of `reached` says that some extract has the length n. Bit n of each of the `digits`
        is a binary digit of the place in `order` of the utterance that first reached it.
        """
        if self.capacity > _MOST_SUMS:
            raise InputError(f"a budget above {_MOST_SUMS:,} is too large to fill so closely")
        reached, within = 1, (2 << self.capacity) - 1
        digits = [0] * len(order).bit_length()
        for place, index in enumerate(order):
            if new := (reached << self.lengths[index]) & within & ~reached:
                reached |= new
                digits = [bits | new if place >> at & 1 else bits for at, bits in enumerate(digits)]
        length, selection = reached.bit_length() - 1, []
        if length < self.least:
            return None
        while length:
            place = sum((bits >> length & 1) << at for at, bits in enumerate(digits))
            selection.append(order[place])
            length -= self.lengths[order[place]]
        return tuple(sorted(selection))
