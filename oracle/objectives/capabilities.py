"""What an objective may offer beside `value`. Each capability opens more methods to it.

With `value` alone it gets the heuristics, and a proof by enumeration. One that offers a coverage,
a ratio or a relaxation is never below 0.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeGuard, TypeVar, runtime_checkable

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.problem import Objective, Value
from packsum.runtime.deadline import Deadline

if TYPE_CHECKING:  # These load numba.
    from packsum.oracle.objectives.coverage import Coverage
    from packsum.oracle.objectives.facility import Facility
    from packsum.oracle.objectives.ratio import Ratio
    from packsum.runtime.kernel import Floats, Ints

Capability = TypeVar("Capability")


class Scaled(NamedTuple):
    """An objective, and the factor above 0 that turns its value into a score."""

    objective: Objective
    factor: Value


@runtime_checkable
class HasCeiling(Protocol):
    def ceiling(self) -> Value | None:
        """A value that no extract passes, found without search."""


@runtime_checkable
class HasGains(Protocol):
    def marginal_gains(self, selection: Selection, others: "Ints") -> "Floats":
        """What each of `others` would add to the value of `selection`. It speeds heuristics up."""


@runtime_checkable
class HasCoverage(Protocol):
    def as_coverage(self) -> "Coverage":
        """A coverage with the same values, which every solver takes."""


@runtime_checkable
class HasRatio(Protocol):
    def as_ratio(self) -> "Ratio":
        """A ratio with the same values, which every solver takes."""


@runtime_checkable
class HasFacility(Protocol):
    def as_facility(self) -> "Facility":
        """A facility location with the same values, which has a search and a program of its own."""


@runtime_checkable
class HasSummands(Protocol):
    def summands(self) -> Sequence[Scaled]:
        """Scores that add up to its value."""


@runtime_checkable
class HasAlternatives(Protocol):
    def alternatives(self) -> Sequence[Scaled]:
        """Scores of which its value is the highest."""


@runtime_checkable
class HasRelaxation(Protocol):
    def relaxed(self) -> Scaled:
        """A score that is never below its value, and easier to maximize."""


@runtime_checkable
class HasStandIns(Protocol):
    def stand_ins(self) -> tuple[Objective, Scaled]:
        """For where its relaxation is far too high: an estimate, and a second relaxation.

        The estimate bounds nothing, but its optimum is a good extract.
        """


@runtime_checkable
class HasUnfolding(Protocol):
    """Its relaxation is near to its value, and this one nearer still."""

    def unfolded(self, knapsack: Knapsack, deadline: Deadline) -> "tuple[Scaled, Ints]":
        """A tighter relaxation over copies of the utterances, and the utterance of each copy.

        It has the relaxation's base, and its copies are in order. Each extract of `knapsack` that
        no utterance pads, where there is no fill rule, has at least its value in some choice of one
        copy for each utterance. May raise `OutOfTime`.
        """


def offers(objective: Objective, capability: Callable[..., Capability]) -> TypeGuard[Capability]:
    """Whether `objective` has the method of `capability`, which is one of the protocols above."""
    # Python caches this by class. `isinstance` on a protocol takes many times as long.
    return issubclass(type(objective), capability)  # type: ignore[arg-type]


def is_stated(objective: Objective) -> bool:
    """Whether `objective` is a coverage or a ratio, which kernels value exactly."""
    return offers(objective, HasRatio) or offers(objective, HasCoverage)


def has_program(objective: Objective) -> bool:
    """Whether one integer program can confirm its optimum."""
    return is_stated(objective) or offers(objective, HasFacility)


def alternatives_of(objective: Objective) -> Sequence[Scaled]:
    """Its own, or else itself."""
    if offers(objective, HasAlternatives):
        return objective.alternatives()
    return [Scaled(objective, 1)]


def facilities_of(objective: Objective) -> "list[tuple[Facility, Value]]":
    """Its alternatives and their factors, if all are facility locations. Otherwise none."""
    parts = alternatives_of(objective)
    found = [(part.as_facility(), factor) for part, factor in parts if offers(part, HasFacility)]
    return found if len(found) == len(parts) else []


def upper_bound(objective: Objective, bound: Value | None = None) -> Value | None:
    """The lower of `bound` and the ceiling of `objective`, or None if there is neither."""
    ceiling = objective.ceiling() if offers(objective, HasCeiling) else None
    return min((each for each in (bound, ceiling) if each is not None), default=None)
