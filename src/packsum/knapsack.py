"""A budget and its fill rule on one document, in integers."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from packsum.document import Selection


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

    def length(self, selection: Sequence[int]) -> int:
        return sum(map(self.lengths.__getitem__, selection))

    def words_in(self, selection: Sequence[int]) -> int:
        return sum(map(self.words.__getitem__, selection))

    def most_utterances(self) -> int:
        """How many an extract can hold."""
        return bisect_right(list(accumulate(sorted(filter(None, self.lengths)))), self.capacity)

    def candidates(self) -> list[int]:
        """The utterances that some extract can hold."""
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
        """One that meets the fill rule, or None if there is none."""
        if self.is_filled(()):
            return ()
        order = sorted(self.candidates(), key=lambda index: -self.lengths[index])
        if self.length(packed := self.pack(order)) >= self.least:
            return packed
        return self._subset_sum(order) if self.length(order) >= self.least else None

    def _subset_sum(self, order: list[int]) -> Selection | None:
        """Bit n of `reached` says that some extract has the length n."""
        reached, within = 1, (2 << self.capacity) - 1
        last_added: dict[int, int] = {}
        for index in order:
            new = (reached << self.lengths[index]) & within & ~reached
            reached |= new
            while new:
                last_added[length := new.bit_length() - 1] = index
                new ^= 1 << length
        length, selection = reached.bit_length() - 1, []
        if length < self.least:
            return None
        while length:
            selection.append(last_added[length])
            length -= self.lengths[selection[-1]]
        return tuple(sorted(selection))
