"""The tuned path: a compiled bound, exact reductions, a search, then a solver on what is left."""

from collections.abc import Callable
from functools import partial

import numpy as np

from packsum.errors import SolverError
from packsum.oracle.coverage import Coverage
from packsum.oracle.deadline import Deadline
from packsum.oracle.model import coverage_program
from packsum.oracle.program import Program
from packsum.oracle.search.core import Core, root_core
from packsum.oracle.search.tree import Search
from packsum.problem import Answer, Problem

ACCEPTS = (Coverage,)

# (pricing steps, work). Each round starts again, from better prices and a better incumbent.
# A million units of work take about 0.1 s.
ROUNDS = ((80, 300_000), (320, 1_200_000), (1280, 4_000_000))
# What the search and CP-SAT may each spend when they first take turns: about a second.
_SEARCH_TURN, _CPSAT_TURN = 12_000_000, 0.5
_MOST_SEAMS_FOR_CPSAT = 20_000  # Beyond this it takes gigabytes, and finds nothing.


def solve(problem: Problem, deadline: Deadline) -> Answer:
    assert isinstance(problem.objective, Coverage)
    root = root_core(problem.objective, problem.knapsack)
    search = Search(root, deadline)
    for steps, work in ROUNDS:
        search.price_root(steps)
        search.descend(work)
        search.improve(work)
        if search.finished:
            break
    else:
        # The libraries are imported late, because most runs never come this far.
        if len(root.coverage.seam_gram):
            _take_turns_with_cpsat(search, deadline)
        else:
            _finish_with_cbc(search, deadline)
    return Answer(search.selection, search.bound)


def _finish_with_cbc(search: Search, deadline: Deadline) -> None:
    """Where many utterances are near equals, as in ROUGE-1, it takes cutting planes."""
    from packsum.oracle.solvers import cbc

    if core := search.remainder():
        _hand_over(search, core, partial(cbc.run, deadline=deadline))


def _take_turns_with_cpsat(search: Search, deadline: Deadline) -> None:
    """With seams, each of the two proves in a second some problems that stall the other."""
    from packsum.oracle.solvers import cpsat

    effort = 1
    while not search.finished:
        core = search.remainder()
        if core and len(core.coverage.seam_gram) <= _MOST_SEAMS_FOR_CPSAT:
            _hand_over(
                search, core, partial(cpsat.run, deadline=deadline, work=_CPSAT_TURN * effort)
            )
        search.descend(_SEARCH_TURN * effort)
        search.improve(_SEARCH_TURN * effort // 4)
        effort *= 3


def _hand_over(search: Search, core: Core, run: Callable[[Program], Answer]) -> None:
    lengths = dict(enumerate(core.lengths.tolist()))
    required = set(np.flatnonzero(core.required).tolist())
    answer = run(coverage_program(core.coverage, lengths, core.capacity, required))
    selection = tuple(required.union(answer.selection))
    value = core.coverage.value(selection)
    search.offer(core, value, core.coverage.flags(selection))
    if answer.bound is not None:
        if value > answer.bound:
            raise SolverError("a solver's bound is below the value of its own extract")
        # It speaks for the core alone: the incumbent may lie outside the core, and above it.
        search.rule_out(answer.bound + 1)
