"""The best extracts of a facility location."""

from collections.abc import Callable, Sequence

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.oracle.facility.search import Listing, Search
from packsum.oracle.objectives.facility import Facility
from packsum.oracle.params import Params
from packsum.problem import Solution, Value
from packsum.runtime.deadline import Deadline


def solve(knapsack: Knapsack, facility: Facility, deadline: Deadline, params: Params) -> Solution:
    """A search that takes long starts again on a smaller root, with the incumbent that it has."""
    search = Search(knapsack, facility, deadline)
    search.plant()
    if not search.grow(params.facility_nodes) and not deadline.passed():
        search.replant()
        search.grow()
    return Solution(search.selection, search.bound)


def list_all(
    knapsack: Knapsack,
    facilities: Sequence[tuple[Facility, Value]],
    floor: Callable[[], float],
    visit: Callable[[Selection], object],
    deadline: Deadline,
) -> bool:
    """Run a `Listing` for each facility and its factor. False if one is cut short."""
    for facility, factor in facilities:
        listing = Listing(knapsack, facility, deadline, factor, floor, visit)
        listing.plant()
        if not listing.grow():
            return False
    return True
