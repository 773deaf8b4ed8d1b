"""One best extract of a facility location, with no fill rule."""

from packsum.knapsack import Knapsack
from packsum.oracle.facility.search import Search
from packsum.oracle.objectives.facility import Facility
from packsum.oracle.params import Params
from packsum.problem import Solution
from packsum.runtime.deadline import Deadline


def solve(knapsack: Knapsack, facility: Facility, deadline: Deadline, params: Params) -> Solution:
    """A search that takes long starts again on a smaller root, with the incumbent that it has."""
    search = Search(knapsack, facility, deadline)
    search.plant()
    if not search.grow(params.facility_nodes) and not deadline.passed():
        search.replant()
        search.grow()
    return Solution(search.selection, search.bound)
