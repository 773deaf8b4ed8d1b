"""The best extracts so far, and the floor that another must reach to join them."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from packsum.document import Selection
from packsum.oracle.objectives.padding import trim
from packsum.oracle.subsets.top_k import TopK
from packsum.problem import Problem, Value
from packsum.runtime.deadline import Deadline


class Floor(NamedTuple):
    """An extract must have more `value`; or as much, and fewer `words`; or else lower indices."""

    value: Value
    words: int
    selection: Selection


class Ranking:
    """So many `places`, for extracts that are worth at `least` so much. Its floor never falls.

    One place needs no test for padding, since a padded extract comes after its shorter self.
    """

    def __init__(
        self,
        problem: Problem,
        places: int,
        least: Value,
        deadline: Deadline,
        known: Iterable[tuple[Selection, Value]] = (),
    ) -> None:
        """`known` extracts are allowed, not padded, and worth at `least` that much."""
        self.problem, self.places, self._deadline = problem, places, deadline
        knapsack, required = problem.knapsack, problem.knapsack.required
        self.floor = Floor(least, sum(knapsack.words), (problem.size,))
        is_allowed = required and knapsack.allows(required)
        if is_allowed and (value := problem.objective.value(required)) >= least:
            self.floor = Floor(value, knapsack.words_in(required), required)  # Others must pass it.
        self._best = TopK(knapsack, places)
        for entry in known:
            self._add(*entry)

    def offer(self, selection: Selection) -> bool:
        """Whether it is among the best, as it may have been before. May raise `OutOfTime`."""
        knapsack, objective = self.problem
        if selection in self._best.held or not knapsack.allows(selection):
            return selection in self._best.held
        value, words = objective.value(selection), knapsack.words_in(selection)
        is_below = (-value, words, selection) > (-self.floor.value, *self.floor[1:])
        if is_below or self._is_padded(selection):
            return False
        self._add(selection, value)
        return True

    def best(self) -> list[tuple[Selection, Value]]:
        return self._best.entries

    def _add(self, selection: Selection, value: Value) -> None:
        self._best.add(selection, value)
        if self._best.is_closed():
            last, least = self._best.entries[-1]
            self.floor = Floor(least, self.problem.knapsack.words_in(last), last)

    def _is_padded(self, selection: Selection) -> bool:
        if self.places == 1:
            return False
        trimmed = trim(self.problem, selection, self._deadline)
        self._deadline.check()  # After it, `trim` may have stopped early.
        return trimmed != selection


class Excess(NamedTuple):
    """A linear score that compares extracts with a floor, as in Dinkelbach's method.

    Let the floor's value be p / q hits to each unit of the denominator D, and let `scale` be more
    than any number of words. Then

        score = scale * (q hits - p D) - words

    is above -(the floor's words) for an extract with a higher value, or the same and fewer words.
    It equals that where both are the same, and is below it for all others.
    """

    value: Value
    """The floor's."""
    per_ratio: Value
    """The value of one hit to each unit of the denominator."""
    scale: int
    hit: int
    """scale * q"""
    unit: int
    """scale * p"""

    @classmethod
    def over(cls, value: Value, per_ratio: Value, words: int) -> "Excess":
        p, q = Fraction(value, per_ratio).as_integer_ratio()
        return cls(value, per_ratio, words + 1, (words + 1) * q, (words + 1) * p)

    def score(self, hits: int, denominator: int, words: int) -> int:
        return self.hit * hits - self.unit * denominator - words

    def value_bound(self, score: int, least_denominator: int) -> Value:
        """The most that an extract with at most this `score` is worth.

        Its q hits - p D is whole, so it is at most e = ceil(score / scale), and hits / D is at most
        p / q + e / (q D).
        """
        excess = max(0, -(-score // self.scale)) * self.scale
        return self.value + self.per_ratio * Fraction(excess, self.hit * least_denominator)
