"""Objectives that are made of others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from packsum.document import Selection
from packsum.problem import Objective, Value


@dataclass(frozen=True)
class Scaled:
    """An objective, and the factor that turns its value into a score."""

    objective: Objective
    factor: Fraction


@dataclass(frozen=True)
class Maximum:
    """The highest of several scores. Its optimum is the highest of their optima."""

    parts: Sequence[Scaled]

    def value(self, selection: Selection) -> Value:
        return max(part.factor * part.objective.value(selection) for part in self.parts)

    def ceiling(self) -> Value:
        return max(part.factor * part.objective.ceiling() for part in self.parts)


@dataclass(frozen=True)
class Bounded:
    """A score that no program states, and a `relaxation` that is never below it."""

    score: Callable[[Selection], Value]
    relaxation: Scaled
    at_most: Value

    def value(self, selection: Selection) -> Value:
        return self.score(selection)

    def ceiling(self) -> Value:
        return min(self.at_most, self.relaxation.factor * self.relaxation.objective.ceiling())
