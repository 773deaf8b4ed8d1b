"""What a user's solver is given. Nothing that it holds leads back to packsum's own arrays."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Protocol

from packsum.document import Selection
from packsum.problem import Value

if TYPE_CHECKING:
    from packsum.oracle.own.matrices import IntegerProgram


class _Report(Protocol):
    def __call__(
        self, selection: Iterable[int] | None = None, bound: float | Fraction | None = None
    ) -> None: ...


class _StateProgram(Protocol):
    def __call__(self, to_beat: Iterable[int] | None = None) -> "IntegerProgram": ...


@dataclass(frozen=True)
class ProblemView:
    """Find a selection of `range(size)` that it `allows`, with the highest `value`."""

    size: int
    lengths: tuple[int, ...]
    """Of each utterance, in the budget's unit. One of length 0 may not be selected."""
    capacity: int
    required: Selection
    start: Selection
    """An allowed extract. It is empty unless a fill rule or `required` forbids that."""
    seed: int
    has_program: bool
    is_relative: bool
    """Then `program` counts what an extract has above another, as Dinkelbach's method does."""
    allows: Callable[[Iterable[int]], bool]
    value: Callable[[Iterable[int]], Value]
    """Exact, and the score times a constant above 0. Bounds are in this unit too."""
    time_left: Callable[[], float]
    """In seconds."""
    program: _StateProgram
    """The whole integer program. For a ratio, the one that looks for more than `to_beat` has."""
    report: _Report
    """Notes an extract or a bound that has been found, with the time."""
