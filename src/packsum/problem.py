"""What a solver is asked and what it answers, in exact numbers and with no text."""

from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple, Protocol

from packsum.document import Selection
from packsum.knapsack import Knapsack

Value = int | Fraction


class Objective(Protocol):
    """What to maximize. Each solver says which kinds it accepts."""

    def value(self, selection: Selection) -> Value:
        """The exact value of an extract."""

    def ceiling(self) -> Value:
        """A value that no extract passes, found without search."""


@dataclass(frozen=True)
class Problem:
    """Maximize `objective` over the extracts that `knapsack` allows."""

    knapsack: Knapsack
    objective: Objective

    def tightened(self) -> "Problem":
        """Room beyond the whole document changes nothing, and would strain solvers' arithmetic."""
        knapsack = self.knapsack
        capacity = min(knapsack.capacity, sum(knapsack.lengths))
        least = min(knapsack.least, capacity + 1)
        return Problem(replace(knapsack, capacity=capacity, least=least), self.objective)

    def start(self) -> Selection:
        """Some extract, of a problem that is known to have one."""
        selection = self.knapsack.some_extract()
        assert selection is not None
        return selection


class ModelSize(NamedTuple):
    variables: int
    constraints: int


@dataclass(frozen=True)
class Answer:
    """What a solver says, before it is checked. None stands for nothing found, or proven."""

    selection: Selection | None
    bound: Value | None = None
    model: ModelSize | None = None
    """Of the last integer program that it ran."""
    trace: tuple[tuple[int, Value], ...] = ()
    """The best value after so many iterations."""


class Status(StrEnum):
    OPTIMAL = "optimal"
    FEASIBLE = "feasible"
    INFEASIBLE = "infeasible"
    # In a report, outputs that the bound does not cover:
    OVER_BUDGET = "over-budget"
    REORDERED = "reordered"
    ABSTRACTIVE = "abstractive"


@dataclass(frozen=True)
class Solution:
    """A checked answer. It has no `value` if no extract meets the fill rule."""

    selection: Selection
    value: Value | None
    bound: Value | None
    model: ModelSize | None = None
    trace: tuple[tuple[int, Value], ...] = ()

    @property
    def status(self) -> Status:
        """Derived, so that no solver can claim an optimum that its bound does not prove."""
        if self.value is None:
            return Status.INFEASIBLE
        return Status.OPTIMAL if self.value == self.bound else Status.FEASIBLE
