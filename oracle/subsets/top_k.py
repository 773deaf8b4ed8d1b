"""The best extracts that a search has met, in the order of `Solution.ranking`."""

from bisect import insort

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.problem import Value


class TopK:
    """It has so many `places`. With `only_ties` it keeps nothing below its highest value."""

    def __init__(self, knapsack: Knapsack, places: int, only_ties: bool = False) -> None:
        self._knapsack, self._places, self._only_ties = knapsack, places, only_ties
        self.entries: list[tuple[Selection, Value]] = []
        self.held: set[Selection] = set()

    def add(self, selection: Selection, value: Value) -> None:
        entries = self.entries
        if selection in self.held:
            return
        self.held.add(selection)
        if not entries:  # The usual case, which need not count words.
            entries.append((selection, value))
            return
        insort(entries, (selection, value), key=self._order)
        while len(entries) > self._places or (self._only_ties and entries[-1][1] != entries[0][1]):
            self.held.remove(entries.pop()[0])

    def is_closed(self) -> bool:
        """Whether a newcomer must be worth as much as the last entry."""
        return len(self.entries) == self._places or bool(self._only_ties and self.entries)

    def _order(self, entry: tuple[Selection, Value]) -> tuple[float, Value, int, Selection]:
        """The float decides most comparisons, and never against the exact value."""
        selection, value = entry
        return -float(value), -value, self._knapsack.words_in(selection), selection
