"""The order of the steps: rounds of search, then a library's solver on what is left."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, count, repeat

import numpy as np

from packsum.errors import SolverError
from packsum.oracle.lagrangian.incumbents import dive, rins, search_neighbourhoods
from packsum.oracle.lagrangian.presolve import Core
from packsum.oracle.lagrangian.search import Search
from packsum.oracle.lagrangian.warm_start import WarmStart
from packsum.oracle.mip import handover
from packsum.oracle.mip.program import Backend, run_program
from packsum.oracle.objectives.coverage import selection_of
from packsum.oracle.params import Params
from packsum.problem import Solution

Step = Callable[[], Solution | None]
"""It returns a library's solution, if it ran one."""
LeastExcess = Callable[[Core, int], int]
"""`lattice.least_excess`, with only `remainder` and `at_most` left to give."""

_MOST_SEAMS_FOR_CPSAT = 20_000  # Beyond this it takes gigabytes, and finds nothing.
_PUSHES = 0.4, 0.0, 0.6  # A push finds a good extract, and steps with none a low bound.
_SHORT, _PATIENCE = 16, 20  # So few utterances make a small tree, which gets more work first.


def prove(
    search: Search,
    params: Params,
    by_lattice: LeastExcess | None = None,
    warm_start: WarmStart | None = None,
) -> Solution:
    """Run a new `search` to its proof or its deadline, and return its incumbent and bound.

    A ratio's subproblem comes with `by_lattice`. Then any extract that beats the start will do.
    """
    to_beat, library = search.value, Solution()
    search.wants_one = True
    if warm_start:
        warm_start.hand_on(search)
    if params.search_only:
        last: Step = partial(search_neighbourhoods, search, params.rounds[0][1])
        steps = chain(_rounds(search, params.rounds[:-1]), [last])
    elif params.uses_simplex and not search.has_seams:
        steps = chain(_simplex_rounds(search, params, by_lattice), _endgame(search, params))
    else:
        steps = chain(_rounds(search, params.rounds), _endgame(search, params))
    for step in steps:
        library = step() or library
        if search.finished or (by_lattice and search.value > to_beat):
            break
    reason = None if search.deadline.passed() else library.reason
    return Solution(search.selection, search.bound, reason, library.model)


def _rounds(search: Search, rounds: Iterable[tuple[int, int]]) -> Iterator[Step]:
    for steps, work in rounds:
        yield partial(search.relax_root, steps)
        yield partial(search.descend, work)
        yield partial(rins, search, work)


def _simplex_rounds(search: Search, params: Params, lattice: LeastExcess | None) -> Iterator[Step]:
    """Where many utterances are near equals, as in ROUGE-1, only exact duals close the gap."""
    steps, work = params.first_try
    for push in _PUSHES:
        yield partial(search.relax_root, steps, push)
    yield partial(search.descend, work * (_PATIENCE if len(search.selection) <= _SHORT else 1))
    yield search.solve_root_lp
    yield partial(dive, search)
    for work in params.simplex_rounds:
        gap = search.bound - search.value
        hit = int(search.root.coverage.level_weight.max(initial=0))
        if lattice and search.bound - search.value <= params.lattice_gap * hit:
            yield partial(search.raise_target, lattice)
            lattice = None
        if search.fractions.sum() > _SHORT:  # Or a neighbourhood would be all that is left.
            yield partial(search_neighbourhoods, search, work // 2)
        yield partial(search.descend, work)
    # A library gets at once what has stalled.
    if params.simplex_rounds and search.bound - search.value < gap:
        stack = [search.root_node()]
        yield from repeat(partial(search.work_off, stack, work), params.closing_turns)


def _endgame(search: Search, params: Params) -> Iterator[Step]:
    if not search.has_seams:  # A gap that is still open takes cutting planes.
        yield partial(_hand_over, search, handover.run, params)
        return
    from packsum.oracle.mip import cpsat  # Late, because most runs never come this far.

    # With seams, each of the two proves in a second some problems that stall the other.
    for effort in (3**turn for turn in count()):
        backend = partial(cpsat.run, work=params.cpsat_turn * effort)
        yield partial(search_neighbourhoods, search, params.search_turn * effort // 4)
        yield partial(_hand_over, search, backend, params)
        yield partial(search.descend, params.search_turn * effort)


def _hand_over(search: Search, backend: Backend, params: Params) -> Solution | None:
    from packsum.oracle.mip.model import add_coverage

    core = search.remainder()
    if core is None or len(core.coverage.seam_gram) > _MOST_SEAMS_FOR_CPSAT:
        return None
    required = selection_of(core.required)
    model = core.coverage, dict(enumerate(core.lengths.tolist())), core.capacity, set(required)
    found = run_program(lambda empty: add_coverage(empty, *model), backend, search.deadline, params)
    selection = found.selection or required
    value = core.coverage.value(selection)
    search.offer(core, value, np.array(selection, np.int64))
    if found.bound is not None:
        if value > found.bound:
            raise SolverError("a solver's bound is below the value of its own extract")
        # It speaks for the core alone: the incumbent may lie outside the core, and above it.
        search.rule_out(int(found.bound) + 1)
    return found
