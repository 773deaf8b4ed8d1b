"""Objectives that are made of others."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.oracle.objectives.capabilities import Scaled, upper_bound
from packsum.problem import Objective, Value
from packsum.runtime.deadline import Deadline

if TYPE_CHECKING:  # It loads numba.
    from packsum.runtime.kernel import Ints


class Sum(NamedTuple):
    """Several scores, added up."""

    parts: Sequence[Scaled]

    def value(self, selection: Selection) -> Value:
        values = [part.objective.value(selection) for part in self.parts]
        return total(self.parts, [v.numerator for v in values], [v.denominator for v in values])

    def ceiling(self) -> Value | None:
        return sum(ceilings) if (ceilings := _ceilings(self.parts)) else None

    def summands(self) -> Sequence[Scaled]:
        return self.parts


@dataclass(frozen=True)
class Maximum:
    """The highest of several scores. Its optimum is the highest of their optima."""

    parts: Sequence[Scaled]

    def value(self, selection: Selection) -> Value:
        return max(part.factor * part.objective.value(selection) for part in self.parts)

    def ceiling(self) -> Value | None:
        return max(_ceilings(self.parts), default=None)

    def alternatives(self) -> Sequence[Scaled]:
        return self.parts


@dataclass(frozen=True)
class Bounded:
    """A `score` that no program states, and a `relaxation` that is never below it."""

    score: Callable[[Selection], Value]
    relaxation: Scaled
    at_most: Value

    def value(self, selection: Selection) -> Value:
        return self.score(selection)

    def ceiling(self) -> Value:
        return min([self.at_most, *_ceilings([self.relaxation])])

    def relaxed(self) -> Scaled:
        return self.relaxation


@dataclass(frozen=True)
class Unfoldable(Bounded):
    unfold: "Callable[[Knapsack, Deadline], tuple[Scaled, Ints]]"
    make_stand_ins: Callable[[], tuple[Objective, Scaled]]

    def stand_ins(self) -> tuple[Objective, Scaled]:
        return self.make_stand_ins()

    def unfolded(self, knapsack: Knapsack, deadline: Deadline) -> "tuple[Scaled, Ints]":
        return self.unfold(knapsack, deadline)


def total(parts: Sequence[Scaled], numerators: Iterable[int], denominators: Iterable[int]) -> Value:
    """The sum over `parts` of factor * numerator / denominator, where 0 / 0 counts as 0."""
    p, q = 0, 1  # The sum so far. One `Fraction` at the end is quicker than one for each part.
    for (_, factor), numerator, denominator in zip(parts, numerators, denominators, strict=False):
        if numerator:
            divisor = factor.denominator * denominator
            p, q = p * divisor + factor.numerator * numerator * q, q * divisor
    return Fraction(p, q)


def _ceilings(parts: Sequence[Scaled]) -> list[Value]:
    """Each part's, or an empty list if some part has none."""
    known = [factor * most for part, factor in parts if (most := upper_bound(part)) is not None]
    return known if len(known) == len(parts) else []
