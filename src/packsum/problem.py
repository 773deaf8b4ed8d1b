"""What a solver is asked and what it answers, in exact numbers and with no text."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple, Protocol

from packsum.document import Selection
from packsum.knapsack import Knapsack

Value = int | Fraction


class Objective(Protocol):
    """What to maximize. `oracle/objectives/capabilities.py` lists what more it may offer."""

    def value(self, selection: Selection) -> Value:
        """The exact value of an extract."""


class Problem(NamedTuple):
    """Maximize `objective` over the extracts that `knapsack` allows."""

    knapsack: Knapsack
    objective: Objective

    @property
    def size(self) -> int:
        """The number of utterances. Their indices count from 0."""
        return len(self.knapsack.lengths)

    def tightened(self) -> "Problem":
        """The same, with no room beyond the whole document: that would strain the arithmetic."""
        knapsack = self.knapsack
        capacity = min(knapsack.capacity, sum(knapsack.lengths))
        least = min(knapsack.least, capacity + 1)
        if (capacity, least) == (knapsack.capacity, knapsack.least):
            return self
        return Problem(replace(knapsack, capacity=capacity, least=least), self.objective)

    def start(self) -> Selection:
        """Some extract, of a problem that is known to have one. The required alone if allowed."""
        selection = self.knapsack.some_extract()
        assert selection is not None
        return selection


class ModelSize(NamedTuple):
    variables: int
    constraints: int


class Top(NamedTuple):
    """Which extracts to list: the `most` best, or of those only the `ties` for the optimum."""

    most: int = 1
    ties: bool = False


class Status(StrEnum):
    OPTIMAL = "optimal"
    FEASIBLE = "feasible"
    INFEASIBLE = "infeasible"
    # In a report, outputs that the bound does not cover:
    OVER_BUDGET = "over-budget"
    REORDERED = "reordered"
    ABSTRACTIVE = "abstractive"
    COPIED = "copied"
    DISALLOWED = "disallowed"


class Reason(StrEnum):
    """Why an exact solver has no proof, or a heuristic did not reach its end."""

    TIME_LIMIT = "the time limit was reached"
    TOO_MANY_EXTRACTS = "there are too many extracts to try"
    TOO_LARGE = "the integer program would be too large"
    NO_PROOF = "the solver ended without a proof"


class Solution(NamedTuple):
    """What a solver returns, and what `optimize` returns once it has checked and valued that."""

    selection: Selection = ()
    """A solver that found nothing leaves it empty."""
    bound: Value | None = None
    """A value that no extract passes, if one is known."""
    reason: Reason | None = None
    """A solver need not give one if it ran until its deadline."""
    model: ModelSize | None = None
    """Of the last integer program that was run."""
    trace: tuple[tuple[int, Value], ...] = ()
    """The best value after so many iterations."""
    ranking: Sequence[tuple[Selection, Value]] = ()
    """The selection and its runners-up: by value, then by fewest words, then by lowest indices.

    None is padded: each loses value, or is not allowed, without any one of its utterances. Where
    the required alone are allowed, all others in it are worth more.
    """
    ranking_proven: bool = False
    """No other extract belongs in the ranking."""
    ranking_capped: bool = False
    """More extracts tie than were to be listed."""
    value: Value | None = None
    """Set by `optimize`, unless no extract is allowed."""

    def extracts(self) -> Sequence[tuple[Selection, Value]]:
        """The ranking, or else the one extract, with values."""
        return self.ranking or ([] if self.value is None else [(self.selection, self.value)])

    @property
    def status(self) -> Status:
        """Derived, so that no solver can claim an optimum that its bound does not prove."""
        if self.value is None:
            return Status.INFEASIBLE
        is_proven = self.value is self.bound or self.value == self.bound  # `is` is the quicker.
        return Status.OPTIMAL if is_proven else Status.FEASIBLE
