"""What a solver is asked and what it answers, in integers and with no text."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from packsum.budget import Knapsack
from packsum.document import Selection


class Objective(Protocol):
    """What to maximize. Each solver says which kinds it accepts."""

    def value(self, selection: Selection) -> int:
        """The exact value of an extract."""

    def ceiling(self) -> int:
        """A value that no extract passes, found without search."""

    def trim(self, selection: Selection) -> Selection:
        """The extract less every utterance that can go at no cost."""


@dataclass(frozen=True)
class Problem:
    """Maximize `objective` over the extracts that `knapsack` allows."""

    knapsack: Knapsack
    objective: Objective


@dataclass(frozen=True)
class Answer:
    """What a solver says, before it is checked. `bound` is None where it proved nothing."""

    selection: Selection
    bound: int | None


class Status(StrEnum):
    OPTIMAL = "optimal"
    FEASIBLE = "feasible"


@dataclass(frozen=True)
class Solution:
    """An extract, its value, and a value that no extract passes."""

    selection: Selection
    value: int
    bound: int
    seconds: float

    @property
    def status(self) -> Status:
        """Derived, so that no solver can claim an optimum that its bound does not prove."""
        return Status.OPTIMAL if self.value == self.bound else Status.FEASIBLE
