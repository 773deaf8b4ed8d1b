"""The best extracts of a facility location."""

from collections.abc import Callable, Sequence
from itertools import chain, combinations, islice

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.oracle.facility.search import Listing, Search
from packsum.oracle.objectives.facility import Facility
from packsum.oracle.params import Params
from packsum.problem import Solution, Value
from packsum.runtime.deadline import Deadline


def solve(knapsack: Knapsack, facility: Facility, deadline: Deadline, params: Params) -> Solution:
    """A search that takes long starts again on a smaller root, with the incumbent that it has."""
    search = Search(knapsack, facility, deadline, params)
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
    params: Params,
) -> bool:
    """Run a `Listing` for each facility and its factor. False if one is cut short."""
    for facility, factor in facilities:
        listing = Listing(knapsack, facility, deadline, params, factor, floor, visit)
        listing.plant()
        if not listing.grow():
            return False
    return True


def shorter_extracts(knapsack: Knapsack, best: Selection, count: int) -> list[Selection]:
    """Parts of `best`, as a floor for a listing of `count`. If it is not padded, they are not."""
    optional = [j for j in best if j not in knapsack.required]
    sizes = range(len(optional) - 1, 0, -1)
    parts = chain.from_iterable(combinations(optional, size) for size in sizes)
    return list(map(knapsack.with_required, islice(parts, max(count, len(optional)))))
